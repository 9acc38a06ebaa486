//! `benben pause`

use benben_api::ProposalKind;

use crate::context::Context;
use crate::exit::Outcome;
use crate::proposal::Proposal;

const EXAMPLES: &str = "\
Examples:
  benben pause
  benben pause 3f9a --accept";

/// Ask to stop the clock until the next move, or answer such a request
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    proposal: Proposal,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        self.proposal.run(context, ProposalKind::Pause, None)
    }
}
