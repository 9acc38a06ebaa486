//! Where components draw, and say what a click on each part does.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use crate::action::Action;
use crate::{Look, text, theme};

/// What stands in for each symbol in ASCII mode.
const ASCII: [(&str, char); 23] = [
    ("▁▂▃", '_'),
    ("▄▅▆", '='),
    ("▇█", '#'),
    ("“”", '"'),
    ("─", '-'),
    ("│", '|'),
    ("╭╮╰╯", '+'),
    ("·", '.'),
    ("…", '~'),
    ("▸→", '>'),
    ("◂←", '<'),
    ("↑", '^'),
    ("↓", 'v'),
    ("╲", '\\'),
    ("╱░", '/'),
    ("★", '*'),
    ("×", '#'),
    ("✓", 'x'),
    ("⌂", '^'),
    ("▲", 'A'),
    ("●", 'B'),
    ("■", 'C'),
    ("◆", 'D'),
];

/// One frame in the making. Whatever falls outside it is dropped.
pub(crate) struct Canvas<'a> {
    buffer: &'a mut Buffer,
    pub(crate) look: Look,
    targets: Targets,
    /// Where the terminal's own cursor goes, while text is typed.
    pub(crate) caret: Option<Position>,
}

/// The parts of a frame that can be clicked. Later ones lie on top.
#[derive(Default)]
pub(crate) struct Targets(Vec<(Rect, Action)>);

impl Targets {
    pub(crate) fn at(&self, position: Position) -> Option<&Action> {
        self.0.iter().rev().find(|(area, _)| area.contains(position)).map(|(_, action)| action)
    }
}

impl<'a> Canvas<'a> {
    pub(crate) fn new(buffer: &'a mut Buffer, look: Look) -> Self {
        Self { buffer, look, targets: Targets::default(), caret: None }
    }

    pub(crate) fn area(&self) -> Rect {
        self.buffer.area
    }

    pub(crate) fn widget(&mut self, area: Rect, widget: impl Widget) {
        widget.render(area.intersection(self.buffer.area), self.buffer);
    }

    /// Writes at a place. What `style` leaves unset stays as it was there.
    pub(crate) fn put(&mut self, x: u16, y: u16, text: &str, style: Style) {
        if self.buffer.area.contains(Position { x, y }) {
            self.buffer.set_string(x, y, text, style);
        }
    }

    pub(crate) fn tint(&mut self, area: Rect, style: Style) {
        self.buffer.set_style(area, style);
    }

    /// Writes lines from the top of an area, and gives what is left beneath them.
    pub(crate) fn lines<'l>(
        &mut self,
        area: Rect,
        lines: impl IntoIterator<Item = Line<'l>>,
    ) -> Rect {
        let mut left = area;
        for (row, line) in area.rows().zip(lines) {
            self.widget(row, line);
            left = Rect { y: left.y + 1, height: left.height - 1, ..left };
        }
        left
    }

    /// Writes wrapped text from the top of an area, and gives what is left beneath it.
    pub(crate) fn paragraph(&mut self, area: Rect, words: &str, style: Style) -> Rect {
        self.lines(area, text::wrap(words, area.width, style))
    }

    /// Writes a heading with a rule after it, and gives what is left beneath it.
    pub(crate) fn heading(&mut self, area: Rect, title: &str) -> Rect {
        self.lines(area, [heading(title, area.width)])
    }

    /// Leaves a row empty, and gives what is left beneath it.
    pub(crate) fn skip(&mut self, area: Rect) -> Rect {
        self.lines(area, [Line::default()])
    }

    pub(crate) fn target(&mut self, area: Rect, action: impl Into<Action>) {
        self.targets.0.push((area, action.into()));
    }

    /// Takes out what the terminal is not to be sent, so that no component can forget to.
    pub(crate) fn finish(self) -> Targets {
        for cell in &mut self.buffer.content {
            if !self.look.colour {
                cell.set_fg(Color::Reset).set_bg(Color::Reset);
            }
            if self.look.ascii && !cell.symbol().is_ascii() {
                let known = ASCII.iter().find(|(symbols, _)| symbols.contains(cell.symbol()));
                cell.set_char(known.map_or('?', |&(_, plain)| plain));
            }
        }
        self.targets
    }
}

/// A heading with a rule after it.
pub(crate) fn heading(title: &str, width: u16) -> Line<'static> {
    let rule = "─".repeat(width.saturating_sub(text::width(title) + 1).into());
    Line::from(vec![
        Span::styled(format!("{title} "), theme::STRONG),
        Span::styled(rule, theme::QUIET),
    ])
}
