//! Questions that interrupt a screen.

use std::sync::Arc;

use crate::Action;

/// A question. Closing it does nothing.
#[derive(Clone)]
pub enum Dialog {
    /// No or yes. No is the default.
    Confirm {
        /// A few words.
        title: String,
        /// What is at stake.
        question: String,
        /// The words for no, and what it does.
        no: (String, Action),
        /// The same for yes.
        yes: (String, Action),
    },
    /// One of a list.
    Choose {
        /// A few words.
        title: String,
        /// More words, or none.
        question: String,
        /// The words for each answer, and what it does.
        choices: Vec<(String, Action)>,
    },
    /// A line of text.
    Prompt(Prompt),
}

impl Dialog {
    /// Asks before something that cannot be undone.
    pub fn confirm(title: &str, question: &str, yes: &str, action: Action) -> Self {
        Self::Confirm {
            title: title.to_owned(),
            question: question.to_owned(),
            no: ("No".to_owned(), Action::Nothing),
            yes: (yes.to_owned(), action),
        }
    }

    /// Asks for one of a list.
    pub fn choose(
        title: &str,
        question: &str,
        choices: impl IntoIterator<Item = (String, Action)>,
    ) -> Self {
        let choices = choices.into_iter().collect();
        Self::Choose { title: title.to_owned(), question: question.to_owned(), choices }
    }
}

/// Asks for a line of text.
#[derive(Clone)]
pub struct Prompt {
    /// What is asked for.
    pub label: String,
    /// What is typed already.
    pub text: String,
    /// What an empty line stands for. If this is empty too, an empty line closes the prompt.
    pub default: String,
    submit: Arc<dyn Fn(String) -> Action + Send + Sync>,
}

impl Prompt {
    /// A prompt, and what its answer leads to.
    pub fn new(
        label: impl Into<String>,
        submit: impl Fn(String) -> Action + Send + Sync + 'static,
    ) -> Self {
        let (text, default) = Default::default();
        Self { label: label.into(), text, default, submit: Arc::new(submit) }
    }

    /// The same prompt, with some text already typed.
    #[must_use]
    pub fn with(self, text: &str) -> Self {
        Self { text: text.to_owned(), ..self }
    }

    /// What a line leads to.
    pub fn submitted(&self, line: &str) -> Action {
        match line.trim() {
            "" if self.default.is_empty() => Action::Nothing,
            "" => (self.submit)(self.default.clone()),
            typed => (self.submit)(typed.to_owned()),
        }
    }
}
