//! What stands for a daemon's sockets, threads and timers in a browser.

mod websocket;

use std::error::Error;
use std::net::IpAddr;
use std::time::Duration;

use futures_timer::Delay;
use libp2p::swarm;
pub(crate) use libp2p::swarm::dummy::Behaviour;
pub(crate) use wasm_bindgen_futures::spawn_local as spawn;
pub(crate) use websocket::WebSockets;

/// The longest time that a timer is set for. A browser's wraps around after 24 days.
const FOR_EVER: Duration = Duration::from_secs(20 * 86_400);

/// A connection is never closed for being idle: a player may think for days.
pub(crate) fn swarm_config() -> swarm::Config {
    swarm::Config::with_wasm_executor().with_idle_connection_timeout(FOR_EVER)
}

/// A browser counts whole milliseconds, and must not wake early.
pub(crate) fn sleep(time: Duration) -> Delay {
    Delay::new(time + Duration::from_millis(1))
}

/// A browser does not say which of the computer's addresses it sends from.
pub(crate) fn source_for(_: IpAddr) -> Option<IpAddr> {
    None
}

/// Nor why a dial has failed.
pub(crate) fn is_unresolved(_: &(dyn Error + 'static)) -> bool {
    false
}
