//! A question with a list of answers.

use benben_client::screens::stepped;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::action::Action;
use crate::canvas::Canvas;
use crate::keys::{self, Binding};
use crate::{chrome, text, theme};

const WIDTH: u16 = 52;

#[derive(Clone)]
pub(crate) struct Menu {
    title: String,
    question: String,
    items: Vec<Binding>,
    selected: usize,
    /// Why the last key did nothing.
    remark: Option<&'static str>,
}

impl Menu {
    pub(crate) fn new(title: &str, question: &str, items: Vec<Binding>) -> Self {
        Self {
            title: title.to_owned(),
            question: question.to_owned(),
            items,
            selected: 0,
            remark: None,
        }
    }

    pub(super) fn press(&mut self, key: KeyCode) -> Action {
        self.remark = None;
        let step = match key {
            KeyCode::Up | KeyCode::BackTab => -1,
            KeyCode::Down | KeyCode::Tab => 1,
            KeyCode::Enter => return self.items.get(self.selected).map(pick).unwrap_or_default(),
            KeyCode::Char('q' | '?') => return Action::Dismiss,
            key => {
                if let Some(action) = keys::lookup(self.items.clone(), key) {
                    return Action::Dismiss.then(action);
                }
                self.remark = Some(keys::why_unbound(key));
                return Action::Nothing;
            }
        };
        self.selected = stepped(self.selected, step, self.items.len());
        Action::Nothing
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, body: Rect, bar: Rect) {
        let mut question = Vec::new();
        if !self.question.is_empty() {
            question = text::wrap(&self.question, WIDTH, theme::PLAIN);
            question.push(Line::default());
        }
        let rows = question.len() + self.items.len();
        // It stands low, so that the board that it asks about stays in view.
        let height = body.height.min(rows.saturating_add(3).try_into().unwrap_or(u16::MAX));
        let low = Rect { y: body.bottom() - height, height, ..body };
        let inside = super::frame(canvas, low, &self.title, WIDTH, rows);
        if let Some(remark) = self.remark {
            canvas.put(inside.x, inside.bottom(), &format!(" {remark} "), theme::WARNING);
        }
        let list = canvas.lines(inside, question);
        let names = self.items.iter().map(|item| text::width(&item.name)).max().unwrap_or_default();
        let first = text::first_in_view(self.selected, self.items.len(), list.height);
        for (row, (index, item)) in list.rows().zip(self.items.iter().enumerate().skip(first)) {
            let (mark, style) = theme::choice(index == self.selected);
            let name =
                Span::styled(format!("{mark} {} ", text::fit(&item.name, names)), theme::ACCENT);
            let label = text::fit(&format!(" {}", item.label), WIDTH.saturating_sub(names + 3));
            canvas.widget(row, Line::from(vec![name, Span::styled(label, style)]));
            canvas.target(row, pick(item));
        }
        let choose = self.items.get(self.selected).map(pick).unwrap_or_default();
        let keys = [keys::up_down("move", |_| Action::Nothing), keys::enter("choose", choose)];
        chrome::key_bar(canvas, bar, &keys, &[super::close()]);
    }
}

fn pick(item: &Binding) -> Action {
    Action::Dismiss.then(item.click.clone().unwrap_or_default())
}
