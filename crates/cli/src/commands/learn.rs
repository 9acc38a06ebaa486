//! `benben learn`

use benben_tui::Start;

use crate::args::GameName;
use crate::context::Context;
use crate::exit::Outcome;
use crate::screen::Screen;

const EXAMPLES: &str = "\
Examples:
  benben learn eye-of-ra";

/// Learn a game in a short course, on a real board
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The game to learn
    #[arg(value_parser = GameName)]
    game: Option<String>,
    #[command(flatten)]
    screen: Screen,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let course = benben_rules::games().find(|about| Some(about.id) == self.game.as_deref());
        self.screen.open(context, Start::Learn(course))
    }
}
