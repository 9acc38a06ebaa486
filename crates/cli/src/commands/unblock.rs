//! `benben unblock`

use benben_api::call;

use crate::context::Context;
use crate::exit::Outcome;
use crate::render;

const EXAMPLES: &str = "\
Examples:
  benben unblock Mallory";

/// Lift a block, and forget the key
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A friend's or a player's name, a key, or the start of a key
    who: String,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let unblock = call::Unblock { who: self.who };
        context.out.result(context.call(unblock)?.as_slice(), render::lists::friends)
    }
}
