//! `benben takeback`

use benben_api::ProposalKind;

use crate::context::Context;
use crate::exit::Outcome;
use crate::proposal::Proposal;

const EXAMPLES: &str = "\
Examples:
  benben takeback
  benben takeback 3f9a --ply 10
  benben takeback 3f9a --accept";

/// Ask to go back to before your last move, or answer such a request
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    proposal: Proposal,
    /// Go back to where N moves stood
    #[arg(long, value_name = "N", conflicts_with_all = ["accept", "decline"])]
    ply: Option<u32>,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        self.proposal.run(context, ProposalKind::Takeback, self.ply)
    }
}
