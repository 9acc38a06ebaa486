//! A node on a runtime of its own, so that it can be killed.

use std::cell::RefCell;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use benben_network::{
    Command, Config, Event, GossipId, Multiaddr, Network, NetworkError, RelayLimits, RequestId,
    Route, Server, Trouble, start, start_guest,
};
use benben_protocol::table::Relay;
use benben_protocol::{Identity, PlayerKey, Topic};
use tokio::net::TcpListener;
use tokio::runtime::{Builder, Runtime};

pub(crate) const TCP: &str = "/ip4/127.0.0.1/tcp/0";
pub(crate) const QUIC: &str = "/ip4/127.0.0.1/udp/0/quic-v1";
/// Shorter than the silence that ends a dead connection, so no test passes by waiting for that.
pub(crate) const PATIENCE: Duration = Duration::from_secs(8);

pub(crate) fn player(listen: &[&str]) -> Config {
    let listen = listen.iter().map(|address| address.parse().unwrap()).collect();
    Config { listen, max_connections: 16, ..Config::default() }
}

pub(crate) fn hub(listen: &[&str]) -> Config {
    let relay = RelayLimits { duration: Duration::MAX, bytes: u64::MAX };
    Config { relay: Some(relay), ..player(listen) }
}

pub(crate) struct Node {
    pub(crate) key: PlayerKey,
    pub(crate) addresses: Vec<Multiaddr>,
    seed: u8,
    config: Config,
    events: Receiver<Event>,
    /// The events that no wait has matched yet.
    unread: RefCell<Vec<Event>>,
    runtime: Runtime,
    network: Network,
}

impl Node {
    pub(crate) fn new(seed: u8, config: Config) -> Self {
        Self::try_new(seed, config).unwrap()
    }

    pub(crate) fn try_new(seed: u8, config: Config) -> Result<Self, NetworkError> {
        if std::env::var_os("RUST_LOG").is_some() {
            let _ = tracing_subscriber::fmt::try_init();
        }
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let (identity, (sender, events)) = (Identity::from_secret(&[seed; 32]), channel());
        let (network, reach) =
            runtime.block_on(start(&identity, &config, move |event| drop(sender.send(event))))?;
        let (key, addresses, unread) = (identity.key(), reach.listening, RefCell::default());
        Ok(Self { key, addresses, seed, config, events, unread, runtime, network })
    }

    pub(crate) fn guest(seed: u8, server: &Server) -> Self {
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let (identity, (sender, events)) = (Identity::from_secret(&[seed; 32]), channel());
        let sink = move |event| drop(sender.send(event));
        let network =
            runtime.block_on(async { start_guest(&identity, Some(server.clone()), sink) });
        let (key, config, unread) = (identity.key(), Config::default(), RefCell::default());
        let (addresses, network) = (Vec::new(), network.unwrap());
        Self { key, addresses, seed, config, events, unread, runtime, network }
    }

    /// Takes guests at a port, as bare TCP with no web server.
    pub(crate) fn serve_guests(&self, port: u16) -> Server {
        let listener = self.runtime.block_on(TcpListener::bind(("127.0.0.1", port))).unwrap();
        let address = format!("/ip4/127.0.0.1/tcp/{}", listener.local_addr().unwrap().port());
        let inlet = self.network.inlet();
        self.runtime.spawn(async move {
            while let Ok((stream, from)) = listener.accept().await {
                inlet.admit(libp2p::tcp::tokio::TcpStream(stream), from);
            }
        });
        Server { key: self.key, address: address.parse().unwrap() }
    }

    /// Ends the node without a word to its peers, and starts it again on the same ports.
    pub(crate) fn kill_and_restart(self) -> Self {
        drop(self.runtime);
        Self::new(self.seed, Config { previous: self.addresses, ..self.config })
    }

    pub(crate) fn stop(self) {
        self.runtime.block_on(self.network.stop());
    }

    pub(crate) fn send(&self, command: Command) {
        self.network.send(command);
    }

