//! The entries of play.

use benben_rules::{Digest, SeatSet};
use serde::{Deserialize, Serialize};

use crate::{EntryId, Millis, Word};

/// A moment in a game. Naming it endorses it, and every head before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Head {
    /// The start, or a link.
    pub entry: EntryId,
    /// How many seats have left since then, each on its own turn.
    pub departures: u8,
}

impl Head {
    /// The head right after a start or a link.
    pub fn at(entry: EntryId) -> Self {
        Self { entry, departures: 0 }
    }
}

/// The next step of a game, signed by the seat on turn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Link {
    /// What it follows.
    pub head: Head,
    /// What happens.
    pub action: Action,
    /// The position that results.
    pub digest: Digest,
    /// The time that the author took, by their own clock. It is 0 in a game with no clock.
    pub spent_ms: Millis,
}

/// What a [`Link`] does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Action {
    /// A move, in its one spelling.
    Move(Word),
    /// Something that all the players agree to.
    Agreed {
        /// What they agree to.
        proposal: Proposal,
        /// The consent of every other active seat, in seat order.
        consents: Vec<EntryId>,
    },
}

/// What players can agree to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Proposal {
    /// End the game with no winner.
    Draw,
    /// Go back to the position at an earlier head.
    Takeback(Head),
    /// Stop the clock until the next move.
    Pause,
}

/// The subject of a consent or a decline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stance {
    /// The only head at which it counts.
    pub head: Head,
    /// What is proposed.
    pub proposal: Proposal,
}

/// A confirmation of how far a game has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Seal {
    /// The head.
    pub head: Head,
    /// The result there: no seats for a draw, or `None` if the game goes on.
    pub winners: Option<SeatSet>,
}
