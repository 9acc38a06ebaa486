//! What takes the keys from a screen for a moment: a menu, a page to read or a line to type.

mod menu;
mod page;
mod prompt;

use benben_client::Dialog as Question;
use ratatui::crossterm::event::{KeyCode, KeyEvent};
use ratatui::layout::{Constraint, Rect};
use ratatui::widgets::{Block, BorderType, Clear, Padding};

use crate::action::Action;
use crate::canvas::Canvas;
use crate::keys::{Binding, bind};
use crate::{text, theme};
use menu::Menu;
pub(crate) use page::Page;
use prompt::Prompt;

#[derive(Clone)]
pub(crate) enum Dialog {
    Menu(Menu),
    Page(Page),
    Prompt(Prompt),
}

impl From<Question> for Dialog {
    fn from(question: Question) -> Self {
        match question {
            // No comes first, so that Enter alone does nothing rash.
            Question::Confirm { title, question, no, yes } => {
                let items = vec![bind('n', no.0, no.1), bind('y', yes.0, yes.1)];
                Self::Menu(Menu::new(&title, &question, items))
            }
            Question::Choose { title, question, choices } => {
                let keys = ('1'..='9').chain('a'..='z').cycle();
                let items =
                    keys.zip(choices).map(|(key, (label, action))| bind(key, label, action));
                Self::Menu(Menu::new(&title, &question, items.collect()))
            }
            Question::Prompt(question) => Self::Prompt(Prompt::new(question)),
        }
    }
}

impl Dialog {
    /// Every key of a screen, as a menu.
    pub(crate) fn help(keys: Vec<Binding>) -> Self {
        let keys = keys.into_iter().filter(|key| !matches!(key.click, Some(Action::Help)));
        Self::Menu(Menu::new("Keys", "", keys.collect()))
    }

    pub(crate) fn press(&mut self, key: KeyEvent, body: Rect) -> Action {
        match self {
            _ if key.code == KeyCode::Esc => Action::Dismiss,
            Self::Menu(menu) => menu.press(key.code),
            Self::Page(page) => page.press(key.code, body),
            Self::Prompt(prompt) => prompt.press(key),
        }
    }

    pub(crate) fn paste(&mut self, text: &str) {
        if let Self::Prompt(prompt) = self {
            prompt.paste(text);
        }
    }

    pub(crate) fn draw(&self, canvas: &mut Canvas, body: Rect, bar: Rect) {
        let outside =
            if matches!(self, Self::Prompt(_)) { Action::Nothing } else { Action::Dismiss };
        canvas.target(canvas.area(), outside);
        match self {
            Self::Menu(menu) => menu.draw(canvas, body, bar),
            Self::Page(page) => page.draw(canvas, body, bar),
            Self::Prompt(prompt) => prompt.draw(canvas, bar),
        }
    }
}

/// Draws a box with room for `width` columns and `rows`, if they fit, and gives its inside.
fn frame(canvas: &mut Canvas, body: Rect, title: &str, width: u16, rows: usize) -> Rect {
    let height = rows.saturating_add(2).min(body.height.into()) as u16;
    let area = body.centered(Constraint::Length(width + 4), Constraint::Length(height));
    let block = Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(theme::ACCENT)
        .padding(Padding::horizontal(1))
        .title(format!(" {} ", text::fit(title, width).trim_end()));
    let inside = block.inner(area);
    canvas.widget(area, Clear);
    canvas.widget(area, block);
    canvas.target(area, Action::Nothing);
    inside
}

fn close() -> Binding {
    Binding::new(KeyCode::Esc, "close", Action::Dismiss)
}
