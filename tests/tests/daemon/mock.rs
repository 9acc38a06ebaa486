//! A peer on loopback that is a bare network, with no daemon behind it.

use std::sync::mpsc::{Receiver, channel};

use benben_network::{Command, Config, Event, Network, RequestId, address};
use benben_protocol::entry::{Body, Join, Secret, Verified};
use benben_protocol::wire::{Listing, Response};
use benben_protocol::{GameId, Identity, Name, Ticket};
use benben_tests::{PATIENCE, Player};
use tokio::runtime::Runtime;

use crate::text;

pub(crate) struct Mock {
    pub(crate) identity: Identity,
    pub(crate) ticket: Ticket,
    pub(crate) network: Network,
    events: Receiver<Event>,
    _runtime: Runtime,
}

impl Mock {
    pub(crate) fn connect(to: &Player) -> Self {
        Self::connect_as(7, to)
    }

    pub(crate) fn connect_as(seed: u8, to: &Player) -> Self {
        let ticket: Ticket = text(&to.json(&["ticket"])["ticket"]).parse().unwrap();
        let (identity, runtime) = (Identity::from_secret(&[seed; 32]), Runtime::new().unwrap());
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

    /// A join with no pass, such as any watcher can sign.
    pub(crate) fn join(&self, name: &str) -> Verified {
        let (name, commitment) = (Name::lossy(name), Secret([0; 32]).commitment());
        let join = Join { name, wish: None, bot: None, agent: None, commitment, pass: None };
        Verified::sign(&self.identity, Some(self.ticket.game), Body::Join(Box::new(join)))
    }

    pub(crate) fn listing(&self, serial: u8) -> Listing {
        let id = GameId([serial; 32]);
        Listing {
            id,
            host: self.identity.key(),
            name: Name::lossy("Mallory"),
            game: "gnaqush".parse().unwrap(),
            players: 2,
            free: 1,
            options: Vec::new(),
            clock: None,
            label: None,
            follows: None,
            ticket: Some(Ticket { game: id, ..self.ticket.clone() }),
        }
    }

    pub(crate) fn next(&self) -> Event {
        self.events.recv_timeout(PATIENCE).unwrap()
    }

    /// Gives `None` once the daemon has hung up.
    pub(crate) fn ask(&self, bytes: Vec<u8>) -> Option<Response> {
        self.network.send(Command::Request(RequestId(0), self.ticket.issuer.key, bytes));
        loop {
            if let Event::Response(_, bytes) = self.next() {
                return bytes.map(|bytes| Response::from_bytes(&bytes).unwrap());
            }
        }
    }
}
