//! A round, and how each of its boards stands.

use std::fmt;

use benben_protocol::GameId;
use benben_protocol::score::Score;
use benben_rules::{Seat, SeatSet};

use crate::EntrantId;

/// Where a game is in an event. Both numbers count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say what each is")]
pub struct Place {
    pub round: u8,
    pub board: u8,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "round {}, board {}", self.round, self.board)
    }
}

/// One round.
#[derive(Clone, Debug)]
pub struct Round {
    /// Its tables.
    pub boards: Vec<Board>,
    /// Those who sit it out.
    pub byes: Vec<EntrantId>,
}

/// One table of a round.
#[derive(Clone, Debug)]
pub struct Board {
    /// Where it is.
    pub place: Place,
    /// The only game that counts there.
    pub game: GameId,
    /// Its players, by seat.
    pub seats: Vec<EntrantId>,
    /// What came of it, once that is known.
    pub decision: Option<Decision>,
}

/// What came of a board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Decision {
    /// Its game gave these scores, by seat.
    Played(Vec<Score>),
    /// These seats forfeited.
    Forfeited(SeatSet),
}

impl Board {
    /// Each seat, and who has it.
    pub fn seated(&self) -> impl Iterator<Item = (Seat, EntrantId)> {
        (0..).map(Seat).zip(self.seats.iter().copied())
    }

    /// What a seat has scored.
    pub fn score(&self, seat: Seat) -> Option<Score> {
        match self.decision.as_ref()? {
            Decision::Played(scores) => scores.get(seat.index()).copied(),
            Decision::Forfeited(seats) if seats.contains(seat) => Some(Score::Lost),
            Decision::Forfeited(_) => Some(unplayed_score(self.seats.len())),
        }
    }

    /// The seats that forfeited.
    pub fn forfeited(&self) -> SeatSet {
        match self.decision {
            Some(Decision::Forfeited(seats)) => seats,
            _ => SeatSet::EMPTY,
        }
    }
}

/// What a bye is worth, or a game that another forfeits. At a larger table most players lose, so
/// there a win would be too much.
pub(crate) fn unplayed_score(table_size: usize) -> Score {
    if table_size == 2 { Score::Won } else { Score::Drawn }
}
