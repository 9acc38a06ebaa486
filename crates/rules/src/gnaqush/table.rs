//! Who sits where: homes, goals and blockers.

use super::{MAX_SEATS, Square, Squares};
use crate::{Seat, SetupError};

/// The corners' names, clockwise.
pub(super) const CORNER_NAMES: [&str; MAX_SEATS] = ["a1", "a8", "h8", "h1"];
const CORNERS: [Square; MAX_SEATS] = [Square::A1, Square::A8, Square::H8, Square::H1];

/// The two-by-two block in the middle of each side.
const BLOCKERS: Squares = Squares(0x1818_00c3_c300_1818);

/// The part of a position that never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Table {
    pub(super) players: u8,
    homes: [Square; MAX_SEATS],
    goals: [Square; MAX_SEATS],
}

impl Table {
    pub(super) fn default_corners(players: u8) -> String {
        match players {
            2 => "a1,h8".to_owned(),
            3 => "a1,a8,h8".to_owned(),
            _ => CORNER_NAMES.join(","),
        }
    }

    pub(super) fn new(players: u8, corners: &str) -> Result<Self, SetupError> {
        let unfit = |why| SetupError::Unfit { key: "corners", value: corners.to_owned(), why };
        let example = Self::default_corners(players);
        let places: Vec<usize> = corners
            .split(',')
            .filter_map(|name| CORNER_NAMES.iter().position(|corner| *corner == name))
            .collect();
        if places.len() != usize::from(players) {
            return Err(unfit(format!(
                "{players} players need {players} corners, as in {example}"
            )));
        }
        let quarter_turns = places.iter().map(|place| (place + MAX_SEATS - places[0]) % MAX_SEATS);
        if !quarter_turns.is_sorted_by(|earlier, later| earlier < later) {
            return Err(unfit(format!(
                "name each corner once, going clockwise (a1, a8, h8, h1) from any of them, as in \
                 {example}"
            )));
        }
        let mut homes = CORNERS;
        for (home, &place) in homes.iter_mut().zip(&places) {
            *home = CORNERS[place];
        }
        let unused = (0..MAX_SEATS).find(|place| !places.contains(place));
        let goals = match unused {
            Some(place) if players == 3 => [CORNERS[place]; MAX_SEATS],
            _ => homes.map(Square::opposite),
        };
        Ok(Self { players, homes, goals })
    }

    pub(super) fn home(&self, seat: Seat) -> Square {
        self.homes[seat.index() % MAX_SEATS]
    }

    pub(super) fn goal(&self, seat: Seat) -> Square {
        self.goals[seat.index() % MAX_SEATS]
    }

    pub(super) fn seat_name(&self, seat: Seat) -> &'static str {
        let place = CORNERS.iter().position(|&corner| corner == self.home(seat));
        CORNER_NAMES[place.unwrap_or_default()]
    }

    pub(super) fn blockers(&self) -> Squares {
        if usize::from(self.players) < MAX_SEATS { BLOCKERS } else { Squares::EMPTY }
    }

    /// The two short diagonals beside a seat's home.
    pub(super) fn starting_squares(&self, seat: Seat) -> impl Iterator<Item = Square> {
        let home = self.home(seat);
        Squares::ALL.iter().filter(move |&square| {
            let (files, ranks) = home.delta(square);
            matches!(files.abs() + ranks.abs(), 1 | 2)
        })
    }

    /// The next seat clockwise, whether or not its player has left.
    pub(super) fn after(&self, seat: Seat) -> Seat {
        Seat(if seat.0 + 1 == self.players { 0 } else { seat.0 + 1 })
    }
}
