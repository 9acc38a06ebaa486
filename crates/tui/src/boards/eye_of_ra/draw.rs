//! The pyramid from above: faces, ridges, the Eye and the stones.

use benben_client::boards::eye_of_ra::{Board, Marks};
use benben_client::boards::{Gesture, Spot};
use benben_rules::Game;
use benben_rules::eye_of_ra::{Colour, Point, Points};
use ratatui::layout::{Rect, Size};
use ratatui::style::{Color, Style};
use ratatui::text::Span;

use crate::canvas::Canvas;
use crate::{Look, theme};

/// The distances between points. From two rows on, there is room for the grid.
pub(super) const SCALES: [Size; 4] =
    [Size::new(2, 1), Size::new(3, 1), Size::new(4, 2), Size::new(6, 3)];
const MARGIN: u16 = 3;
const LAST_INDEX: u16 = Point::SIDE as u16 - 1;

const BLACK: u8 = 16;
const WHITE: u8 = 231;
const GRID: u8 = 94;
const LEGAL: u8 = 58;
const BOLD_LEGAL: u8 = 22;
const FAINT: u8 = 244;
const ALARM: u8 = 88;
/// The ground: out of play, within White's reach, above it, and in the Eye.
const IDLE: u8 = 240;
const LOW: u8 = 137;
const HIGH: u8 = 179;
const EYE: u8 = 214;
const LIVING: u8 = 71;
const POINTED: u8 = 74;
/// The middle of a large black stone and of a white one.
const LARGE_STONES: [Style; 2] = [theme::paint(237, BLACK), theme::paint(252, WHITE)];

pub(super) fn size(scale: Size) -> Size {
    Size::new(MARGIN + LAST_INDEX * scale.width + 3, LAST_INDEX * scale.height + 2)
}

/// A stone. With no colour, a filled circle would be light on a dark terminal, so it is a letter.
pub(super) fn stone(colour: Colour, is_alive: bool, look: Look) -> &'static str {
    let symbols = match (colour, is_alive) {
        (Colour::Black, false) => ["●", "X"],
        (Colour::Black, true) => ["◆", "#"],
        (Colour::White, false) => ["◉", "O"],
        (Colour::White, true) => ["◈", "@"],
    };
    symbols[usize::from(look.ascii || !look.colour)]
}

pub(super) fn badge(colour: Colour, look: Look) -> Span<'static> {
    Span::styled(
        format!(" {} ", stone(colour, false, look)),
        ink_of(colour).bg(Color::Indexed(LOW)),
    )
}

fn ink(colour: u8) -> Style {
    Style::new().fg(Color::Indexed(colour))
}

fn ink_of(colour: Colour) -> Style {
    ink(if colour == Colour::Black { BLACK } else { WHITE }).bold()
}

