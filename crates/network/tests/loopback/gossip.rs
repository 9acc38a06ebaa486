//! Gossip, which is passed on only once it is judged.

use benben_network::{Command, Event};
use benben_protocol::table::Relay;
use benben_protocol::{Topic, limits};

use crate::node::{Node, TCP, gossip_flows, hub, player};

fn topic(number: u32) -> Topic {
    Topic(blake3::hash(&number.to_le_bytes()).into())
}

#[test]
fn only_what_is_judged_valid_is_passed_on() {
    let [ann, bob, cat] = [1, 2, 3].map(|seed| Node::new(seed, player(&[TCP])));
    [&ann, &bob, &cat].iter().for_each(|node| node.send(Command::Subscribe(topic(0))));
    ann.connect(&bob);
    cat.connect(&bob);
    gossip_flows(topic(0), &[&ann, &bob, &cat]);

    ann.send(Command::Publish(topic(0), vec![0; 2 * limits::ENTRY_BYTES + 1]));
    for (message, relay) in [(1, Relay::Reject), (2, Relay::Ignore), (3, Relay::Forward)] {
        ann.send(Command::Publish(topic(0), vec![message]));
        bob.send(Command::Judge(bob.gossip(&[message]).0, relay));
    }
    assert_eq!(cat.gossip(&[3]).1, bob.key);
    assert!(!cat.has_had(|event| matches!(event, Event::Gossip(.., bytes) if bytes.len() == 1)));
    assert!(!bob.has_had(|event| matches!(event, Event::Gossip(.., bytes) if bytes.len() > 8)));
}

#[test]
fn messages_that_are_never_judged_do_not_choke_a_node() {
    let [ann, bob] = [1, 2].map(|seed| Node::new(seed, player(&[TCP])));
    [&ann, &bob].iter().for_each(|node| node.send(Command::Subscribe(topic(0))));
    ann.connect(&bob);
    gossip_flows(topic(0), &[&ann, &bob]);
    for batch in Vec::from_iter((0..5000_u16).map(u16::to_le_bytes)).chunks(250) {
        batch.iter().for_each(|message| ann.send(Command::Publish(topic(0), message.to_vec())));
        batch.iter().for_each(|message| assert_eq!(bob.gossip(message).1, ann.key));
    }
}

#[test]
fn a_hub_with_thousands_of_topics_forwards_on_each() {
    let hub = Node::new(9, hub(&[TCP]));
    (0..10_000).for_each(|number| hub.send(Command::Subscribe(topic(number))));
    let [ann, bob] = [1, 2].map(|seed| Node::new(seed, player(&[TCP])));
    for node in [&ann, &bob] {
        (9_800..10_001).for_each(|number| node.send(Command::Subscribe(topic(number))));
        node.connect(&hub);
    }
    hub.send(Command::Subscribe(topic(10_000)));
    for number in [9_800, 9_999, 10_000] {
        gossip_flows(topic(number), &[&ann, &hub, &bob]);
    }
}

#[test]
fn every_one_of_many_watchers_gets_each_message() {
    let hub = Node::new(99, benben_network::Config { max_connections: 32, ..hub(&[TCP]) });
    hub.send(Command::Subscribe(topic(0)));
    let nodes = Vec::from_iter((1..=16).map(|seed| Node::new(seed, player(&[TCP]))));
    for node in &nodes {
        node.send(Command::Subscribe(topic(0)));
        node.connect(&hub);
        gossip_flows(topic(0), &[&hub, node]);
    }
    gossip_flows(topic(0), &[&nodes[0], &hub]);
    nodes[0].send(Command::Publish(topic(0), vec![1]));
    hub.send(Command::Judge(hub.gossip(&[1]).0, Relay::Forward));
    assert!(nodes[1..].iter().all(|node| node.gossip(&[1]).1 == hub.key));
}
