//! One daemon's part in one game, as a state machine.
//!
//! Inputs and the time go in through `handle_*` and the players' actions, and [`Effect`]s come out.
//! The daemon and the simulator drive this same code.

mod automatic_entries;
mod charges;
mod chat;
mod delivery;
mod first_names;
mod hosting;
mod joining;
mod locals;
mod notices;
mod page;
mod peers;
mod play;
mod proposals;
mod refused;
mod signing_gate;
mod timer;
mod timing;
mod withheld;

use std::collections::{BTreeMap, BTreeSet};

use benben_rules::Seat;
use serde::{Deserialize, Serialize};

use charges::Charges;
pub use delivery::Delivery;
use hosting::{Admission, AnnouncedSeats};
pub use joining::Applicant;
use peers::Peer;
pub use peers::Relay;
pub use play::Move;
pub use proposals::{Pending, ProposalRequest};
pub use refused::Refused;
use signing_gate::SigningGate;

/// The first name of [`LocalState`].
pub use self::LocalState as Notes;
/// The first name of [`ProposalRequest`].
pub use self::ProposalRequest as Wish;
use timer::Timer;
use withheld::Withheld;

use crate::entry::{Body, EntryError, Head, Offer, Secret, Verified};
use crate::ledger::Extension;
use crate::{
    Access, Channel, Identity, Invalid, Ledger, Millis, Now, OfferError, PlayerKey, Uptime, limits,
};

/// What the driver must do. Everything to be stored must be durable before any later effect, or
/// any answer from [`Table::handle_question`], leaves the computer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effect {
    /// Store an entry.
    Store(Verified),
    /// Store [`Table::notes`].
    // No alias of a variant can be imported with `use`, so this one keeps its name.
    #[doc(alias = "SaveLocalState")]
    Remember,
    /// Store the ledger afresh, since many stored entries have been evicted.
    Rewrite,
    /// Gossip these bytes on the game's topic.
    Publish(Vec<u8>),
    /// Send a question to a peer, and pass the answer or the failure to [`Table::handle_answer`].
    Ask(PlayerKey, Vec<u8>),
    /// A peer sent what no honest peer sends.
    Blame(PlayerKey, Offence),
    /// A seat at this computer is about to run out of time.
    TimeLow(Seat),
    /// What a client would show has changed.
    Changed,
    /// Send these bytes to a peer, for its [`Table::handle_advice`]. Nothing rests on their arrival.
    #[doc(hidden)]
    Advise(PlayerKey, Vec<u8>),
    /// This daemon's key has signed in this game on another computer.
    #[doc(hidden)]
    SignedElsewhere,
    /// What was withheld here has been dropped, since that computer had moved first.
    #[doc(hidden)]
    WithheldDropped,
}

/// What a peer did wrong.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what each is")]
pub enum Offence {
    #[error("a message that cannot be read")]
    Garbled,
    #[error("a bad entry: {0}")]
    Entry(#[from] EntryError),
    #[error("an invalid entry: {0}")]
    Invalid(#[from] Invalid),
    #[error("more entries than the quotas allow")]
    Flood,
}

/// What a daemon knows about a game besides its entries. It is never shared.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct LocalState {
    /// The ticket's secret. A game with none is played by file.
    pub access: Option<Access>,
    /// The hubs that keep the game.
    pub hubs: BTreeSet<PlayerKey>,
    /// Whether this home was restored or copied, and may lack entries that its key has signed.
    pub doubtful: bool,
    admitted: Vec<Admission>,
    timer: Option<Timer>,
    #[serde(skip_serializing_if = "Charges::is_empty")]
    charges: Charges,
    /// The charges that release 1 made, which it kept by seat.
    undeclared: BTreeMap<Seat, Millis>,
    #[serde(skip_serializing_if = "Withheld::is_empty")]
    withheld: Withheld,
    held_by_hub: Option<Head>,
}

impl LocalState {
    /// The notes of a game that has just been found.
    pub fn new(access: Option<Access>) -> Self {
        Self { access, ..Self::default() }
    }
}

/// The store is rewritten once this many entries have been evicted, and as many as are held.
const REWRITE_AFTER_EVICTIONS: usize = 256;

/// One daemon's part in one game.
#[derive(Debug)]
pub struct Table {
    ledger: Ledger,
    notes: LocalState,
    me: Identity,
    /// The bots and guests that this daemon has brought.
    local_keys: Vec<Identity>,
    channel: Option<Channel>,
    peers: BTreeMap<PlayerKey, Peer>,
    /// The latest head that each daemon has said it holds.
    receipts: BTreeMap<PlayerKey, Head>,
    orphans: Vec<Verified>,
    evictions: usize,
    gate: SigningGate,
    /// Whether this daemon's key is known to be on another computer too.
    is_key_shared: bool,
    /// The head at which the player has said that it has not signed there.
    trusted_at: Option<Head>,
    announced_seats: Option<AnnouncedSeats>,
    uptime: Option<Uptime>,
    effects: Vec<Effect>,
    now: Now,
}

impl Table {
    /// Signs an offer, and opens its table.
    pub fn host(me: Identity, offer: Offer, secret: Secret, now: Now) -> Result<Self, OfferError> {
        let offer = Verified::sign(&me, None, Body::Offer(Box::new(offer)));
        if offer.to_bytes().len() > limits::OFFER_BYTES {
            return Err(OfferError::TooLarge);
        }
        Self::open(me, offer, Some(Access::Player(secret)), now)
    }

