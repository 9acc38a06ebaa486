//! A list of questions, with the one in hand explained beside it.

mod new_game;
mod options;
mod resume;

use std::collections::BTreeMap;

use benben_api::{Failure, call};
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::{Line, Span};

use super::{Command, Screen};
use crate::action::Action;
use crate::canvas::Canvas;
use crate::dialog::Prompt;
use crate::keys::{self, Binding, bind};
use crate::state::{DaemonState, Update};
use crate::{chrome, text, theme};
pub(super) use new_game::NewGame;
pub(super) use resume::Resume;

const LABEL: u16 = 13;
const VALUE: u16 = 22;

/// What a form asks, and what it does with the answers.
pub(super) trait Questions {
    fn title(&self) -> String;

    /// Asks each question of `sheet` in turn, and gives what submitting would do.
    fn ask(&self, sheet: &mut Sheet, state: &DaemonState) -> Result<Action, Failure>;
}

/// One question.
#[derive(Clone, Default)]
pub(super) struct Field {
    /// What its answer is kept under.
    id: String,
    label: String,
    help: String,
    /// The values on offer, each with its meaning.
    choices: Vec<(String, String)>,
    /// Whether other values may be typed.
    is_typed: bool,
    value: String,
}

impl Field {
    /// A question whose first choice is its answer until another is given.
    fn new<V: ToString, H: ToString>(
        label: &str,
        help: &str,
        choices: impl IntoIterator<Item = (V, H)>,
    ) -> Self {
        let choices: Vec<_> = choices
            .into_iter()
            .map(|(value, help)| (value.to_string(), help.to_string()))
            .collect();
        let value = choices.first().map(|(value, _)| value.clone()).unwrap_or_default();
        Self {
            id: label.to_owned(),
            label: label.to_owned(),
            help: help.to_owned(),
            choices,
            is_typed: false,
            value,
        }
    }

    fn typed(self) -> Self {
        Self { is_typed: true, ..self }
    }

    fn answer(&self, value: String) -> Command {
        Command::Answer { field: self.id.clone(), value }
    }

    /// The answer that is `by` choices on from this one, going round.
    fn turned(&self, by: isize) -> Command {
        let at = self.choices.iter().position(|(value, _)| *value == self.value);
        let next = at.map_or(0, |at| {
            (at + self.choices.len()).saturating_add_signed(by) % self.choices.len()
        });
        self.answer(self.choices.get(next).map_or(&self.value, |(value, _)| value).clone())
    }
}

/// The questions asked so far. A later one may depend on an earlier answer.
pub(super) struct Sheet<'a> {
    answers: &'a BTreeMap<String, String>,
    fields: Vec<Field>,
}

impl Sheet<'_> {
    /// Adds a question, and gives its answer.
    fn ask(&mut self, mut field: Field) -> String {
        let fits = |answer: &&String| {
            field.is_typed || field.choices.iter().any(|(value, _)| value == *answer)
        };
        if let Some(answer) = self.answers.get(&field.id).filter(fits) {
            field.value = answer.clone();
        }
        let value = field.value.clone();
        self.fields.push(field);
        value
    }
}

pub(super) struct Form<Q> {
    questions: Q,
    answers: BTreeMap<String, String>,
    selected: usize,
}

impl<Q: Questions> Form<Q> {
    pub(super) fn new(questions: Q) -> Self {
        Self { questions, answers: BTreeMap::new(), selected: 0 }
    }

    fn fill(&self, state: &DaemonState) -> (Vec<Field>, Result<Action, Failure>) {
        let mut sheet = Sheet { answers: &self.answers, fields: Vec::new() };
        let submit = self.questions.ask(&mut sheet, state);
        (sheet.fields, submit)
    }

