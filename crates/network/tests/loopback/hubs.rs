//! Meeting through hubs.

use std::net::TcpListener;

use benben_network::{Command, Event, Multiaddr, Trouble};
use benben_protocol::{Identity, Topic};

use crate::node::{Node, QUIC, TCP, gossip_flows, hub, player};

const TOPIC: Topic = Topic([1; 32]);

#[test]
fn players_meet_through_a_hub_and_then_outlive_it() {
    let hub = Node::new(9, hub(&[TCP]));
    let [ann, bob] = [1, 2].map(|seed| Node::new(seed, player(&[TCP])));
    for node in [&ann, &bob] {
        node.send(Command::Subscribe(TOPIC));
        node.use_hub(&hub);
    }
    ann.send(Command::Want(bob.key, Vec::new()));
    ann.connected(&bob, |route| route.relayed);
    ann.connected(&bob, |route| !route.relayed);
    bob.connected(&ann, |route| !route.relayed);
    hub.stop();
    gossip_flows(TOPIC, &[&ann, &bob]);
    gossip_flows(TOPIC, &[&bob, &ann]);
    assert!(!ann.has_had(|event| matches!(event, Event::Disconnected(key) if *key == bob.key)));
}

#[test]
fn a_player_at_another_hub_is_found_through_the_dht() {
    let [east, west] = [8, 9].map(|seed| Node::new(seed, hub(&[TCP])));
    east.send(Command::WantHub(west.key, west.addresses.clone()));
    east.connected(&west, |_| true);
    let [ann, bob] = [1, 2].map(|seed| Node::new(seed, player(&[TCP])));
    bob.use_hub(&west);
    ann.use_hub(&east);
    ann.send(Command::Want(bob.key, Vec::new()));
    ann.connected(&bob, |_| true);
}

#[test]
fn a_hub_given_by_quic_is_used_by_tcp_and_regained_after_a_kill() {
    let hub = Node::new(9, hub(&[QUIC, TCP]));
    let ann = Node::new(1, player(&[QUIC, TCP]));
    let quic = hub.addresses.iter().filter(|address| address.to_string().contains("quic"));
    ann.send(Command::WantHub(hub.key, quic.cloned().collect()));
    ann.connected(&hub, |route| route.address.to_string().contains("tcp"));
    ann.expect(|event| {
        matches!(event, Event::Reach(reach) if format!("{:?}", reach.relayed).contains("tcp"))
    });
    ann.forget_events();
    let hub = hub.kill_and_restart();
    ann.connected(&hub, |_| true);
    ann.reserved();
}

#[test]
fn dropping_a_hub_while_it_answers_does_no_harm() {
    let (hub, ann) = (Node::new(9, hub(&[TCP])), Node::new(1, player(&[TCP])));
    ann.connect(&hub);
    for _ in 0..20 {
        ann.send(Command::WantHub(hub.key, hub.addresses.clone()));
        ann.ask(&hub);
        ann.send(Command::Unwant(hub.key));
    }
    ann.forget_events();
    ann.use_hub(&hub);
}

#[test]
fn a_hub_dials_no_private_address_of_a_player() {
    let socket = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = socket.local_addr().unwrap().port();
    let address: Multiaddr = format!("/ip4/127.0.0.1/tcp/{port}").parse().unwrap();
    let absent = Identity::from_secret(&[7; 32]).key();

    let hub = Node::new(9, hub(&[TCP]));
    hub.send(Command::Want(absent, vec![address.clone()]));
    assert_eq!(hub.unreachable(absent), Trouble::Nowhere);
    socket.set_nonblocking(true).unwrap();
    assert!(socket.accept().is_err());

    let ann = Node::new(1, player(&[TCP]));
    ann.send(Command::Want(absent, vec![address]));
    socket.set_nonblocking(false).unwrap();
    assert!(socket.accept().is_ok(), "a player does dial it");
}

#[test]
fn a_hub_dials_no_address_that_another_hub_names() {
    let [east, middle, west] = [7, 8, 9].map(|seed| Node::new(seed, hub(&[TCP])));
    middle.send(Command::WantHub(west.key, west.addresses.clone()));
    middle.connected(&west, |_| true);
    east.send(Command::WantHub(middle.key, middle.addresses.clone()));
    east.connected(&middle, |_| true);
    // A player makes the same search of the DHT, and does go on to the far hub.
    let ann = Node::new(1, player(&[TCP]));
    ann.use_hub(&middle);
    west.connected(&ann, |_| true);
    assert!(!west.soon_has(|event| matches!(event, Event::Connected(key, _) if *key == east.key)));
}

#[test]
fn a_player_is_told_from_a_hub_whenever_it_is_wanted_as_one() {
    let hub = Node::new(9, hub(&[TCP]));
    let [ann, bob] = [1, 2].map(|seed| Node::new(seed, player(&[TCP])));
    for (other, is_hub) in [(&bob, false), (&hub, true), (&bob, false), (&hub, true)] {
        ann.send(Command::WantHub(other.key, other.addresses.clone()));
        let said = ann.expect(|event| matches!(event, Event::IsHub(key, _) if *key == other.key));
        assert!(matches!(said, Event::IsHub(_, answer) if answer == is_hub));
    }
}

#[test]
fn two_hubs_gossip_with_each_other() {
    let [east, west] = [8, 9].map(|seed| Node::new(seed, hub(&[TCP])));
    [&east, &west].iter().for_each(|node| node.send(Command::Subscribe(TOPIC)));
    east.send(Command::WantHub(west.key, west.addresses.clone()));
    gossip_flows(TOPIC, &[&east, &west]);
    gossip_flows(TOPIC, &[&west, &east]);
}
