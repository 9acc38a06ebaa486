//! `benben rematch`

use benben_api::call;

use crate::args::GameId;
use crate::context::Context;
use crate::exit::Outcome;

const EXAMPLES: &str = "\
Examples:
  benben rematch 3f9a";

/// Offer the same game to the same players, with the seats moved on by one
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    game: GameId,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        super::new::announce(context, context.call(call::Rematch { id: self.game.id })?, true)
    }
}
