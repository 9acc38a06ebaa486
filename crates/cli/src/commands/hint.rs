//! `benben hint`

use benben_api::call;
use serde_json::json;

use crate::args::GameId;
use crate::context::Context;
use crate::exit::Outcome;

const EXAMPLES: &str = "\
Examples:
  benben hint";

/// Suggest a move, against bots or where the offer allows hints
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    game: GameId,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let hint = context.call(call::Hint { id: self.game.id })?;
        context.out.result(&json!({ "move": hint }), |_| &hint)
    }
}
