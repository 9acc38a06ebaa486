//! The kinds of connection, and which is best.

use libp2p::Multiaddr;
use libp2p::multiaddr::Protocol;

use crate::address;

/// A kind of connection, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Lane {
    /// The kernel closes a dead daemon's TCP sockets, so its peers know at once.
    Tcp,
    /// It passes more NATs, but a dead daemon only falls silent.
    Quic,
    /// Through a hub.
    Relay,
}

impl Lane {
    pub(crate) const ALL: [Self; 3] = [Self::Tcp, Self::Quic, Self::Relay];

    pub(crate) fn of(address: &Multiaddr) -> Self {
        if address::is_relayed(address) {
            Self::Relay
        } else if address.iter().any(|part| part == Protocol::QuicV1) {
            Self::Quic
        } else {
            Self::Tcp
        }
    }
}
