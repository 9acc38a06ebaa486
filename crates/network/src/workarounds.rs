//! Swarm events that this crate invents, to tell a behaviour what libp2p has no call for.
//!
//! Each leans on how libp2p 0.57 works inside. Run the NAT lab when its version changes.

use libp2p::Multiaddr;
use libp2p::swarm::behaviour::{ConnectionEstablished, ExternalAddrConfirmed};
use libp2p::swarm::{ExternalAddrExpired, FromSwarm, NetworkBehaviour};

/// Passes on a connection as its peer's first, the only one on which gossipsub names its topics.
pub(crate) fn open_as_first(behaviour: &mut impl NetworkBehaviour, opened: ConnectionEstablished) {
    let first = ConnectionEstablished { other_established: 0, ..opened };
    behaviour.on_swarm_event(FromSwarm::ConnectionEstablished(first));
}

/// Has one behaviour take `after` for external addresses, in place of `before`.
pub(crate) fn replace_external<'a>(
    behaviour: &mut impl NetworkBehaviour,
    before: impl Iterator<Item = &'a Multiaddr>,
    after: impl Iterator<Item = &'a Multiaddr>,
) {
    for addr in before {
        behaviour.on_swarm_event(FromSwarm::ExternalAddrExpired(ExternalAddrExpired { addr }));
    }
    for addr in after {
        behaviour.on_swarm_event(FromSwarm::ExternalAddrConfirmed(ExternalAddrConfirmed { addr }));
    }
}
