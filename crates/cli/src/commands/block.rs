//! `benben block`

use benben_api::call;

use crate::context::Context;
use crate::exit::Outcome;
use crate::render;

const EXAMPLES: &str = "\
Examples:
  benben block Mallory";

/// Refuse all connections and challenges from a key
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A friend's or a player's name, a key, or the start of a key
    who: String,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let block = call::SetFriend { who: self.who, blocked: true, ..Default::default() };
        context.out.result(context.call(block)?.as_slice(), render::lists::friends)
    }
}
