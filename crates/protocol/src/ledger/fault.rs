//! Why a ledger does not take an entry.

use benben_rules::{Refusal, Seat, SetupError};

use crate::limits;

/// Why an entry was not added.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Rejection {
    /// Nobody is at fault: it may be added later.
    #[error("it follows an entry that is missing")]
    Missing,
    /// It can never be added.
    #[error(transparent)]
    Invalid(#[from] Invalid),
}

/// What is wrong with a signed entry. Every peer finds the same, so whoever sends one is at fault.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what each is")]
pub enum Invalid {
    #[error("it belongs to another game")]
    OtherGame,
    #[error("only the host may sign it")]
    NotHost,
    #[error("its author has no seat in this game")]
    NotSeated,
    #[error("it names an entry of the wrong kind")]
    WrongKind,
    #[error("its pass does not come from this game's ticket")]
    BadPass,
    #[error("its seating breaks the offer: {0}")]
    BadSeating(&'static str),
    #[error("its secret is not the one that its author's join promised")]
    BadSecret,
    #[error("it comes after the end of the game")]
    GameOver,
    #[error("it was signed out of turn: seat {0} was to move")]
    OutOfTurn(Seat),
    #[error("the move is illegal: {0}")]
    IllegalMove(Refusal),
    #[error("the move is not in its one spelling")]
    Spelling,
    #[error("its digest is not that of the position that results")]
    WrongDigest,
    #[error("it lacks the consent of every other player to the same thing at the same moment")]
    BadConsents,
    #[error("a takeback must go to an earlier move that stands, with no departure since")]
    BadTakeback,
    #[error("the game has had its {} takebacks", limits::TAKEBACKS)]
    TooManyTakebacks,
    #[error("no clock is running")]
    NoClock,
    #[error("its author does not judge that timeout")]
    NotJudge,
}

/// Why no game can be played under an offer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what each is")]
pub enum OfferError {
    #[error("the first entry is not an offer")]
    NotAnOffer,
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error("it uses version {offered} of the rules, and this Benben has {known}; upgrade")]
    Rules { offered: u32, known: u16 },
    #[error("its game or one of its options is not in its one spelling")]
    Spelling,
    #[error(transparent)]
    Clock(#[from] crate::ClockError),
    #[error("a game has at most {} witnesses, all different", limits::WITNESSES)]
    Witnesses,
    #[error("seat {0} cannot be kept: it must be in play, and for a key with no other part")]
    KeptSeat(Seat),
    #[error("step {step} of the opening cannot be played: {why}")]
    Opening { step: usize, why: String },
    #[error("the opening leaves nothing to play; start from an earlier move")]
    OpeningEnds,
    #[error("the opening is longer than an offer can hold; start from an earlier move")]
    TooLarge,
}
