//! Squares and stacks. A piece is its owner's shape, once for each pip.

use benben_client::boards::gnaqush::words::shape;
use benben_client::boards::gnaqush::{Board, Marks};
use benben_client::boards::{Gesture, Spot};
use benben_rules::gnaqush::{Gnaqush, Piece, Square, Squares, Stack};
use benben_rules::{Game, Seat};
use ratatui::layout::{Rect, Size};
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};

use crate::canvas::Canvas;
use crate::theme::{self, paint};

/// The sizes of one square.
pub(super) const SCALES: [Size; 4] =
    [Size::new(5, 2), Size::new(7, 3), Size::new(9, 4), Size::new(11, 5)];
const MARGIN: u16 = 3;

const OWNERS: [u8; 4] = [160, 26, 22, 90];
const WHITE: u8 = 231;
const INK: u8 = 16;
/// Each kind of ground, on a light square and on a dark one.
const PLAIN: [u8; 2] = [223, 180];
const REACHABLE: [u8; 2] = [157, 114];
const LAST: [u8; 2] = [228, 185];
const POINTED: [u8; 2] = [153, 117];
const CHOSEN: [u8; 2] = [WHITE; 2];
const BLOCKER: Style = paint(243, 239);

pub(super) fn size(scale: Size) -> Size {
    Size::new(MARGIN + 8 * scale.width, 8 * scale.height + 3)
}

fn owner_ink(seat: Seat) -> Style {
    Style::new().fg(Color::Indexed(OWNERS[seat.index() % OWNERS.len()]))
}

/// A block in a seat's colour. It is reversed, so that it is still a block with no colour.
pub(super) fn owner_style(seat: Seat) -> Style {
    owner_ink(seat).bg(Color::Indexed(WHITE)).reversed()
}

/// A piece in three columns.
pub(super) fn chip(piece: Piece) -> Span<'static> {
    let pip = shape(piece.seat);
    let text = match piece.pips {
        1 => format!(" {pip} "),
        2 => format!("{pip} {pip}"),
        _ => pip.repeat(3),
    };
    Span::styled(text, owner_style(piece.seat))
}

pub(super) fn board(board: &Board, canvas: &mut Canvas, area: Rect, scale: Size) {
    let marks = board.marks();
    let grid = Rect::new(area.x + MARGIN, area.y + 1, 8 * scale.width, 8 * scale.height);
    for square in Squares::ALL.iter() {
        let (column, row) = (square.file(), square.rank());
        let x = grid.x + u16::from(column) * scale.width;
        let cell =
            Rect::new(x, grid.y + u16::from(7 - row) * scale.height, scale.width, scale.height);
        let label = |is_here| if is_here { theme::ACCENT } else { theme::QUIET };
        let name = square.to_string();
        let (file, rank) = name.split_at(1);
        canvas.put(
            x + scale.width / 2,
            grid.bottom(),
            file,
            label(column == board.cursor().file()),
        );
        canvas.put(area.x + 1, middle(cell), rank, label(row == board.cursor().rank()));
        draw_square(board, &marks, square, canvas, cell);
        canvas.target(cell, Gesture::Click(Spot { column, row }));
    }
    for (y, west, east) in
        [(area.y, Square::A8, Square::H8), (grid.bottom() + 1, Square::A1, Square::H1)]
    {
        let row = Rect { y, height: 1, ..grid };
        canvas.widget(row, corner_label(board.game(), west));
        canvas.widget(row, corner_label(board.game(), east).right_aligned());
    }
}

fn middle(cell: Rect) -> u16 {
    cell.y + (cell.height - 1) / 2
}

/// Whose home and whose goal a corner is.
fn corner_label(game: &Gnaqush, corner: Square) -> Line<'static> {
    let mut line = Line::default();
    for (word, place) in
        [("home", Gnaqush::home as fn(&Gnaqush, Seat) -> Square), ("goal", Gnaqush::goal)]
    {
        let seats: Vec<_> =
            game.active().iter().filter(|&seat| place(game, seat) == corner).collect();
        if !seats.is_empty() {
            line.extend((line.width() > 0).then(|| Span::raw("  ")));
            line.extend(seats.into_iter().map(|seat| chip(Piece { seat, pips: 1 })));
            line.push_span(format!(" {word}"));
        }
    }
    line
}

