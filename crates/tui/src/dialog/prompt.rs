//! A line to type, in place of the key bar.

use std::sync::Arc;

use benben_protocol::{limits, printable};
use ratatui::crossterm::event::{Event, KeyCode, KeyEvent};
use ratatui::layout::{Position, Rect};
use ratatui::widgets::Paragraph;
use tui_input::Input;
use tui_input::backend::crossterm::EventHandler;

use super::Dialog;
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
    /// What Enter alone gives. If that is empty too, it closes the prompt.
    default: String,
    submit: Arc<dyn Fn(String) -> Action + Send + Sync>,
}

impl Prompt {
    pub(crate) fn new(
        label: impl Into<String>,
        submit: impl Fn(String) -> Action + Send + Sync + 'static,
    ) -> Self {
        Self {
            label: label.into(),
            input: Input::default(),
            default: String::new(),
            submit: Arc::new(submit),
        }
    }

    /// The same prompt, with some text already typed.
    pub(crate) fn with(mut self, text: &str) -> Self {
        self.paste(text);
        self
    }

    /// The same prompt, with an answer that Enter alone gives.
    pub(crate) fn or(self, default: &str) -> Self {
        let shown = text::fit(default, DEFAULT_WIDTH);
        let label = format!("{} [{}]:", self.label.trim_end_matches(':'), shown.trim_end());
        Self { label, default: default.to_owned(), ..self }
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
        match self.input.value().trim() {
            "" if self.default.is_empty() => Action::Dismiss,
            "" => Action::Dismiss.then((self.submit)(self.default.clone())),
            typed => Action::Dismiss.then((self.submit)(typed.to_owned())),
        }
    }
}

impl From<Prompt> for Action {
    fn from(prompt: Prompt) -> Self {
        Dialog::Prompt(prompt).into()
    }
}
