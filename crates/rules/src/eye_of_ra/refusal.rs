//! Why a move is refused, in words for a beginner.

use super::{Face, Point};
use crate::Reason;

/// Why a move is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what each is")]
pub enum Refusal {
    #[error("a move is a point such as K4, or pass")]
    Unreadable,
    #[error("Go boards skip the letter I, so the column after H is J")]
    ColumnI,
    #[error("that is off the board, which runs from A1 to T19")]
    OffBoard,
    #[error("the game is over")]
    GameOver,
    #[error("White must first answer Black's stone with ok or challenge")]
    MustAnswer,
    #[error("there is no stone for White to answer as referee")]
    NothingToAnswer,
    #[error("{0} already has a stone on it")]
    Occupied(Point),
    #[error("{0} would be suicide: the stone would have no liberty, and would capture nothing")]
    Suicide(Point),
    #[error(
        "{0} would bring back an earlier board, which the ko rule forbids; play elsewhere first"
    )]
    Ko(Point),
    #[error("{0} is outside your face, which is the {1} one")]
    OutsideFace(Point, Face),
    #[error("{0} is on line {line}, and your first stone must be on line 4 or below", line = .0.line())]
    FirstStoneTooHigh(Point),
    #[error("{0} is on line {line}, and the whole first turn must stay on line 4 or below", line = .0.line())]
    FirstTurnTooHigh(Point),
    #[error("{point} is {shape} from {from}, which is too far above line 4: {CLIMB}")]
    TooWide { point: Point, from: Point, shape: &'static str },
    #[error("{0} is above line 4 and far from any Black stone: {CLIMB}")]
    TooFar(Point),
    #[error("{0} is in the Eye, where White may not play")]
    InEye(Point),
    #[error("{0} is in a face that is not in play")]
    FaceNotInPlay(Point),
    #[error("{0} is in a face where White has already played in this turn")]
    FaceUsed(Point),
    #[error(
        "{0} is on line {line}, above Black's highest (line {1}), where White may only play beside a Black stone",
        line = .0.line()
    )]
    TooHigh(Point, u8),
}

const CLIMB: &str = "climb by a stretch, a diagonal, a one-space jump or a small knight's move, or touch a White stone";

impl Reason for Refusal {
    fn code(&self) -> &'static str {
        match self {
            Self::Unreadable => "unreadable",
            Self::ColumnI => "column_i",
            Self::OffBoard => "off_board",
            Self::GameOver => "game_over",
            Self::MustAnswer => "must_answer",
            Self::NothingToAnswer => "nothing_to_answer",
            Self::Occupied(_) => "occupied",
            Self::Suicide(_) => "suicide",
            Self::Ko(_) => "ko",
            Self::OutsideFace(..) => "outside_face",
            Self::FirstStoneTooHigh(_) => "first_stone_too_high",
            Self::FirstTurnTooHigh(_) => "first_turn_too_high",
            Self::TooWide { .. } => "too_wide",
            Self::TooFar(_) => "too_far",
            Self::InEye(_) => "in_eye",
            Self::FaceNotInPlay(_) => "face_not_in_play",
            Self::FaceUsed(_) => "face_used",
            Self::TooHigh(..) => "too_high",
        }
    }
}
