//! `benben open`

use benben_tui::Start;

use crate::args::GameId;
use crate::context::Context;
use crate::exit::Outcome;
use crate::screen::Screen;

const EXAMPLES: &str = "\
Examples:
  benben open 3f9a";

/// Open one of your games in the terminal client
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    game: GameId,
    #[command(flatten)]
    screen: Screen,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        self.screen.open(context, Start::Open(self.game.id))
    }
}
