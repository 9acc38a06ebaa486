//! The daemon: it drives the node with a disk, a network, relays and a socket.
//!
//! One thread owns the node and the store, and takes one input at a time. The network, the control
//! socket, the web server, notifications and metrics are tokio tasks, and long work has threads of
//! its own, so neither a write to disk nor a search holds up a connection.

mod clients;
mod clock;
mod config;
mod control;
mod disk;
mod driver;
mod inbox;
mod logging;
mod mailbox;
mod metrics;
mod notify;
mod pending;
mod process;
mod upkeep;
mod web;
mod workers;

pub use config::Config;
pub use process::{Options, run};
#[doc(hidden)]
pub use web::static_site;

/// The config file, with every setting explained and none changed.
pub const DEFAULT_CONFIG: &str = include_str!("../../../config/benben.toml");

/// A config file for a hub.
pub const HUB_CONFIG: &str = include_str!("../../../config/hub.toml");
