//! Why a table does not do what a player asks.

use benben_rules::{Refusal, Seat, SetupError};

use crate::{Invalid, Name};

/// Why a table does not do what a player asks. Nothing was signed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what each is")]
pub enum Refused {
    #[error("the game has not started yet")]
    NotStarted,
    #[error("the game has started and its seats are taken; you can still watch it")]
    Started,
    #[error("the game has started; `benben resign` gives it up, and `benben archive` puts it away")]
    TooLateToLeave,
    #[error("the game was cancelled")]
    Cancelled,
    #[error("the game is over")]
    Over,
    #[error("you have no seat in this game")]
    NotSeated,
    #[error("it is not your turn: {0} is to move")]
    NotYourTurn(Name),
    #[error("that was meant for ply {asked}, but the game is at ply {ply}")]
    StalePly { asked: u32, ply: u32 },
    #[error(transparent)]
    Illegal(#[from] Refusal),
    #[error("that pass loses the game; add --yes to play it")]
    NeedsConfirmation,
    #[error("you have resigned")]
    Resigned,
    #[error("you have already signed a move here, and a second would count against you")]
    WouldSignTwice,
    #[error("that has been done already")]
    AlreadyDone,
    #[error("you called the last move late; play goes on once another judge has accepted it")]
    AwaitingJudge,
    #[error("still asking the other players what they hold; try again in a moment")]
    Asking,
    #[error(
        "this home was restored, copied or damaged, or its key is in use on another computer, and \
         no other player can be reached to check for moves that it lacks; wait for one, or run \
         `benben trust` if you are sure that you have made no other move"
    )]
    Doubtful,
    #[error("only the host can do that")]
    NotHost,
    #[error("a witness cannot play")]
    Witness,
    #[error("that ticket is for watching; ask the host for a player's ticket")]
    WatcherTicket,
    #[error("every seat is taken or kept for someone else; you can still watch")]
    Full,
    #[error("seat {0} is taken or kept for someone else; choose another, or none")]
    SeatTaken(Seat),
    #[error("seats in this game are drawn at random, so none can be chosen")]
    SeatsAreDrawn,
    #[error("you have joined and left this game too often; ask the host for a new one")]
    TooManyJoins,
    #[error("nobody by that name is waiting")]
    NoSuchApplicant,
    #[error("the game cannot start with those admitted so far: {0}")]
    CannotStart(String),
    #[error("nothing has been proposed that you have yet to answer")]
    NothingProposed,
    #[error("that was declined at this move; ask again after the next")]
    Declined,
    #[error("you have made too many proposals at this move")]
    TooManyProposals,
    #[error(
        "there is no such move to take back: it has yet to be played, or a player has left since"
    )]
    NothingToTakeBack,
    #[error("the player on turn still has time")]
    NotLate,
    #[error("this game holds all the chat that it can")]
    ChatFull,
    #[error("you have no teammates in this game")]
    NoTeam,
    #[error(transparent)]
    Invalid(#[from] Invalid),
}

impl From<SetupError> for Refused {
    fn from(error: SetupError) -> Self {
        Self::CannotStart(error.to_string())
    }
}

impl Refused {
    /// A stable name for the kind of refusal.
    pub fn code(&self) -> &'static str {
        match self {
            Self::NotStarted => "not_started",
            Self::Started | Self::Full => "game_full",
            Self::Cancelled | Self::Over => "game_over",
            Self::NotSeated | Self::Resigned => "not_seated",
            Self::NotYourTurn(_) | Self::AwaitingJudge => "not_your_turn",
            Self::StalePly { .. } => "stale_ply",
            Self::Illegal(_) => "illegal_move",
            Self::NeedsConfirmation => "needs_confirmation",
            Self::WouldSignTwice | Self::Asking | Self::Doubtful => "unsafe_to_sign",
            Self::NotHost => "not_host",
            Self::WatcherTicket => "bad_ticket",
            Self::SeatTaken(_) | Self::SeatsAreDrawn => "seat_unavailable",
            Self::TooManyJoins | Self::TooManyProposals | Self::ChatFull => "limit",
            _ => "refused",
        }
    }
}
