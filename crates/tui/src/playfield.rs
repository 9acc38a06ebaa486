//! A board and its keys, as a game, a review and a lesson all show it.

use benben_client::Playfield;
use benben_client::boards::{Gesture, Instructions};
use benben_client::words::sentence;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Rect, Size};

use crate::Look;
use crate::boards::widget;
use crate::canvas::Canvas;
use crate::chrome::MESSAGE_ROWS;
use crate::dialog::Page;
use crate::keys::{Binding, bind};

const SIDE_WIDTH: std::ops::RangeInclusive<u16> = 34..=52;
const GAP: u16 = 2;
/// The rows of a message that has to stand beside the board.
const SIDE_MESSAGE_ROWS: u16 = 4;

const INSTRUCTIONS: Instructions = Instructions {
    place: "Enter or a click places a stone.",
    judge: "Press o for ok, or x to challenge it.",
    pick_up: "Pick one up with Enter or a click.",
    destination: "a square marked +",
    ascend: "Press Enter",
    pass: "press p to pass",
};

/// What a playfield leaves for its screen to fill.
pub(crate) struct Panes {
    pub(crate) side: Rect,
    pub(crate) message: Rect,
}

/// What is under the cursor, or what to do next.
pub(crate) fn prompt(field: &Playfield) -> String {
    field.board().prompt(&INSTRUCTIONS)
}

/// The arrows, the board's own keys and the key for a typed move, with the screen's most
/// useful ones among them.
pub(crate) fn keys(field: &Playfield, useful: impl IntoIterator<Item = Binding>) -> Vec<Binding> {
    let arrows = [
        (KeyCode::Left, 'h', (-1, 0)),
        (KeyCode::Right, 'l', (1, 0)),
        (KeyCode::Up, 'k', (0, 1)),
        (KeyCode::Down, 'j', (0, -1)),
    ];
    let mut keys =
        vec![Binding::arrows("←↑↓→", "move", arrows, |(x, y)| Gesture::Step(x, y))];
    let mut own = widget(field.board()).keys().into_iter();
    keys.extend(own.by_ref().take(2));
    keys.push(type_key());
    keys.extend(useful.into_iter().chain(own));
    keys
}

/// The key that shows the rules and what the marks mean.
pub(crate) fn rules_key(field: &Playfield, look: Look, settings: Option<String>) -> Binding {
    let about = field.position().about();
    let rules = about.rules.iter().map(|&rule| rule.to_owned());
    let parts = rules.chain(settings).chain(widget(field.board()).legend(look));
    let parts = parts.flat_map(|part| [part, String::new()]);
    let page = Page::new(about.title, parts.chain([sentence(about.credit)]));
    bind('r', "rules", page)
}

/// Draws the board as large as it fits.
pub(crate) fn draw(field: &Playfield, canvas: &mut Canvas, area: Rect) -> Panes {
    let beside = GAP + SIDE_WIDTH.start() + 1;
    let size =
        widget(field.board()).size(Size::new(area.width.saturating_sub(beside), area.height));
    let width = area.width.min(size.width + GAP + SIDE_WIDTH.end());
    let spare = area.height.saturating_sub(size.height + MESSAGE_ROWS);
    let (x, y) = (area.x + (area.width - width) / 2, area.y + spare.div_ceil(3));
    let board = Rect::new(x, y, size.width, size.height);
    widget(field.board()).draw(canvas, board);

    let side_width = width.saturating_sub(size.width + GAP + 1);
    let side = Rect::new(board.right() + GAP, y, side_width, area.bottom() - y);
    let (rows, message) = if area.height >= size.height + MESSAGE_ROWS {
        (MESSAGE_ROWS, Rect { x: x + 1, width: width - 2, ..side })
    } else {
        (SIDE_MESSAGE_ROWS, side)
    };
    let side = Rect { height: side.height - rows, ..side };
    Panes { side, message: Rect { y: side.bottom(), height: rows, ..message } }
}

pub(crate) fn type_key() -> Binding {
    bind(':', "type", Playfield::typed_move())
}
