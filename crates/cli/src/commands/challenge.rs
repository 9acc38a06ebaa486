//! `benben challenge`

use crate::args::GameName;
use crate::context::Context;
use crate::exit::Outcome;
use crate::offer::Terms;

const EXAMPLES: &str = "\
Examples:
  benben challenge Ann gnaqush
  benben challenge Ann eye-of-ra --players 3 --challenge Bob";

/// Invite a friend to a game, with no ticket to send
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A friend's or a player's name, a key, or the start of a key
    who: String,
    /// The game to play
    #[arg(value_parser = GameName)]
    game: String,
    #[command(flatten)]
    terms: Terms,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        super::new::offer(context, self.terms.offer(self.game, Some(self.who))?)
    }
}
