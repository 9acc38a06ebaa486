//! Each player's way to Nirvana, beside a side view of the stack under the cursor.

use benben_client::boards::gnaqush::{Board, words};
use benben_rules::gnaqush::{Gnaqush, Piece, Square};
use benben_rules::{Game, Seat};
use ratatui::text::{Line, Span};

use super::draw;
use crate::canvas::heading;
use crate::{text, theme};

const LEFT: u16 = 19;
/// Rows kept for the stack, so that the column does not jump as the cursor moves.
const ROWS: usize = 4;

pub(super) fn lines(board: &Board, width: u16) -> Vec<Line<'static>> {
    let game = board.game();
    let square = board.inspected();
    let mut left = vec![heading("To Nirvana", LEFT - 2)];
    left.extend(game.active().iter().map(|seat| way(game, seat)));
    let mut right = vec![heading(&format!("Stack on {square}"), width.saturating_sub(LEFT))];
    right.extend(side_view(game, square));

    let rows = left.len().max(right.len()).max(1 + ROWS);
    left.resize(rows, Line::default());
    for (line, stack) in left.iter_mut().zip(right) {
        line.push_span(" ".repeat(usize::from(LEFT).saturating_sub(line.width())));
        line.extend(stack.spans);
    }
    if let Some(warning) = words::draw_warning(game) {
        left.extend(text::wrap(&warning, width, theme::WARNING));
    }
    left
}

/// A star for each piece in Nirvana, then the size of each of the others.
fn way(game: &Gnaqush, seat: Seat) -> Line<'static> {
    let mut sizes: Vec<_> = game.pieces(seat).map(|(_, piece)| piece.pips).collect();
    sizes.sort_unstable_by(|a, b| b.cmp(a));
    let (done, needed) = (game.nirvana(seat), game.variant().nirvana);
    Line::from(vec![
        draw::chip(Piece { seat, pips: 1 }),
        Span::styled(" ★".repeat(done.into()), theme::WARNING),
        Span::raw(sizes.iter().map(|pips| format!(" {pips}")).collect::<String>()),
        Span::styled(format!(" {done}/{needed}"), theme::QUIET),
    ])
}

/// The stack from the top down, each piece as wide as it is large.
fn side_view(game: &Gnaqush, square: Square) -> Vec<Line<'static>> {
    let stack = game.stack(square);
    if stack.is_empty() {
        let what = if game.blockers().contains(square) { "a blocker" } else { "empty" };
        return vec![Line::from(Span::styled(what, theme::QUIET))];
    }
    let row = |level| {
        let piece = stack.get(level)?;
        let pips = vec![words::shape(piece.seat); piece.pips.into()].join(" ");
        let margin = " ".repeat(Piece::LARGEST.saturating_sub(piece.pips).into());
        let state = if stack.is_locked(level) { "locked" } else { "" };
        Some(Line::from(vec![
            Span::styled(format!("{level:<2}{margin}"), theme::QUIET),
            Span::styled(format!(" {pips} "), draw::owner_style(piece.seat)),
            Span::styled(format!("{margin}{state}"), theme::WARNING),
        ]))
    };
    (1..=stack.height()).rev().filter_map(row).collect()
}
