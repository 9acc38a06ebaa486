//! A line to type, in place of the key bar.

use benben_client::Prompt as Question;
use benben_protocol::{limits, printable};
use ratatui::crossterm::event::{Event, KeyCode, KeyEvent};
use ratatui::layout::{Position, Rect};
use ratatui::widgets::Paragraph;
use tui_input::Input;
use tui_input::backend::crossterm::EventHandler;

use crate::action::Action;
use crate::canvas::Canvas;
use crate::keys::{self, Binding};
use crate::{chrome, text, theme};

/// Nothing that is typed or pasted is longer than a ticket.
const LONGEST: usize = limits::TICKET_BYTES;
const DEFAULT_WIDTH: u16 = 16;
const KEYS_WIDTH: u16 = 23;

#[derive(Clone)]
pub(crate) struct Prompt {
    label: String,
    input: Input,
    question: Question,
}

impl Prompt {
    pub(super) fn new(question: Question) -> Self {
        let mut label = question.label.clone();
        if !question.default.is_empty() {
            let default = text::fit(&question.default, DEFAULT_WIDTH);
            label = format!("{} [{}]:", label.trim_end_matches(':'), default.trim_end());
        }
        let typed = question.text.clone();
        let mut prompt = Self { label, input: Input::default(), question };
        prompt.paste(&typed);
        prompt
    }

    pub(super) fn paste(&mut self, text: &str) {
        let (held, cursor) = (self.input.value(), self.input.cursor());
        let room = LONGEST.saturating_sub(held.chars().count());
        let pasted = printable(&text.chars().take(room).collect::<String>());
        let value =
            held.chars().take(cursor).chain(pasted.chars()).chain(held.chars().skip(cursor));
        self.input = Input::new(value.collect()).with_cursor(cursor + pasted.chars().count());
    }

    pub(super) fn press(&mut self, key: KeyEvent) -> Action {
        match key.code {
            KeyCode::Enter => self.submitted(),
            KeyCode::Backspace if self.input.value().is_empty() => Action::Dismiss,
            _ => {
                self.input.handle_event(&Event::Key(key));
                Action::Nothing
            }
        }
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, bar: Rect) {
        let start = text::width(&self.label) + 2;
        let field =
            Rect { x: bar.x + start, width: bar.width.saturating_sub(start + KEYS_WIDTH), ..bar };
        let scroll = self.input.visual_scroll(field.width.saturating_sub(1).into());
        canvas.put(bar.x + 1, bar.y, &self.label, theme::ACCENT);
        canvas.widget(
            field,
            Paragraph::new(printable(self.input.value())).scroll((0, scroll as u16)),
        );
        let offset = self.input.visual_cursor().saturating_sub(scroll) as u16;
        canvas.caret = Some(Position::new(field.x + offset, bar.y));
        let cancel = Binding::new(KeyCode::Esc, "cancel", Action::Dismiss);
        chrome::key_bar(canvas, bar, &[], &[keys::enter("ok", self.submitted()), cancel]);
    }

    fn submitted(&self) -> Action {
        Action::Dismiss.then(self.question.submitted(self.input.value()))
    }
}
