//! Entries that were signed out of touch, by a key that is also on another computer.
//!
//! That computer may have moved already. A signature that has never left can still be thrown away,
//! so these wait until a peer has said what it holds. The player loses nothing by that, since there
//! was nobody to send them to.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::{EntryId, Millis};

/// How long the other members get after the first has answered.
const ANSWER_TIME: Millis = Millis::seconds(3);

/// Who has answered so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Answered {
    Nobody,
    Some,
    /// Every member, or a hub, which has it all.
    Enough,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Withheld {
    entries: BTreeSet<EntryId>,
    #[serde(skip)]
    deadline: Option<Millis>,
}

impl Withheld {
    pub(super) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(super) fn contains(&self, id: EntryId) -> bool {
        self.entries.contains(&id)
    }

    pub(super) fn add(&mut self, id: EntryId) {
        self.entries.insert(id);
    }

    pub(super) fn deadline(&self) -> Option<Millis> {
        self.deadline
    }

    /// Whether they may go out now.
    pub(super) fn is_cleared(&mut self, answered: Answered, now: Millis) -> bool {
        if answered == Answered::Some {
            self.deadline.get_or_insert(now + ANSWER_TIME);
        }
        answered == Answered::Enough || self.deadline.is_some_and(|deadline| deadline <= now)
    }
}
