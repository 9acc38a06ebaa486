//! Nodes, relays and direct links that take no time and never fail unless a test says so.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use benben_model::call::{self, Ask};
use benben_model::{Failure, GameView, Reply};
use benben_node::{
    ClientId, Config, Input, MailboxConfig, MemoryArchive, NetworkCommand, NetworkEvent, Node,
    Output, RequestId, Token,
};
use benben_protocol::address::{DialFailure, Route};
use benben_protocol::mailbox::{CloseCause, RelayUrl, SocketCommand, SocketEvent, SocketId};
use benben_protocol::{GameId, Identity, Millis, Name, Now, PlayerKey};
use benben_simulator::relay::{Habits, Relay};

pub(crate) const ANN: usize = 0;
pub(crate) const BOB: usize = 1;
pub(crate) const CAT: usize = 2;
pub(crate) const HUB: usize = 3;
const NAMES: [&str; 4] = ["Annabel", "Roberto", "Catalina", "Hub"];
const EPOCH: Millis = Millis::seconds(1_800_000_000);

pub(crate) fn url(relay: usize) -> RelayUrl {
    format!("wss://r{relay}.example.org").parse().unwrap()
}

pub(crate) fn key(who: usize) -> PlayerKey {
    identity(who).key()
}

fn identity(who: usize) -> Identity {
    Identity::from_secret(&[who as u8 + 1; 32])
}

pub(crate) struct Home {
    pub(crate) config: Config,
    /// What it had stored when it last stopped.
    pub(crate) archive: MemoryArchive,
    /// Its system clock when the world began.
    pub(crate) epoch: Millis,
    /// Every relay that it has called, and whether that could be private.
    pub(crate) called: Vec<(RelayUrl, bool)>,
    node: Option<Node<MemoryArchive>>,
    sockets: BTreeMap<SocketId, usize>,
}

pub(crate) struct World {
    pub(crate) homes: Vec<Home>,
    pub(crate) relays: Vec<Relay<(usize, SocketId)>>,
    pub(crate) time: Millis,
    /// Whether calls to relays get no answer at all, as behind a firewall.
    pub(crate) is_walled_in: bool,
    dead: BTreeSet<usize>,
    links: BTreeSet<(usize, usize)>,
    inputs: VecDeque<(usize, Input)>,
    requests: BTreeMap<Token, (usize, RequestId)>,
    replies: BTreeMap<ClientId, Result<Reply, Failure>>,
    serial: u64,
}

impl World {
    /// Everyone lists all the relays and has agreed to them. Nobody is running.
    pub(crate) fn new(relays: &[Habits]) -> Self {
        let urls = (0..relays.len()).map(url).collect();
        let mailbox = MailboxConfig { enabled: Some(true), relays: urls, ..Default::default() };
        let home = |name| Home {
            config: Config { mailbox: mailbox.clone(), ..Config::new(Name::lossy(name)) },
            archive: MemoryArchive::default(),
            epoch: EPOCH,
            called: Vec::new(),
            node: None,
            sockets: BTreeMap::new(),
        };
        Self {
            homes: NAMES.map(home).into(),
            relays: relays.iter().cloned().map(Relay::new).collect(),
            time: Millis::seconds(100),
            is_walled_in: false,
            dead: BTreeSet::new(),
            links: BTreeSet::new(),
            inputs: VecDeque::new(),
            requests: BTreeMap::new(),
            replies: BTreeMap::new(),
            serial: 0,
        }
    }

    pub(crate) fn good(relays: usize) -> Self {
        Self::new(&vec![Habits::default(); relays])
    }

    pub(crate) fn posts(&self) -> usize {
        self.relays.iter().map(|relay| relay.posts).sum()
    }

    pub(crate) fn connections(&self) -> usize {
        self.relays.iter().map(|relay| relay.clients().len()).sum()
    }

