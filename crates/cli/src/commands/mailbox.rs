//! `benben mailbox`

use benben_api::{MailboxView, RelayView, call};
use benben_protocol::printable;

use crate::context::Context;
use crate::exit::Outcome;
use crate::render::{or_blank, paragraphs, table, wrapped};

const EXAMPLES: &str = "\
Examples:
  benben mailbox on
  benben mailbox status";

/// Choose whether games may travel through public relays
///
/// Relays carry encrypted moves where no direct connection can be made, and hold them for a player
/// who is away. None is contacted until you agree. `benben doctor` tests each.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Use relays, for new games and those that are running
    On,
    /// Contact no relay
    Off,
    /// Say whether relays are used, and how each is doing
    Status,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let enabled = match self.action {
            Some(Action::On) => Some(true),
            Some(Action::Off) => Some(false),
            Some(Action::Status) | None => None,
        };
        context.out.result(&context.call(call::Mailbox { enabled, ticket: None })?, described)
    }
}

fn described(mailbox: &MailboxView) -> String {
    let standing = match mailbox.enabled {
        Some(false) => {
            return "The mailbox is off, and no relay is contacted. `benben mailbox on` turns it on."
                .to_owned();
        }
        Some(true) => "The mailbox is on.".to_owned(),
        None => format!("{}.", MailboxView::SETTING),
    };
    paragraphs([wrapped(&standing, ""), wrapped(MailboxView::QUESTION, ""), relays(mailbox)])
}

fn relays(mailbox: &MailboxView) -> String {
    if mailbox.relays.is_empty() {
        let advice = "You have no relays of your own, so only those in a friend's ticket serve. \
                      `relays` under `[mailbox]` in the config names some.";
        return wrapped(advice, "");
    }
    let row = |relay: &RelayView| {
        let trouble = or_blank(relay.trouble.as_deref().map(printable));
        [relay.url.clone(), relay.state.to_string(), trouble]
    };
    table(["Relay", "State", ""], mailbox.relays.iter().map(row))
}
