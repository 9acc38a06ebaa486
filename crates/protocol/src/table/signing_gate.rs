//! Never sign twice: what is checked before any signature.

use std::collections::BTreeSet;

use super::withheld::Answered;
use super::{Effect, Refused, Table};
use crate::entry::{Body, Verified};
use crate::{Millis, Now, PlayerKey};

/// How long a daemon that has just started waits for peers to tell it what it signed before.
const ASKING_TIME: Millis = Millis::seconds(3);

#[derive(Debug)]
pub(super) enum SigningGate {
    Clear,
    /// With no deadline, a doubtful home is still waiting for its first answer.
    AwaitingPeers {
        deadline: Option<Millis>,
        answered: BTreeSet<PlayerKey>,
    },
}

impl SigningGate {
    pub(super) fn deadline(&self) -> Option<Millis> {
        match self {
            Self::AwaitingPeers { deadline, .. } => *deadline,
            Self::Clear => None,
        }
    }
}

impl Table {
    /// Marks the game as one where this key may have signed elsewhere.
    pub fn mark_restored(&mut self) {
        self.notes.doubtful = true;
        self.effects.push(Effect::Remember);
        self.close_gate();
    }

    /// Takes the player's word that nothing was signed elsewhere.
    pub fn trust(&mut self) {
        self.release_withheld();
        self.trusted_at = self.ledger.verdict().map(|verdict| verdict.head);
        self.open_gate();
    }

    /// Says that this daemon's key is on another computer too.
    #[doc(hidden)]
    pub fn share_key(&mut self) {
        self.is_key_shared = true;
    }

    /// Whether entries that were signed here wait for a peer's answer before they go out.
    #[doc(hidden)]
    pub fn is_withholding(&self) -> bool {
        !self.notes.withheld.is_empty()
    }

    /// Lets out all that was withheld.
    #[doc(hidden)]
    pub fn release_withheld(&mut self) {
        let withheld = std::mem::take(&mut self.notes.withheld);
        if withheld.is_empty() {
            return;
        }
        let Some(channel) = &self.channel else { return };
        self.effects.extend([Effect::Remember, Effect::Changed]);
        for entry in self.ledger.entries().filter(|entry| withheld.contains(entry.id())) {
            self.effects.push(Effect::Publish(channel.wrap_entry(entry)));
        }
        self.ask_soon(|_| true);
    }

    /// After a sleep, what peers said before is stale, and they are asked again before any signing.
    #[doc(hidden)]
    pub fn handle_wake(&mut self, now: Now) {
        self.now = now;
        if self.may_sign().is_ok() {
            self.close_gate();
        }
        self.ask_afresh();
        self.advance();
    }

    pub(super) fn note_signed_elsewhere(&mut self) {
        self.is_key_shared = true;
        self.effects.push(Effect::SignedElsewhere);
        if self.ledger.verdict().is_none_or(|verdict| verdict.to_move.is_some()) {
            self.mark_restored();
            self.ask_everyone_now();
        }
    }

    pub(super) fn must_withhold(&self, entry: &Verified) -> bool {
        let could_conflict = matches!(entry.body, Body::Link(_) | Body::Resign(_));
        let is_vouched_for = entry.body.head() == self.trusted_at;
        let is_at_risk =
            self.is_key_shared && could_conflict && !is_vouched_for && self.channel.is_some();
        // Whatever follows a withheld entry may name it.
        self.is_withholding() || (is_at_risk && self.answered() == Answered::Nobody)
    }

    pub(super) fn review_withheld(&mut self) {
        if self.is_withholding() {
            let answered = self.answered();
            if self.notes.withheld.is_cleared(answered, self.now.steady) {
                self.release_withheld();
            }
        }
    }

