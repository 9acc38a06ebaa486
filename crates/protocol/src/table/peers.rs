//! Taking in gossip, and keeping in step with each connected peer.

use std::collections::BTreeSet;

use super::page::PageSize;
use super::{Effect, Offence, Table};
use crate::entry::{EntryError, Keys, Signed, Verified};
use crate::ledger::OrderKey;
use crate::sync::{self, Advice, Answer, Message, Question};
use crate::{Millis, Now, PlayerKey, limits};

/// Gossip usually lands within this time. A question after it is the receipt, or the repair.
const SOON: Millis = Millis(200);
const AT_ONCE: Millis = Millis(3);
const RECHECKS: u32 = 4;
const REVISIT: Millis = Millis::seconds(60);
/// How long a peer with many pages to give is left alone while another is giving them.
const STANDBY: Millis = Millis::seconds(15);
const FIRST_RETRY: Millis = Millis(250);
/// Keys are free, so a connection answers for the evictions that it causes. An honest player passes
/// on some of another's flood before its own quotas fill, and so is allowed more than they hold.
const WATCHER_EVICTIONS: usize = 64;
const PLAYER_EVICTIONS: usize = 4 * limits::CHATS;

/// What to do with a gossiped message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relay {
    /// It is valid and new: pass it on.
    Forward,
    /// It is known, or cannot be judged yet.
    Ignore,
    /// The sender is at fault.
    Reject,
}

#[derive(Debug, Default)]
pub(super) struct Peer {
    /// When the question now under way was put.
    asked: Option<Now>,
    due: Option<Millis>,
    /// Where the next page begins.
    resume: Option<OrderKey>,
    stands_by: bool,
    is_echo: bool,
    failures: u32,
    rechecks: u32,
    /// Whether the last comparison found that the peer lacks nothing.
    pub(super) in_step: bool,
    /// A hub's count of gaps when this peer last gave all that it holds.
    answered_after: Option<u64>,
    page: PageSize,
    evictions: usize,
    /// Whether it has been told the seats as they now are.
    pub(super) knows_seats: bool,
}

impl Peer {
    fn is_paging(&self) -> bool {
        self.resume.is_some() && self.failures == 0
    }

    fn has_answered(&self) -> bool {
        self.answered_after.is_some()
    }

    pub(super) fn has_answered_since(&self, gaps: u64) -> bool {
        self.answered_after == Some(gaps)
    }

    fn ask_by(&mut self, time: Millis) {
        self.due = Some(self.due.map_or(time, |due| due.min(time)));
        self.is_echo = false;
    }
}

fn nonce(asked: Now) -> u64 {
    asked.epoch.wrapping_add(asked.steady.0)
}

impl Table {
    /// The other daemons that have a part in the game.
    pub fn members(&self) -> BTreeSet<PlayerKey> {
        let mut members = self.notes.hubs.clone();
        members.extend(&self.ledger.offer().witnesses);
        members.extend(self.ledger.seated().map(|(_, player)| player.daemon));
        if self.ledger.verdict().is_none() {
            members.insert(self.ledger.host());
            members.extend(self.ledger.applicants().map(|player| player.daemon));
        }
        members.remove(&self.me.key());
        members
    }

    /// The connected daemons that follow the game.
    pub fn peers(&self) -> impl Iterator<Item = PlayerKey> {
        self.peers.keys().copied()
    }

    /// Whether all that a peer held has been fetched at least once.
    pub fn has_caught_up(&self) -> bool {
        self.peers.values().any(Peer::has_answered)
    }

    /// Whether all that this peer held has been fetched since it connected.
    #[doc(hidden)]
    pub fn has_heard_from(&self, peer: PlayerKey) -> bool {
        self.peers.get(&peer).is_some_and(Peer::has_answered)
    }

    /// A daemon that may hold this game can now be asked.
    pub fn handle_connected(&mut self, now: Now, peer: PlayerKey) {
        self.now = now;
        if let Some(peer) = self.meet(peer) {
            peer.ask_by(now.steady);
        }
        self.advance();
    }

