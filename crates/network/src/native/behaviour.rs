//! The protocols that only a daemon speaks.

use std::num::NonZeroU32;
use std::time::Duration;

use libp2p::kad::store::MemoryStore;
use libp2p::swarm::NetworkBehaviour;
use libp2p::swarm::behaviour::toggle::Toggle;
use libp2p::{Multiaddr, PeerId, autonat, dcutr, kad, mdns, relay};

use super::gate::Gate;
use super::{FOR_EVER, directory};
use crate::behaviour::CONNECTIONS_PER_PEER;
use crate::liveness::PING_INTERVAL;
use crate::{Config, RelayLimits, address};

/// A reservation ends with its connection. A client judges any expiry by its own wall clock, and
/// libp2p panics if one falls during a renewal, so it is given nearly ten years.
///
/// A client renews after three quarters of that, and a browser's timer takes the milliseconds
/// modulo 2^32 and fires at once from 2^31. This leaves it at 2^30, as far from both as can be.
const RESERVATION: Duration = Duration::from_millis(((54 << 32) + (1 << 30)) / 3 * 4);
/// What a player's daemon carries on one circuit to a guest. Its ends then open another.
const GUEST_CIRCUIT: RelayLimits =
    RelayLimits { duration: Duration::from_secs(86_400), bytes: 64 << 20 };

/// The gate comes first, before the others have made a note of a dial.
#[derive(NetworkBehaviour)]
pub(crate) struct Behaviour {
    gate: Toggle<Gate>,
    pub(crate) kad: kad::Behaviour<MemoryStore>,
    pub(crate) autonat: autonat::Behaviour,
    pub(crate) relay: relay::Behaviour,
    pub(crate) dcutr: Toggle<dcutr::Behaviour>,
    pub(crate) mdns_v4: Toggle<mdns::tokio::Behaviour>,
    pub(crate) mdns_v6: Toggle<mdns::tokio::Behaviour>,
}

impl Behaviour {
    pub(crate) fn new(me: PeerId, config: &Config) -> Self {
        let is_hub = config.relay.is_some();
        // A probe picks a hub at random, and one on the LAN cannot answer, so the next follows
        // soon. libp2p still asks each hub only once in 90 seconds.
        let autonat = autonat::Config {
            use_connected: false,
            boot_delay: PING_INTERVAL,
            retry_interval: PING_INTERVAL,
            ..Default::default()
        };
        Self {
            gate: is_hub.then_some(Gate).into(),
            kad: directory::behaviour(me, is_hub),
            autonat: autonat::Behaviour::new(me, autonat),
            relay: relay(me, config),
            // Hole punching dials whatever the other side names, which a hub must not.
            dcutr: (!is_hub).then(|| dcutr::Behaviour::new(me)).into(),
            // These start once there are addresses for them to announce.
            mdns_v4: None.into(),
            mdns_v6: None.into(),
        }
    }
}

/// A hub relays to anyone. A player's daemon relays only to its guests, while it has some.
fn relay(me: PeerId, config: &Config) -> relay::Behaviour {
    let (limits, connections) =
        (config.relay.unwrap_or(GUEST_CIRCUIT), config.max_connections as usize);
    let mut settings = relay::Config {
        // A renewal is refused when the hub is exactly full, so there is room to spare.
        max_reservations: 2 * connections,
        max_reservations_per_peer: CONNECTIONS_PER_PEER as usize,
        reservation_duration: RESERVATION,
        reservation_rate_limiters: Vec::new(),
        max_circuits: 8 * connections,
        max_circuits_per_peer: 128,
        // libp2p panics on a duration that does not fit its wire format.
        max_circuit_duration: limits.duration.min(FOR_EVER),
        max_circuit_bytes: limits.bytes,
        circuit_src_rate_limiters: Vec::new(),
    };
    let status = if config.relay.is_some() {
        relay::Status::Enable
    } else {
        let is_guest = |_, from: &Multiaddr, _| address::is_websocket(from);
        settings.reservation_rate_limiters.push(Box::new(is_guest));
        // Each guest has a circuit to every other.
        settings.max_circuits = 16 * connections;
        relay::Status::Disable
    };
    // The default rates would shut out a household behind one NAT after a few restarts.
    let (burst, refill) = (NonZeroU32::MIN.saturating_add(1999), Duration::from_millis(20));
    let settings =
        settings.reservation_rate_per_ip(burst, refill).circuit_src_per_ip(burst, refill);
    let mut relay = relay::Behaviour::new(me, settings);
    relay.set_status(Some(status));
    relay
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_browser_whose_clock_is_two_weeks_out_does_not_renew_at_once() {
        let error = Duration::from_secs(14 * 86_400);
        for left in [RESERVATION - error, RESERVATION, RESERVATION + error] {
            let timer = (left * 3 / 4).as_millis() as i32;
            assert!(timer > 86_400_000, "{timer}");
        }
    }
}
