//! Moves and their notation.

use std::fmt;
use std::str::FromStr;

use super::{Point, Refusal};

/// One move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// Places a stone.
    Stone(Point),
    /// Gives up the rest of this player's turn.
    Pass,
    /// As referee, lets Black's stone stand.
    Ok,
    /// As referee, calls Black's stone illegal.
    Challenge,
}

const WORDS: [(&str, Move); 3] =
    [("pass", Move::Pass), ("ok", Move::Ok), ("challenge", Move::Challenge)];

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stone(point) => point.fmt(f),
            _ => f.write_str(WORDS.iter().find(|(_, mv)| mv == self).map_or("", |(word, _)| word)),
        }
    }
}

impl FromStr for Move {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let word = WORDS.iter().find(|(word, _)| word.eq_ignore_ascii_case(text.trim()));
        word.map_or_else(|| text.parse().map(Self::Stone), |&(_, mv)| Ok(mv))
    }
}