    /// Any play by this daemon's keys that it lacks is at or past the head where it signed.
    pub(super) fn drop_withheld_if_overtaken(&mut self, entries: &[Verified]) {
        let overtakes = |entry: &Verified| {
            matches!(entry.body, Body::Link(_) | Body::Resign(_))
                && entry.game == Some(self.ledger.id())
                && self.is_local(entry.author)
                && !self.ledger.holds(entry.id())
        };
        if self.is_withholding() && entries.iter().any(overtakes) {
            let withheld = std::mem::take(&mut self.notes.withheld);
            self.ledger
                .rebuild(|entry| !withheld.contains(entry.id()) || entry.body.head().is_none());
            self.effects.extend([Effect::Rewrite, Effect::Remember, Effect::WithheldDropped]);
        }
    }

    fn answered(&self) -> Answered {
        let members = self.members();
        let answered: Vec<_> = members.iter().filter(|&&key| self.has_heard_from(key)).collect();
        let has_hub = answered.iter().any(|key| self.notes.hubs.contains(key));
        match answered.len() {
            count if has_hub || count == members.len() => Answered::Enough,
            0 => Answered::Nobody,
            _ => Answered::Some,
        }
    }

    fn open_gate(&mut self) {
        self.gate = SigningGate::Clear;
        self.effects.push(Effect::Changed);
        if std::mem::take(&mut self.notes.doubtful) {
            self.effects.push(Effect::Remember);
        }
    }

    /// Whether the table may sign, or must first hear from its peers.
    pub fn may_sign(&self) -> Result<(), Refused> {
        match self.gate {
            SigningGate::Clear => Ok(()),
            SigningGate::AwaitingPeers { deadline: Some(_), .. } => Err(Refused::Asking),
            SigningGate::AwaitingPeers { deadline: None, .. } => Err(Refused::Doubtful),
        }
    }

    pub(super) fn close_gate(&mut self) {
        let deadline = Some(self.now.steady + ASKING_TIME);
        self.gate = SigningGate::AwaitingPeers { deadline, answered: BTreeSet::new() };
    }

    pub(super) fn note_answer(&mut self, peer: PlayerKey) {
        let is_member = self.members().contains(&peer);
        if let (SigningGate::AwaitingPeers { deadline, answered }, true) =
            (&mut self.gate, is_member)
        {
            deadline.get_or_insert(self.now.steady + ASKING_TIME);
            answered.insert(peer);
        }
    }

    /// One answer is enough after a plain start. A doubtful home gives the others time as well,
    /// since the first to answer may not be the one that holds its last move.
    pub(super) fn review_gate(&mut self) {
        let SigningGate::AwaitingPeers { deadline, answered } = &self.gate else { return };
        let is_overdue = deadline.is_some_and(|deadline| deadline <= self.now.steady);
        let members = self.members();
        // The copy of an open game may be older than every join, and so know nobody to ask.
        let may_have_strangers =
            self.notes.doubtful && members.is_empty() && self.ledger.verdict().is_none();
        let is_done = (answered.is_superset(&members) && !may_have_strangers)
            || if self.notes.doubtful {
                is_overdue && !answered.is_empty()
            } else {
                is_overdue || !answered.is_empty() || self.channel.is_none()
            };
        if is_done {
            self.open_gate();
        } else if is_overdue {
            self.gate = SigningGate::AwaitingPeers { deadline: None, answered: BTreeSet::new() };
            self.effects.push(Effect::Changed);
        }
    }

    /// The signing guard: one link on a head, and none after resigning.
    pub(super) fn guard(&self, key: PlayerKey, body: &Body) -> Result<(), Refused> {
        let (Body::Link(link), Some((chain, _))) = (body, self.ledger.play()) else {
            return Ok(());
        };
        if self.has_resigned(key) {
            return Err(Refused::Resigned);
        }
        match chain.find(link.head) {
            Some(at) if chain[at].links.is_empty() => Ok(()),
            _ => Err(Refused::WouldSignTwice),
        }
    }

    /// Whether a key has resigned on any branch.
    pub(super) fn has_resigned(&self, key: PlayerKey) -> bool {
        self.ledger.play().is_some_and(|(chain, _)| chain.resigners.meets(chain.signer(key)))
    }
}
