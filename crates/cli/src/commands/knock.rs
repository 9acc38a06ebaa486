//! `benben knock`

use std::time::Duration;

use benben_api::{Failure, GameView, call, waiting};
use benben_protocol::printable;
use console::style;

use crate::context::Context;
use crate::exit::Outcome;
use crate::{args, naming, render};

const EXAMPLES: &str = "\
Examples:
  benben knock 3f9a";

/// Ask the host of a private game in the lobby to let you in
///
/// Both screens show the same few words, so that the host knows that it is you.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The id of the game in `benben lobby`
    id: String,
    /// The seat to ask for
    #[arg(long)]
    seat: Option<String>,
    /// Give up after this long [default: 300]
    #[arg(long, value_name = "SECONDS", value_parser = args::seconds)]
    timeout: Option<Duration>,
    /// Knock once and print the words, without waiting or joining
    #[arg(long, conflicts_with_all = ["seat", "timeout"])]
    no_wait: bool,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        if self.no_wait {
            return context.out.result(&context.call(call::Knock { id: self.id })?, |knocked| {
                knocked.words.clone()
            });
        }
        let timeout_ms = self.timeout.map(Into::into);
        let entry = call::Enter { id: self.id, seat: self.seat, timeout_ms, ..Default::default() };
        context.out.result(&enter(context, entry)?, render::game::brief)
    }
}

/// Knocks, shows the words, and joins once the host agrees.
pub(super) fn enter(context: &Context, entry: call::Enter) -> Result<GameView, Failure> {
    let knock = call::Knock { id: entry.id.clone() };
    naming::ask_before(context, knock.clone())?;
    let mut daemon = context.daemon()?;
    let words = style(printable(&daemon.call(knock)?.words)).for_stderr().bold();
    context.out.note(format_args!("Waiting for the host, whose screen shows: {words}"));
    waiting::enter(&mut daemon, entry)
}
