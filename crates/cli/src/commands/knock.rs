//! `benben knock`

use std::time::{Duration, Instant};

use benben_api::{Code, Failure, call};
use console::style;

use crate::context::Context;
use crate::exit::Outcome;
use crate::{args, render};

const PATIENCE: Duration = Duration::from_secs(300);
const PAUSE: Duration = Duration::from_millis(500);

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
        let ticket = until_admitted(context, &self.id, self.timeout)?;
        let game = context.call(call::Join { ticket, seat: self.seat, ..Default::default() })?;
        context.out.result(&game, render::game::brief)
    }
}

/// Knocks until the host gives out the ticket.
pub(super) fn until_admitted(
    context: &Context,
    id: &str,
    timeout: Option<Duration>,
) -> Result<String, Failure> {
    let (mut daemon, began) = (context.daemon()?, Instant::now());
    let mut knock = || daemon.call(call::Knock { id: id.to_owned() });
    let mut knocked = knock()?;
    let words = style(&knocked.words).for_stderr().bold();
    context.out.note(format_args!("Waiting for the host, whose screen shows: {words}"));
    loop {
        if let Some(ticket) = knocked.ticket {
            return Ok(ticket);
        }
        if began.elapsed() >= timeout.unwrap_or(PATIENCE) {
            let message = "the host has not answered; ask them to run `benben admit`";
            return Err(Failure::new(Code::TIMEOUT, message));
        }
        std::thread::sleep(PAUSE);
        knocked = knock()?;
    }
}
