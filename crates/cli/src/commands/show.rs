//! `benben show`

use benben_api::view::OpenGame;
use benben_api::{GameView, call};
use benben_protocol::Status;

use crate::args::GameId;
use crate::context::Context;
use crate::exit::Outcome;
use crate::render;

const EXAMPLES: &str = "\
Examples:
  benben show
  benben show 3f9a --json | jq .legal";

/// Draw a game, and say where it stands
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    game: GameId,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let game = context.call(call::Show { id: self.game.id })?;
        context.out.result(&game, |game| match rematch(context, game) {
            Some(invitation) => render::game::with_invitation(game, &invitation),
            None => render::game::whole(game),
        })
    }
}

/// The challenge that follows a finished game, if one waits.
fn rematch(context: &Context, game: &GameView) -> Option<OpenGame> {
    if game.position.status != Status::Finished || game.successor.is_some() {
        return None;
    }
    let challenges = context.call(call::Challenges {}).ok()?;
    challenges.into_iter().find(|challenge| challenge.follows == Some(game.id))
}
