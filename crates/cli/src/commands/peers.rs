//! `benben peers`

use benben_api::call;

use crate::context::Context;
use crate::exit::Outcome;
use crate::render;

const EXAMPLES: &str = "\
Examples:
  benben peers";

/// List the daemons that yours is connected to
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        context.out.result(&context.call(call::Peers {})?, |peers| {
            if peers.is_empty() {
                "Nobody is connected. `benben doctor` says why.".to_owned()
            } else {
                render::lists::peers(peers)
            }
        })
    }
}
