//! What a bot is asked, and what it answers.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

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

impl Search<'_> {
    /// Random numbers from the seed. Parallel parts of a search each take their own `stream`, so
    /// that the result does not depend on which thread runs first.
    pub(crate) fn rng(&self, stream: u64) -> ChaCha8Rng {
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
        rng.set_stream(stream);
        rng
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
