//! Gnaqush `perft`. No other program plays the game, so the figure stands alone.

use std::time::Instant;

use benben_rules::Setup;

use crate::Result;
use crate::report::{Row, Unit};

const ROUNDS: usize = 3;

/// Counts from the start for two and for four players, and gives the best round.
pub(crate) fn run() -> Result<Vec<Row>> {
    let (two, four) = (Setup::standard("gnaqush", 2)?, Setup::standard("gnaqush", 4)?);
    let round = |_| {
        let began = Instant::now();
        let nodes = two.start().perft(6) + four.start().perft(5);
        nodes as f64 / began.elapsed().as_secs_f64()
    };
    let best = (0..ROUNDS).map(round).fold(0.0, f64::max);
    Ok(vec![Row::new("Gnaqush perft, nodes", Unit::PerSecond, best)])
}
