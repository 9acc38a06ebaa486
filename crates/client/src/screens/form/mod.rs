//! A list of questions, in which a later one may depend on an earlier answer.

mod new_game;
mod options;
mod resume;

use std::collections::BTreeMap;

use benben_model::{Failure, GameView};

use super::Command;
use crate::{Action, State};

/// One question.
#[derive(Clone)]
pub struct Field {
    /// What its answer is kept under.
    pub id: String,
    /// A word or two.
    pub label: String,
    /// What it means.
    pub help: String,
    /// The values on offer, each with its meaning.
    pub choices: Vec<(String, String)>,
    /// Whether other values may be typed.
    pub is_typed: bool,
    /// Whether it belongs under an earlier question.
    pub is_detail: bool,
    /// The answer so far.
    pub value: String,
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
            is_detail: false,
            value,
        }
    }

    fn typed(self) -> Self {
        Self { is_typed: true, ..self }
    }

    /// What gives it an answer.
    pub fn answer(&self, value: String) -> Command {
        Command::Answer { field: self.id.clone(), value }
    }
}

/// The questions asked so far.
struct Sheet<'a> {
    answers: &'a BTreeMap<String, String>,
    fields: Vec<Field>,
    warning: Option<&'static str>,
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

/// A form as it now stands.
pub struct Filled {
    /// Its questions.
    pub fields: Vec<Field>,
    /// What submitting would do, or why it cannot be done.
    pub submit: Result<Action, Failure>,
    /// What the player should know first.
    pub warning: Option<&'static str>,
}

/// The form for a new game, or for one that goes on from another.
pub struct Form {
    resumed: Option<Box<GameView>>,
    answers: BTreeMap<String, String>,
}

impl Form {
    pub(super) fn new(resumed: Option<Box<GameView>>) -> Self {
        Self { resumed, answers: BTreeMap::new() }
    }

    /// The game that the new one goes on from.
    pub fn resumed(&self) -> Option<&GameView> {
        self.resumed.as_deref()
    }

    /// Asks each question in turn.
    pub fn fill(&self, state: &State) -> Filled {
        let mut sheet = Sheet { answers: &self.answers, fields: Vec::new(), warning: None };
        let submit = match &self.resumed {
            Some(view) => resume::ask(&mut sheet, view),
            None => new_game::ask(&mut sheet, state),
        };
        Filled { fields: sheet.fields, submit, warning: sheet.warning }
    }

    pub(super) fn act(&mut self, action: Action) -> Action {
        if let Action::Screen(Command::Answer { field, value }) = action {
            self.answers.insert(field, value);
        }
        Action::Nothing
    }
}
