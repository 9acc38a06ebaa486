//! Guests, which can dial only their server.

use benben_network::{Command, Event, Multiaddr, address};
use benben_protocol::Topic;
use libp2p::multiaddr::Protocol;

use crate::node::{Node, TCP, gossip_flows, hub, player};

#[track_caller]
fn expect_nearby(node: &Node, other: &Node, is_nearby: bool) {
    node.expect(|e| matches!(e, Event::Nearby(key, is) if (*key, *is) == (other.key, is_nearby)));
}

/// The addresses that would go into a guest's tickets.
#[track_caller]
fn own_addresses(guest: &Node) -> Vec<Multiaddr> {
    match guest.expect(|event| matches!(event, Event::Reach(reach) if !reach.listening.is_empty()))
    {
        Event::Reach(reach) => reach.listening,
        _ => unreachable!(),
    }
}

#[test]
fn guests_are_neighbours_of_their_server_and_of_each_other() {
    let host = Node::new(1, player(&[TCP]));
    let server = host.serve_guests(0);
    let [ann, bob] = [2, 3].map(|seed| Node::guest(seed, &server));
    for (one, other) in [(&ann, &host), (&host, &ann), (&ann, &bob), (&bob, &ann)] {
        expect_nearby(one, other, true);
    }
    ann.connected(&bob, |route| route.relayed);
    ann.ask(&bob);
    // The server does not follow the topic.
    let topic = Topic([7; 32]);
    [&ann, &bob].iter().for_each(|guest| guest.send(Command::Subscribe(topic)));
    gossip_flows(topic, &[&ann, &bob]);

    let gone = bob.key;
    bob.stop();
    for node in [&ann, &host] {
        node.expect(|event| matches!(event, Event::Nearby(key, false) if *key == gone));
    }
}

#[test]
fn guests_come_back_after_their_server_restarts() {
    let host = Node::new(1, player(&[TCP]));
    let server = host.serve_guests(0);
    let [ann, bob] = [2, 3].map(|seed| Node::guest(seed, &server));
    ann.connected(&bob, |_| true);
    let host = host.kill_and_restart();
    expect_nearby(&ann, &host, false);
    ann.expect(|event| matches!(event, Event::Disconnected(key) if *key == bob.key));
    ann.forget_events();
    let Some(Protocol::Tcp(port)) = server.address.iter().last() else { unreachable!() };
    host.serve_guests(port);
    expect_nearby(&ann, &bob, true);
    ann.connected(&bob, |_| true);
    ann.ask(&bob);
}

#[test]
fn a_daemon_reaches_a_guest_at_the_addresses_in_its_ticket() {
    let (host, daemon) = (Node::new(1, player(&[TCP])), Node::new(2, player(&[TCP])));
    let guest = Node::guest(3, &host.serve_guests(0));
    daemon.send(Command::Want(guest.key, own_addresses(&guest)));
    daemon.connected(&guest, |route| route.relayed);
    daemon.ask(&guest);
}

#[test]
fn a_guest_reaches_a_daemon_that_its_server_does_not_know() {
    let (host, daemon) = (Node::new(1, player(&[TCP])), Node::new(2, player(&[TCP])));
    let guest = Node::guest(3, &host.serve_guests(0));
    guest.send(Command::Want(daemon.key, daemon.addresses.clone()));
    guest.connected(&daemon, |route| route.relayed);
    guest.ask(&daemon);
}

#[test]
fn a_daemon_with_guests_is_no_hub_and_relays_to_nobody_else() {
    let [host, ann] = [1, 2].map(|seed| Node::new(seed, player(&[TCP])));
    let server = host.serve_guests(0);
    let guest = Node::guest(3, &server);
    expect_nearby(&host, &guest, true);
    ann.send(Command::WantHub(host.key, host.addresses.clone()));
    ann.expect(|event| matches!(event, Event::IsHub(_, false)));

    // One that asks for a reservation as a guest does, but has come in as a daemon.
    let address = host.addresses[0].clone();
    let intruder = Node::guest(4, &benben_network::Server { address, ..server });
    ann.send(Command::Want(intruder.key, own_addresses(&intruder)));
    ann.unreachable(intruder.key);
    assert!(
        !ann.soon_has(|event| matches!(event, Event::Connected(key, _) if *key == intruder.key))
    );
}

#[test]
fn the_guests_of_a_hub_are_strangers_who_reach_each_other_through_it() {
    let hub = Node::new(1, hub(&[TCP]));
    let server = hub.serve_guests(0);
    let [ann, bob] = [2, 3].map(|seed| Node::guest(seed, &server));
    for guest in [&ann, &bob] {
        guest.send(Command::WantHub(hub.key, vec![server.address.clone()]));
        guest.reserved();
    }
    ann.send(Command::Want(bob.key, Vec::new()));
    ann.connected(&bob, |route| route.relayed);
    ann.ask(&bob);
    for node in [&hub, &ann, &bob] {
        assert!(!node.has_had(|event| matches!(event, Event::Nearby(..))));
    }
}

#[test]
fn a_hub_names_its_websocket_first_and_nowhere_among_its_own_addresses() {
    let (hub, ann) = (Node::new(1, hub(&[TCP])), Node::new(2, player(&[TCP])));
    let websocket = address::websocket(true, "hub.example.org", None, "/p2p");
    hub.send(Command::AnnounceWebSocket(websocket.clone()));
    ann.use_hub(&hub);
    ann.expect(|event| matches!(event, Event::Addresses(_, all) if all[0] == websocket));
    let names_it =
        |event: &Event| matches!(event, Event::Reach(it) if it.external.contains(&websocket));
    assert!(!hub.has_had(names_it));
}
