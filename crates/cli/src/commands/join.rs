//! `benben join`

use benben_api::{Code, Failure, GameView, call, read_text};
use benben_platform::path::expand_tilde;
use benben_protocol::limits;

use crate::args::looks_like_id;
use crate::context::Context;
use crate::exit::Outcome;
use crate::{consent, files, naming, render};

const EXAMPLES: &str = "\
Examples:
  benben join benben1abc...
  benben join 3f9a --seat white   A game in `benben lobby`
  benben join ticket.txt";

/// Take a seat or sign up for an event, with a ticket or from the lobby
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    invitation: Invitation,
    /// The seat to ask for, by number or by name
    #[arg(long)]
    seat: Option<String>,
    /// Bring another person at this keyboard. It can be repeated
    #[arg(long = "guest", value_name = "NAME")]
    guests: Vec<String>,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let join = call::Join {
            ticket: self.invitation.read()?,
            seat: self.seat,
            watch: false,
            guests: self.guests,
        };
        report(context, &enter(context, join)?, render::game::brief)
    }
}

#[derive(Debug, clap::Args)]
pub(super) struct Invitation {
    /// A ticket or its link, a file that holds one (- for standard input), or the id of a game in the lobby
    #[arg(value_name = "TICKET", required = true)]
    words: Vec<String>,
}

impl Invitation {
    /// A ticket that mail has wrapped arrives as several words.
    pub(super) fn read(&self) -> Result<String, Failure> {
        let text = self.words.join(" ");
        let path = &expand_tilde(&text);
        if files::is_stdio(path) || (path.is_file() && !looks_like_id(&text)) {
            return Ok(read_text(path, limits::TICKET_BYTES as u64)?);
        }
        Ok(text)
    }
}

/// Prints the game that a ticket has led to, or the event.
pub(super) fn report(context: &Context, game: &GameView, text: fn(&GameView) -> String) -> Outcome {
    if game.is_tournament {
        let event = context.call(call::Tournament { id: Some(game.id.to_string()) })?;
        return super::event::print(context, &event);
    }
    context.out.result(game, text)
}

/// Joins, and knocks first if the game is a private one in the lobby.
pub(super) fn enter(context: &Context, join: call::Join) -> Result<GameView, Failure> {
    naming::ask_before(context, join.clone())?;
    consent::ask_before_joining(context, &join.ticket)?;
    match context.call(join.clone()) {
        Err(failure) if failure.code == Code::NEEDS_KNOCK && !context.out.is_json() => {
            let call::Join { ticket: id, seat, watch, guests } = join;
            super::knock::enter(context, call::Enter { id, seat, watch, guests, timeout_ms: None })
        }
        joined => joined,
    }
}
