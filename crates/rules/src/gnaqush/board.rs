//! Where the pieces are.

use super::{Levels, MAX_SEATS, Square, Squares, Stack};
use crate::Seat;

/// The stacks, with an index of the squares on which each seat has a piece.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Board {
    stacks: [Stack; 64],
    held: [Squares; MAX_SEATS],
}

impl Board {
    pub(super) const EMPTY: Self =
        Self { stacks: [Stack(0); 64], held: [Squares::EMPTY; MAX_SEATS] };

    pub(super) fn stack(&self, square: Square) -> Stack {
        self.stacks[square.index()]
    }

    pub(super) fn held_by(&self, seat: Seat) -> Squares {
        self.held.get(seat.index()).copied().unwrap_or_default()
    }

    pub(super) fn occupied(&self) -> Squares {
        self.held.iter().fold(Squares::EMPTY, |all, &held| all | held)
    }

    /// The squares that hold pieces of `seat` and of nobody else.
    pub(super) fn held_only_by(&self, seat: Seat) -> Squares {
        let others = self.held.iter().enumerate().filter(|&(index, _)| index != seat.index());
        others.fold(self.held_by(seat), |alone, (_, &held)| alone & !held)
    }

    /// Lifts `levels` out of a stack. What was above them settles.
    pub(super) fn take(&mut self, square: Square, levels: Levels) -> Stack {
        let stack = self.stack(square);
        self.set(square, stack.without(levels));
        stack.slice(levels)
    }

    /// Sets `pieces` on top of whatever is on a square.
    pub(super) fn put(&mut self, square: Square, pieces: Stack) {
        self.set(square, self.stack(square).under(pieces));
    }

    pub(super) fn remove_all(&mut self, seat: Seat) {
        for square in self.held_by(seat).iter() {
            self.set(square, self.stack(square).retain(|piece| piece.seat != seat));
        }
    }

    fn set(&mut self, square: Square, stack: Stack) {
        self.stacks[square.index()] = stack;
        for held in &mut self.held {
            *held = *held & !Squares::only(square);
        }
        for piece in stack.iter() {
            self.held[piece.seat.index()] |= Squares::only(square);
        }
    }
}

impl std::fmt::Debug for Board {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let stacks = self.occupied().iter().map(|square| (square, self.stack(square)));
        f.debug_map().entries(stacks).finish()
    }
}
