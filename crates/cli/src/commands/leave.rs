//! `benben leave`

use benben_api::call;

use crate::args::GameId;
use crate::context::Context;
use crate::exit::Outcome;

const EXAMPLES: &str = "\
Examples:
  benben leave 3f9a
  benben cancel 3f9a   The same";

/// Give up your seat before the start, or cancel your offer
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES, visible_alias = "cancel")]
pub(crate) struct Args {
    #[command(flatten)]
    game: GameId,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let game = context.call(call::Leave { id: self.game.id })?;
        context.out.result(&game, |game| {
            let done = if game.hosting { "cancelled" } else { "left" };
            format!("You have {done} game {}.", game.id.short())
        })
    }
}
