//! The thread that owns the games. This file is its loop; each other file is one of its jobs.

mod attention;
mod bots;
mod calls;
mod challenges;
mod chores;
mod commit;
mod directory;
mod doctor;
mod friends;
mod game;
mod games;
mod hub;
mod knocks;
mod listeners;
mod lobby;
mod lookup;
mod outbox;
mod peers;
mod requests;
mod search;
mod shelving;
mod waiting;

use std::collections::BTreeMap;
use std::sync::mpsc::{self, Receiver, Sender};

use benben_api::call::{self, Call};
use benben_api::{Code, Failure, HomeLock};
use benben_bots::Decision;
use benben_network::{Network, Reach};
use benben_protocol::entry::Head;
use benben_protocol::{GameId, Identity, Name, Now};
use benben_store::{Batch, Shelf, Store};
use tokio::sync::oneshot;

use self::chores::{Chore, Schedule};
use self::friends::Friends;
use self::games::Games;
use self::hub::Kept;
use self::knocks::MyKnock;
use self::listeners::{Lines, Listeners};
use self::lobby::Lobby;
use self::outbox::Outbox;
use self::peers::Peers;
use self::search::Search;
use self::waiting::Waiter;
use crate::clock::Epoch;
use crate::config::Config;
use crate::metrics::Metrics;
use crate::notify::Notifier;
use crate::shelves::{self, setting};

/// Inputs that have queued up share one write to disk, up to this many.
const INPUTS_PER_COMMIT: usize = 256;

#[derive(Debug)]
pub(crate) enum Input {
    Call(Box<Call>, oneshot::Sender<String>),
    Listen(call::Events, Lines),
    Network(benben_network::Event),
    /// A bot has decided.
    Decided(GameId, Head, Option<Decision>),
    /// Something that a call waits for has happened on another thread.
    Wake,
    Stop,
}

/// The way in to the engine. Each source of inputs bounds its own backlog.
#[derive(Clone, Debug)]
pub(crate) struct Inbox(Sender<Input>);

impl Inbox {
    pub(crate) fn new() -> (Self, Receiver<Input>) {
        let (sender, receiver) = mpsc::channel();
        (Self(sender), receiver)
    }

    pub(crate) fn send(&self, input: Input) {
        // Only an engine that has stopped takes no input.
        let _ = self.0.send(input);
    }
}

/// What an engine is made from.
pub(crate) struct Parts {
    pub(crate) me: Identity,
    pub(crate) config: Config,
    pub(crate) is_hub: bool,
    pub(crate) store: Store,
    pub(crate) network: Network,
    pub(crate) reach: Reach,
    pub(crate) notifier: Notifier,
    pub(crate) metrics: Metrics,
}

pub(crate) struct Engine {
    me: Identity,
    name: Name,
    config: Config,
    epoch: Epoch,
    now: Now,
    schedule: Schedule,

    store: Store,
    /// What the next commit writes, besides the games' own changes.
    batch: Batch,
    /// Why the last write failed, until one succeeds.
    write_failure: Option<Failure>,
    games: Games,
    /// Set on a hub.
    kept: Option<Kept>,

    outbox: Outbox,
    peers: Peers,
    friends: Friends,
    lobby: Lobby,
    searches: BTreeMap<GameId, Search>,
    knocking: BTreeMap<GameId, MyKnock>,

    inbox: Inbox,
    waiters: Vec<Waiter>,
    listeners: Listeners,
    notifier: Notifier,
    metrics: Metrics,
}

impl Engine {
    pub(crate) fn start(parts: Parts, inbox: Inbox) -> Result<Self, Failure> {
        let Parts { me, config, is_hub, mut store, network, reach, notifier, metrics } = parts;
        let stored_epoch = shelves::get(&mut store, Shelf::Settings, setting::EPOCH)?;
        let epoch = Epoch::resume(stored_epoch.clone());
        let mut batch = Batch::default();
        if stored_epoch.as_ref() != Some(&epoch) {
            shelves::put(&mut batch, Shelf::Settings, setting::EPOCH, &epoch);
        }
        let chosen_name = shelves::get(&mut store, Shelf::Settings, setting::NAME)?;
        let mut engine = Self {
            me,
            name: config.name.clone().or(chosen_name).unwrap_or_else(login_name),
            now: epoch.now(),
            epoch,
            schedule: Schedule::default(),
            batch,
            write_failure: None,
            games: Games::default(),
            kept: is_hub.then(Kept::default),
            outbox: Outbox::new(network),
            peers: Peers::load(&mut store, &config)?,
            friends: Friends::load(&mut store)?,
            lobby: Lobby::default(),
            searches: BTreeMap::new(),
            knocking: BTreeMap::new(),
            inbox,
            waiters: Vec::new(),
            listeners: Listeners::default(),
            notifier,
            metrics,
            config,
            store,
        };
        engine.handle_reach(reach);
        engine.load_live_games()?;
        engine.call_on_contacts();
        engine.schedule.by(Chore::Housekeeping, engine.now.steady);
        engine.schedule.by(Chore::Expire, engine.now.steady);
        engine.settle();
        Ok(engine)
    }

    /// Returns when it is told to stop, when the home has gone from under it, or when it is deaf.
    pub(crate) fn run(&mut self, inputs: &Receiver<Input>, lock: &HomeLock) -> Result<(), Failure> {
        loop {
            let first = inputs.recv_timeout((self.next_wake() - self.epoch.now().steady).into());
            if first.is_err() && !lock.is_in_place() {
                tracing::warn!("the home was removed or replaced");
                return Ok(());
            }
            for input in first.into_iter().chain(inputs.try_iter()).take(INPUTS_PER_COMMIT) {
                self.now = self.epoch.now();
                match input {
                    Input::Call(call, reply) => self.handle_call(*call, reply),
                    Input::Listen(call, lines) => self.add_listener(&call, lines),
                    Input::Network(benben_network::Event::Crashed) => {
                        let message = "the network failed; start the daemon again";
                        return Err(Failure::new(Code::DAEMON, message));
                    }
                    Input::Network(event) => self.handle_network(event),
                    Input::Decided(id, head, decision) => self.handle_decision(id, head, decision),
                    Input::Wake => {}
                    Input::Stop => return Ok(()),
                }
            }
            self.now = self.epoch.now();
            self.handle_time();
            self.settle();
            self.review_waiters();
        }
    }

    /// Closes the store, and hands back the network to be stopped.
    pub(crate) fn close(mut self) -> Network {
        self.settle();
        self.shelve_ended_games();
        if let Err(error) = self.store.close() {
            tracing::warn!("the next start will check the store: {error}");
        }
        self.outbox.into_network()
    }
}

fn login_name() -> Name {
    let login = std::env::var("USER").ok().filter(|login| !login.trim().is_empty());
    Name::lossy(login.as_deref().unwrap_or("Player"))
}
