//! Time that a mover was seen to take, and did not declare.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::entry::Head;
use crate::{EntryId, Millis};

/// The most charges that one message names. The greatest go first.
const MOST_TOLD: usize = 256;

/// Each charge belongs to a link, so a takeback undoes it with the move.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Charges {
    by_link: BTreeMap<EntryId, Millis>,
    suspected: Option<Suspicion>,
}

/// On a hub, a link that came late. The players may have passed it between themselves in good
/// time, so it is charged only once a judge turns up without it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Suspicion {
    link: EntryId,
    before: Head,
    charge: Millis,
}

impl Charges {
    pub(super) fn is_empty(&self) -> bool {
        self.by_link.is_empty() && self.suspected.is_none()
    }

    pub(super) fn of(&self, link: EntryId) -> Millis {
        self.by_link.get(&link).copied().unwrap_or_default()
    }

    /// Says whether that is more than the link was charged before.
    pub(super) fn raise(&mut self, link: EntryId, charge: Millis) -> bool {
        let is_more = charge > self.of(link);
        if is_more {
            self.by_link.insert(link, charge);
        }
        is_more
    }

    pub(super) fn suspect(&mut self, link: EntryId, before: Head, charge: Millis) {
        self.suspected = Some(Suspicion { link, before, charge });
    }

    /// A judge is still at the head that `is_behind` picks out. Says whether that settles a charge.
    pub(super) fn confirm(&mut self, is_behind: impl FnOnce(Head) -> bool) -> bool {
        match self.suspected.take_if(|suspicion| is_behind(suspicion.before)) {
            Some(Suspicion { link, charge, .. }) => self.raise(link, charge),
            None => false,
        }
    }

    pub(super) fn clear_suspicion(&mut self) {
        self.suspected = None;
    }

    pub(super) fn to_tell(&self) -> Vec<(EntryId, Millis)> {
        let mut charges: Vec<_> = self.by_link.iter().map(|(&link, &time)| (link, time)).collect();
        charges.sort_by_key(|&(_, time)| std::cmp::Reverse(time));
        charges.truncate(MOST_TOLD);
        charges
    }
}
