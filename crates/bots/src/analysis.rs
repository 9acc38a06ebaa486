//! Each side's chances in a position, and what a move cost. `docs/bots.md` has the method.
//!
//! It all runs on one thread, and the same seed gives the same answer.

use benben_rules::Position;
use serde::{Deserialize, Serialize};

use crate::{Search, eye_of_ra, gnaqush};

/// A move that costs less than this is no mistake.
const TRIFLE: f32 = 0.01;
/// The length of a game's list of mistakes.
const MISTAKES: usize = 5;

/// What a move did to the game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Judgement {
    /// Each seat's chance of winning after the move. Teammates have the same.
    pub chances: Vec<f32>,
    /// From 0 to 1: how much higher the mover's chance would be after the better move.
    pub loss: f32,
    /// A better move, in notation, if one was found.
    pub better: Option<String>,
}

impl Judgement {
    /// The `better` move is dropped if it gains nothing.
    pub(crate) fn new(chances: Vec<f32>, loss: f32, better: String) -> Self {
        Self { chances, loss: loss.max(0.0), better: (loss > 0.0).then_some(better) }
    }

    /// Whether the move counts as an answer to "find a better move".
    pub fn is_good_enough(&self) -> bool {
        self.loss < TRIFLE
    }
}

/// Judges a move. It is `None` if the move is illegal, or the game has no analysis.
pub fn judge(before: &Position, mv: &str, search: &Search<'_>) -> Option<Judgement> {
    // One line for each game that has an analysis.
    (before.downcast().and_then(|game| gnaqush::judge(game, mv, search)))
        .or_else(|| before.downcast().and_then(|game| eye_of_ra::judge(game, mv, search)))
}

/// Each seat's chance of winning. It is empty if the game has no analysis.
pub fn chances(position: &Position, search: &Search<'_>) -> Vec<f32> {
    (position.downcast().map(gnaqush::chances))
        .or_else(|| position.downcast().map(|game| eye_of_ra::chances(game, search)))
        .unwrap_or_default()
}

/// The plies, counted from 1, of the few costliest of a game's moves. The costliest is first.
pub fn mistakes(losses: impl IntoIterator<Item = f32>) -> Vec<usize> {
    let mut costly: Vec<_> = (1..).zip(losses).filter(|&(_, loss)| loss >= TRIFLE).collect();
    costly.sort_by(|a, b| b.1.total_cmp(&a.1));
    costly.into_iter().take(MISTAKES).map(|(ply, _)| ply).collect()
}

/// The chance that has these log-odds.
pub(crate) fn logistic(odds: f32) -> f32 {
    1.0 / (1.0 + (-odds).exp())
}

/// The log-odds of a chance.
pub(crate) fn logit(chance: f32) -> f32 {
    (chance / (1.0 - chance)).ln()
}
