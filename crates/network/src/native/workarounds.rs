//! More [invented swarm events](crate::workarounds), for the behaviours of a daemon.

use libp2p::Multiaddr;
use libp2p::core::transport::ListenerId;
use libp2p::swarm::{FromSwarm, NetworkBehaviour, NewExternalAddrCandidate, NewListenAddr};

/// Tells a behaviour that has started late where the swarm listens.
pub(crate) fn replay_listeners<'a>(
    behaviour: &mut impl NetworkBehaviour,
    listeners: impl Iterator<Item = &'a (ListenerId, Multiaddr)>,
) {
    for &(listener_id, ref addr) in listeners {
        behaviour.on_swarm_event(FromSwarm::NewListenAddr(NewListenAddr { listener_id, addr }));
    }
}

/// Gives one behaviour an address at which this daemon might be reached.
pub(crate) fn suggest_address(behaviour: &mut impl NetworkBehaviour, addr: &Multiaddr) {
    let candidate = NewExternalAddrCandidate { addr };
    behaviour.on_swarm_event(FromSwarm::NewExternalAddrCandidate(candidate));
}
