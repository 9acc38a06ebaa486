//! Why a statement does not follow from those before it.

use benben_protocol::Name;

use crate::{MAX_ENTRANTS, Place};

/// Why a statement is refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say what each is")]
pub enum Fault {
    #[error("the organiser did not sign it in that place, so something was changed or dropped")]
    Signature,
    #[error("the event is over")]
    Finished,
    #[error("a round robin takes nobody once it has begun")]
    Closed,
    #[error("an event has at most {MAX_ENTRANTS} players")]
    Full,
    #[error("{0} has entered already")]
    EnteredTwice(Name),
    #[error("it names a player who has not entered")]
    NoSuchEntrant,
    #[error("a table takes {needed} players, and the event has {have}")]
    TooFew { have: usize, needed: usize },
    #[error("that is too many games for one event; choose a Swiss, or fewer rounds")]
    TooLong,
    #[error("{0} has no result yet")]
    Undecided(Place),
    #[error("its pairings are not those that the format gives")]
    Pairing,
    #[error("it schedules one game twice")]
    GameTwice,
    #[error("it gives a result that fits no undecided board")]
    NoSuchBoard,
    #[error("{0} has no undecided game in this round")]
    NotPlaying(Name),
    #[error("{0} has withdrawn already")]
    Withdrawn(Name),
}
