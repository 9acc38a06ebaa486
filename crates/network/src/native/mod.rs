//! What a daemon has and a browser lacks: sockets, name lookups, and the protocols that need them.

mod behaviour;
pub(crate) mod directory;
mod gate;
pub(crate) mod inlet;
pub(crate) mod listen;
mod resolver;
pub(crate) mod routes;
pub(crate) mod transport;
pub(crate) mod upnp;
pub(crate) mod workarounds;

use std::error::Error;
use std::time::Duration;

pub(crate) use behaviour::{Behaviour, BehaviourEvent};
use libp2p::swarm;
pub(crate) use routes::source_for;
pub(crate) use tokio::spawn;
pub(crate) use tokio::time::sleep;

/// The longest time that a timer is set for.
const FOR_EVER: Duration = Duration::from_secs(10 * 365 * 86_400);

/// A connection is never closed for being idle: a player may think for days.
pub(crate) fn swarm_config() -> swarm::Config {
    swarm::Config::with_tokio_executor().with_idle_connection_timeout(FOR_EVER)
}

pub(crate) fn is_unresolved(error: &(dyn Error + 'static)) -> bool {
    error.is::<resolver::Unresolved>()
}
