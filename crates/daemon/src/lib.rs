//! The daemon: it carries out what the protocol decides.
//!
//! One thread, the engine, owns the games and the store, and takes one input at a time. The network,
//! the control socket, notifications and metrics are tokio tasks, and each bot thinks on a thread
//! of its own, so a write to disk or a search never holds up a connection.

mod clock;
mod config;
mod control;
mod engine;
mod logging;
mod metrics;
mod notify;
mod process;
mod shelves;
mod thinking;

pub use config::Config;
pub use process::{Options, run};

/// The config file, with every setting explained and none changed.
pub const DEFAULT_CONFIG: &str = include_str!("../../../config/benben.toml");

/// A config file for a hub.
pub const HUB_CONFIG: &str = include_str!("../../../config/hub.toml");
