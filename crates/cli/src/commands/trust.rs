//! `benben trust`

use benben_api::call;

use crate::args::GameId;
use crate::context::Context;
use crate::exit::Outcome;
use crate::render;

const EXAMPLES: &str = "\
Examples:
  benben trust 3f9a";

/// Let a restored or copied home sign in a game, though no other player can be asked what it lacks
///
/// Use it only if you have not moved in that game since the copy was made. Otherwise your next move
/// shows as signing twice.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    game: GameId,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        context.out.result(&context.call(call::Trust { id: self.game.id })?, render::game::brief)
    }
}
