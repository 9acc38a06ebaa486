//! `benben puzzles`

use benben_bots::puzzle::Grade;
use benben_tui::Start;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::args::GameName;
use crate::context::Context;
use crate::exit::Outcome;
use crate::screen::Screen;

const EXAMPLES: &str = "\
Examples:
  benben puzzles
  benben puzzles gnaqush --grade hard";

/// Solve puzzles, or find better moves in your own games
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The game [default: a list of all that there is, and how much of it you have done]
    #[arg(value_parser = GameName)]
    game: Option<String>,
    /// How hard the puzzles are
    #[arg(long, default_value = "easy", value_parser = grade(), ignore_case = true, requires = "game")]
    grade: Grade,
    #[command(flatten)]
    screen: Screen,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let about = benben_rules::games().find(|about| Some(about.id) == self.game.as_deref());
        let start = about.map_or(Start::Learn(None), |about| Start::Puzzles(about, self.grade));
        self.screen.open(context, start)
    }
}

fn grade() -> impl TypedValueParser<Value = Grade> {
    PossibleValuesParser::new(Grade::ALL.map(Grade::name)).try_map(|name| {
        let named = Grade::ALL.into_iter().find(|grade| grade.name().eq_ignore_ascii_case(&name));
        named.ok_or("there is no such grade")
    })
}