    /// Asks for receipts now, because a person is waiting to hear that their entry arrived.
    pub fn request_receipts(&mut self) {
        for peer in self.peers.values_mut().filter(|peer| !peer.in_step) {
            peer.ask_by(self.now.steady + AT_ONCE);
        }
    }

    /// A daemon can no longer be asked.
    pub fn handle_disconnected(&mut self, peer: PlayerKey) {
        if self.peers.remove(&peer).is_some() {
            self.time_disconnection(peer);
            self.ask_those_standing_by();
            self.effects.push(Effect::Changed);
        }
    }

    /// Takes in a message from the game's topic.
    pub fn handle_gossip(&mut self, now: Now, from: PlayerKey, bytes: &[u8]) -> Relay {
        self.now = now;
        let signed = match self.channel.as_ref().map(|channel| channel.unwrap_entry(bytes)) {
            Some(Ok(Some(signed))) => signed,
            Some(Ok(None)) => return Relay::Ignore,
            _ => return self.blame(from, Offence::Garbled),
        };
        let id = signed.id();
        if self.ledger.holds(id) {
            return Relay::Ignore;
        }
        let verified = signed.verify().map_err(Offence::from);
        let relay = match verified.and_then(|entry| self.take(from, vec![entry])) {
            Err(offence) => self.blame(from, offence),
            // What pushes another entry out may be a flood, which is not helped on its way.
            Ok(evicted) if evicted > 0 => Relay::Ignore,
            Ok(_) if self.ledger.holds(id) => Relay::Forward,
            Ok(_) => {
                if let Some(peer) = self.meet(from) {
                    peer.ask_by(now.steady);
                }
                Relay::Ignore
            }
        };
        self.advance();
        relay
    }

    /// Answers a peer that has shown it holds the ticket.
    pub fn handle_question(&mut self, now: Now, from: PlayerKey, bytes: &[u8]) -> Option<Vec<u8>> {
        self.now = now;
        let Ok(Message::Question(question)) = self.channel.as_ref()?.unwrap(from, bytes) else {
            return None;
        };
        let page_bytes = match self.meet(from) {
            Some(peer) => peer.page.next(question.after, now.steady),
            None => PageSize::default().next(None, now.steady),
        };
        self.time_question(from, question.head);
        let withheld = &self.notes.withheld;
        let mut answer =
            sync::answer(&self.ledger, &question, page_bytes, |id| !withheld.contains(id));
        answer.timing = self.timing(from);
        let is_wary = self.may_sign().is_err() || self.is_withholding();
        if let Some(peer) = self.peers.get_mut(&from) {
            peer.page.note_sent(answer.more, now.steady);
            peer.knows_seats = false;
            if (answer.differs && !question.is_echo) || (is_wary && !peer.has_answered()) {
                let is_only_reason = peer.due.is_none_or(|due| due > now.steady + SOON);
                peer.ask_by(now.steady);
                peer.is_echo = is_only_reason;
            } else if peer.failures > 0 {
                peer.ask_by(now.steady);
            }
            self.note_receipt(from, question.head);
        }
        self.advance();
        Some(self.channel.as_ref()?.wrap(self.me.key(), &Message::Answer(answer)))
    }

    /// Takes in a peer's [`Effect::Advise`], and says whether it could be read.
    #[doc(hidden)]
    pub fn handle_advice(&mut self, now: Now, from: PlayerKey, bytes: &[u8]) -> bool {
        self.now = now;
        let message = self.channel.as_ref().map(|channel| channel.unwrap(from, bytes));
        let Some(Ok(Message::Advice(advice))) = message else { return false };
        match advice {
            // A hub goes by its own count alone.
            Advice::Charges(charges) if self.notes.hubs.contains(&from) && !self.is_hub() => {
                self.take_charges(charges);
            }
            Advice::Seats { epoch, steady, joins } if from == self.ledger.host() => {
                self.take_seats(epoch, steady, joins);
            }
            _ => {}
        }
        self.advance();
        true
    }

