//! `benben new`

use benben_api::view::Offered;
use benben_api::{GameView, call};
use benben_model::defaults;
use benben_protocol::Status;

use crate::args::GameName;
use crate::context::Context;
use crate::exit::Outcome;
use crate::offer::Terms;
use crate::{consent, naming, render};

const EXAMPLES: &str = "\
Examples:
  benben new gnaqush --recommended
  benben new eye-of-ra --players 5 --seat white --clock 3d/move
  benben new gnaqush --players 3 --bot normal --public
  benben new eye-of-ra --host-only --label \"Club cup, round 2\" --reserve white=Ann";

/// Offer a game, and print the ticket that lets others join
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The game to play
    #[arg(value_parser = GameName)]
    game: String,
    #[command(flatten)]
    terms: Terms,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        offer(context, self.terms.offer(self.game, None)?)
    }
}

/// Makes an offer, and says what came of it.
pub(super) fn offer(context: &Context, new: call::New) -> Outcome {
    naming::ask_before(context, new.clone())?;
    let (invites, flaw) = (!new.challenge.is_empty(), defaults::flaw(&new));
    let offered = context.call(new)?;
    if let Some(flaw) = flaw {
        context.out.warn(format_args!("{flaw} `--recommended` applies them."));
    }
    announce(context, offered, invites)
}

/// Prints the board if bots and guests have filled the seats, and the ticket if anyone needs it.
pub(super) fn announce(context: &Context, offered: Offered, invites: bool) -> Outcome {
    let offered = consent::ask_after_offering(context, offered)?;
    let is_spoken_for = |game: &GameView| {
        game.players.iter().all(|it| it.key.is_some() || game.departure(it.seat).is_some())
    };
    context.out.result(&offered, |offered| {
        match context.call(call::Show { id: Some(offered.id.to_string()) }) {
            Ok(game) if game.position.status != Status::Open => render::game::whole(&game),
            Ok(game) if !game.hosting => {
                format!(
                    "It was offered already, and you have joined.\n\n{}",
                    render::game::brief(&game)
                )
            }
            Ok(game) if invites && is_spoken_for(&game) => render::game::invited(offered),
            _ => render::game::offered(offered),
        }
    })
}
