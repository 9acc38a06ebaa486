//! All that a daemon decides, with no I/O, thread, clock or ambient randomness.
//!
//! A driver gives a [`Node`] each [`Input`] with the time, and carries out every [`Output`] that it
//! then polls. The daemon and the simulator are two such drivers. Each part of the node is a struct
//! with private state, and only `node.rs` and `calls` pass results between them.
//!
//! This crate is internal: any of it may change in any release.

mod archive;
mod bans;
mod barrier;
mod calls;
mod challenges;
mod config;
mod contacts;
mod directory;
mod doctor;
mod draft;
mod envelopes;
mod fetches;
#[cfg(test)]
mod fixtures;
mod game;
mod games;
mod heartbeat;
mod held_envelopes;
mod history;
mod hub;
mod io;
mod jobs;
mod knocks;
mod led_reviews;
mod listeners;
mod lobby;
mod lookup;
mod mailbox;
mod members;
mod node;
mod notifications;
mod outbox;
mod own_addresses;
mod peers;
mod profile;
mod rate;
mod recovery;
mod requests;
mod schema;
mod secrets;
mod service_clock;
mod successors;
mod tournaments;
mod waiting;
pub mod work;

pub use archive::{Archive, Change, Item, Keyspace, MemoryArchive};
pub use config::{Config, HubQuotas};
pub use io::{
    ClientId, Input, JobId, NetworkCommand, NetworkEvent, Notification, Output, Priority,
    RequestId, Severity, Token, WriteId,
};
pub use mailbox::MailboxConfig;
pub use node::{Node, Stats};
pub use own_addresses::last_listened;
