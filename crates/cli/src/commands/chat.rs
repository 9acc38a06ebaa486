//! `benben chat`

use benben_api::{Code, call};
use benben_protocol::entry::Audience;

use crate::args::split_id;
use crate::context::Context;
use crate::exit::Outcome;
use crate::render::{joined, lists};

const EXAMPLES: &str = "\
Examples:
  benben chat 3f9a
  benben chat 3f9a \"Good game!\"
  benben chat --team \"Try K4\"";

/// Read what has been said in a game, or say something
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES, override_usage = "benben chat [OPTIONS] [ID] [TEXT]...")]
pub(crate) struct Args {
    /// The game's id if more than one fits, and then what to say
    #[arg(value_name = "ID|TEXT")]
    words: Vec<String>,
    /// Speak to your own side only. It is encrypted, and never exported
    #[arg(long, conflicts_with = "watchers")]
    team: bool,
    /// Speak to the watchers. The players see it after the game
    #[arg(long)]
    watchers: bool,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let audience = match (self.team, self.watchers) {
            (true, _) => Audience::Team,
            (_, true) => Audience::Watchers,
            _ => Audience::Table,
        };
        let (id, text) = split_id(&self.words);
        // Words such as "dead" and "face" look like ids.
        let may_be_word = text.is_some() && !id.iter().any(|id| id.contains(char::is_numeric));
        let said = match context.call(call::Chat { id, text, audience }) {
            Err(failure) if failure.code == Code::NOT_FOUND && may_be_word => {
                context.call(call::Chat { id: None, text: Some(self.words.join(" ")), audience })
            }
            said => said,
        };
        context.out.result(&said?, |lines| {
            if lines.is_empty() {
                "Nothing has been said.".to_owned()
            } else {
                joined(lines.iter().map(lists::chat_line), "\n")
            }
        })
    }
}
