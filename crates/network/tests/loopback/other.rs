//! Peers that are put together from libp2p's own parts, as version 0.1 and other programs are.

use std::time::Duration;

use benben_network::{Command, Event, Trouble};
use benben_protocol::table::Relay;
use benben_protocol::{Identity, Topic};
use futures::StreamExt;
use libp2p::gossipsub::{self, IdentTopic, MessageAuthenticity, MessageId};
use libp2p::identity::Keypair;
use libp2p::swarm::{NetworkBehaviour, SwarmEvent};
use libp2p::{Swarm, SwarmBuilder, identify, noise, ping, tcp, yamux};
use tokio::runtime::Runtime;
use tokio::time::timeout;

use crate::node::{Node, PATIENCE, TCP, gossip_flows, hub, player};

const SEED: [u8; 32] = [5; 32];

#[derive(NetworkBehaviour)]
struct Plain {
    identify: identify::Behaviour,
    gossip: gossipsub::Behaviour,
}

fn identify(version: &str, keys: &Keypair) -> identify::Behaviour {
    identify::Behaviour::new(identify::Config::new(version.to_owned(), keys.public()))
}

fn plain(keys: &Keypair) -> Plain {
    let config = gossipsub::ConfigBuilder::default()
        .protocol_id("/benben/gossip/1", gossipsub::Version::V1_1)
        .validation_mode(gossipsub::ValidationMode::Anonymous)
        .message_id_fn(|message| MessageId::new(&message.data))
        // So that a message gets out only to a peer in the mesh, as one that is passed on does.
        .flood_publish(false)
        .build()
        .unwrap();
    let gossip = gossipsub::Behaviour::new(MessageAuthenticity::Anonymous, config).unwrap();
    Plain { identify: identify("/benben/1", keys), gossip }
}

fn swarm<B: NetworkBehaviour>(behaviour: impl FnOnce(&Keypair) -> B) -> Swarm<B> {
    SwarmBuilder::with_existing_identity(Keypair::ed25519_from_bytes(SEED).unwrap())
        .with_tokio()
        .with_tcp(tcp::Config::default(), noise::Config::new, yamux::Config::default)
        .unwrap()
        .with_behaviour(behaviour)
        .unwrap()
        .with_swarm_config(|config| config.with_idle_connection_timeout(Duration::from_secs(60)))
        .build()
}

async fn next_gossip(swarm: &mut Swarm<Plain>) -> gossipsub::Event {
    loop {
        let event = timeout(PATIENCE, swarm.select_next_some()).await.unwrap();
        if let SwarmEvent::Behaviour(PlainEvent::Gossip(event)) = event {
            return event;
        }
    }
}

#[test]
fn a_hub_names_only_the_topics_that_a_plain_gossipsub_follows() {
    let (hub, ann) = (Node::new(9, hub(&[TCP])), Node::new(1, player(&[TCP])));
    (0..200).for_each(|number| hub.send(Command::Subscribe(Topic([number; 32]))));
    let [kept, later] = [7, 250].map(|number| Topic([number; 32]));
    let name = |topic: Topic| IdentTopic::new(topic.to_string());
    ann.send(Command::Subscribe(kept));
    ann.connect(&hub);
    gossip_flows(kept, &[&hub, &ann]);

    let runtime = Runtime::new().unwrap();
    let _context = runtime.enter();
    let mut other = swarm(plain);
    for topic in [kept, later] {
        other.behaviour_mut().gossip.subscribe(&name(topic)).unwrap();
    }
    other.dial(hub.addresses[0].clone()).unwrap();
    for expected in [kept, later] {
        let event = runtime.block_on(next_gossip(&mut other));
        let gossipsub::Event::Subscribed { topic, .. } = event else { panic!("{event:?}") };
        assert_eq!(topic, name(expected).hash());
        hub.send(Command::Subscribe(Topic([251; 32])));
        hub.send(Command::Subscribe(later));
    }

    other.behaviour_mut().gossip.publish(name(kept), [1]).unwrap();
    hub.send(Command::Judge(hub.gossip(&[1]).0, Relay::Forward));
    ann.gossip(&[1]);
    ann.send(Command::Publish(kept, vec![2]));
    hub.send(Command::Judge(hub.gossip(&[2]).0, Relay::Forward));
    let event = runtime.block_on(next_gossip(&mut other));
    assert!(matches!(event, gossipsub::Event::Message { message, .. } if message.data == [2]));
}

fn is_reported_as_foreign<B: NetworkBehaviour<ToSwarm: Send> + Send>(
    behaviour: impl FnOnce(&Keypair) -> B,
) {
    let runtime = Runtime::new().unwrap();
    let _context = runtime.enter();
    let mut other = swarm(behaviour);
    other.listen_on(TCP.parse().unwrap()).unwrap();
    let listening = runtime.block_on(other.select_next_some());
    let SwarmEvent::NewListenAddr { address, .. } = listening else {
        panic!("it is not listening")
    };
    runtime.spawn(other.for_each(|_| async {}));

    let (ann, key) = (Node::new(1, player(&[TCP])), Identity::from_secret(&SEED).key());
    ann.send(Command::WantHub(key, vec![address]));
    assert_eq!(ann.unreachable(key), Trouble::Foreign);
    assert!(!ann.has_had(|event| matches!(event, Event::IsHub(..))));
    ann.forget_events();
    assert!(!ann.soon_has(|event| matches!(event, Event::Connected(..))), "it was dialled again");
    ann.send(Command::Redial);
    assert_eq!(ann.unreachable(key), Trouble::Foreign);
}

#[test]
fn a_program_of_another_name_is_reported_and_left_alone() {
    is_reported_as_foreign(|keys| identify("/other/1", keys));
}

#[test]
fn so_is_a_program_that_does_not_say_what_it_is() {
    is_reported_as_foreign(|_| ping::Behaviour::default());
}

#[test]
fn even_a_wanted_peer_has_no_more_than_eight_connections() {
    let ann = Node::new(1, player(&[TCP]));
    ann.send(Command::Want(Identity::from_secret(&SEED).key(), Vec::new()));
    assert_eq!(ann.unreachable(Identity::from_secret(&SEED).key()), Trouble::Nowhere);

    let runtime = Runtime::new().unwrap();
    let _context = runtime.enter();
    let mut other = swarm(|_| ping::Behaviour::default());
    // A connection that has been taken answers a ping, and one that is refused ends.
    let mut is_taken = || {
        other.dial(ann.addresses[0].clone()).unwrap();
        loop {
            match runtime.block_on(timeout(PATIENCE, other.select_next_some())).unwrap() {
                SwarmEvent::Behaviour(ping::Event { result: Ok(_), .. }) => return true,
                SwarmEvent::ConnectionClosed { .. }
                | SwarmEvent::OutgoingConnectionError { .. } => return false,
                _ => {}
            }
        }
    };
    assert_eq!((0..10).take_while(|_| is_taken()).count(), 8);
}
