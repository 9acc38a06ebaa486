//! Text to read, such as the rules or a long chat.

use benben_client::screens::stepped;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::Rect;
use ratatui::text::Line;

use crate::action::Action;
use crate::canvas::Canvas;
use crate::{chrome, keys, text, theme};

const WIDTH: u16 = 66;

#[derive(Clone)]
pub(crate) struct Page {
    title: String,
    lines: Vec<Line<'static>>,
    first: usize,
}

impl Page {
    pub(crate) fn new(title: &str, paragraphs: impl IntoIterator<Item = String>) -> Self {
        let lines =
            paragraphs.into_iter().flat_map(|words| text::wrap(&words, WIDTH, theme::PLAIN));
        Self { title: title.to_owned(), lines: lines.collect(), first: 0 }
    }

    /// A list of messages, scrolled to its end.
    pub(crate) fn log(title: &str, messages: impl Iterator<Item = String>) -> Self {
        let lines = messages.flat_map(|words| text::hang(&words, WIDTH, theme::PLAIN));
        Self { title: title.to_owned(), lines: lines.collect(), first: usize::MAX }
    }

    pub(super) fn press(&mut self, key: KeyCode, body: Rect) -> Action {
        let step = match key {
            KeyCode::Up | KeyCode::Char('k') => -1,
            KeyCode::Down | KeyCode::Char('j') => 1,
            KeyCode::PageUp => -10,
            KeyCode::PageDown | KeyCode::Char(' ') => 10,
            _ => return Action::Dismiss,
        };
        self.first =
            stepped(self.first.min(self.last_start(body)), step, self.last_start(body) + 1);
        Action::Nothing
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, body: Rect, bar: Rect) {
        let inside = super::frame(canvas, body, &self.title, WIDTH, self.lines.len());
        canvas
            .lines(inside, self.lines.iter().skip(self.first.min(self.last_start(body))).cloned());
        if self.first < self.last_start(body) {
            canvas.put(inside.right() - 8, inside.bottom(), " ↓ more ", theme::ACCENT);
        }
        let scroll = keys::up_down("scroll", |_| Action::Nothing);
        chrome::key_bar(canvas, bar, &[scroll], &[super::close()]);
    }

    fn last_start(&self, body: Rect) -> usize {
        self.lines.len().saturating_sub(body.height.saturating_sub(2).into())
    }
}
