//! A misbehaving peer, made here on loopback, is dropped while the honest game goes on.

use std::sync::mpsc::{Receiver, channel};

use benben_network::{Command, Config, Event, Network, RequestId, address};
use benben_protocol::entry::{Body, Join, Secret, Start, Verified};
use benben_protocol::wire::{Request, Response};
use benben_protocol::{Access, Approach, Blob, Identity, Name, Ticket};
use benben_tests::{PATIENCE, Player, start_game};
use tokio::runtime::Runtime;

use crate::{at_ply, move_once, players, text};

/// A bare network with no daemon behind it.
struct Mock {
    identity: Identity,
    ticket: Ticket,
    network: Network,
    events: Receiver<Event>,
    _runtime: Runtime,
}

impl Mock {
    fn connect(to: &Player) -> Self {
        let ticket: Ticket = text(&to.json(&["ticket"])["ticket"]).parse().unwrap();
        let (identity, runtime) = (Identity::from_secret(&[7; 32]), Runtime::new().unwrap());
        let listen = vec!["/ip4/127.0.0.1/tcp/0".parse().unwrap()];
        let config = Config { listen, max_connections: 8, ..Config::default() };
        let (sender, events) = channel();
        let (network, _) = runtime
            .block_on(benben_network::start(&identity, &config, move |event| {
                drop(sender.send(event))
            }))
            .unwrap();
        network
            .send(Command::Want(ticket.issuer.key, address::from_blobs(&ticket.issuer.addresses)));
        let mock = Self { identity, ticket, network, events, _runtime: runtime };
        while !matches!(mock.next(), Event::Connected(..)) {}
        mock
    }

    fn next(&self) -> Event {
        self.events.recv_timeout(PATIENCE).unwrap()
    }

    /// Gives `None` once the daemon has hung up.
    fn ask(&self, bytes: Vec<u8>) -> Option<Response> {
        self.network.send(Command::Request(RequestId(0), self.ticket.issuer.key, bytes));
        loop {
            if let Event::Response(_, bytes) = self.next() {
                return bytes.map(|bytes| Response::from_bytes(&bytes).unwrap());
            }
        }
    }
}

/// Runs `misbehave` against a player in a game, which must then go on.
fn survives(misbehave: impl FnOnce(&Mock)) -> Player {
    let [ada, bo] = players();
    let id = start_game(&[&ada, &bo], &["gnaqush"]);
    misbehave(&Mock::connect(&ada));
    move_once(&ada, &id);
    move_once(&bo, &id);
    assert!(ada.wait_for(&id, at_ply(2)).warnings.is_empty());
    ada
}

/// Gossip is lost until the daemon's topics are known, so it is repeated until it tells.
fn gossip_until_dropped(mock: &Mock, message: impl Fn(u32) -> Vec<u8>) {
    let topic = mock.ticket.access.channel(mock.ticket.game).topic();
    mock.network.send(Command::Subscribe(topic));
    let is_dropped = (0..2000).any(|round| {
        mock.network.send(Command::Publish(topic, message(round)));
        mock.ask(Request::Lobby.to_bytes()).is_none()
    });
    assert!(is_dropped);
}

#[test]
fn a_peer_that_gossips_noise_is_dropped() {
    let ada = survives(|mock| gossip_until_dropped(mock, |round| round.to_le_bytes().to_vec()));
    assert!(ada.log().contains("a message that cannot be read"), "{}", ada.log());
}

#[test]
fn a_peer_that_sends_an_invalid_entry_is_dropped() {
    let ada = survives(|mock| {
        let channel = mock.ticket.access.channel(mock.ticket.game);
        gossip_until_dropped(mock, |round| {
            let start = Body::Start(Start { joins: vec![None; round as usize] });
            channel.wrap_entry(&Verified::sign(&mock.identity, Some(mock.ticket.game), start))
        });
    });
    assert!(ada.log().contains("only the host may sign it"), "{}", ada.log());
}

#[test]
fn a_peer_that_floods_a_game_past_its_quota_is_dropped() {
    let ada = survives(|mock| {
        let channel = mock.ticket.access.channel(mock.ticket.game);
        gossip_until_dropped(mock, |round| {
            let (name, commitment) =
                (Name::lossy(&round.to_string()), Secret([0; 32]).commitment());
            let join = Join { name, wish: None, bot: None, agent: None, commitment, pass: None };
            channel.wrap_entry(&Verified::sign(
                &mock.identity,
                Some(mock.ticket.game),
                Body::Join(Box::new(join)),
            ))
        });
    });
    assert!(ada.log().contains("more entries than the quotas allow"), "{}", ada.log());
}

#[test]
fn knowing_a_games_topic_and_id_is_not_enough_to_fetch_it() {
    survives(|mock| {
        let topic = mock.ticket.access.channel(mock.ticket.game).topic();
        let ask_with = |access| {
            let question = Approach::new(&Ticket { access, ..mock.ticket.clone() })
                .question(mock.identity.key());
            mock.ask(Request::Sync(topic, Blob(question)).to_bytes()).unwrap()
        };
        assert!(matches!(ask_with(Access::Watcher(Secret([1; 32]))), Response::Refused(_)));
        assert!(matches!(ask_with(mock.ticket.access), Response::Private(_)));
    });
}
