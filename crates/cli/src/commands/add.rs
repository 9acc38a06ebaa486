//! `benben add`

use benben_api::call;
use benben_bots::Level;

use crate::args::{self, GameId};
use crate::context::Context;
use crate::exit::Outcome;
use crate::render;

const EXAMPLES: &str = "\
Examples:
  benben add 3f9a --bot normal
  benben add 3f9a --guest Grace --seat east";

/// Seat a bot, or another person at this keyboard, in an open game
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    game: GameId,
    /// The level of the bot
    #[arg(long, value_name = "LEVEL", value_parser = args::level(), ignore_case = true, required_unless_present = "guest")]
    bot: Option<Level>,
    /// The name of the person
    #[arg(long, value_name = "NAME", conflicts_with = "bot")]
    guest: Option<String>,
    /// The seat to ask for
    #[arg(long)]
    seat: Option<String>,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let bot = self.bot.map(|level| level.to_string());
        let add = call::AddPlayer { id: self.game.id, bot, guest: self.guest, seat: self.seat };
        context.out.result(&context.call(add)?, render::game::brief)
    }
}
