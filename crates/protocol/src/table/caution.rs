//! Never sign twice: what is checked before any signature.

use std::collections::BTreeSet;

use super::{Effect, Refused, Table};
use crate::entry::Body;
use crate::{Millis, PlayerKey};

/// How long a daemon that has just started waits for peers to tell it what it signed before.
const ASKING_TIME: Millis = Millis::seconds(3);

#[derive(Debug)]
pub(super) enum Caution {
    Clear,
    /// With no deadline, a doubtful home is still waiting for its first answer.
    Asking {
        deadline: Option<Millis>,
        answered: BTreeSet<PlayerKey>,
    },
}

impl Caution {
    pub(super) fn deadline(&self) -> Option<Millis> {
        match self {
            Self::Asking { deadline, .. } => *deadline,
            Self::Clear => None,
        }
    }
}

impl Table {
    /// Marks the game as one where this key may have signed elsewhere.
    pub fn doubt(&mut self) {
        self.notes.doubtful = true;
        self.effects.push(Effect::Remember);
        self.begin_caution();
    }

    /// Takes the player's word that nothing was signed elsewhere.
    pub fn trust(&mut self) {
        self.caution = Caution::Clear;
        self.effects.push(Effect::Changed);
        if std::mem::take(&mut self.notes.doubtful) {
            self.effects.push(Effect::Remember);
        }
    }

    /// Whether the table may sign, or must first hear from its peers.
    pub fn check_caution(&self) -> Result<(), Refused> {
        match self.caution {
            Caution::Clear => Ok(()),
            Caution::Asking { deadline: Some(_), .. } => Err(Refused::Asking),
            Caution::Asking { deadline: None, .. } => Err(Refused::Doubtful),
        }
    }

    pub(super) fn begin_caution(&mut self) {
        let deadline = Some(self.now.steady + ASKING_TIME);
        self.caution = Caution::Asking { deadline, answered: BTreeSet::new() };
    }

    pub(super) fn note_answer(&mut self, peer: PlayerKey) {
        let is_member = self.members().contains(&peer);
        if let (Caution::Asking { deadline, answered }, true) = (&mut self.caution, is_member) {
            deadline.get_or_insert(self.now.steady + ASKING_TIME);
            answered.insert(peer);
        }
    }

    /// One answer is enough after a plain start. A doubtful home gives the others time as well,
    /// since the first to answer may not be the one that holds its last move.
    pub(super) fn review_caution(&mut self) {
        let Caution::Asking { deadline, answered } = &self.caution else { return };
        let is_overdue = deadline.is_some_and(|deadline| deadline <= self.now.steady);
        let members = self.members();
        // The copy of an open game may be older than every join, and so know nobody to ask.
        let may_have_strangers =
            self.notes.doubtful && members.is_empty() && self.ledger.verdict().is_none();
        let is_done = (answered.is_superset(&members) && !may_have_strangers)
            || match self.notes.doubtful {
                true => is_overdue && !answered.is_empty(),
                false => is_overdue || !answered.is_empty() || self.channel.is_none(),
            };
        if is_done {
            self.trust();
        } else if is_overdue {
            self.caution = Caution::Asking { deadline: None, answered: BTreeSet::new() };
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
