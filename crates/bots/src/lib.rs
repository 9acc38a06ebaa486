//! Computer players for Benben's games.
//!
//! A bot is a function of a position, a level and a seed. It reads no clock: the caller bounds
//! its time through [`Search::stop`].

#[doc(hidden)]
pub mod analysis;
pub mod arena;
mod eye_of_ra;
mod generic;
mod gnaqush;
mod level;
#[doc(hidden)]
pub mod puzzle;
mod reason;
mod search;

use benben_rules::Position;

pub use level::{Level, UnknownLevel};
#[doc(hidden)]
pub use reason::reason;
pub use search::{Decision, Search};

/// What a bot does for the seat on turn, or `None` if the game is over.
pub fn decide(position: &Position, search: &Search<'_>) -> Option<Decision> {
    position.to_move()?;
    if search.level == Level::Random {
        return generic::decide(position, search);
    }
    // One line for each game that has bots of its own.
    (position.downcast().and_then(|game| gnaqush::decide(game, search)))
        .or_else(|| position.downcast().and_then(|game| eye_of_ra::decide(game, search)))
        .or_else(|| generic::decide(position, search))
}

/// Whether the seat on turn provably loses, whatever it does, to an opponent who makes no mistake.
/// It may miss a lost position, and in Gnaqush it finds none.
pub fn is_lost(position: &Position) -> bool {
    position.downcast().is_some_and(eye_of_ra::is_lost)
}
