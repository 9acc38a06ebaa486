//! The order of play.

use super::ending::Ending;
use super::face::{Faces, Fits};
use super::position::Phase;
use super::{Colour, EyeOfRa, Move, Point, Refusal};
use crate::Seat;

impl EyeOfRa {
    /// Plays a move whose point, if it has one, is open.
    pub(super) fn advance(&mut self, mv: Move) -> Result<(), Refusal> {
        match (self.phase, mv) {
            (Phase::Over(_), _) => return Err(Refusal::GameOver),
            (Phase::Answer { seat, extra, stone }, Move::Ok | Move::Challenge) => {
                self.answer(seat, extra, stone, mv == Move::Challenge);
            }
            (Phase::Answer { .. }, _) => return Err(Refusal::MustAnswer),
            (_, Move::Ok | Move::Challenge) => return Err(Refusal::NothingToAnswer),
            (Phase::Black { seat, extra, checked }, Move::Stone(point)) => {
                self.play_black(seat, extra, checked, point)?;
            }
            (Phase::Black { seat, .. }, Move::Pass) => self.next_black(Seat(seat.0 + 1)),
            (Phase::White { played, fits }, Move::Stone(point)) => {
                self.play_white(played, fits, point)?
            }
            (Phase::White { .. }, Move::Pass) => self.end_turn(),
        }
        self.moves += 1;
        self.judge_length();
        self.update_open_points();
        Ok(())
    }

    fn play_black(
        &mut self,
        seat: Seat,
        extra: u8,
        checked: bool,
        point: Point,
    ) -> Result<(), Refusal> {
        let is_refereed = self.variant.white_referees && !checked;
        let verdict = self.check_black(seat, point);
        if !is_refereed {
            verdict?;
        }
        let disputed = is_refereed.then(|| Box::new((self.board, verdict.is_ok())));
        self.history.place(&mut self.board.stones, Colour::Black, point)?;
        self.board.height = self.board.height.max(point.line());
        self.board.begun = self.board.begun.with(seat);
        self.board.placed_this_turn = true;
        if self.variant.lenient && !self.variant.faces[seat.index()].points().contains(point) {
            self.board.strays[seat.index()] += 1;
        }
        self.disputed = disputed;
        if is_refereed {
            self.phase = Phase::Answer { seat, extra, stone: point };
        } else {
            self.after_black_stone(seat, extra, point);
        }
        Ok(())
    }

    fn play_white(&mut self, played: u8, fits: Fits, point: Point) -> Result<(), Refusal> {
        self.check_white(point)?;
        self.history.place(&mut self.board.stones, Colour::White, point)?;
        if self.variant.lenient && !self.variant.in_play().contains(point) {
            self.board.strays[self.white().index()] += 1;
        }
        let fits = fits.after(Faces::at(point) & self.variant.white_faces);
        self.phase = Phase::White { played: played + 1, fits };
        if !self.judge_life(point) && self.white_moves_left() == 0 {
            self.end_turn();
        }
        Ok(())
    }

    fn answer(&mut self, seat: Seat, extra: u8, stone: Point, challenges: bool) {
        match self.disputed.take().map(|disputed| *disputed) {
            Some((before, false)) if challenges => {
                self.board = before;
                self.history.forget_last();
                self.phase = Phase::Black { seat, extra, checked: true };
                if !self.active.contains(seat) {
                    self.next_black(seat);
                }
            }
            _ => {
                self.penalty += u8::from(challenges);
                self.after_black_stone(seat, extra, stone);
            }
        }
    }

    fn after_black_stone(&mut self, seat: Seat, extra: u8, stone: Point) {
        match extra.checked_sub(1) {
            _ if self.judge_life(stone) => {}
            Some(extra) if self.active.contains(seat) => {
                self.phase = Phase::Black { seat, extra, checked: false }
            }
            _ => self.next_black(Seat(seat.0 + 1)),
        }
    }

    /// Gives the move to the first Black seat from `first` on, or else to White.
    pub(super) fn next_black(&mut self, first: Seat) {
        if let Some(seat) =
            (first.0..self.white().0).map(Seat).find(|&seat| self.active.contains(seat))
        {
            let extra = if self.is_first_turn { self.variant.handicaps[seat.index()] } else { 0 };
            self.phase = Phase::Black { seat, extra, checked: false };
        } else if !self.board.placed_this_turn {
            self.phase = Phase::Over(Ending::BlackPassed);
        } else {
            self.turns_left = self.turns_left.map(|turns| turns.saturating_sub(1));
            if self.turns_left == Some(0) {
                self.phase = Phase::Over(Ending::OutOfTurns);
                return;
            }
            self.phase = Phase::White { played: 0, fits: Fits::NO_STONES };
            if self.white_moves_left() == 0 {
                self.end_turn();
            }
        }
    }

    pub(super) fn end_turn(&mut self) {
        self.is_first_turn = false;
        self.begin_turn();
    }

    pub(super) fn begin_turn(&mut self) {
        (self.penalty, self.board.placed_this_turn) = (0, false);
        if self.black_can_place() {
            self.next_black(Seat(0));
        } else {
            self.phase = Phase::Over(Ending::BlackIsStuck);
        }
    }
}
