//! The libp2p side of a daemon. It moves opaque bytes between keys, and knows nothing of games.
//!
//! [`start`] spawns a task that takes [`Command`]s and gives [`Event`]s.

pub mod address;
mod allowance;
mod behaviour;
mod codec;
mod config;
mod connections;
mod dialer;
mod directory;
mod driver;
mod gate;
mod gossip;
mod lane;
mod listen;
mod liveness;
mod message;
mod requests;
mod resolver;
mod routes;
mod throttle;
mod traffic;
mod transport;
mod trouble;
mod upnp;
mod workarounds;

pub use benben_protocol::address::{Multiaddr, Reach, Route, Trouble};
pub use config::{Config, RelayLimits};
pub use driver::{Network, start};
pub use listen::NetworkError;
pub use message::{Command, Event, GossipId, RequestId, Responder};
