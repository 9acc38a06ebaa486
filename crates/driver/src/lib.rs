//! What the daemon and a browser both need to drive a node.
//!
//! This crate is internal: any of it may change in any release.

mod keyspace;
mod relays;
mod swarm;

pub use keyspace::stored;
pub use relays::mailbox_config;
pub use swarm::Swarm;
