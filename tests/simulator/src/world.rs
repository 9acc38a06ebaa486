//! A few computers, the time, and what is due to happen.

use std::collections::BTreeMap;

use benben_model::call::Call;
use benben_model::{Code, Failure, Reply};
use benben_node::{ClientId, HubQuotas, Input, Notification};
use benben_protocol::entry::{Offer, Secret, Verified};
use benben_protocol::table::Table;
use benben_protocol::{Access, GameId, Identity, Ledger, Millis, Now, OfferError, PlayerKey};

use crate::audit::Audit;
use crate::computer::{Computer, Power};
use crate::mailbox::{Frame, Mailbox};
use crate::network::{Network, Traffic};
use crate::{Dice, Violation};

/// Far more than any story here needs. Daemons that pass it are talking in circles.
const MAX_EVENTS: u64 = 400_000;
/// Longer than any call waits, unless it waits for a person.
const CALL_TIMEOUT: Millis = Millis::seconds(150);
pub(crate) const HUB_KEEPS: Millis = Millis::seconds(90 * 86_400);

/// Something that is due. A life is that of the daemon that it is for.
#[derive(Debug)]
pub(crate) enum Event {
    Input { who: usize, life: u32, input: Input },
    WriteEnds { who: usize, life: u32 },
    Traffic(Traffic),
    Frame(Frame),
}

/// A few computers, numbered from 0, and the one game among theirs that is watched.
pub struct World {
    pub(crate) time: Millis,
    pub(crate) dice: Dice,
    pub(crate) computers: Vec<Computer>,
    pub(crate) network: Network,
    pub(crate) mailbox: Mailbox,
    pub(crate) audit: Audit,
    pub(crate) game: Option<GameId>,
    /// The moves of a known game, by ply, which players mostly follow.
    pub(crate) script: Vec<&'static str>,
    /// By time, and then in the order made.
    agenda: BTreeMap<(Millis, u64), Event>,
    serial: u64,
    events: u64,
}

impl World {
    /// That many computers on a fast, reliable local network. None knows of a game yet.
    pub fn new(seed: u64, computers: usize) -> Self {
        let mut world = Self::switched_off(seed, computers);
        (0..computers).for_each(|who| world.revive(who));
        world
    }

    pub(crate) fn switched_off(seed: u64, computers: usize) -> Self {
        let mut dice = Dice::new(seed);
        Self {
            time: Millis::ZERO,
            computers: (0..computers).map(|number| Computer::new(number, &mut dice)).collect(),
            dice,
            network: Network::default(),
            mailbox: Mailbox::default(),
            audit: Audit::default(),
            game: None,
            script: Vec::new(),
            agenda: BTreeMap::new(),
            serial: 0,
            events: 0,
        }
    }

    /// Makes a computer a hub from its next start.
    pub fn make_hub(&mut self, who: usize) {
        self.computers[who].config.quotas = Some(HubQuotas {
            max_games: 100,
            max_games_per_peer: 10,
            max_bytes: 1 << 30,
            keep: HUB_KEEPS,
            allowed: Default::default(),
        });
    }

    /// Puts a hub in a computer's config, from its next start.
    pub fn configure_hub(&mut self, who: usize, hub: usize) {
        let hub = (self.key(hub), Network::address(hub));
        self.computers[who].config.hubs.push(hub);
    }

    /// Has a computer's notifications kept, from its next start.
    pub fn enable_notifications(&mut self, who: usize) {
        self.computers[who].config.notifies = true;
    }

    /// Watches another game from now on.
    pub fn watch(&mut self, game: GameId) {
        self.game = Some(game);
    }

    /// A computer's secret key.
    pub fn identity(&self, who: usize) -> &Identity {
        &self.computers[who].identity
    }

    /// A computer's key.
    pub fn key(&self, who: usize) -> PlayerKey {
        self.computers[who].key
    }

    /// What a computer's clocks read.
    pub fn now(&self, who: usize) -> Now {
        self.computers[who].clocks.read(self.time)
    }

    /// A computer's table, if its daemon runs and has the game in memory.
    pub fn table(&self, who: usize) -> Option<&Table> {
        self.computers[who].daemon.as_ref()?.node.table(self.game?)
    }

    /// The entries that a computer's daemon holds.
    pub fn ledger(&self, who: usize) -> Option<&Ledger> {
        self.table(who).map(Table::ledger)
    }

    /// The entries on a computer's disk, in the order stored.
    pub fn stored(&self, who: usize) -> &[Verified] {
        self.game.map_or(&[], |game| self.computers[who].disk().stored(game))
    }

    /// What a computer's daemon has told its owner.
    pub fn notifications(&self, who: usize) -> &[Notification] {
        &self.computers[who].notifications
    }

    /// What a computer's daemon has logged.
    pub fn log(&self, who: usize) -> &[String] {
        &self.computers[who].log
    }

    /// The first promise that has been broken so far.
    pub fn check(&self) -> Result<(), Violation> {
        self.audit.violation.clone().map_or(Ok(()), Err)
    }

    /// Signs an offer on one computer, and watches its game.
    pub fn host(&mut self, who: usize, offer: Offer, secret: Secret) -> Result<(), OfferError> {
        let table = Table::host(self.identity(who).clone(), offer, secret, self.now(who))?;
        self.watch(table.ledger().id());
        self.install(who, table);
        Ok(())
    }

