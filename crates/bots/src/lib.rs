//! Computer players for Benben's games.
//!
//! A bot is a function of a position, a level and a seed. It reads no clock: the caller bounds
//! its time through [`Search::stop`].

mod level;
mod search;

use benben_rules::Position;

pub use level::{Level, UnknownLevel};
pub use search::{Decision, Search};

/// What a bot does for the seat on turn, or `None` if the game is over.
pub fn decide(position: &Position, search: &Search<'_>) -> Option<Decision> {
    let moves = position.legal_moves();
    let index = search.seed as usize % moves.len().max(1);
    moves.into_iter().nth(index).map(Decision::Move)
}
