//! `benben lobby`

use benben_api::call;

use crate::context::Context;
use crate::exit::Outcome;
use crate::render;

const EXAMPLES: &str = "\
Examples:
  benben lobby";

/// List the open games on this network and on your hubs
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        context.out.result(&context.call(call::Lobby {})?, |games| match games.is_empty() {
            true => "No open games. `benben new GAME --public` lists one for everyone nearby."
                .to_owned(),
            false => {
                format!("{}\n\n`benben join ID` takes a seat.", render::lists::open_games(games))
            }
        })
    }
}
