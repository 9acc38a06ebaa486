//! `benben play`

use benben_api::call;
use benben_bots::Level;
use benben_protocol::Clock;
use benben_tui::Start;

use crate::args::{self, GameName, SetupFlags};
use crate::context::Context;
use crate::exit::Outcome;
use crate::screen::Screen;

const EXAMPLES: &str = "\
Examples:
  benben play
  benben play eye-of-ra --bot normal --seat white
  benben play gnaqush --players 4 --guest Grace --bot hard";

/// Open a board against bots, or for several people at one keyboard
///
/// Seats that are left free get a bot.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The game to play
    #[arg(value_parser = GameName)]
    game: Option<String>,
    #[command(flatten)]
    setup: SetupFlags,
    /// The level of a bot. It can be repeated [default: easy]
    #[arg(long = "bot", value_name = "LEVEL", value_parser = args::level(), ignore_case = true)]
    bots: Vec<Level>,
    /// Another person at this keyboard. It can be repeated
    #[arg(long = "guest", value_name = "NAME")]
    guests: Vec<String>,
    /// Your own seat, by number or by name
    #[arg(long)]
    seat: Option<String>,
    /// A limit for each move (30s/move), or a bank with an increment (10m+5s)
    #[arg(long, value_name = "SPEC")]
    clock: Option<Clock>,
    #[command(flatten)]
    screen: Screen,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let game = call::New {
            game: self.game.unwrap_or_default(),
            players: self.setup.players,
            options: self.setup.options,
            bots: self.bots.iter().map(ToString::to_string).collect(),
            guests: self.guests,
            seat: self.seat,
            clock: self.clock.map(|clock| clock.to_string()),
            ..Default::default()
        };
        self.screen.open(context, Start::Play(Box::new(game)))
    }
}
