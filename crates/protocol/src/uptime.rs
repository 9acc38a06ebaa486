//! How long a hub has been of use to its players. It is the only time that a hub holds against them.

use serde::{Deserialize, Serialize};

use crate::Millis;

/// Covers noticing a dead connection, dialling again and comparing entries.
const SHORTEST_RECOVERY: Millis = Millis::seconds(15);
/// Twice the longest pause between two dials.
const LONGEST_RECOVERY: Millis = Millis::seconds(60);

/// A reading of a hub's counters. Time in which it was down, frozen or cut off is in none of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Uptime {
    /// Time in touch with its peers, apart from [`Self::recovery`].
    pub served: Millis,
    /// Time in touch just after a gap, when players may still be dialling.
    pub recovery: Millis,
    /// Long spells in which it ran and nobody came.
    pub alone: Millis,
    /// The part of [`Self::alone`] that may yet prove to have been an outage.
    pub unconfirmed: Millis,
    /// How many gaps there have been.
    pub gaps: u64,
    /// Whether the last gap is so recent that players may still be dialling.
    pub is_recovering: bool,
}

impl Uptime {
    /// How long a player gets to reconnect and deliver after a gap. Dials grow rarer as it lasts.
    pub fn recovery_after(gap: Millis) -> Millis {
        LONGEST_RECOVERY.min(gap + SHORTEST_RECOVERY)
    }
}
