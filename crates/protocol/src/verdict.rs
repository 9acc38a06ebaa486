//! What a set of entries amounts to.

use std::fmt;

use benben_rules::{Seat, SeatSet};
use serde::{Deserialize, Serialize};

use crate::entry::Head;

/// The state of a game that has begun. Equal sets of entries give equal verdicts.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// Where the walk stops.
    pub head: Head,
    /// The number of moves that stand.
    pub ply: u32,
    /// The seat that may sign a link at the head.
    pub to_move: Option<Seat>,
    /// The seats that have resigned but not yet left.
    pub resigning: SeatSet,
    /// Whether one side's timeout met the mover's link, so that clocks no longer count.
    pub contested: bool,
    /// Whether the clock is stopped until the next move.
    pub paused: bool,
    /// The seats that left since play began, in order.
    pub departures: Vec<Departure>,
    /// The result, or `None` while the game is unfinished.
    pub outcome: Option<Outcome>,
    /// The seats that sealed the result.
    pub sealed_by: SeatSet,
    /// The seats that signed two options at one head.
    pub signed_twice: SeatSet,
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// Who won. There is nobody after a draw or a dispute.
    pub winners: SeatSet,
    /// The last thing that happened.
    pub ended_by: EndedBy,
    /// What the result rests on.
    pub grade: Grade,
}

/// A seat's leaving.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Departure {
    /// The seat.
    pub seat: Seat,
    /// The number of moves that stood.
    pub ply: u32,
    /// The timeout, or `None` if the seat resigned.
    pub timeout: Option<Timeout>,
}

/// On whose word a seat ran out of time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timeout {
    /// The head at which the seat was on turn.
    pub head: Head,
    /// The seats that voted. There are none if the witnesses did.
    pub voters: SeatSet,
    /// Whether the voters are all on one side.
    pub one_sided: bool,
    /// Whether the seat itself has sealed its timeout.
    pub accepted: bool,
}

impl Timeout {
    /// What this timeout rests on.
    pub fn grade(&self) -> Grade {
        if self.one_sided && !self.accepted { Grade::Claimed } else { Grade::Attested }
    }
}

/// What ended a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EndedBy {
    /// A move.
    Rules,
    /// A seat gave up.
    Resignation,
    /// A seat ran out of time.
    Timeout,
    /// An agreed draw.
    Agreement,
    /// The players' signatures tell different stories.
    Dispute,
}

/// What a result rests on, from weakest to strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Grade {
    /// Nothing: there are no winners.
    Disputed,
    /// A timeout on one side's word alone.
    Claimed,
    /// A timeout called by witnesses or by several sides, or accepted by the seat itself.
    Attested,
    /// The rules, resignations or an agreed draw.
    Proved,
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Disputed => "disputed",
            Self::Claimed => "claimed",
            Self::Attested => "attested",
            Self::Proved => "proved",
        })
    }
}

impl fmt::Display for EndedBy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Rules => "rules",
            Self::Resignation => "resignation",
            Self::Timeout => "timeout",
            Self::Agreement => "agreement",
            Self::Dispute => "dispute",
        })
    }
}