    /// Gives a computer the offer that `holder` has, with a ticket's secret or as a file.
    pub fn invite(&mut self, who: usize, holder: usize, access: Option<Access>) -> Option<()> {
        let offer = self.stored(holder).first()?.clone();
        let table = Table::open(self.identity(who).clone(), offer, access, self.now(who)).ok()?;
        self.install(who, table);
        self.introduce(who);
        Some(())
    }

    /// Reaches into a daemon's table. There is no answer if it is not running, or crashes meanwhile.
    pub fn act<T>(&mut self, who: usize, action: impl FnOnce(&mut Table, Now) -> T) -> Option<T> {
        let (now, game, computer) = (self.now(who), self.game?, &mut self.computers[who]);
        let daemon = computer.daemon.as_mut().filter(|_| computer.power == Power::On)?;
        let answer = daemon.node.table_mut(now, game).map(|table| action(table, now));
        self.carry_out(who);
        answer.filter(|_| self.computers[who].daemon.is_some())
    }

    /// Makes a call, as a client does, and does not wait for the reply.
    pub fn start_call(&mut self, who: usize, call: impl Into<Call>) -> Option<ClientId> {
        let (client, call) = (ClientId(self.next_serial()), call.into());
        let computer = &mut self.computers[who];
        let daemon = computer.daemon.as_mut().filter(|_| computer.power == Power::On)?;
        daemon.calls.insert(client);
        if matches!(call, Call::Claim(_)) {
            daemon.claim = Some(client);
        }
        self.give(who, Input::Call(client, Box::new(call)));
        Some(client)
    }

    /// Lets time pass until a call has its reply.
    pub fn finish_call(&mut self, who: usize, client: Option<ClientId>) -> Result<Reply, Failure> {
        let end = self.time + CALL_TIMEOUT;
        loop {
            if let Some(reply) = client.and_then(|it| self.computers[who].replies.remove(&it)) {
                return reply;
            }
            if client.is_none() || !self.step(end) {
                return Err(Failure::new(Code::DAEMON, "no reply came"));
            }
        }
    }

    /// Makes a call, and lets time pass until its reply.
    pub fn call(&mut self, who: usize, call: impl Into<Call>) -> Result<Reply, Failure> {
        let client = self.start_call(who, call);
        self.finish_call(who, client)
    }

    /// Lets time pass.
    pub fn wait(&mut self, span: Millis) {
        let end = self.time + span;
        while self.step(end) {}
        self.time = end;
    }

    /// Lets time pass until something holds, and says whether it did within `span`.
    pub fn wait_until(&mut self, span: Millis, holds: impl Fn(&Self) -> bool) -> bool {
        let end = self.time + span;
        while !holds(self) {
            if !self.step(end) {
                self.time = end;
                return false;
            }
        }
        true
    }

    pub(crate) fn schedule(&mut self, delay: Millis, event: Event) {
        let serial = self.next_serial();
        self.agenda.insert((self.time + delay, serial), event);
    }

    pub(crate) fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }

    pub(crate) fn find(&self, key: PlayerKey) -> Option<usize> {
        self.computers.iter().position(|computer| computer.key == key)
    }

    /// Has a daemon compare the game with each connected one that holds it, member or not.
    pub(crate) fn introduce(&mut self, who: usize) {
        for peer in 0..self.computers.len() {
            if self.network.is_connected(who, peer) && self.table(peer).is_some() {
                let key = self.key(peer);
                self.act(who, |table, now| table.handle_connected(now, key));
            }
        }
    }

    /// Lets the next thing happen, and says whether anything was due by `end`.
    fn step(&mut self, end: Millis) -> bool {
        let awake = self.computers.iter().enumerate().filter(|(_, it)| it.power == Power::On);
        let alarms = awake.filter_map(|(who, it)| Some((it.daemon.as_ref()?.alarm?, Some(who))));
        let event = self.agenda.keys().next().map(|&(time, _)| (time, None));
        let next = alarms.chain(event).min().filter(|&(time, _)| time <= end);
        let (Some((time, sleeper)), None) = (next, &self.audit.violation) else { return false };
        self.time = self.time.max(time);
        match sleeper {
            Some(who) => self.give(who, Input::Tick),
            None => self.take_event(),
        }
        self.events += 1;
        if self.events > MAX_EVENTS {
            self.audit.report(Violation::Restless);
        }
        true
    }

    fn take_event(&mut self) {
        match self.agenda.pop_first().map(|(_, event)| event) {
            Some(Event::Input { who, life, input }) if life == self.computers[who].life => {
                self.give(who, input);
            }
            Some(Event::WriteEnds { who, life }) if life == self.computers[who].life => {
                if let Some(input) = self.end_write(who) {
                    self.give(who, input);
                }
            }
            Some(Event::Traffic(traffic)) => self.handle_traffic(traffic),
            Some(Event::Frame(frame)) => self.handle_frame(frame),
            _ => {}
        }
    }

    fn install(&mut self, who: usize, table: Table) {
        if let Some(daemon) = &mut self.computers[who].daemon {
            daemon.node.insert_table(table);
        }
        self.carry_out(who);
    }
}