    /// Takes the first event that `wanted` accepts, if one comes within a time.
    pub(crate) fn poll(&self, time: Duration, wanted: impl Fn(&Event) -> bool) -> Option<Event> {
        let (deadline, mut unread) = (Instant::now() + time, self.unread.borrow_mut());
        if let Some(index) = unread.iter().position(&wanted) {
            return Some(unread.remove(index));
        }
        loop {
            match self.events.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(event) if wanted(&event) => return Some(event),
                Ok(event) => unread.push(event),
                Err(_) => return None,
            }
        }
    }

    #[track_caller]
    pub(crate) fn expect(&self, wanted: impl Fn(&Event) -> bool) -> Event {
        match self.poll(PATIENCE, wanted) {
            Some(event) => event,
            None => panic!("the event did not come; there were {:?}", self.unread.borrow()),
        }
    }

    pub(crate) fn has_had(&self, wanted: impl Fn(&Event) -> bool) -> bool {
        self.poll(Duration::ZERO, wanted).is_some()
    }

    /// Like [`Self::has_had`], but outwaits the pause before Kademlia's first search.
    pub(crate) fn soon_has(&self, wanted: impl Fn(&Event) -> bool) -> bool {
        self.poll(Duration::from_secs(1), wanted).is_some()
    }

    pub(crate) fn forget_events(&self) {
        self.has_had(|_| false);
        self.unread.take();
    }

    #[track_caller]
    pub(crate) fn connected(&self, to: &Self, way: impl Fn(&Route) -> bool) {
        self.expect(|e| matches!(e, Event::Connected(key, route) if *key == to.key && way(route)));
    }

    #[track_caller]
    pub(crate) fn connect(&self, other: &Self) {
        self.send(Command::Want(other.key, other.addresses.clone()));
        self.connected(other, |_| true);
        other.connected(self, |_| true);
    }

    #[track_caller]
    pub(crate) fn use_hub(&self, hub: &Self) {
        self.send(Command::WantHub(hub.key, hub.addresses.clone()));
        self.reserved();
    }

    #[track_caller]
    pub(crate) fn reserved(&self) {
        self.expect(|event| matches!(event, Event::Reach(reach) if !reach.relayed.is_empty()));
    }

    /// Why a wanted peer cannot be reached.
    #[track_caller]
    pub(crate) fn unreachable(&self, peer: PlayerKey) -> Trouble {
        match self.expect(|event| matches!(event, Event::Unreachable(key, _) if *key == peer)) {
            Event::Unreachable(_, reason) => reason,
            _ => unreachable!(),
        }
    }

    #[track_caller]
    pub(crate) fn response(&self, to: u64) -> Option<Vec<u8>> {
        match self.expect(|event| matches!(event, Event::Response(id, _) if id.0 == to)) {
            Event::Response(_, bytes) => bytes,
            _ => unreachable!(),
        }
    }

    /// Answers the next request with what `answer` makes of it.
    #[track_caller]
    pub(crate) fn answer(&self, answer: impl Fn(Vec<u8>) -> Vec<u8>) {
        if let Event::Request(responder, _, bytes) =
            self.expect(|e| matches!(e, Event::Request(..)))
        {
            self.send(Command::Respond(responder, answer(bytes)));
        }
    }

    /// Asks, and has the other answer as often as it is asked: when both ends have dialled, the
    /// first answer can be lost with the connection that gives way.
    #[track_caller]
    pub(crate) fn ask(&self, other: &Self) {
        self.send(Command::Request(RequestId(0), other.key, b"ping".to_vec()));
        let (began, turn) = (Instant::now(), PATIENCE / 1000);
        while began.elapsed() < PATIENCE {
            if let Some(Event::Request(responder, _, bytes)) =
                other.poll(turn, |event| matches!(event, Event::Request(..)))
            {
                other.send(Command::Respond(responder, [&bytes, &b" pong"[..]].concat()));
            }
            if let Some(Event::Response(_, bytes)) =
                self.poll(turn, |event| matches!(event, Event::Response(RequestId(0), _)))
            {
                return assert_eq!(bytes.unwrap(), b"ping pong");
            }
        }
        panic!("no response came; there were {:?}", self.unread.borrow());
    }

    /// The next message, and who passed it on.
    #[track_caller]
    pub(crate) fn gossip(&self, message: &[u8]) -> (GossipId, PlayerKey) {
        match self.expect(|event| matches!(event, Event::Gossip(.., bytes) if bytes == message)) {
            Event::Gossip(id, from, ..) => (id, from),
            _ => unreachable!(),
        }
    }
}

/// Gossips along a line of nodes until a message gets to the end. Nothing reports a subscription's
/// arrival, and what is published before it is lost.
#[track_caller]
pub(crate) fn gossip_flows(topic: Topic, line: &[&Node]) {
    let began = Instant::now();
    while began.elapsed() < PATIENCE {
        let message = getrandom::u64().unwrap().to_le_bytes().to_vec();
        line[0].send(Command::Publish(topic, message.clone()));
        let is_it =
            |e: &Event| matches!(e, Event::Gossip(_, _, t, m) if (t, m) == (&topic, &message));
        let passes = |node: &&Node| match node.poll(began.elapsed() + PATIENCE / 200, is_it) {
            Some(Event::Gossip(id, ..)) => {
                node.send(Command::Judge(id, Relay::Forward));
                true
            }
            _ => false,
        };
        if line[1..].iter().all(passes) {
            return;
        }
    }
    panic!("no gossip got through");
}
