//! Everything that is printed. Results go to standard output, and the rest to standard error.

use std::fmt::Display;
use std::io::{self, BufRead, IsTerminal, Write};

use benben_api::{Code, Failure};
use console::style;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::exit::Outcome;

/// Where results go, as text or as JSON.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Output {
    json: bool,
}

/// Whether anyone still reads standard output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reader {
    Listening,
    Gone,
}

impl Output {
    pub(crate) fn new(json: bool) -> Self {
        Self { json }
    }

    pub(crate) fn is_json(self) -> bool {
        self.json
    }

    /// Prints a command's result: the value under `--json`, and otherwise the text made from it.
    pub(crate) fn result<T: Serialize + ?Sized, D: Display>(
        self,
        value: &T,
        text: impl FnOnce(&T) -> D,
    ) -> Outcome {
        let printed = if self.json {
            serde_json::to_string(value).map_err(unwritable)?
        } else {
            text(value).to_string()
        };
        self.line(printed.trim_end())?;
        Ok(())
    }

    /// Prints a document that is the same with and without `--json`, but for being in `text`.
    pub(crate) fn document(self, text: &str) -> Outcome {
        self.result(&serde_json::json!({ "text": text }), |_| text)
    }

    /// A closed pipe is no failure, so that `verify | head` still ends with the verdict's status.
    pub(crate) fn line(self, text: &str) -> Result<Reader, Failure> {
        let mut stdout = io::stdout().lock();
        match writeln!(stdout, "{text}").and_then(|()| stdout.flush()) {
            Ok(()) => Ok(Reader::Listening),
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(Reader::Gone),
            Err(error) => Err(unwritable(error)),
        }
    }

    /// Tells a person something that is not the result.
    pub(crate) fn note(self, text: impl Display) {
        // Nobody is left to tell if standard error cannot be written.
        let _ = writeln!(io::stderr(), "{text}");
    }

    pub(crate) fn warn(self, text: impl Display) {
        self.note(format_args!("{} {text}", style("warning:").for_stderr().yellow().bold()));
    }

    pub(crate) fn failure(self, failure: &Failure) {
        let as_json = serde_json::json!({ "error": failure });
        if !self.json || self.line(&as_json.to_string()).is_err() {
            self.note(format_args!("{} {failure}", style("error:").for_stderr().red().bold()));
        }
    }

    /// Whether a person reads the result, so that a question which the command does not need
    /// cannot stall a script that was started from a terminal.
    pub(crate) fn is_attended(self) -> bool {
        self.can_ask() && io::stdout().is_terminal()
    }

    /// Asks a question, and gives the answer if anybody is there to give one.
    pub(crate) fn ask(self, question: impl Display) -> Option<String> {
        if !self.can_ask() {
            return None;
        }
        let _ = write!(io::stderr(), "{question} ");
        let answer = io::stdin().lock().lines().next()?.ok()?;
        Some(answer.trim().to_owned())
    }

    /// Asks for a yes. The answer is no if nobody is there to give one.
    pub(crate) fn confirms(self, question: impl Display) -> bool {
        self.answer(question) == Some(true)
    }

    /// Asks for a yes or a no, if anybody is there to give one.
    pub(crate) fn answer(self, question: impl Display) -> Option<bool> {
        let answer = self.ask(format_args!("{question} [y/N]"))?;
        Some(matches!(answer.to_lowercase().as_str(), "y" | "yes"))
    }

    fn can_ask(self) -> bool {
        !self.json && io::stdin().is_terminal() && io::stderr().is_terminal()
    }

    /// A bar that shows only on a terminal.
    pub(crate) fn progress(self, total: u64, unit: &'static str) -> ProgressBar {
        let style = ProgressStyle::with_template("{bar:40} {pos}/{len} {msg}, {eta} left");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
        ProgressBar::new(total).with_style(style).with_message(unit)
    }
}

fn unwritable(error: impl Display) -> Failure {
    Failure::new(Code::BAD_FILE, format!("cannot write to standard output: {error}"))
}
