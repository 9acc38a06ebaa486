//! Which part of a Go board a small screen shows.

use benben_client::boards::{Board, eye_of_ra};
use benben_rules::eye_of_ra::{Face, Point};

use crate::browser;

/// Eleven points are 30 pixels each on a phone of 360, and reach from an edge across the Eye.
const SIDE: u8 = 11;
const FARTHEST: u8 = Point::SIDE - SIDE;
const STRIDE: i8 = FARTHEST as i8 / 2;

/// A square part of the board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Window {
    /// Its south-west point.
    pub(super) column: u8,
    pub(super) row: u8,
    pub(super) side: u8,
}

impl Window {
    pub(super) const WHOLE: Self = Self { column: 0, row: 0, side: Point::SIDE };

    pub(super) fn of(face: Face) -> Self {
        let (column, row) = match face {
            Face::South => (FARTHEST / 2, 0),
            Face::West => (0, FARTHEST / 2),
            Face::North => (FARTHEST / 2, FARTHEST),
            Face::East => (FARTHEST, FARTHEST / 2),
        };
        Self { column, row, side: SIDE }
    }

    /// The next window to the east and north, unless this one is at that edge.
    pub(super) fn panned(self, east: i8, north: i8) -> Option<Self> {
        let pan = |at: u8, by: i8| at.checked_add_signed(by * STRIDE).filter(|&at| at <= FARTHEST);
        Some(Self { column: pan(self.column, east)?, row: pan(self.row, north)?, ..self })
    }
}

/// The part that the player has chosen, and for how long.
#[derive(Clone, Copy)]
pub(super) struct Zoom {
    /// Whether the view goes to the player's face whenever that changes, as White's does with each
    /// stone. In a review it would change with every step.
    follows_face: bool,
    /// Their choice, and their face when they made it.
    chosen: Option<(Window, Option<Face>)>,
}

impl Zoom {
    pub(super) fn new(follows_face: bool) -> Self {
        Self { follows_face, chosen: None }
    }

    pub(super) fn choose(&mut self, window: Window, board: &Board) {
        if let Board::EyeOfRa(board) = board {
            self.chosen = Some((window, board.own_face()));
        }
    }

    /// Whether the whole board would be too fine for a finger.
    pub(super) fn is_needed() -> bool {
        browser::matches("(max-width: 560px), (max-height: 500px)")
    }

    pub(super) fn window(self, board: &eye_of_ra::Board) -> Window {
        match self.chosen {
            _ if !Self::is_needed() => Window::WHOLE,
            Some((window, face))
                if window == Window::WHOLE || !self.follows_face || face == board.own_face() =>
            {
                window
            }
            _ if self.follows_face => board.own_face().map_or(Window::WHOLE, Window::of),
            _ => Window::WHOLE,
        }
    }
}
