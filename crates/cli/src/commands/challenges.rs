//! `benben challenges`

use benben_api::call;

use crate::context::Context;
use crate::exit::Outcome;
use crate::render;

const EXAMPLES: &str = "\
Examples:
  benben challenges";

/// List the challenges that wait for your answer
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let advice = "Answer with `benben accept ID` or `benben decline ID`.";
        context.out.result(&context.call(call::Challenges {})?, |games| {
            if games.is_empty() {
                "No challenges.".to_owned()
            } else {
                format!("{}\n\n{advice}", render::lists::open_games(games))
            }
        })
    }
}