    /// Starts a node. No relay has answered yet when this returns.
    pub(crate) fn start(&mut self, who: usize) {
        let (now, seed) = (self.now(who), [self.serial() as u8; 32]);
        let home = &mut self.homes[who];
        let node =
            Node::start(identity(who), home.config.clone(), &seed, home.archive.clone(), now);
        home.node = Some(node.unwrap());
        self.inputs.push_back((who, Input::Tick));
    }

    /// Stops a node as its driver would.
    pub(crate) fn stop(&mut self, who: usize) {
        self.inputs.push_back((who, Input::Stop));
        let deadline = self.time + Millis::seconds(3);
        self.run_until(deadline, |world| !world.homes[who].node.as_ref().unwrap().is_sending());
        self.kill(who);
    }

    pub(crate) fn kill(&mut self, who: usize) {
        let home = &mut self.homes[who];
        home.archive = home.node.take().unwrap().into_archive();
        for (socket, relay) in std::mem::take(&mut self.homes[who].sockets) {
            self.relays[relay].disconnect((who, socket));
        }
        for (_, other) in self.links.extract_if(.., |(a, b)| *a == who || *b == who) {
            self.inputs.push_back((other, Input::Network(NetworkEvent::Disconnected(key(who)))));
        }
        self.inputs.retain(|(to, _)| *to != who);
    }

    /// Connects two nodes directly.
    pub(crate) fn link(&mut self, a: usize, b: usize) {
        for (from, to) in [(a, b), (b, a)] {
            self.links.insert((from, to));
            let route = Route::new("/ip4/203.0.113.9/tcp/1".parse().unwrap());
            self.tell(from, NetworkEvent::Connected(key(to), route));
            if to == HUB {
                self.tell(from, NetworkEvent::IsHub(key(to), true));
            }
        }
    }

    pub(crate) fn kill_relay(&mut self, relay: usize) {
        self.dead.insert(relay);
        for (who, socket) in self.relays[relay].clients() {
            self.relays[relay].disconnect((who, socket));
            self.homes[who].sockets.remove(&socket);
            self.inputs
                .push_back((who, Input::Relay(SocketEvent::Closed(socket, CloseCause::Dropped))));
        }
    }

    pub(crate) fn wait(&mut self, seconds: u64) {
        self.run_until(self.time + Millis::seconds(seconds), |_| false);
    }

    pub(crate) fn try_call<A: Ask>(&mut self, who: usize, call: A) -> Result<A::Reply, Failure> {
        let client = ClientId(self.serial());
        self.inputs.push_back((who, Input::Call(client, Box::new(call.into()))));
        let deadline = self.time + Millis::seconds(100);
        self.run_until(deadline, |world| world.replies.contains_key(&client));
        let reply = self.replies.remove(&client).expect("a reply")?;
        Ok(serde_json::from_value(serde_json::to_value(reply).unwrap()).unwrap())
    }

    #[track_caller]
    pub(crate) fn call<A: Ask>(&mut self, who: usize, call: A) -> A::Reply {
        self.try_call(who, call).unwrap()
    }

    #[track_caller]
    pub(crate) fn show(&mut self, who: usize, id: GameId) -> GameView {
        self.call(who, call::Show { id: Some(id.to_string()) })
    }

