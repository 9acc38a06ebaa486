//! Moves: listing them and checking them.

use super::lift::{Gait, Lift};
use super::{Gnaqush, Illegal, Levels, Square, Squares};
use crate::Seat;

/// One move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// A slide or a jump. The distance tells which.
    Travel {
        /// Where it starts.
        from: Square,
        /// Where it ends.
        to: Square,
        /// The slice that leaves, including all that the movers carry.
        levels: Levels,
    },
    /// The choice of a piece to ascend.
    Ascend {
        /// Its level in the stack on the goal.
        level: u8,
    },
    /// The move of a player who has no other.
    Pass,
}

impl Gnaqush {
    /// Calls `visit` for each slice that `seat` may lift, with the squares that it may end on.
    pub(super) fn for_each_lift(&self, seat: Seat, mut visit: impl FnMut(Square, Levels, Squares)) {
        let open = !self.closed_to(seat);
        for from in self.board.held_by(seat).iter() {
            let stack = self.board.stack(from);
            let slides = self.neighbours(from) & open;
            let jumps = self.jump_ends(from) & open;
            // Most pieces stand alone, and nothing can hold those back.
            if stack.height() == 1 {
                visit(from, Levels::only(1), slides | jumps);
                continue;
            }
            for low in 1..=stack.height() {
                for high in low..=stack.height() {
                    let levels = Levels { low, high };
                    let Ok(lift) = Lift::new(from, stack, seat, levels) else { continue };
                    let ends = |gait, ends| match lift.check(gait, &self.variant) {
                        Ok(()) => ends,
                        Err(_) => Squares::EMPTY,
                    };
                    visit(from, levels, ends(Gait::Slide, slides) | ends(Gait::Jump, jumps));
                }
            }
        }
    }

    pub(super) fn check_travel(
        &self,
        seat: Seat,
        from: Square,
        to: Square,
        levels: Levels,
    ) -> Result<(), Illegal> {
        self.check_held(seat, from)?;
        let lift = Lift::new(from, self.board.stack(from), seat, levels)?;
        self.check_reach(from, to)?;
        lift.check(Gait::between(from, to), &self.variant)?;
        if self.closed_to(seat).contains(to) {
            return Err(Illegal::OwnCap { square: to });
        }
        Ok(())
    }

    pub(super) fn check_pass(&self, seat: Seat) -> Result<(), Illegal> {
        let mut reachable = Squares::EMPTY;
        self.for_each_lift(seat, |_, _, ends| reachable |= ends);
        if reachable.is_empty() { Ok(()) } else { Err(Illegal::MustMove) }
    }

    pub(super) fn check_held(&self, seat: Seat, square: Square) -> Result<(), Illegal> {
        if self.board.held_by(seat).contains(square) {
            Ok(())
        } else if self.board.occupied().contains(square) {
            Err(Illegal::NotYours { square })
        } else {
            Err(Illegal::EmptySquare { square })
        }
    }

    /// The stacks that `seat` may not cap: its own piece on top, and no opposed piece beneath.
    fn closed_to(&self, seat: Seat) -> Squares {
        if self.variant.liberty { Squares::EMPTY } else { self.board.held_only_by(seat) }
    }
}
