//! `benben resign`

use benben_api::{Code, Failure, call, titled};

use crate::args::GameId;
use crate::context::Context;
use crate::exit::Outcome;
use crate::render;

const EXAMPLES: &str = "\
Examples:
  benben resign
  benben resign 3f9a --yes";

/// Give up a game
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    game: GameId,
    /// Do not ask first
    #[arg(short, long)]
    yes: bool,
    /// The seat that resigns, if several people play at this computer
    #[arg(long)]
    seat: Option<String>,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        if !self.yes {
            let game = context.call(call::Show { id: self.game.id.clone() })?;
            let question = format!("Resign {} {}?", titled(game.game.as_str()), game.id.short());
            if !context.out.confirms(question) {
                let message = "resigning cannot be undone; add --yes to do it";
                return Err(Failure::new(Code::NEEDS_CONFIRMATION, message).into());
            }
        }
        let game = context.call(call::Resign { id: self.game.id, seat: self.seat })?;
        context.out.result(&game, render::game::brief)
    }
}
