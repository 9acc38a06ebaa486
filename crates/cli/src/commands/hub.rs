//! `benben hub`

use benben_api::call;

use crate::args::NetworkFlags;
use crate::context::Context;
use crate::exit::{Outcome, usage};
use crate::render;

const EXAMPLES: &str = "\
Examples:
  benben hub --home /srv/benben
  benben config default --hub > /srv/benben/benben.toml
  benben hub add /dns/hub.example.org/udp/4747/quic-v1/p2p/12D3KooW...
  benben hub list";

/// Run a hub, or choose the hubs that you use
///
/// A hub is a daemon on a reachable address. It relays between players behind NATs, and keeps moves
/// for those who are offline. With no subcommand, this runs one in the foreground.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    network: NetworkFlags,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let hubs = match self.action {
            None => return super::daemon::serve(context, self.network, true, false),
            Some(_) if !self.network.words().is_empty() => {
                Err(usage("--listen and --no-discovery are for running a hub; leave them out"))
            }
            Some(Action::Add { address }) => context.call(call::SetHub { address, forget: false }),
            Some(Action::Remove { address }) => {
                context.call(call::SetHub { address, forget: true })
            }
            Some(Action::List) => context.call(call::Hubs {}),
        };
        context.out.result(&hubs?, |hubs| {
            if hubs.is_empty() {
                "You use no hub. `benben hub add ADDRESS` adds one.".to_owned()
            } else {
                render::lists::peers(hubs)
            }
        })
    }
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Use a hub, for new games and those that are running
    Add {
        /// One of the addresses that the hub prints
        address: String,
    },
    /// Stop using a hub for new games
    Remove {
        /// Its address, or the start of its key
        address: String,
    },
    /// List the hubs that you use
    List,
}
