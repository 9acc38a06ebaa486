//! Each side's chances in a position, and what a move cost. `docs/review.md` has the method.
//!
//! It all runs on one thread, and a position always gets the same answer.

use benben_rules::Position;
use serde::{Deserialize, Serialize};

use crate::{Level, Search, eye_of_ra, gnaqush, reason};

/// A move that costs less than this is no mistake.
const TRIFLE: f32 = 0.005;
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
    /// For a mistake, a sentence on what it gives away, if the rules can prove that.
    pub reason: Option<String>,
}

impl Judgement {
    /// The `better` move is dropped if it gains nothing.
    pub(crate) fn new(chances: Vec<f32>, loss: f32, better: String) -> Self {
        Self { chances, loss: loss.max(0.0), better: (loss > 0.0).then_some(better), reason: None }
    }

    /// Whether the move costs more than the analysis is unsure of.
    pub fn is_mistake(&self) -> bool {
        self.loss >= TRIFLE
    }

    /// Whether the move is a good answer to "find a better move" than one that lost so much.
    pub fn mends(&self, loss: f32) -> bool {
        !self.is_mistake() || self.loss < loss / 4.0
    }
}

/// Judges a move. It is `None` if the move is illegal, or the game has no analysis.
pub fn judge(before: &Position, mv: &str) -> Option<Judgement> {
    let search = search(before);
    // One line for each game that has an analysis.
    let judgement = (before.downcast().and_then(|game| gnaqush::judge(game, mv, &search)))
        .or_else(|| before.downcast().and_then(|game| eye_of_ra::judge(game, mv, &search)))?;
    let reason = if judgement.is_mistake() { reason(before, mv) } else { None };
    Some(Judgement { reason, ..judgement })
}

/// The seed comes from the position, so that every face says the same of it.
fn search(position: &Position) -> Search<'static> {
    let seed = position.digest().0.first_chunk().copied().map_or(0, u64::from_le_bytes);
    Search::unhurried(Level::Normal, seed)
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
