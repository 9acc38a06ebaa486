//! How far a piece is from Nirvana.

use benben_rules::Seat;
use benben_rules::gnaqush::{Gnaqush, Piece, Square, Squares};

use super::judge::Score;

/// The cost of one step towards the goal. Every other cost is measured against it.
pub(super) const STEP: Score = 16;
/// The cost of each file and each rank to the goal, which keeps pieces on the direct line.
const DRIFT: Score = 2;
/// What the next ascension is worth, by pips. Small pieces come first: they are easily locked,
/// and one that is left behind has nothing to jump over.
const ASCENT: [Score; 3] = [3 * STEP, 2 * STEP, STEP];

/// One seat's way from home to goal.
pub(super) struct Course {
    to_goal: [Score; 64],
    /// What is left to do once a piece stands on the goal, by pips.
    from_goal: [Score; 3],
}

impl Course {
    pub(super) fn new(game: &Gnaqush, seat: Seat) -> Self {
        let goal = game.goal(seat);
        let mut to_goal = [0; 64];
        let (mut ring, mut seen, mut steps) = (Squares::only(goal), Squares::only(goal), 0);
        while !ring.is_empty() {
            let mut around = Squares::EMPTY;
            for square in ring.iter() {
                let drift =
                    square.file().abs_diff(goal.file()) + square.rank().abs_diff(goal.rank());
                to_goal[square.index()] = steps * STEP + Score::from(drift) * DRIFT;
                around |= game.neighbours(square);
            }
            ring = around & !seen;
            seen |= ring;
            steps += 1;
        }
        let lap = to_goal[game.home(seat).index()];
        let [one, two, three] = ASCENT;
        Self { to_goal, from_goal: [one + lap + two + lap + three, two + lap + three, three] }
    }

    pub(super) fn cost(&self, piece: Piece, square: Square) -> Score {
        self.to_goal[square.index()] + self.from_goal[usize::from(piece.pips - 1)]
    }
}
