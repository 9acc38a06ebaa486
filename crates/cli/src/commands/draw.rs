//! `benben draw`

use benben_api::ProposalKind;

use crate::context::Context;
use crate::exit::Outcome;
use crate::proposal::Proposal;

const EXAMPLES: &str = "\
Examples:
  benben draw
  benben draw 3f9a --decline";

/// Offer a draw, or answer an offer
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    proposal: Proposal,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        self.proposal.run(context, ProposalKind::Draw, None)
    }
}
