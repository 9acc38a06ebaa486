//! `benben resume`

use benben_api::call;

use crate::args::{self, GameId};
use crate::context::Context;
use crate::exit::Outcome;

const EXAMPLES: &str = "\
Examples:
  benben resume 3f9a --without 3 --without 4
  benben resume 3f9a --bot east=normal --open west
  benben resume 3f9a --ply 40";

/// Go on from an unfinished game as a new one, without those who are absent
///
/// Everyone who keeps a seat is invited. The old game stays as it is.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    game: GameId,
    /// Go on without this seat
    #[arg(long, value_name = "SEAT")]
    without: Vec<String>,
    /// Let anyone with the ticket take this seat
    #[arg(long, value_name = "SEAT")]
    open: Vec<String>,
    /// Give a seat to a bot
    #[arg(long = "bot", value_name = "SEAT=LEVEL", value_parser = args::pair)]
    bots: Vec<(String, String)>,
    /// Keep only the first N moves
    #[arg(long, value_name = "N")]
    ply: Option<u32>,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let Self { game, without, open, bots, ply } = self;
        let resume =
            call::Resume { id: game.id, ply, without, open, bots: bots.into_iter().collect() };
        super::new::announce(context, context.call(resume)?, true)
    }
}
