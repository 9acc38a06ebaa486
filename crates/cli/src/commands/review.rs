//! `benben review`

use benben_api::GameView;
use benben_tui::Start;

use crate::context::Context;
use crate::exit::Outcome;
use crate::records::GameOrFile;
use crate::screen::Screen;

const EXAMPLES: &str = "\
Examples:
  benben review 3f9a
  benben review game.json";

/// Step through a game or a record, and try other moves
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
        let start = match self.subject.record()? {
            Some(ledger) => Start::Record(Box::new(GameView::of(&ledger))),
            None => Start::Review(self.subject.id),
        };
        self.screen.open(context, start)
    }
}
