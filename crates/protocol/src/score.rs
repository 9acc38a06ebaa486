//! Which games count towards a table, and what each player scores.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign};

use benben_rules::{Seat, SeatSet};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Grade, Ledger, PlayerKey, Status};

/// What a game gave one player, from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Score {
    /// Others won, or the player resigned or ran out of time.
    Lost,
    /// Nobody won, and the player stayed to the end.
    Drawn,
    /// Alone or in a team.
    Won,
}

impl Score {
    /// One point for a win and half for a draw, however many played.
    pub fn points(self) -> Points {
        match self {
            Self::Lost => Points::ZERO,
            Self::Drawn => Points { halves: 1 },
            Self::Won => Points { halves: 2 },
        }
    }
}

/// An exact number of points. It is shown, and written in JSON, as `2` or `2.5`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Points {
    /// Twice the points.
    pub halves: u32,
}

impl Points {
    /// No points.
    pub const ZERO: Self = Self { halves: 0 };
}

impl Add for Points {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { halves: self.halves.saturating_add(other.halves) }
    }
}

impl AddAssign for Points {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sum for Points {
    fn sum<I: Iterator<Item = Self>>(points: I) -> Self {
        points.fold(Self::ZERO, Add::add)
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let half = if self.halves % 2 == 1 { ".5" } else { "" };
        f.pad(&format!("{}{half}", self.halves / 2))
    }
}

impl Serialize for Points {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.halves % 2 == 1 {
            serializer.serialize_f64(f64::from(self.halves) / 2.0)
        } else {
            serializer.serialize_u32(self.halves / 2)
        }
    }
}

impl<'de> Deserialize<'de> for Points {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        f64::deserialize(deserializer).map(|points| Self { halves: (points * 2.0) as u32 })
    }
}

/// Why a sound record does not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Uncounted {
    /// It has no result yet.
    #[error("the game is unfinished")]
    Unfinished,
    /// It never began.
    #[error("the game was cancelled")]
    Cancelled,
    /// The players' signatures tell different stories.
    #[error("the game is disputed")]
    Disputed,
    /// These seats did not win, and may hold entries that change the result.
    #[error("the result is not sealed by all who did not win")]
    Unsealed(SeatSet),
}

/// All that a finished game's scores rest on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ending {
    /// The seats that had a player.
    pub seated: SeatSet,
    /// The winners that the seals name.
    pub winners: SeatSet,
    /// The seats that left, or had resigned and were yet to leave.
    pub gone: SeatSet,
    /// The seats that sealed the result.
    pub sealed_by: SeatSet,
    /// Whether the offer names witnesses, and all of them sealed the result.
    pub is_witnessed: bool,
}

impl Ending {
    /// How a game ended, whether or not that is certain.
    pub fn of(ledger: &Ledger) -> Result<Self, Uncounted> {
        let verdict = ledger.verdict();
        let outcome = verdict.and_then(|verdict| verdict.outcome);
        let (Some(verdict), Some(outcome)) = (verdict, outcome) else {
            let is_cancelled = ledger.status() == Status::Cancelled;
            return Err(if is_cancelled { Uncounted::Cancelled } else { Uncounted::Unfinished });
        };
        if outcome.grade == Grade::Disputed {
            return Err(Uncounted::Disputed);
        }
        let departed = verdict.departures.iter().map(|departure| departure.seat);
        let witnesses = ledger.offer().witnesses.len();
        Ok(Self {
            seated: ledger.seated().map(|(seat, _)| seat).collect(),
            winners: outcome.winners,
            gone: departed.chain(verdict.resigning.iter()).collect(),
            sealed_by: verdict.sealed_by,
            is_witnessed: witnesses > 0 && ledger.sealing_witnesses().len() == witnesses,
        })
    }

    /// What a seat scores. Whoever had resigned has lost, even if the seals name them a winner.
    pub fn score(&self, seat: Seat) -> Score {
        if self.gone.contains(seat) {
            Score::Lost
        } else if self.winners.contains(seat) {
            Score::Won
        } else if self.winners.is_empty() {
            Score::Drawn
        } else {
            Score::Lost
        }
    }

    /// The ending, if it is certain against all who did not win: each has sealed it, or the
    /// witnesses whom they accepted have.
    pub fn certain(self) -> Result<Self, Uncounted> {
        let is_silent =
            |&seat: &Seat| self.score(seat) != Score::Won && !self.sealed_by.contains(seat);
        let silent: SeatSet = self.seated.iter().filter(is_silent).collect();
        if silent.is_empty() || self.is_witnessed {
            Ok(self)
        } else {
            Err(Uncounted::Unsealed(silent))
        }
    }
}

/// What each player scores, in the order of their seats, if the result is certain.
pub fn counted(ledger: &Ledger) -> Result<Vec<(PlayerKey, Score)>, Uncounted> {
    let ending = Ending::of(ledger)?.certain()?;
    Ok(ledger.seated().map(|(seat, player)| (player.key, ending.score(seat))).collect())
}