    /// Opens the table of a game that this daemon has not stored.
    pub fn open(
        me: Identity,
        offer: Verified,
        access: Option<Access>,
        now: Now,
    ) -> Result<Self, OfferError> {
        let mut table = Self::new(me, Ledger::new(offer.clone())?, LocalState::new(access), now);
        table.effects.extend([Effect::Store(offer), Effect::Remember, Effect::Changed]);
        Ok(table)
    }

    /// Like [`Self::open`] and then [`Self::import`], for a record that has been replayed already.
    #[doc(hidden)]
    pub fn of_record(me: Identity, ledger: Ledger, now: Now) -> Self {
        let mut table = Self::new(me, ledger, LocalState::new(None), now);
        table.effects.extend(table.ledger.entries().cloned().map(Effect::Store));
        table.effects.extend([Effect::Remember, Effect::Changed]);
        // Its own offer, which it did not hold, was made on another computer.
        if table.ledger.host() == table.me.key() && !table.ledger.status().is_over() {
            table.mark_restored();
        }
        if table.ledger.entries().any(|it| it.game.is_some() && table.is_local(it.author)) {
            table.note_signed_elsewhere();
        }
        table.advance();
        table
    }

    /// Opens a stored game. It signs nothing until it has had a chance to ask the game's peers.
    pub fn load(
        me: Identity,
        entries: Vec<Verified>,
        notes: LocalState,
        now: Now,
    ) -> Result<Self, OfferError> {
        let ledger = Ledger::from_entries(entries, Some(me.key()))?;
        let mut table = Self::new(me, ledger, notes, now);
        table.close_gate();
        table.advance();
        Ok(table)
    }

    fn new(me: Identity, mut ledger: Ledger, notes: LocalState, now: Now) -> Self {
        ledger.add_own(me.key());
        let mut table = Self {
            channel: notes.access.map(|access| access.channel(ledger.id())),
            ledger,
            notes,
            me,
            local_keys: Vec::new(),
            peers: BTreeMap::new(),
            receipts: BTreeMap::new(),
            orphans: Vec::new(),
            evictions: 0,
            gate: SigningGate::Clear,
            is_key_shared: false,
            trusted_at: None,
            announced_seats: None,
            uptime: None,
            effects: Vec::new(),
            now,
        };
        table.find_local_keys();
        table
    }

    /// The entries and the verdict.
    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// What must be stored beside the entries.
    pub fn notes(&self) -> &LocalState {
        &self.notes
    }

    /// The game's topic and key, unless it is played by file.
    pub fn channel(&self) -> Option<&Channel> {
        self.channel.as_ref()
    }

    /// Takes a ticket's secret, if it is this game's and allows more than the one held.
    pub fn grant(&mut self, access: Access) {
        let is_better = !matches!(self.notes.access, Some(Access::Player(_)));
        if is_better && self.notes.access != Some(access) && access.fits(self.ledger.offer()) {
            self.notes.access = Some(access);
            self.channel = Some(access.channel(self.ledger.id()));
            self.effects.extend([Effect::Remember, Effect::Changed]);
        }
    }

