//! Opening sockets.

use benben_network::Config;

use crate::node::{Node, QUIC, TCP, player};

fn refusal(listen: &str) -> String {
    Node::try_new(2, player(&[listen])).err().unwrap().to_string()
}

#[test]
fn a_port_in_use_is_refused() {
    let ann = Node::new(1, player(&[TCP, QUIC]));
    assert_eq!(ann.addresses.len(), 2);
    for address in ann.addresses.iter().map(ToString::to_string) {
        assert!(refusal(&address).contains(&format!("{address}: the port is in use")));
    }
}

#[test]
fn an_earlier_port_that_is_taken_gives_way_to_another() {
    let ann = Node::new(1, player(&[TCP, QUIC]));
    let bob = Node::new(2, Config { previous: ann.addresses.clone(), ..player(&[TCP, QUIC]) });
    assert_eq!(bob.addresses.len(), 2);
    assert!(bob.addresses.iter().all(|address| !ann.addresses.contains(address)));
}

#[test]
fn an_address_of_no_known_kind_is_refused() {
    for address in ["/ip4/127.0.0.1", "/ip4/127.0.0.1/udp/0", "/dns4/localhost/tcp/0"] {
        assert!(refusal(address).contains("it is neither"), "{address}");
    }
}
