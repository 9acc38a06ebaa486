//! The computers of one game, and the driver that carries out what their tables decide.

use std::collections::{BTreeMap, BTreeSet};

use benben_protocol::entry::{Offer, Secret, Verified};
use benben_protocol::table::{Effect, Table};
use benben_protocol::{Access, Identity, Ledger, Millis, Now, OfferError, PlayerKey};

use crate::audit::Audit;
use crate::computer::{Computer, Power};
use crate::network::{Packet, Weather};
use crate::{Dice, Violation};

/// Far more than any game here needs. Daemons that pass it are talking in circles.
const MAX_EVENTS: u64 = 300_000;

/// A few computers, numbered from 0, around one game.
#[derive(Debug)]
pub struct World {
    pub(crate) time: Millis,
    pub(crate) dice: Dice,
    pub(crate) computers: Vec<Computer>,
    pub(crate) weather: Weather,
    /// By time of arrival, and then in the order sent.
    pub(crate) in_flight: BTreeMap<(Millis, u64), Packet>,
    pub(crate) packets_sent: u64,
    /// The pairs that are connected, each in both orders.
    pub(crate) connections: BTreeSet<(usize, usize)>,
    pub(crate) audit: Audit,
    /// When each table next wants the time.
    alarms: Vec<Option<Millis>>,
    events: u64,
}

/// What a daemon has been told to store, and has not yet synced.
#[derive(Default)]
struct Unsynced {
    entries: Vec<Verified>,
    notes: bool,
    rewrite: bool,
}