    fn serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }

    fn now(&self, who: usize) -> Now {
        Now { epoch: 1, steady: self.time, wall: self.homes[who].epoch + self.time }
    }

    fn tell(&mut self, who: usize, event: NetworkEvent) {
        self.inputs.push_back((who, Input::Network(event)));
    }

    /// It stops as soon as `is_done`, and leaves whatever is on its way where it is.
    fn run_until(&mut self, deadline: Millis, is_done: impl Fn(&Self) -> bool) {
        let mut own_inputs = self.inputs.len();
        for _ in 0..1_000_000 {
            if own_inputs == 0 && is_done(self) {
                return;
            }
            own_inputs = own_inputs.saturating_sub(1);
            if let Some((who, input)) = self.inputs.pop_front() {
                self.handle(who, input);
                continue;
            }
            let wake = |(who, home): (_, &Home)| Some((home.node.as_ref()?.next_wake()?, who));
            let Some((time, who)) =
                self.homes.iter().enumerate().filter_map(wake).min().filter(|it| it.0 <= deadline)
            else {
                self.time = deadline;
                return;
            };
            self.time = self.time.max(time);
            self.handle(who, Input::Tick);
        }
        panic!("the nodes never come to rest");
    }

    fn handle(&mut self, who: usize, input: Input) {
        let (now, mut outputs) = (self.now(who), Vec::new());
        let Some(node) = &mut self.homes[who].node else { return };
        node.handle(now, input);
        while let Some(output) = node.poll() {
            match output {
                Output::Write(write, changes) => {
                    node.archive_mut().apply(changes);
                    node.handle(now, Input::Written(write, Ok(())));
                }
                Output::ClearRestored => node.archive_mut().is_restored = false,
                other => outputs.push(other),
            }
        }
        for output in outputs {
            match output {
                Output::Reply(client, reply) => drop(self.replies.insert(client, reply)),
                Output::Relay(command) => self.use_socket(who, command),
                Output::Network(command) => self.use_network(who, command),
                _ => {}
            }
        }
    }

    fn use_socket(&mut self, who: usize, command: SocketCommand) {
        match command {
            SocketCommand::Open { .. } if self.is_walled_in => {}
            SocketCommand::Open { socket, url: called, may_be_private } => {
                let is_up = |&relay: &usize| url(relay) == called && !self.dead.contains(&relay);
                let event = match (0..self.relays.len()).find(is_up) {
                    Some(relay) => {
                        self.homes[who].sockets.insert(socket, relay);
                        self.relays[relay].connect((who, socket));
                        SocketEvent::Opened(socket)
                    }
                    None => SocketEvent::Closed(socket, CloseCause::Unreachable),
                };
                self.homes[who].called.push((called, may_be_private));
                self.inputs.push_back((who, Input::Relay(event)));
            }
            SocketCommand::Send(socket, frame) => {
                let Some(&relay) = self.homes[who].sockets.get(&socket) else { return };
                let sent = self.relays[relay].handle(EPOCH + self.time, (who, socket), &frame);
                for ((to, socket), frame) in sent.unwrap() {
                    self.inputs.push_back((to, Input::Relay(SocketEvent::Text(socket, frame))));
                }
            }
            SocketCommand::Close(socket) => {
                if let Some(relay) = self.homes[who].sockets.remove(&socket) {
                    self.relays[relay].disconnect((who, socket));
                }
            }
        }
    }

    fn use_network(&mut self, who: usize, command: NetworkCommand) {
        let peers = Vec::from_iter(self.links.iter().filter(|it| it.0 == who).map(|it| it.1));
        match command {
            NetworkCommand::Publish(topic, bytes) => {
                for peer in peers {
                    let token = Token(self.serial());
                    self.tell(peer, NetworkEvent::Gossip(token, key(who), topic, bytes.clone()));
                }
            }
            NetworkCommand::Request(id, to, _, bytes) => {
                let token = Token(self.serial());
                match peers.into_iter().find(|&peer| key(peer) == to) {
                    Some(peer) => {
                        self.requests.insert(token, (who, id));
                        self.tell(peer, NetworkEvent::Request(token, key(who), bytes));
                    }
                    None => self.tell(who, NetworkEvent::Response(id, None)),
                }
            }
            NetworkCommand::Want(to, _) if peers.iter().all(|&peer| key(peer) != to) => {
                self.tell(who, NetworkEvent::Unreachable(to, DialFailure::Refused));
            }
            NetworkCommand::Respond(token, bytes) => {
                let (asker, id) = self.requests.remove(&token).unwrap();
                self.tell(asker, NetworkEvent::Response(id, Some(bytes)));
            }
            _ => {}
        }
    }
}
