//! `benben resign`

use benben_api::{Code, Failure, call, game_title};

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
        let mut resign = call::Resign { id: self.game.id, seat: self.seat };
        if !self.yes {
            resign = confirmed(context, resign)?;
        }
        context.out.result(&context.call(resign)?, render::game::brief)
    }
}

/// Asks, and gives a call that names the very game and seat that the question did. With no id,
/// the daemon would choose again, and might choose another.
fn confirmed(context: &Context, resign: call::Resign) -> Result<call::Resign, Failure> {
    let game = context.call(call::Show { id: resign.id })?;
    let seat = match &resign.seat {
        Some(seat) => Some(game.setup()?.parse_seat(seat)?),
        None => game.my_seat,
    };
    let mut question = format!("Resign {} {}", game_title(game.game.as_str()), game.id.short());
    if let Some(seat) = seat {
        question += &format!(" as {}", game.name(seat));
    }
    if !context.out.confirms(question + "?") {
        let message = "resigning cannot be undone; add --yes to do it";
        return Err(Failure::new(Code::NEEDS_CONFIRMATION, message));
    }
    Ok(call::Resign { id: Some(game.id.to_string()), seat: seat.map(|seat| seat.to_string()) })
}
