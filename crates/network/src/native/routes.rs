//! Asking the system which of this computer's addresses it would send from.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, UdpSocket};

use libp2p::Multiaddr;

use crate::address;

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

/// The IPv4 address at which neighbours are likeliest to reach this computer.
#[doc(hidden)]
pub fn lan_address() -> Option<IpAddr> {
    main_address().filter(|ip| !ip.is_unspecified()).or_else(|| {
        let all = if_addrs::get_if_addrs().ok()?.into_iter().map(|interface| interface.ip());
        let mut addresses = Vec::from_iter(all.filter(IpAddr::is_ipv4).map(Multiaddr::from));
        address::sort(&mut addresses);
        address::ip(addresses.first()?)
    })
}
