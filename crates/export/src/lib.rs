//! Games and positions in forms that people and other programs read, and the way back.
//!
//! | Form | Written by | Read by |
//! |---|---|---|
//! | A board as text | [`text_board`] | [`read_board`], for a Go board |
//! | SGF | [`sgf()`] | [`read_board`] |
//! | SVG | [`svg()`], [`game_svg`] | |
//! | A move list | [`move_list()`] | [`MoveList`] |
//!
//! Nothing here does I/O. Names and chat are escaped for the form that they go into.

mod board_file;
mod caption;
mod move_list;
#[doc(hidden)]
pub mod notes;
mod sgf;
mod svg;
mod text;

pub use board_file::{BoardError, read_board};
pub use move_list::{MoveList, ReplayError, move_list};
pub use sgf::sgf;
#[doc(hidden)]
pub use sgf::{Study, StudyError, annotated_sgf};
pub use svg::{game_svg, svg};
pub use text::text_board;

/// Why a game cannot be exported as asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ExportError {
    /// SGF was asked of the game with this title.
    #[error("SGF holds only games played with Go stones; export {0} as record, text or svg")]
    NotGo(&'static str),
    /// The game is shorter than the ply asked for.
    #[error("there is no ply {asked}: this game runs from ply 0 to {last}")]
    NoSuchPly {
        /// The ply asked for.
        asked: usize,
        /// The number of moves that stand.
        last: usize,
    },
}
