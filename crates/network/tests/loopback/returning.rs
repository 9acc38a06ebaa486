//! Coming back after a stop or a kill.

use benben_network::{Command, Event};
use benben_protocol::Topic;

use crate::node::{Node, QUIC, TCP, gossip_flows, player};

const TOPIC: Topic = Topic([1; 32]);

fn works(ann: &Node, bob: &Node) {
    gossip_flows(TOPIC, &[ann, bob]);
    gossip_flows(TOPIC, &[bob, ann]);
}

fn node(seed: u8, listen: &[&str]) -> Node {
    let node = Node::new(seed, player(listen));
    node.send(Command::Subscribe(TOPIC));
    node
}

fn revive(node: Node) -> Node {
    let node = node.kill_and_restart();
    node.send(Command::Subscribe(TOPIC));
    node
}

#[test]
fn a_killed_node_that_dials_again_replaces_its_dead_connection() {
    for listen in [&[QUIC][..], &[TCP], &[QUIC, TCP]] {
        let (ann, mut bob) = (node(1, listen), node(2, listen));
        bob.connect(&ann);
        for _ in 0..3 {
            works(&ann, &bob);
            ann.forget_events();
            bob = revive(bob);
            bob.connect(&ann);
            ann.expect(|event| matches!(event, Event::Disconnected(_)));
        }
        works(&ann, &bob);
        ann.ask(&bob);
    }
}

#[test]
fn a_killed_node_that_knows_nobody_is_dialled_again() {
    let (ann, mut bob) = (node(1, &[QUIC, TCP]), node(2, &[QUIC, TCP]));
    ann.send(Command::Want(bob.key, bob.addresses.clone()));
    for _ in 0..3 {
        ann.connected(&bob, |route| route.address.to_string().contains("tcp"));
        works(&ann, &bob);
        let addresses = bob.addresses.clone();
        ann.forget_events();
        bob = revive(bob);
        assert_eq!(bob.addresses, addresses);
    }
    works(&ann, &bob);
}

#[test]
fn a_stop_is_announced_even_over_quic() {
    let (ann, bob) = (node(1, &[QUIC]), node(2, &[QUIC]));
    ann.connect(&bob);
    bob.stop();
    ann.expect(|event| matches!(event, Event::Disconnected(_)));
}

#[test]
fn two_nodes_that_dial_each_other_stay_connected() {
    for listen in [TCP, QUIC].repeat(3) {
        let (ann, bob) = (node(1, &[listen]), node(2, &[listen]));
        ann.send(Command::Want(bob.key, bob.addresses.clone()));
        bob.send(Command::Want(ann.key, ann.addresses.clone()));
        works(&ann, &bob);
        ann.ask(&bob);
        assert!(!ann.has_had(|event| matches!(event, Event::Disconnected(_))));
    }
}
