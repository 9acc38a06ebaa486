//! Asking the system which of this computer's addresses it would send from.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, UdpSocket};

/// The group of mDNS, which has no route of its own and so takes the default one.
const NEIGHBOURS: Ipv4Addr = Ipv4Addr::new(224, 0, 0, 251);
const ANY_PORT: u16 = 9;

/// Connecting a UDP socket looks up the route, and sends nothing.
pub(crate) fn source_for(destination: IpAddr) -> Option<IpAddr> {
    let any: IpAddr = match destination {
        IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
        IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
    };
    let socket = UdpSocket::bind((any, 0)).ok()?;
    socket.connect((destination, ANY_PORT)).ok()?;
    Some(socket.local_addr().ok()?.ip())
}

/// The IPv4 address of the interface that has the default route.
pub(crate) fn main_address() -> Option<IpAddr> {
    source_for(NEIGHBOURS.into())
}