pub(super) fn board(board: &Board, canvas: &mut Canvas, area: Rect, scale: Size) {
    let (marks, cursor) = (board.marks(), board.cursor());
    let wood = Rect {
        x: area.x + MARGIN,
        y: area.y + 1,
        width: area.width - MARGIN,
        height: area.height - 1,
    };
    let place = |point: Point| {
        let (across, down) = (u16::from(point.column()), LAST_INDEX - u16::from(point.row()));
        (wood.x + 1 + across * scale.width, wood.y + down * scale.height)
    };
    // Neighbours share the columns between them. Going from the rim inwards keeps that symmetrical.
    let mut inwards: Vec<_> = Points::ALL.iter().collect();
    inwards.sort_by_key(|&point| {
        (marks.alive.contains(point), marks.in_play.contains(point), point.line())
    });
    for point in inwards {
        let (x, y) = place(point);
        let (column, row) = (point.column(), point.row());
        let label = |is_here| if is_here { theme::ACCENT } else { theme::QUIET };
        canvas.put(
            x,
            area.y,
            &Point::column_name(column).to_string(),
            label(column == cursor.column()),
        );
        canvas.put(area.x, y, &format!("{:>2}", row + 1), label(row == cursor.row()));

        let corner = (x - scale.width / 2, y - scale.height / 2);
        let cell = Rect::new(corner.0, corner.1, scale.width | 1, scale.height).intersection(wood);
        let ground = ground(board, &marks, point);
        canvas.tint(cell, theme::paint(if ground == IDLE { FAINT } else { GRID }, ground));
        canvas.target(cell, Gesture::Click(Spot { column, row }));
        if scale.height > 1 {
            draw_grid(canvas, point, (x, y), scale);
        }
    }
    let has_large_stones = scale.height > 1 && canvas.look.colour && !canvas.look.ascii;
    for point in Points::ALL.iter() {
        let (x, y) = place(point);
        let (symbol, style) = symbol(board, &marks, point, canvas.look, scale.height > 1);
        // A gap in the grid sets off whatever is more than a crossing.
        if scale.height > 1 && style != theme::PLAIN {
            canvas.put(x - 1, y, "   ", Style::new());
        }
        canvas.put(x, y, symbol, style);
        if has_large_stones && let Some(colour) = board.game().stones().at(point) {
            canvas.put(x - 1, y, &format!("▐{symbol}▌"), style);
            canvas.put(x, y, symbol, LARGE_STONES[usize::from(colour == Colour::White)]);
        }
    }
    let reach = 1 + u16::from(has_large_stones);
    // A lone hint must not vanish under the cursor.
    let at_cursor = if marks.pointed == Points::only(cursor) { ["<", ">"] } else { ["[", "]"] };
    let pairs = [
        (marks.last, ["(", ")"], ink(BLACK).bold()),
        (marks.atari, ["", "!"], ink(ALARM).bold()),
        (marks.pointed, ["<", ">"], theme::paint(BLACK, POINTED).bold()),
        (Points::only(cursor), at_cursor, theme::paint(WHITE, 26).bold()),
    ];
    for (points, [open, close], style) in pairs {
        for (x, y) in points.iter().map(place) {
            canvas.put(x - reach, y, open, style);
            canvas.put(x + reach, y, close, style);
        }
    }
}

fn ground(board: &Board, marks: &Marks, point: Point) -> u8 {
    let is_winning = marks.is_won && marks.eyes.contains(point);
    match () {
        () if marks.alive.contains(point) || is_winning => LIVING,
        () if Points::EYE.contains(point) => EYE,
        () if !marks.in_play.contains(point) => IDLE,
        () if point.line() <= board.game().height() && board.game().to_move().is_some() => LOW,
        () => HIGH,
    }
}

/// The lines from a point to its neighbours in the west and the south.
fn draw_grid(canvas: &mut Canvas, point: Point, (x, y): (u16, u16), scale: Size) {
    if point.column() > 0 {
        canvas.put(x + 1 - scale.width, y, &"─".repeat((scale.width - 1).into()), theme::PLAIN);
    }
    if point.row() > 0 {
        (1..scale.height).for_each(|down| canvas.put(x, y + down, "│", theme::PLAIN));
    }
}

fn symbol(
    board: &Board,
    marks: &Marks,
    point: Point,
    look: Look,
    has_grid: bool,
) -> (&'static str, Style) {
    if let Some(colour) = board.game().stones().at(point) {
        return (stone(colour, marks.alive.contains(point), look), ink_of(colour));
    }
    let (column, row) = (point.column(), point.row());
    match () {
        () if marks.weak.contains(point) => ("?", ink(ALARM).bold()),
        () if marks.eyes.contains(point) => ("e", ink(BLACK).bold()),
        () if marks.legal.contains(point) => {
            ("+", if has_grid { ink(BOLD_LEGAL).bold() } else { ink(LEGAL) })
        }
        () if Points::EYE.contains(point) => ("*", theme::PLAIN),
        () if column == row => ("╱", theme::PLAIN),
        () if u16::from(column + row) == LAST_INDEX => ("╲", theme::PLAIN),
        () if has_grid && !look.ascii => (crossing(point), theme::PLAIN),
        () => ("·", theme::PLAIN),
    }
}

/// The corners are on the ridges, so they never come here.
fn crossing(point: Point) -> &'static str {
    match (u16::from(point.column()), u16::from(point.row())) {
        (0, _) => "├",
        (LAST_INDEX, _) => "┤",
        (_, 0) => "┴",
        (_, LAST_INDEX) => "┬",
        _ => "┼",
    }
}
