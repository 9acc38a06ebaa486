//! One widget for each game. No other part of the client knows which game it shows.

mod eye_of_ra;
mod gnaqush;

use benben_client::boards::Board;
use benben_rules::Seat;
use ratatui::layout::{Rect, Size};
use ratatui::text::{Line, Span};

use crate::Look;
use crate::canvas::Canvas;
use crate::keys::Binding;

pub(crate) fn widget(board: &Board) -> &dyn Widget {
    match board {
        Board::Gnaqush(board) => board.as_ref(),
        Board::EyeOfRa(board) => board.as_ref(),
    }
}

/// A game's board in a terminal.
pub(crate) trait Widget {
    /// The roomiest size that fits in `room`, or else the smallest.
    fn size(&self, room: Size) -> Size;

    /// Draws in an area of one of its own sizes, with a click on every spot.
    fn draw(&self, canvas: &mut Canvas, area: Rect);

    /// What the board itself cannot show, for the column beside it.
    fn aside(&self, width: u16) -> Vec<Line<'static>>;

    /// What the marks mean, one paragraph to an item.
    fn legend(&self, look: Look) -> Vec<String>;

    /// Three columns that stand for a seat.
    fn badge(&self, seat: Seat, look: Look) -> Span<'static>;

    /// Its keys besides the arrows, the two most useful first.
    fn keys(&self) -> Vec<Binding>;
}

/// The last of `scales` whose size fits in `room`, or else the first.
fn roomiest<const N: usize>(scales: [Size; N], size: fn(Size) -> Size, room: Size) -> Size {
    let fits = |&scale: &Size| size(scale).width <= room.width && size(scale).height <= room.height;
    scales.into_iter().rfind(fits).unwrap_or(scales[0])
}
