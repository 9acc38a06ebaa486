//! `benben ticket`

use benben_api::call;

use crate::args::GameId;
use crate::context::Context;
use crate::exit::Outcome;

const EXAMPLES: &str = "\
Examples:
  benben ticket 3f9a
  benben ticket 3f9a --watch";

/// Print a game's ticket, with today's addresses
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    game: GameId,
    /// Print the ticket that cannot take a seat
    #[arg(long)]
    watch: bool,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let mut offered = context.call(call::Tickets { id: self.game.id })?;
        if self.watch {
            offered.ticket.clone_from(&offered.watch_ticket);
        }
        offered.warnings.iter().for_each(|warning| context.out.warn(warning));
        context.out.result(&offered, |offered| offered.ticket.clone())
    }
}
