//! `benben claim`

use benben_api::call;

use crate::args::GameId;
use crate::context::Context;
use crate::exit::Outcome;
use crate::render;

const EXAMPLES: &str = "\
Examples:
  benben claim 3f9a";

/// Call the player on turn late, by the clock of this computer alone
///
/// The daemon does this by itself when it can reach that player or a hub. With neither, it cannot
/// tell who lost the connection, and leaves the choice to you.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    game: GameId,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        context.out.result(&context.call(call::Claim { id: self.game.id })?, render::game::brief)
    }
}
