//! `benben event`

mod check;
mod export;
mod folder;
mod new;

use benben_api::{TournamentView, call};

use super::join::{self, Invitation};
use super::ticket;
use crate::context::Context;
use crate::exit::Outcome;
use crate::render::tournament::{self, Rounds};
use crate::sheet::Sheet;

const WITHDRAWING: &str =
    "You have asked to be withdrawn. That shows once the organiser has heard of it.";

const EXAMPLES: &str = "\
Examples:
  benben event new gnaqush --name \"Club night\" --format swiss --recommended
  benben event ticket --link   A link and a QR code, for those with only a browser
  benben event round
  benben event forfeit Ann
  benben event export club-night
  benben event check club-night";

/// Run a round robin or a Swiss, play in one, or check one
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Open an event, and print the ticket with which players sign up
    New(new::Args),
    /// Print the event's ticket, with today's addresses
    Ticket {
        #[command(flatten)]
        event: EventId,
        #[command(flatten)]
        form: ticket::Form,
    },
    /// Sign up, with a ticket or from the lobby
    Join(Invitation),
    /// Start the next round, and offer each player their game
    Round(EventId),
    /// Show the pairings and the table
    Show {
        #[command(flatten)]
        event: EventId,
        /// Show every round, and not only the latest
        #[arg(long)]
        all: bool,
        #[command(flatten)]
        sheet: Sheet,
    },
    /// Record, on your word as the organiser, that players lose their games of this round
    Forfeit {
        /// A player's name, or the start of their key
        #[arg(required = true)]
        who: Vec<String>,
        #[command(flatten)]
        event: EventFlag,
    },
    /// Leave an event or, as its organiser, take a player out of it
    Withdraw {
        /// A player's name, or the start of their key [default: you]
        who: Option<String>,
        #[command(flatten)]
        event: EventFlag,
    },
    /// End an event before its last round, or call it off
    End(EventId),
    /// List the events that you run or follow
    List,
    /// Write an event and its games to a folder that anyone can check
    Export(export::Args),
    /// Check an event's folder: its pairings, its games and its table. It needs no daemon
    Check(check::Args),
}

#[derive(Debug, clap::Args)]
struct EventId {
    /// The event's id, or 4 or more of its first characters. Leave it out if only one is going on
    id: Option<String>,
}

/// The id beside a name, which may look like one.
#[derive(Debug, clap::Args)]
struct EventFlag {
    /// The event's id, or 4 or more of its first characters. Leave it out if only one is going on
    #[arg(long = "event", value_name = "ID")]
    id: Option<String>,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let event = match self.action.unwrap_or(Action::List) {
            Action::Round(EventId { id }) => context.call(call::StartRound { id }),
            Action::Forfeit { who, event } => context.call(call::Forfeit { id: event.id, who }),
            Action::Withdraw { who, event } => {
                let event = context.call(call::Withdraw { id: event.id, who })?;
                if !event.is_organiser {
                    context.out.note(WITHDRAWING);
                }
                Ok(event)
            }
            Action::End(EventId { id }) => context.call(call::EndTournament { id }),
            Action::Show { event, all, sheet } => {
                let rounds = if all { Rounds::All } else { Rounds::Latest };
                return show(context, event.id, rounds, &sheet);
            }
            Action::Ticket { event, form } => {
                let event = context.call(call::Tournament { id: event.id })?;
                return form.print(context, Some(event.id.to_string()));
            }
            Action::Join(invitation) => {
                let ticket = invitation.read()?;
                let joined = join::enter(context, call::Join { ticket, ..Default::default() })?;
                return join::report(context, &joined, crate::render::game::brief);
            }
            Action::List => {
                let events = context.call(call::Tournaments {})?;
                return context.out.result(events.as_slice(), tournament::list);
            }
            Action::New(args) => return args.run(context),
            Action::Export(args) => return args.run(context),
            Action::Check(args) => return args.run(context),
        };
        print(context, &event?)
    }
}

pub(super) fn print(context: &Context, event: &TournamentView) -> Outcome {
    context.out.result(event, |event| tournament::with_advice(event, Rounds::Latest))
}

fn show(context: &Context, id: Option<String>, rounds: Rounds, sheet: &Sheet) -> Outcome {
    sheet.guard(context.out)?;
    let event = context.call(call::Tournament { id })?;
    sheet.write(context.out, || folder::table_rows(&event))?;
    if sheet.takes_stdout() {
        return Ok(());
    }
    context.out.result(&event, |event| tournament::with_advice(event, rounds))
}
