//! `benben friends`

use benben_api::call;

use crate::context::Context;
use crate::exit::Outcome;
use crate::render;

const EXAMPLES: &str = "\
Examples:
  benben friends
  benben friends add Ann
  benben friends add 9c1e44d0 --name \"Ann from work\"";

/// List, name or forget the people whom you play with
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let friends = match self.action.unwrap_or(Action::List) {
            Action::List => context.call(call::Friends {}),
            Action::Add { who, name } => {
                context.call(call::SetFriend { who, name, ..Default::default() })
            }
            Action::Remove { who } => {
                context.call(call::SetFriend { who, forget: true, ..Default::default() })
            }
        };
        context.out.result(friends?.as_slice(), render::lists::friends)
    }
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// List friends and blocked keys
    List,
    /// Keep a key as a friend's, or rename a friend
    Add {
        /// The name of someone whom you have played, a key, or the start of a key
        who: String,
        /// What you call them [default: their own name]
        #[arg(long)]
        name: Option<String>,
    },
    /// Forget a friend
    Remove {
        /// Their name or key
        who: String,
    },
}
