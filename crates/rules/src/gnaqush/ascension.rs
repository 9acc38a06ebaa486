//! The round of ascension that follows every turn.

use arrayvec::ArrayVec;

use super::{Gnaqush, Illegal, Levels, PIECES_PER_SEAT, Phase, Piece, Stack};
use crate::Seat;

impl Gnaqush {
    /// Whether what stands on a seat's home keeps it from ascending.
    pub fn is_home_taken(&self, seat: Seat) -> bool {
        let in_the_way = if self.variant.squatters_ignored {
            self.board.held_by(seat)
        } else {
            self.board.occupied()
        };
        in_the_way.contains(self.home(seat))
    }

    /// The levels of the goal that `seat` could ascend from, one for each different result.
    pub(super) fn candidates(&self, seat: Seat) -> ArrayVec<u8, { PIECES_PER_SEAT as usize }> {
        let levels = 1..=self.board.stack(self.goal(seat)).height();
        levels.filter(|&level| self.check_candidate(seat, level).is_ok()).collect()
    }

    pub(super) fn check_candidate(&self, seat: Seat, level: u8) -> Result<(), Illegal> {
        let square = self.goal(seat);
        let stack = self.board.stack(square);
        let piece =
            stack.get(level).ok_or(Illegal::NoSuchLevel { square, height: stack.height() })?;
        if piece.seat != seat {
            return Err(Illegal::NotYourLevels { square, levels: Levels::only(level) });
        }
        if self.variant.meek {
            let own = stack.iter().filter(|other| other.seat == seat).map(|other| other.pips);
            if let Some(pips) = own.min().filter(|&pips| pips < piece.pips) {
                return Err(Illegal::NotMeekest { pips });
            }
        }
        match lowest_twin(stack, level) {
            lowest if lowest < level => Err(Illegal::TwinBeneath { level: lowest }),
            _ => Ok(()),
        }
    }

    /// Gives each seat its moment, from `first` up to the one before `mover`, and ends the turn.
    /// It stops early for a choice or a win.
    pub(super) fn go_round(&mut self, mover: Seat, first: Seat) {
        let mut seat = first;
        loop {
            if self.board.held_by(seat).contains(self.goal(seat)) && !self.is_home_taken(seat) {
                return match *self.candidates(seat) {
                    [level] => self.ascend(mover, seat, level),
                    _ => self.phase = Phase::Choice { mover, chooser: seat },
                };
            }
            seat = self.table.after(seat);
            if seat == mover {
                return self.end_turn(mover);
            }
        }
    }

    /// Promotes a candidate of `seat`, and goes on with the round that `mover` began.
    pub(super) fn ascend(&mut self, mover: Seat, seat: Seat, level: u8) {
        let pips = self.board.take(self.goal(seat), Levels::only(level)).pips();
        self.quiet_turns = 0;
        if pips < Piece::LARGEST {
            self.board.put(self.home(seat), Stack::of(Piece { seat, pips: pips + 1 }));
        } else {
            self.nirvana[seat.index()] += 1;
        }
        let next = self.table.after(seat);
        if self.nirvana(seat) >= self.variant.nirvana {
            self.phase = Phase::Won(seat);
        } else if next == mover {
            self.end_turn(mover);
        } else {
            self.go_round(mover, next);
        }
    }

    fn end_turn(&mut self, mover: Seat) {
        self.phase = match self.turns_until_draw() {
            0 => Phase::Drawn,
            _ => Phase::Turn(self.next_active(mover)),
        };
    }
}

/// The lowest level whose removal leaves the same stack as that of `level`.
pub(super) fn lowest_twin(stack: Stack, level: u8) -> u8 {
    let Some(piece) = stack.get(level) else { return level };
    (1..level).rev().take_while(|&lower| stack.get(lower) == Some(piece)).last().unwrap_or(level)
}
