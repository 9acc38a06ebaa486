//! `benben start`

use benben_api::call;

use crate::args::GameId;
use crate::context::Context;
use crate::exit::Outcome;
use crate::render;

const EXAMPLES: &str = "\
Examples:
  benben start 3f9a";

/// Start a game with those whom you have admitted
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    game: GameId,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        context.out.result(&context.call(call::Start { id: self.game.id })?, render::game::brief)
    }
}
