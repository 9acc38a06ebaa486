//! `benben watch`

use benben_api::call;

use super::join::{self, Invitation};
use crate::context::Context;
use crate::exit::Outcome;
use crate::render;

const EXAMPLES: &str = "\
Examples:
  benben watch benben1abc...";

/// Follow a game without playing
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    invitation: Invitation,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let watch =
            call::Join { ticket: self.invitation.read()?, watch: true, ..Default::default() };
        join::report(context, &join::enter(context, watch)?, render::game::whole)
    }
}
