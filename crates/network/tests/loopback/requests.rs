//! Connecting, asking and banning.

use std::time::Duration;

use benben_network::{Command, Config, Event, RequestId, Trouble};

use crate::node::{Node, QUIC, TCP, player};

fn pair(listen: &str) -> (Node, Node) {
    let (ann, bob) = (Node::new(1, player(&[listen])), Node::new(2, player(&[listen])));
    ann.connect(&bob);
    (ann, bob)
}

#[test]
fn each_end_can_ask_over_tcp_and_quic() {
    for listen in [TCP, QUIC] {
        let (ann, bob) = pair(listen);
        ann.ask(&bob);
        bob.ask(&ann);
    }
}

#[test]
fn more_requests_than_there_are_streams_are_all_answered() {
    let (ann, bob) = pair(TCP);
    for id in 0..600 {
        ann.send(Command::Request(RequestId(id), bob.key, id.to_le_bytes().to_vec()));
    }
    (0..600).for_each(|_| bob.answer(|bytes| bytes));
    assert!((0..600).all(|id| ann.response(id) == Some(id.to_le_bytes().to_vec())));
}

#[test]
fn a_request_that_cannot_be_answered_fails() {
    let (ann, bob) = pair(TCP);
    ann.send(Command::Request(RequestId(1), ann.key, vec![1]));
    assert_eq!(ann.response(1), None, "nobody is connected under that key");

    ann.send(Command::Request(RequestId(2), bob.key, vec![2]));
    drop(bob.expect(|event| matches!(event, Event::Request(..))));
    assert_eq!(ann.response(2), None, "it was dropped");

    ann.send(Command::Request(RequestId(3), bob.key, vec![3; 129 * 1024]));
    assert_eq!(ann.response(3), None, "it is too large");

    ann.send(Command::Request(RequestId(4), bob.key, vec![4]));
    bob.answer(|_| vec![4; 257 * 1024]);
    assert_eq!(ann.response(4), None, "its answer is too large");

    ann.ask(&bob);
    ann.send(Command::Request(RequestId(5), bob.key, vec![5]));
    bob.stop();
    assert_eq!(ann.response(5), None, "the peer has gone");
}

#[test]
fn a_request_is_sent_again_when_its_connection_gives_way() {
    let (ann, bob) = (Node::new(1, player(&[TCP, QUIC])), Node::new(2, player(&[QUIC])));
    ann.connect(&bob);
    ann.send(Command::Request(RequestId(1), bob.key, vec![1]));
    let _unanswered = bob.expect(|event| matches!(event, Event::Request(..)));
    // Only Bob can dial TCP, which is the better lane.
    bob.send(Command::Want(ann.key, ann.addresses.clone()));
    bob.answer(|bytes| bytes);
    assert_eq!(ann.response(1), Some(vec![1]));
    assert!(!ann.has_had(|event| matches!(event, Event::Response(..) | Event::Disconnected(_))));
}

#[test]
fn a_whole_page_fits_in_a_response() {
    let (ann, bob) = pair(QUIC);
    let page = vec![7; benben_protocol::limits::PAGE_BYTES + 32 * 1024];
    ann.send(Command::Request(RequestId(1), bob.key, vec![1]));
    bob.answer(|_| page.clone());
    assert!(ann.response(1) == Some(page));
}

#[test]
fn a_ban_lasts_until_it_is_lifted_or_runs_out() {
    let (ann, bob) = pair(TCP);
    ann.send(Command::Ban(bob.key, None));
    bob.expect(|event| matches!(event, Event::Disconnected(_)));
    assert_eq!(ann.unreachable(bob.key), Trouble::Denied);
    ann.send(Command::Unban(bob.key));
    ann.connected(&bob, |_| true);
    ann.ask(&bob);

    ann.forget_events();
    ann.send(Command::Ban(bob.key, Some(Duration::from_millis(1))));
    ann.expect(|event| matches!(event, Event::Disconnected(_)));
    ann.connected(&bob, |_| true);
}

#[test]
fn a_full_daemon_still_lets_in_those_it_wants() {
    let ann = Node::new(1, Config { max_connections: 1, ..player(&[TCP]) });
    let [bob, cat] = [2, 3].map(|seed| Node::new(seed, player(&[TCP])));
    bob.connect(&ann);
    cat.send(Command::Want(ann.key, ann.addresses.clone()));
    cat.expect(|event| matches!(event, Event::Disconnected(_) | Event::Unreachable(..)));
    assert!(!ann.has_had(|event| matches!(event, Event::Connected(key, _) if *key == cat.key)));
    ann.send(Command::Want(cat.key, Vec::new()));
    ann.connected(&cat, |_| true);
}

#[test]
fn an_unreachable_peer_is_explained() {
    let [ann, bob, cat] = [1, 2, 3].map(|seed| Node::new(seed, player(&[TCP, QUIC])));
    let (key, addresses) = (bob.key, bob.addresses.clone());
    ann.send(Command::Want(key, Vec::new()));
    assert_eq!(ann.unreachable(key), Trouble::Nowhere);
    bob.stop();
    cat.send(Command::Want(key, addresses));
    assert_eq!(cat.unreachable(key), Trouble::Refused);
    let dan = Node::new(4, player(&[TCP]));
    dan.send(Command::Want(key, cat.addresses.clone()));
    assert_eq!(dan.unreachable(key), Trouble::Stranger);
    // The system finds no IPv6 address for this, and need not ask a server.
    let eve = Node::new(5, player(&[TCP]));
    eve.send(Command::Want(key, vec!["/dns6/127.0.0.1/tcp/1".parse().unwrap()]));
    assert_eq!(eve.unreachable(key), Trouble::Unresolved);
}
