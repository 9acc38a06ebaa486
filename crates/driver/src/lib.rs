//! What joins a node to the network, the store and its clients, in a daemon or a browser.
//!
//! This crate is internal: any of it may change in any release.

mod keyspace;
mod lines;
mod relays;
mod swarm;

pub use keyspace::stored;
pub use lines::{event_line, line, reply_line};
pub use relays::mailbox_config;
pub use swarm::Swarm;