    fn draw_fields(&self, canvas: &mut Canvas, area: Rect, fields: &[Field]) {
        let list = Rect { height: area.height - 1, ..area };
        let first = text::first_in_view(self.selected, fields.len(), list.height);
        for (row, (index, field)) in list.rows().zip(fields.iter().enumerate().skip(first)) {
            let is_selected = index == self.selected;
            let (mark, style) = theme::choice(is_selected);
            let [less, more] =
                if is_selected && field.choices.len() > 1 { ["◂", "▸"] } else { [" "; 2] };
            let line = Line::from(vec![
                Span::styled(format!("{mark} "), theme::ACCENT),
                Span::styled(text::fit(&field.label, LABEL), theme::STRONG),
                Span::styled(format!("{less} {} {more}", text::fit(&field.value, VALUE)), style),
            ]);
            canvas.widget(row, line);
            canvas.target(row, if is_selected { field.turned(1) } else { Command::Select(index) });
            if is_selected {
                canvas.target(Rect { x: row.x + 2 + LABEL, width: 2, ..row }, field.turned(-1));
            }
        }
        if first + usize::from(list.height) < fields.len() {
            canvas.put(list.x + 2, list.bottom(), "↓ more", theme::QUIET);
        }
    }
}

fn explain(canvas: &mut Canvas, area: Rect, field: &Field) {
    let left = canvas.heading(area, field.label.trim());
    let left = canvas.paragraph(left, &field.help, theme::PLAIN);
    let mut left = canvas.skip(left);
    for (value, help) in field.choices.iter().filter(|(_, help)| !help.is_empty()) {
        let style = if *value == field.value { theme::ACCENT } else { theme::QUIET };
        let rest = canvas.lines(left, text::hang(&format!("{value}: {help}"), left.width, style));
        canvas.target(Rect { height: rest.y - left.y, ..left }, field.answer(value.clone()));
        left = rest;
    }
}

impl<Q: Questions> Screen for Form<Q> {
    fn title(&self, _: &DaemonState) -> String {
        self.questions.title()
    }

    fn keys(&self, state: &DaemonState) -> Vec<Binding> {
        let (fields, submit) = self.fill(state);
        let start = Binding::new(KeyCode::Enter, "start", submit.unwrap_or_else(Action::refuse));
        let mut keys = vec![start, keys::up_down("choose", Command::Step)];
        if let Some(field) = fields.get(self.selected).cloned() {
            keys.push(keys::left_right("change", |by| field.turned(by)));
            if field.is_typed {
                let label = format!("{}:", field.label.trim());
                keys.push(bind(
                    'e',
                    "type a value",
                    Prompt::new(label, move |value| field.answer(value).into()),
                ));
            }
        }
        keys
    }

    fn draw(&self, state: &DaemonState, canvas: &mut Canvas, area: Rect) {
        let [body, message] = chrome::page(area);
        let columns = [Constraint::Length(2 + LABEL + VALUE + 4), Constraint::Fill(1)];
        let [list, help] = body.layout(&Layout::horizontal(columns).spacing(2));
        let (fields, submit) = self.fill(state);
        self.draw_fields(canvas, list, &fields);
        if let Some(field) = fields.get(self.selected) {
            explain(canvas, help, field);
        }
        let (words, style) = match submit {
            Ok(_) => ("Change what you like, and press Enter to start.".to_owned(), theme::PLAIN),
            Err(failure) => (format!("! {failure}"), theme::WARNING),
        };
        chrome::message(canvas, message, state, &words, style);
    }

    fn act(&mut self, state: &DaemonState, action: Action) -> Action {
        match action {
            Action::Screen(Command::Step(by)) => {
                self.selected = text::stepped(self.selected, by, self.fill(state).0.len())
            }
            Action::Screen(Command::Select(index)) => self.selected = index,
            Action::Screen(Command::Answer { field, value }) => {
                drop(self.answers.insert(field, value))
            }
            _ => {}
        }
        Action::Nothing
    }

    fn needs(&self) -> Action {
        Action::fetch(call::Friends {}, Update::Friends)
    }
}
