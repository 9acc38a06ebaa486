//! How a command ends, and the exit status for each way.

use std::process::ExitCode;

use benben_api::{Code, Failure};
use clap::error::ErrorKind;

use crate::output::Output;

const WRONG_USAGE: u8 = 2;

pub(crate) type Outcome<T = ()> = Result<T, Stop>;

/// Why a command does not succeed.
#[derive(Debug)]
pub(crate) enum Stop {
    /// A failure that is still to be reported.
    Failed(Failure),
    /// A check failed, and the output has said so.
    Unsatisfied,
}

impl<E: Into<Failure>> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

/// Ends a check whose findings have been printed.
pub(crate) fn passed_if(all_is_well: bool) -> Outcome {
    if all_is_well { Ok(()) } else { Err(Stop::Unsatisfied) }
}

pub(crate) fn usage(message: impl std::fmt::Display) -> Failure {
    Failure::new(Code::USAGE, message)
}

pub(crate) fn after_running(outcome: Outcome, out: Output) -> ExitCode {
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(Stop::Unsatisfied) => ExitCode::FAILURE,
        Err(Stop::Failed(failure)) => {
            out.failure(&failure);
            if failure.code == Code::USAGE { WRONG_USAGE.into() } else { ExitCode::FAILURE }
        }
    }
}

/// clap stops with an error for `--help` and `--version` too.
pub(crate) fn after_parsing(error: &clap::Error, out: Output) -> ExitCode {
    if error.use_stderr() && out.is_json() {
        return after_running(Err(usage(in_one_line(error)).into()), out);
    }
    // Nobody is left to tell if the help cannot be written.
    let _ = error.print();
    if error.use_stderr() { WRONG_USAGE.into() } else { ExitCode::SUCCESS }
}

fn in_one_line(error: &clap::Error) -> String {
    if error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand {
        return "a subcommand is missing; --help lists them".to_owned();
    }
    let text = error.to_string();
    let paragraphs = text.trim_start_matches("error: ").split("\n\n");
    let causes = paragraphs.filter(|paragraph| !paragraph.starts_with("For more information"));
    let joined = |paragraph: &str| paragraph.split_whitespace().collect::<Vec<_>>().join(" ");
    causes.map(joined).collect::<Vec<_>>().join("; ")
}
