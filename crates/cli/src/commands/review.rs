//! `benben review`

use benben_api::GameView;
use benben_tui::Start;

use crate::context::Context;
use crate::exit::Outcome;
use crate::records::{GameFile, GameOrFile};
use crate::screen::Screen;

const EXAMPLES: &str = "\
Examples:
  benben review 3f9a
  benben review game.json
  benben review game.sgf   Benben's own SGF, which is marked as unsigned";

/// See where a game was won or lost, try other moves, and keep notes
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    subject: GameOrFile,
    #[command(flatten)]
    screen: Screen,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let start = match self.subject.file()? {
            Some(GameFile::Record(ledger)) => Start::Record(Box::new(GameView::of(&ledger))),
            Some(GameFile::Sgf(study)) => Start::Unsigned(study),
            None => Start::Review(self.subject.id),
        };
        self.screen.open(context, start)
    }
}
