//! How far a piece is from Nirvana.

use benben_rules::Seat;
use benben_rules::gnaqush::{Gnaqush, Piece, Square, Squares};

use super::values::{FULL, STEP, Score, Values};

/// One seat's way from home to goal.
pub(super) struct Course {
    /// By pips and square.
    costs: [[Score; 64]; 3],
}

impl Course {
    pub(super) fn new(game: &Gnaqush, seat: Seat, values: &Values) -> Self {
        let goal = game.goal(seat);
        let mut to_goal = [0; 64];
        let (mut ring, mut seen, mut steps) = (Squares::only(goal), Squares::only(goal), 0);
        while !ring.is_empty() {
            let mut around = Squares::EMPTY;
            for square in ring.iter() {
                let drift =
                    square.file().abs_diff(goal.file()) + square.rank().abs_diff(goal.rank());
                to_goal[square.index()] = steps * STEP + Score::from(drift) * values.drift;
                around |= game.neighbours(square);
            }
            ring = around & !seen;
            seen |= ring;
            steps += 1;
        }
        let (mut costs, mut later_laps) = ([[0; 64]; 3], 0);
        for (size, costs) in costs.iter_mut().enumerate().rev() {
            let from_goal = values.ascent[size] + later_laps;
            *costs = to_goal.map(|journey| journey * values.haste[size] / FULL + from_goal);
            later_laps = costs[game.home(seat).index()];
        }
        Self { costs }
    }

    pub(super) fn cost(&self, piece: Piece, square: Square) -> Score {
        self.costs[usize::from(piece.pips - 1)][square.index()]
    }
}
