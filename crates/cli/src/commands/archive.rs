//! `benben archive`

use benben_api::call;

use crate::args::GameId;
use crate::context::Context;
use crate::exit::Outcome;

const EXAMPLES: &str = "\
Examples:
  benben archive 3f9a
  benben archive 3f9a --undo";

/// Put away a game that nobody will finish
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    game: GameId,
    /// Bring the game back
    #[arg(long)]
    undo: bool,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let game = context.call(call::Archive { id: self.game.id, undo: self.undo })?;
        let id = game.id.short();
        context.out.result(&game, |_| {
            if self.undo {
                format!("Game {id} is back.")
            } else {
                format!("Game {id} is archived. `benben archive {id} --undo` brings it back.")
            }
        })
    }
}
