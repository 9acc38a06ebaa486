//! Why a move is not allowed.

use super::{Levels, Square};
use crate::Reason;

/// Why a Gnaqush move is refused. It displays as a sentence for a beginner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what each case and field is")]
pub enum Illegal {
    #[error("the game is over")]
    GameOver,
    #[error(
        "that is not a move: write two squares from a1 to h8, as in b2-c3, and to pick levels of \
         a stack add them, as in c3-d4@2 or c3-d4@2-4; the other moves are ascend@2 and pass"
    )]
    Unreadable,
    #[error("you may pass only when you have no other move")]
    MustMove,

    #[error("there is nothing on {square} to move")]
    EmptySquare { square: Square },
    #[error("you have no piece on {square}")]
    NotYours { square: Square },
    #[error("{square} has no such level: its stack is {height} high, counted from 1 at the bottom")]
    NoSuchLevel { square: Square, height: u8 },
    #[error("you have no piece at {square}@{levels}; levels count from 1 at the bottom")]
    NotYourLevels { square: Square, levels: Levels },

    #[error("a move may not end where it began")]
    SameSquare,
    #[error("{square} is a blocker, which nothing may enter")]
    Blocker { square: Square },
    #[error("{square} is a blocker, which nothing may jump over")]
    JumpOverBlocker { square: Square },
    #[error("a jump needs a piece to hop over, and {square} is empty")]
    NothingToJump { square: Square },
    #[error("this game has steps=orthogonal, so pieces may not move diagonally")]
    Diagonal,
    #[error("this game has jumps=single, so a move is one step or one hop, and {to} is further")]
    SingleJump { to: Square },
    #[error("{to} is not next to {from}, and no chain of hops over pieces leads there")]
    OutOfReach { from: Square, to: Square },
    #[error(
        "you may not cap your own piece on {square}: that is allowed only when an opposed piece \
         lies beneath it"
    )]
    OwnCap { square: Square },

    #[error("your {pips} on {square} is locked: {weight} opposed pips are on it")]
    Locked { square: Square, pips: u8, weight: u8 },
    #[error(
        "your pieces on {square} are locked: they have {strength} pips together, and {weight} \
         opposed pips are on them"
    )]
    RunLocked { square: Square, strength: u8, weight: u8 },
    #[error("only pieces with nothing on top of them may jump, and yours on {square} is capped")]
    Capped { square: Square },
    #[error("a leap with that load needs {needed} pips of yours, and you are moving {strength}")]
    LeapTooHeavy { strength: u8, needed: u8 },
    #[error("a leap takes everything above it along, so its levels must go up to {top}")]
    LeapCarriesAll { top: u8 },
    #[error("a slide leaves opposed pieces above you behind, so its levels must stop at {level}")]
    CappersStay { level: u8 },
    #[error(
        "this game has cappers=ride: a slide takes everything above it along, so its levels must \
         go up to {top}"
    )]
    CappersRide { top: u8 },
    #[error("the opposed pieces beneath yours stay where they are: this game has no suction")]
    NoSuction,
    #[error("suction works on slides only; a jump would need suction=super")]
    SuctionOnJump,
    #[error("suction takes no more pips than you move: you move {strength} and would take {load}")]
    SuctionTooHeavy { strength: u8, load: u8 },

    #[error("first choose which of your pieces on {goal} ascends, as in ascend@{level}")]
    MustAscend { goal: Square, level: u8 },
    #[error(
        "there is no ascension to choose now: a piece on your goal ascends by itself after a \
         move, once your home is empty"
    )]
    NothingToAscend,
    #[error("this game has meek=true: your smallest piece on the goal, a {pips}, ascends first")]
    NotMeekest { pips: u8 },
    #[error("the piece beneath is just the same, so that move is written ascend@{level}")]
    TwinBeneath { level: u8 },
}

impl Reason for Illegal {
    fn code(&self) -> &'static str {
        match self {
            Self::GameOver => "game_over",
            Self::Unreadable => "unreadable",
            Self::MustMove => "must_move",
            Self::EmptySquare { .. } => "empty_square",
            Self::NotYours { .. } | Self::NotYourLevels { .. } => "not_yours",
            Self::NoSuchLevel { .. } => "no_such_level",
            Self::SameSquare => "same_square",
            Self::Blocker { .. } | Self::JumpOverBlocker { .. } => "blocker",
            Self::NothingToJump { .. } => "nothing_to_jump",
            Self::Diagonal => "diagonal",
            Self::SingleJump { .. } => "single_jump",
            Self::OutOfReach { .. } => "out_of_reach",
            Self::OwnCap { .. } => "own_cap",
            Self::Locked { .. } | Self::RunLocked { .. } => "locked",
            Self::Capped { .. } => "capped",
            Self::LeapTooHeavy { .. } => "leap_too_heavy",
            Self::LeapCarriesAll { .. } => "leap_carries_all",
            Self::CappersStay { .. } => "cappers_stay",
            Self::CappersRide { .. } => "cappers_ride",
            Self::NoSuction | Self::SuctionOnJump => "no_suction",
            Self::SuctionTooHeavy { .. } => "suction_too_heavy",
            Self::MustAscend { .. } => "must_ascend",
            Self::NothingToAscend => "nothing_to_ascend",
            Self::NotMeekest { .. } => "not_meekest",
            Self::TwinBeneath { .. } => "twin_beneath",
        }
    }
}
