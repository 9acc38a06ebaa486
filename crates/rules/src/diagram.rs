//! A picture of a board that names no game, for text and SVG output.

use crate::Seat;

/// What a game shows of its board.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagram {
    /// Where pieces stand.
    pub layout: Layout,
    /// Column labels, west first.
    pub columns: Vec<String>,
    /// Row labels, north first.
    pub rows: Vec<String>,
    /// One list for each row, north first, each west first.
    pub cells: Vec<Vec<Cell>>,
    /// Short lines that say what the board does not, such as a score.
    pub notes: Vec<String>,
}

/// Where pieces stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// Inside squares, as in chess.
    Squares,
    /// On crossings, as in Go.
    Points,
}

/// One square or point.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cell {
    /// What the board itself is here.
    pub ground: Ground,
    /// What stands here, bottom first.
    pub tokens: Vec<Token>,
}

/// The board beneath the pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ground {
    /// Nothing special.
    Plain,
    /// Nothing may stand here.
    Blocked,
    /// Part of the board that is out of play.
    Idle,
    /// On a border between two areas.
    Border,
    /// A place that players try to reach and that belongs to nobody.
    Target,
    /// A place that belongs to a seat.
    Home(Seat),
}

/// Something that stands on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    /// A black stone.
    Black,
    /// A white stone.
    White,
    /// A seat's piece.
    Piece {
        /// The owner.
        seat: Seat,
        /// Its size, from 1.
        size: u8,
    },
}
