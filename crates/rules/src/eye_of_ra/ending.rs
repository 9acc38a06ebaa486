//! How a game ends, and who wins it.

use super::disproof::Disproof;
use super::position::{Board, Phase};
use super::{EyeOfRa, Point};
use crate::{Game, Seat, SeatSet};

pub(super) const MOVE_LIMIT: u16 = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    BlackLives,
    BlackIsStuck,
    BlackPassed,
    TooLong,
    WhiteLeft,
    BlackLeft,
    OutOfTurns,
}

impl EyeOfRa {
    /// The player with strictly more strays than every other, if there is one.
    pub fn most_strays(&self) -> Option<Seat> {
        let seats = SeatSet::first(self.white().0 + 1);
        let leads = |&seat: &Seat| {
            seats.without(seat).iter().all(|other| self.strays(other) < self.strays(seat))
        };
        seats.iter().find(leads)
    }

    /// Ends the game if `stone` has made Black live in the Eye, and says whether it did.
    pub(super) fn judge_life(&mut self, stone: Point) -> bool {
        let Board { stones, disproof, .. } = &mut self.board;
        if !disproof.as_ref().is_some_and(|disproof| disproof.survives(stones, stone)) {
            *disproof = Disproof::find(stones, self.variant.barred());
        }
        let lives = disproof.is_none();
        debug_assert_eq!(lives, stones.black_lives_in_eye(self.variant.barred()));
        if lives {
            self.phase = Phase::Over(Ending::BlackLives);
        }
        lives
    }

    pub(super) fn judge_length(&mut self) {
        if self.moves >= MOVE_LIMIT
            && matches!(self.phase, Phase::Black { .. } | Phase::White { .. })
        {
            self.phase = Phase::Over(Ending::TooLong);
        }
    }

    pub(super) fn winners_after(&self, ending: Ending) -> SeatSet {
        let white = SeatSet::only(self.white());
        let black_won = matches!(ending, Ending::BlackLives | Ending::WhiteLeft);
        match self.disqualified() {
            Some(seat) if seat == self.white() => self.blacks(),
            Some(seat) if self.blacks() == SeatSet::only(seat) => white,
            Some(seat) if black_won => self.blacks().without(seat),
            _ if black_won => self.blacks(),
            _ => white,
        }
    }

    pub(super) fn describe(&self, ending: Ending) -> String {
        let cause = match ending {
            Ending::BlackLives => "a Black group lives in the Eye",
            Ending::BlackIsStuck => "Black has nowhere left to play",
            Ending::BlackPassed => "Black placed no stone in a whole turn",
            Ending::TooLong => "Black has not won in 2,000 moves",
            Ending::WhiteLeft => "White left the game",
            Ending::BlackLeft => "the last Black player left the game",
            Ending::OutOfTurns => "Black has run out of turns",
        };
        match self.disqualified() {
            Some(seat) => {
                format!("{cause}, and {} is disqualified for the most strays", self.seat_name(seat))
            }
            None => cause.to_owned(),
        }
    }

    /// A side that has left cannot be handed the win, so the last one standing is safe.
    fn disqualified(&self) -> Option<Seat> {
        let has_rival = |&seat: &Seat| {
            if seat == self.white() { !self.blacks().is_empty() } else { self.active.len() > 1 }
        };
        self.most_strays().filter(|&seat| self.active.contains(seat)).filter(has_rival)
    }
}