    pub(super) fn advise(&mut self, peer: PlayerKey, advice: Advice) {
        if let Some(channel) = &self.channel {
            let bytes = channel.wrap(self.me.key(), &Message::Advice(advice));
            self.effects.push(Effect::Advise(peer, bytes));
        }
    }

    /// Takes in the answer to an [`Effect::Ask`], or `None` if it failed.
    pub fn handle_answer(&mut self, now: Now, from: PlayerKey, bytes: Option<&[u8]>) {
        self.now = now;
        let Some(asked) = self.peers.get_mut(&from).and_then(|peer| peer.asked.take()) else {
            return;
        };
        let message =
            bytes.zip(self.channel.as_ref()).map(|(bytes, channel)| channel.unwrap(from, bytes));
        let answered = match message {
            Some(Ok(Message::Answer(answer))) if answer.nonce == nonce(asked) => self
                .take_answer(from, asked, answer)
                .map_err(|offence| self.blame(from, offence))
                .is_ok(),
            _ => false,
        };
        if let Some(peer) = self.peers.get_mut(&from)
            && !answered
        {
            let pause = Millis(FIRST_RETRY.0 << peer.failures.min(8));
            (peer.failures, peer.due) = (peer.failures + 1, Some(now.steady + pause));
        }
        self.advance();
    }

    fn take_answer(&mut self, from: PlayerKey, asked: Now, answer: Answer) -> Result<(), Offence> {
        let mut keys = Keys::default();
        let mut entries = Vec::new();
        for bytes in &answer.entries {
            let signed = match Signed::from_bytes(&bytes.0) {
                // A later release may have kinds of entry that this one lacks.
                Err(EntryError::Malformed(_)) => continue,
                decoded => decoded?,
            };
            if !self.ledger.holds(signed.id()) {
                entries.push(signed.verify_with(&mut keys)?);
            }
        }
        self.take(from, entries)?;
        if answer.more.is_none() {
            self.note_answer(from);
            self.note_receipt(from, answer.head);
            self.time_answer(from, asked, answer.timing);
        }
        let (is_hub, gaps) = (self.is_hub(), self.uptime().gaps);
        // Two peers would send the same pages, each at half the speed.
        let is_paging = |(&key, peer): (&PlayerKey, &Peer)| key != from && peer.is_paging();
        let stands_by = answer.more.is_some() && self.peers.iter().any(is_paging);
        if answer.more.is_none() && self.peers.get(&from).is_some_and(Peer::is_paging) {
            self.ask_those_standing_by();
        }
        let revisit = self.poll_interval(from).map(|poll| poll.min(REVISIT));
        let revisit = revisit.or((!is_hub).then_some(REVISIT));
        let Some(peer) = self.peers.get_mut(&from) else { return Ok(()) };
        if answer.more.is_some() && answer.more <= peer.resume {
            return Err(Offence::Garbled);
        }
        // The peer is now fetching what it lacks, so one more question brings the receipt.
        let pause = match answer.more {
            Some(_) if stands_by => Some(STANDBY),
            Some(_) => Some(Millis::ZERO),
            None if answer.differs && peer.rechecks < RECHECKS => {
                peer.rechecks += 1;
                Some(Millis(AT_ONCE.0 << (2 * peer.rechecks)))
            }
            None => revisit,
        };
        let had_answered = peer.has_answered();
        peer.in_step = !answer.differs && peer.due.is_none();
        if answer.more.is_none() {
            peer.answered_after = Some(gaps);
        }
        peer.resume = if stands_by { None } else { answer.more };
        peer.stands_by = stands_by;
        peer.failures = 0;
        if let Some(pause) = pause {
            peer.ask_by(self.now.steady + pause);
        }
        if had_answered != peer.has_answered() {
            self.effects.push(Effect::Changed);
        }
        Ok(())
    }

