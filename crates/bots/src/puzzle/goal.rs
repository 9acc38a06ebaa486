//! What a puzzle asks, and how hard that is.

use std::fmt;

use super::Aim;

/// What the side on turn has to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Goal {
    /// Whether the aim is its own, or the opponent's.
    pub role: Role,
    /// What is fought over.
    pub aim: Aim,
    /// The moves that the attacker has for it.
    pub moves: u8,
}

/// A side's part in the fight over an aim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// To reach it against any defence.
    Force,
    /// To keep the opponent from forcing it.
    Stop,
}

/// How far ahead a puzzle makes one read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    /// One move, and perhaps the reply.
    Easy,
    /// Three or four moves of the two sides.
    Medium,
    /// Five or more.
    Hard,
}

impl Goal {
    /// The moves of both sides that decide it.
    pub fn depth(self) -> u8 {
        self.moves.saturating_mul(2).saturating_sub((self.role == Role::Force).into())
    }

    /// How hard it is.
    pub fn grade(self) -> Grade {
        match self.depth() {
            ..=2 => Grade::Easy,
            3 | 4 => Grade::Medium,
            _ => Grade::Hard,
        }
    }

    /// Reads what [`fmt::Display`] writes, such as `force 2 capture K4`.
    pub(super) fn read(text: &str) -> Option<Self> {
        let words: Vec<_> = text.split(' ').collect();
        let (&[role, moves], aim) = words.split_first_chunk()?;
        let role = [Role::Force, Role::Stop].into_iter().find(|known| known.name() == role)?;
        Some(Self { role, aim: Aim::read(aim)?, moves: moves.parse().ok()? })
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.role.name(), self.moves, self.aim)
    }
}

impl Role {
    fn name(self) -> &'static str {
        match self {
            Self::Force => "force",
            Self::Stop => "stop",
        }
    }
}

impl Grade {
    /// From the easiest.
    pub const ALL: [Self; 3] = [Self::Easy, Self::Medium, Self::Hard];

    /// Its word, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Easy => "easy",
            Self::Medium => "medium",
            Self::Hard => "hard",
        }
    }
}
