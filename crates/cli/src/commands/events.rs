//! `benben events`

use benben_api::Events;

use crate::context::Context;
use crate::exit::Outcome;
use crate::follow::Follower;
use crate::output::Reader;

const EXAMPLES: &str = "\
Examples:
  benben events
  benben events 3f9a | jq -r 'select(.event == \"game\") | .ply'";

/// Print one JSON line for all that happens, until interrupted
///
/// The stream opens with the state of every live game. It carries on if the daemon is restarted,
/// and ends with status 1 if the daemon stays away.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Follow only this game
    id: Option<String>,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let mut follower = Follower::new(context.home()?, context.daemon()?, self.id)?;
        while context.out.line(&follower.next(Events::next_line)?)? == Reader::Listening {}
        Ok(())
    }
}
