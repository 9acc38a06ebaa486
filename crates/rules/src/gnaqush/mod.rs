//! Gnaqush, by Nash, with variants by the Monday Night Games Group.
//!
//! Two to four players race stacking pyramids across a chessboard. `docs/gnaqush.md` gives the
//! rules, and marks the rulings that are ours.

mod about;
mod ascension;
mod board;
mod lift;
mod moves;
mod notation;
mod position;
mod reach;
mod refusal;
mod scene;
mod square;
mod stack;
mod table;
mod variant;
mod view;

pub use moves::Move;
pub use position::Gnaqush;
use position::Phase;
pub use refusal::Illegal;
pub use scene::SceneError;
pub use square::{Square, Squares};
pub use stack::{Levels, Piece, Stack};
use variant::Suction;
pub use variant::Variant;

const MAX_SEATS: usize = 4;
const PIECES_PER_SEAT: u8 = 5;