fn draw_square(board: &Board, marks: &Marks, square: Square, canvas: &mut Canvas, cell: Rect) {
    let (game, ink) = (board.game(), Style::new().bold());
    let hop = marks.route.iter().position(|&stop| stop == square);
    let (ground, brackets) = match () {
        () if board.held() == Some(square) => (CHOSEN, Some(["{", "}"])),
        () if marks.pointed.contains(square) => (POINTED, Some(["<", ">"])),
        () if marks.reachable.contains(square) => (REACHABLE, hop.map(|_| ["(", ")"])),
        () if hop.is_some() => (LAST, Some(["(", ")"])),
        () => (PLAIN, None),
    };
    let ground = if square == board.cursor() { CHOSEN } else { ground };
    let is_dark = (square.file() + square.rank()).is_multiple_of(2);
    canvas.tint(cell, paint(INK, ground[usize::from(is_dark)]));

    let (centre, stack) = (cell.x + cell.width / 2, game.stack(square));
    let top = cell.y + (cell.height - u16::from(stack.height()).clamp(1, cell.height)) / 2;
    if game.blockers().contains(square) {
        for row in cell.rows() {
            canvas.put(row.x, row.y, &"░".repeat(row.width.into()), BLOCKER);
        }
    } else if stack.is_empty() {
        let is_corner = |seat| game.home(seat) == square || game.goal(seat) == square;
        let mark = match hop {
            Some(hop) if hop > 0 && marks.route.len() > 2 => hop.to_string(),
            _ if marks.reachable.contains(square) => "+".to_owned(),
            _ if game.active().iter().any(is_corner) => "★".to_owned(),
            _ if canvas.look.colour => String::new(),
            _ => "·".to_owned(),
        };
        canvas.put(centre, top, &mark, ink);
    } else {
        draw_stack(stack, canvas, cell, top);
    }
    let brackets = match brackets {
        // A piece that is picked up, or a lone hint, must not vanish under the cursor.
        _ if board.held() == Some(square) || marks.pointed.iter().eq([square]) => brackets,
        _ if square == board.cursor() => Some(["[", "]"]),
        None if marks.reachable.contains(square) && !stack.is_empty() => Some(["+", "+"]),
        brackets => brackets,
    };
    let ink = if game.blockers().contains(square) { paint(WHITE, 239).bold() } else { ink };
    for (x, bracket) in flanks(cell).into_iter().zip(brackets.into_iter().flatten()) {
        canvas.put(x, top, bracket, ink);
    }
}

/// The columns on either side of a piece, where its marks go.
fn flanks(cell: Rect) -> [u16; 2] {
    let (centre, reach) = (cell.x + cell.width / 2, (cell.width / 2).min(3));
    [centre - reach, centre + reach]
}

/// Draws from `top` down. Only the top piece is a block, so that stacks on neighbouring ranks do
/// not run together. The last row gives the height, and speaks for the pieces that do not fit.
fn draw_stack(stack: Stack, canvas: &mut Canvas, cell: Rect, top: u16) {
    let ([west, east], ink) = (flanks(cell), Style::new().bold());
    let width = usize::from(east - west - 1);
    for (y, level) in (top..cell.bottom()).zip((1..=stack.height()).rev()) {
        let Some(piece) = stack.get(level) else { continue };
        let style = if y == top { owner_style(piece.seat) } else { owner_ink(piece.seat) };
        canvas.put(west + 1, y, &format!("{:^width$}", chip(piece).content), style);
        if y == top && top > cell.y && !canvas.look.ascii {
            canvas.put(west + 2, y - 1, "▄▄▄", owner_ink(piece.seat));
        }
        let is_last = level == 1 || y + 1 == cell.bottom();
        let lowest = if is_last { 1 } else { level };
        if (lowest..=level).any(|level| stack.is_locked(level)) {
            canvas.put(west, y, "×", ink);
        }
        if is_last && stack.height() > 1 {
            let height = char::from_digit(stack.height().into(), 10).unwrap_or('>');
            canvas.put(east, y, &height.to_string(), ink);
        }
    }
}
