//! What draws, pauses and takebacks share.

use benben_api::{ProposalKind, call};

use crate::args::GameId;
use crate::context::Context;
use crate::exit::Outcome;
use crate::render;

#[derive(Debug, clap::Args)]
pub(crate) struct Proposal {
    #[command(flatten)]
    game: GameId,
    /// Agree to it if it has been proposed, and never propose it
    #[arg(long, conflicts_with = "decline")]
    accept: bool,
    /// Turn it down
    #[arg(long)]
    decline: bool,
}

impl Proposal {
    pub(crate) fn run(self, context: &Context, kind: ProposalKind, ply: Option<u32>) -> Outcome {
        let (id, kind) = (self.game.id, Some(kind));
        let game = if self.accept || self.decline {
            context.call(call::Answer { id, kind, agree: self.accept })?
        } else {
            context.call(call::Propose { id, kind, ply })?
        };
        context.out.result(&game, render::game::whole)
    }
}
