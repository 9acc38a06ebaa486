//! `benben ticket`

use std::io::IsTerminal;

use benben_api::view::Offered;
use benben_api::{Code, Failure, call};
use benben_model::page;
use benben_network::address;
use benben_protocol::Ticket;
use serde::Serialize;

use crate::args::GameId;
use crate::context::Context;
use crate::exit::Outcome;
use crate::render::{paragraphs, qr};

const EXAMPLES: &str = "\
Examples:
  benben ticket 3f9a
  benben ticket 3f9a --watch
  benben ticket 3f9a --link";

const NO_PAGE: &str = "no page is known for a link to open. `benben web --lan` serves one on your \
    network; for others, use a hub that serves it, or set `page` under `[web]` in the config";

/// Print a game's ticket, with today's addresses
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    game: GameId,
    #[command(flatten)]
    form: Form,
}

#[derive(Debug, clap::Args)]
pub(super) struct Form {
    /// Print the ticket that cannot take a seat
    #[arg(long)]
    watch: bool,
    /// Print a link that opens it in a browser, and at a terminal its QR code
    #[arg(long)]
    link: bool,
}

#[derive(Serialize)]
struct Linked {
    #[serde(flatten)]
    offered: Offered,
    link: String,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        self.form.print(context, self.game.id)
    }
}

impl Form {
    pub(super) fn print(self, context: &Context, id: Option<String>) -> Outcome {
        let mut offered = context.call(call::Tickets { id })?;
        if self.watch {
            offered.ticket.clone_from(&offered.watch_ticket);
        }
        offered.warnings.iter().for_each(|warning| context.out.warn(warning));
        if !self.link {
            return context.out.result(&offered, |offered| offered.ticket.clone());
        }
        let url =
            context.call(call::Web::default())?.guest_url.or_else(|| page_of_hub(&offered.ticket));
        let url = url.ok_or_else(|| Failure::new(Code::NOT_FOUND, NO_PAGE))?;
        let link = page::link(&url, &offered.ticket);
        context.out.result(&Linked { offered, link }, |Linked { link, .. }| {
            // A script gets the link alone.
            if std::io::stdout().is_terminal() {
                paragraphs([qr::code(link), link.clone()])
            } else {
                link.clone()
            }
        })
    }
}

/// A hub takes browsers at `p2p` beside its page.
fn page_of_hub(ticket: &str) -> Option<String> {
    let hubs = ticket.parse::<Ticket>().ok()?.hubs;
    let mut addresses = hubs.iter().flat_map(|hub| address::from_blobs(&hub.addresses));
    let url = addresses.find_map(|address| address::websocket_url(&address))?;
    Some(format!("http{}", url.strip_prefix("ws")?.strip_suffix("p2p")?))
}
