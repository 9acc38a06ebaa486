//! Opening the listening sockets.

use std::io;
use std::net::SocketAddr;

use libp2p::multiaddr::Protocol;
use libp2p::{Multiaddr, Swarm, TransportError};
use socket2::{Domain, Socket, Type};

use crate::behaviour::Behaviour;
use crate::{Config, NetworkError, address};

const DEFAULTS: [&str; 4] =
    ["/ip4/0.0.0.0/udp/0/quic-v1", "/ip4/0.0.0.0/tcp/0", "/ip6/::/udp/0/quic-v1", "/ip6/::/tcp/0"];

/// Listens as configured, and says on how many sockets. A default that fails is skipped, since a
/// computer may lack IPv6.
pub(crate) fn listen(swarm: &mut Swarm<Behaviour>, config: &Config) -> Result<usize, NetworkError> {
    let mut addresses = config.listen.clone();
    if addresses.is_empty() {
        addresses.extend(DEFAULTS.iter().flat_map(|text| text.parse()));
    }
    let mut count = 0;
    for address in addresses {
        let again = config.previous.iter().find_map(|previous| with_port_of(&address, previous));
        let opened = again
            .and_then(|again| open(swarm, again).ok())
            .map_or_else(|| open(swarm, address.clone()), Ok);
        match opened {
            Ok(()) => count += 1,
            Err(cause) if config.listen.is_empty() => {
                tracing::debug!(%address, cause, "not listening")
            }
            Err(cause) => return Err(NetworkError::Listen { address, cause }),
        }
    }
    Ok(count)
}

/// `wanted` with the port of `previous`, if it asks for any port of the same kind.
fn with_port_of(wanted: &Multiaddr, previous: &Multiaddr) -> Option<Multiaddr> {
    let is_same_family = address::ip(wanted)?.is_ipv4() == address::ip(previous)?.is_ipv4();
    wanted.replace(1, |port| match (port, previous.iter().nth(1)?) {
        (Protocol::Tcp(0), port @ Protocol::Tcp(_))
        | (Protocol::Udp(0), port @ Protocol::Udp(_)) => is_same_family.then(|| port.acquire()),
        _ => None,
    })
}

fn open(swarm: &mut Swarm<Behaviour>, address: Multiaddr) -> Result<(), String> {
    let probe = match (address::ip(&address), address.iter().nth(1)) {
        (Some(ip), Some(Protocol::Tcp(port))) => try_port((ip, port).into(), Type::STREAM),
        (Some(ip), Some(Protocol::Udp(port))) => try_port((ip, port).into(), Type::DGRAM),
        _ => Ok(()),
    };
    probe.map_err(|error| match error.kind() {
        io::ErrorKind::AddrInUse => "the port is in use".to_owned(),
        _ => error.to_string(),
    })?;
    swarm.listen_on(address).map(drop).map_err(|error| match error {
        TransportError::MultiaddrNotSupported(_) => {
            "it is neither /ip4/IP/tcp/PORT nor /ip4/IP/udp/PORT/quic-v1".to_owned()
        }
        TransportError::Other(cause) => cause.to_string(),
    })
}

/// libp2p shares its TCP port, so it would bind beside another daemon without complaint.
fn try_port(address: SocketAddr, kind: Type) -> io::Result<()> {
    let socket = Socket::new(Domain::for_address(address), kind, None)?;
    if address.is_ipv6() {
        // The same port of IPv4 may be this daemon's own.
        socket.set_only_v6(true)?;
    }
    // On Unix this overlooks only the connections of an earlier run, and on Windows everything.
    socket.set_reuse_address(cfg!(unix) && kind == Type::STREAM)?;
    socket.bind(&address.into())
}