    /// Counts a hub among those that keep the game. It is false if the game has too many.
    pub fn add_hub(&mut self, hub: PlayerKey) -> bool {
        if self.notes.hubs.len() < limits::HUBS && self.notes.hubs.insert(hub) {
            self.effects.extend([Effect::Remember, Effect::Changed]);
        }
        self.notes.hubs.contains(&hub)
    }

    /// Adds the entries of a record, and says how many were new.
    pub fn import(&mut self, now: Now, entries: Vec<Verified>) -> usize {
        self.now = now;
        let added = self.receive(entries).added.len();
        if added > 0 {
            self.ask_soon(|_| true);
        }
        self.advance();
        added
    }

    /// Does what has come due.
    pub fn handle_time(&mut self, now: Now) {
        self.now = now;
        self.advance();
    }

    /// When [`Self::handle_time`] next has something to do, by the steady clock.
    pub fn next_wake(&self) -> Option<Millis> {
        [
            self.next_question(),
            self.gate.deadline(),
            self.notes.withheld.deadline(),
            self.next_alarm(),
        ]
        .into_iter()
        .flatten()
        .min()
    }

    /// Hands over what is to be done, in order.
    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    /// Takes in entries that were not signed here. Any by this daemon's own keys show that another
    /// computer signs with them, and may have signed more.
    fn receive(&mut self, entries: Vec<Verified>) -> Extension {
        self.drop_withheld_if_overtaken(&entries);
        let report = self.add(entries);
        if report.added.iter().any(|entry| self.is_local(entry.author)) {
            self.note_signed_elsewhere();
        }
        report
    }

    /// The only way in for entries, whoever signed them.
    fn add(&mut self, mut entries: Vec<Verified>) -> Extension {
        entries.append(&mut self.orphans);
        let mut report = self.ledger.extend(entries);
        self.orphans = std::mem::take(&mut report.orphans);
        self.orphans.sort_by_key(Verified::id);
        self.orphans.dedup();
        self.orphans.truncate(limits::ORPHANS);
        if report.added.iter().any(|entry| matches!(entry.body, Body::Join(_))) {
            self.find_local_keys();
        }
        self.effects.extend(report.added.iter().cloned().map(Effect::Store));
        self.evictions += report.evicted;
        if self.evictions >= REWRITE_AFTER_EVICTIONS.max(self.ledger.entries().len()) {
            self.evictions = 0;
            self.effects.push(Effect::Rewrite);
        }
        if !report.added.is_empty() {
            self.follow_head();
            self.effects.push(Effect::Changed);
        }
        report
    }

    /// The only place where an entry of a game is signed.
    fn sign(&mut self, key: PlayerKey, body: Body) -> Result<(), Refused> {
        self.may_sign()?;
        self.guard(key, &body)?;
        let identity = self.identity(key).ok_or(Refused::NotSeated)?;
        let entry = Verified::sign(identity, Some(self.ledger.id()), body);
        let report = self.add(vec![entry.clone()]);
        if let Some((_, fault)) = report.invalid.into_iter().find(|(other, _)| *other == entry) {
            return Err(fault.into());
        }
        if !report.added.contains(&entry) {
            return Err(Refused::AlreadyDone);
        }
        if self.must_withhold(&entry) {
            self.notes.withheld.add(entry.id());
            self.effects.push(Effect::Remember);
        } else if let Some(channel) = &self.channel {
            self.effects.push(Effect::Publish(channel.wrap_entry(&entry)));
        }
        self.ask_soon(|_| true);
        Ok(())
    }

    /// Signs for a player, and then does whatever follows from that.
    fn act(&mut self, key: PlayerKey, body: Body) -> Result<(), Refused> {
        self.sign(key, body)?;
        self.advance();
        Ok(())
    }

    fn advance(&mut self) {
        self.review_gate();
        self.review_withheld();
        self.follow_head();
        self.watch_local_clock();
        if self.may_sign().is_ok() {
            self.admit_ticket_holders();
            while let Some((key, body)) = self.next_automatic_entry() {
                if self.sign(key, body).is_err() {
                    break;
                }
            }
        }
        self.announce_seats();
        self.ask_due_peers();
    }
}
