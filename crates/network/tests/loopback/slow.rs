//! Slow links, and requests that nobody waits for.

use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::thread;
use std::time::Duration;

use benben_network::{Command, Event, Multiaddr, RequestId};
use libp2p::multiaddr::Protocol;

use crate::node::{Node, TCP, player};

/// 40 kbit/s, at which one frame of Noise takes longer than a quick link may be silent.
const BYTES_PER_TICK: usize = 500;
const TICK: Duration = Duration::from_millis(100);

fn trickle(mut from: TcpStream, mut to: TcpStream) -> io::Result<()> {
    let mut buffer = [0; BYTES_PER_TICK];
    while let count @ 1.. = from.read(&mut buffer)? {
        to.write_all(&buffer[..count])?;
        thread::sleep(TICK);
    }
    Ok(())
}

/// A way to a node that carries one connection, slowly.
fn slow_way_to(node: &Node) -> Multiaddr {
    let Some(Protocol::Tcp(port)) = node.addresses[0].iter().nth(1) else { panic!("no TCP") };
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let way = format!("/dns4/localhost/tcp/{}", listener.local_addr().unwrap().port());
    thread::spawn(move || {
        let (near, far) = (listener.accept()?.0, TcpStream::connect(("127.0.0.1", port))?);
        let back = (far.try_clone()?, near.try_clone()?);
        thread::spawn(move || trickle(back.0, back.1));
        trickle(near, far)
    });
    way.parse().unwrap()
}

#[test]
fn an_answer_takes_as_long_as_the_link_needs() {
    let [ann, bob] = [1, 2].map(|seed| Node::new(seed, player(&[TCP])));
    ann.send(Command::Want(bob.key, vec![slow_way_to(&bob)]));
    ann.connected(&bob, |_| true);
    let page = vec![7; 64 * 1024];
    ann.send(Command::Request(RequestId(1), bob.key, vec![1]));
    bob.answer(|_| page.clone());
    let answer = ann.poll(Duration::from_secs(120), |event| matches!(event, Event::Response(..)));
    assert!(matches!(answer, Some(Event::Response(_, Some(bytes))) if bytes == page));
    for node in [ann, bob] {
        assert!(!node.has_had(|event| matches!(event, Event::Disconnected(_))));
    }
}

#[test]
fn what_somebody_waits_for_overtakes_background_work() {
    let [ann, bob] = [1, 2].map(|seed| Node::new(seed, player(&[TCP])));
    ann.connect(&bob);
    for id in 0..200 {
        ann.send(Command::RequestInBackground(RequestId(id.into()), bob.key, vec![id]));
    }
    ann.send(Command::Request(RequestId(200), bob.key, vec![200]));
    ann.send(Command::Hurry(RequestId(199), bob.key));
    for id in [200, 199] {
        let asked =
            bob.expect(|event| matches!(event, Event::Request(.., bytes) if *bytes == [id]));
        let Event::Request(responder, _, bytes) = asked else { unreachable!() };
        bob.send(Command::Respond(responder, bytes));
    }
    (0..199).for_each(|_| bob.answer(|bytes| bytes));
    assert!((0..=200).all(|id| ann.response(id.into()) == Some(vec![id])));
}
