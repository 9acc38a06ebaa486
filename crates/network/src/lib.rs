//! The libp2p side of a daemon. It moves opaque bytes between keys, and knows nothing of games.
//!
//! [`start`] spawns a task that takes [`Command`]s and gives [`Event`]s.
//!
//! It also builds for wasm32, as a *guest*: a peer with no sockets of its own, which reaches others
//! through its *server*, the daemon that served its page. The items for that are internal.

pub mod address;
mod allowance;
mod behaviour;
mod codec;
mod config;
mod connections;
mod dialer;
mod driver;
mod error;
mod gossip;
mod introductions;
mod lane;
mod liveness;
mod message;
mod requests;
#[cfg_attr(target_family = "wasm", path = "browser/mod.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "native/mod.rs")]
mod system;
mod throttle;
mod time;
mod traffic;
mod transport;
mod trouble;
mod workarounds;

pub use benben_protocol::address::{Multiaddr, Reach, Route, Trouble};
pub use config::{Config, RelayLimits, Server};
pub use driver::{Network, start_guest};
pub use error::NetworkError;
pub use message::{Command, Event, GossipId, RequestId, Responder};
#[cfg(not(target_family = "wasm"))]
pub use {driver::start, system::inlet::Inlet, system::routes::lan_address};