    /// Adds a peer's entries, and says how many that evicted.
    fn take(&mut self, from: PlayerKey, entries: Vec<Verified>) -> Result<usize, Offence> {
        if entries.is_empty() {
            return Ok(0);
        }
        let report = self.receive(entries.clone());
        // An invalid orphan is its author's fault, and not that of whoever sent its parent.
        for (entry, fault) in report.invalid {
            if entries.contains(&entry) {
                return Err(fault.into());
            }
        }
        if report.evicted > 0 {
            let dropped = entries.iter().filter(|entry| !self.ledger.holds(entry.id()));
            let authors: BTreeSet<_> =
                dropped.filter(|entry| self.is_flood(entry)).map(|entry| entry.author).collect();
            self.effects
                .extend(authors.into_iter().map(|author| Effect::Blame(author, Offence::Flood)));
            self.charge_evictions(from, report.evicted.min(entries.len()))?;
        }
        Ok(report.evicted)
    }

    fn charge_evictions(&mut self, from: PlayerKey, count: usize) -> Result<(), Offence> {
        let allowed =
            if self.members().contains(&from) { PLAYER_EVICTIONS } else { WATCHER_EVICTIONS };
        // A game with no room for this peer has no patience for it either.
        let peer = self.meet(from).ok_or(Offence::Flood)?;
        peer.evictions += count;
        if peer.evictions > allowed { Err(Offence::Flood) } else { Ok(()) }
    }

    /// An honest author's entry can be dropped too: others may have filled the waiting room, or
    /// left its branch behind.
    fn is_flood(&self, dropped: &Verified) -> bool {
        let seat = self.ledger.seat_of(dropped.author).zip(self.ledger.verdict());
        seat.is_some_and(|(seat, verdict)| verdict.signed_twice.contains(seat))
            || self.ledger.is_beyond_quota(dropped.author, &dropped.body)
    }

    fn blame(&mut self, peer: PlayerKey, offence: Offence) -> Relay {
        self.effects.push(Effect::Blame(peer, offence));
        Relay::Reject
    }

    fn meet(&mut self, key: PlayerKey) -> Option<&mut Peer> {
        if !self.peers.contains_key(&key) {
            let has_room = self.peers.len() < limits::WATCHERS || self.members().contains(&key);
            if !has_room || self.channel.is_none() || key == self.me.key() {
                return None;
            }
            self.effects.push(Effect::Changed);
        }
        Some(self.peers.entry(key).or_default())
    }

    pub(super) fn ask_soon(&mut self, wanted: impl Fn(PlayerKey) -> bool) {
        for (_, peer) in self.peers.iter_mut().filter(|(key, _)| wanted(**key)) {
            (peer.in_step, peer.rechecks) = (false, 0);
            peer.ask_by(self.now.steady + SOON);
        }
    }

    fn ask_those_standing_by(&mut self) {
        for peer in self.peers.values_mut().filter(|peer| peer.stands_by) {
            peer.ask_by(self.now.steady);
        }
    }

    pub(super) fn ask_everyone_now(&mut self) {
        self.peers.values_mut().for_each(|peer| peer.ask_by(self.now.steady));
    }

    /// Forgets every answer so far.
    pub(super) fn ask_afresh(&mut self) {
        for peer in self.peers.values_mut() {
            peer.answered_after = None;
            peer.in_step = false;
        }
        self.ask_everyone_now();
    }

    pub(super) fn next_question(&self) -> Option<Millis> {
        self.peers.values().filter(|peer| peer.asked.is_none()).filter_map(|peer| peer.due).min()
    }

    pub(super) fn ask_due_peers(&mut self) {
        let Some(channel) = &self.channel else { return };
        let head = self.ledger.verdict().map(|verdict| verdict.head);
        for (&key, peer) in &mut self.peers {
            if peer.asked.is_none() && peer.due.take_if(|due| *due <= self.now.steady).is_some() {
                peer.asked = Some(self.now);
                let question = Question {
                    nonce: nonce(self.now),
                    after: peer.resume,
                    runs: sync::runs(&self.ledger, peer.resume),
                    is_echo: peer.is_echo,
                    head,
                };
                self.effects.push(Effect::Ask(
                    key,
                    channel.wrap(self.me.key(), &Message::Question(question)),
                ));
            }
        }
    }
}