impl World {
    /// That many computers on a fast, reliable network. None knows of a game yet.
    pub fn new(seed: u64, computers: usize) -> Self {
        let mut dice = Dice::new(seed);
        Self {
            time: Millis::ZERO,
            computers: (0..computers).map(|_| Computer::new(&mut dice)).collect(),
            dice,
            weather: Weather::CALM,
            in_flight: BTreeMap::new(),
            packets_sent: 0,
            connections: BTreeSet::new(),
            audit: Audit::default(),
            alarms: vec![None; computers],
            events: 0,
        }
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

    /// A computer's table, if its daemon runs and knows the game.
    pub fn table(&self, who: usize) -> Option<&Table> {
        self.computers[who].table.as_ref()
    }

    /// The entries that a computer's daemon holds.
    pub fn ledger(&self, who: usize) -> Option<&Ledger> {
        self.table(who).map(Table::ledger)
    }

    /// The warnings and the blame that a computer's daemon has given out.
    pub fn notices(&self, who: usize) -> &[Effect] {
        &self.computers[who].notices
    }

    /// The first promise that has been broken so far.
    pub fn check(&self) -> Result<(), Violation> {
        self.audit.violation.clone().map_or(Ok(()), Err)
    }

    /// Signs an offer on one computer.
    pub fn host(&mut self, who: usize, offer: Offer, secret: Secret) -> Result<(), OfferError> {
        let table = Table::host(self.identity(who).clone(), offer, secret, self.now(who))?;
        self.install(who, table);
        Ok(())
    }

    /// Gives a computer the game that `holder` has, with a ticket's secret or as a file.
    pub fn invite(&mut self, who: usize, holder: usize, access: Option<Access>) -> Option<()> {
        let offer = self.computers[holder].disk.entries.first()?.clone();
        let table = Table::open(self.identity(who).clone(), offer, access, self.now(who)).ok()?;
        self.install(who, table);
        Some(())
    }

    /// Has a daemon do something. There is no answer if it is not running, or crashes meanwhile.
    pub fn act<T>(&mut self, who: usize, action: impl FnOnce(&mut Table, Now) -> T) -> Option<T> {
        let now = self.now(who);
        let computer = &mut self.computers[who];
        let table = computer.table.as_mut().filter(|_| computer.power == Power::On)?;
        let answer = action(table, now);
        let effects = table.take_effects();
        let alarm = table.next_wake().map(|steady| computer.clocks.when(steady));
        self.alarms[who] = alarm.map(|alarm| alarm.max(self.time + Millis(1)));
        if self.carry_out(who, effects).is_none() {
            self.crash(who);
            return None;
        }
        Some(answer)
    }

    /// Lets time pass.
    pub fn wait(&mut self, span: Millis) {
        let end = self.time + span;
        while self.audit.violation.is_none() {
            let alarms = self.alarms.iter().enumerate();
            let alarm = alarms.filter_map(|(who, alarm)| Some(((*alarm)?, Some(who)))).min();
            let arrival = self.in_flight.keys().next().map(|&(time, _)| (time, None));
            let next = alarm.into_iter().chain(arrival).min();
            let Some((time, sleeper)) = next.filter(|&(time, _)| time <= end) else { break };
            self.time = time;
            if let Some(who) = sleeper {
                self.alarms[who] = None;
                self.act(who, Table::handle_time);
            } else if let Some((_, packet)) = self.in_flight.pop_first() {
                self.deliver(packet);
            }
            self.events += 1;
            if self.events > MAX_EVENTS {
                self.audit.report(Violation::Restless);
            }
        }
        self.time = end;
    }

    pub(crate) fn install(&mut self, who: usize, table: Table) {
        self.computers[who].table = Some(table);
        self.act(who, Table::handle_time);
        self.reconnect();
    }

    pub(crate) fn find(&self, key: PlayerKey) -> Option<usize> {
        self.computers.iter().position(|computer| computer.key == key)
    }

    /// Syncs as late as the table's contract allows, so that a crash loses as much as it can.
    fn carry_out(&mut self, who: usize, effects: Vec<Effect>) -> Option<()> {
        let mut unsynced = Unsynced::default();
        let has_changed = effects.contains(&Effect::Changed);
        for effect in effects {
            let computer = &mut self.computers[who];
            if computer.burn_fuse() {
                return None;
            }
            match effect {
                Effect::Store(entry) => {
                    if entry.author == computer.key && Some(entry.body.kind()) == computer.withholds
                    {
                        return None;
                    }
                    unsynced.entries.push(entry);
                }
                Effect::Remember => unsynced.notes = true,
                Effect::Rewrite => unsynced.rewrite = true,
                Effect::Changed => {}
                Effect::Publish(bytes) => {
                    self.sync(who, std::mem::take(&mut unsynced));
                    self.gossip(who, &bytes);
                }
                Effect::Ask(peer, bytes) => {
                    self.sync(who, std::mem::take(&mut unsynced));
                    self.ask(who, self.find(peer)?, bytes);
                }
                Effect::Blame(peer, ref offence) => {
                    computer.notices.push(effect.clone());
                    let blamed = self.find(peer).filter(|&peer| self.computers[peer].is_honest);
                    if let Some(blamed) = blamed.filter(|_| self.computers[who].is_honest) {
                        self.audit.report(Violation::Blamed(blamed, offence.clone()));
                    }
                }
                _ => computer.notices.push(effect),
            }
        }
        self.sync(who, unsynced);
        if has_changed {
            self.audit.watch(who, &self.computers);
        }
        Some(())
    }

    fn sync(&mut self, who: usize, unsynced: Unsynced) {
        for entry in
            unsynced.entries.iter().filter(|entry| !self.audit.born.contains_key(&entry.id()))
        {
            let author =
                self.find(entry.author).filter(|&it| it != who && self.computers[it].is_honest);
            self.audit.violation = self.audit.violation.take().or(author.map(Violation::Leaked));
        }
        let computer = &mut self.computers[who];
        let Some(table) = &computer.table else { return };
        if computer.is_honest {
            for entry in &unsynced.entries {
                self.audit.note_stored(who, table, entry);
            }
        }
        for entry in &unsynced.entries {
            self.audit.note_time(entry, self.time);
        }
        computer.disk.entries.extend(unsynced.entries);
        if unsynced.rewrite {
            computer.disk.entries = table.ledger().entries().cloned().collect();
        }
        if unsynced.notes {
            computer.disk.notes = table.notes().clone();
        }
    }
}
