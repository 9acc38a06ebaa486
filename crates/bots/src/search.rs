//! What a bot is asked, and what it answers.

use crate::Level;

/// How a bot should think.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    /// How well to play. Each level does a fixed amount of work.
    pub level: Level,
    /// The same seed gives the same decision, unless `stop` cuts the search short.
    pub seed: u64,
    /// Polled during the search. Once it is true, the bot answers with the best move so far.
    pub stop: &'a (dyn Fn() -> bool + Sync),
}

impl Search<'static> {
    /// A search that does all of its level's work, however long that takes.
    pub fn unhurried(level: Level, seed: u64) -> Self {
        Self { level, seed, stop: &|| false }
    }
}

/// A bot's answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Decision {
    /// A legal move, in notation.
    Move(String),
    /// The game is provably lost.
    Resign,
}
