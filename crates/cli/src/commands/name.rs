//! `benben name`

use benben_api::call;

use crate::context::Context;
use crate::exit::Outcome;

const EXAMPLES: &str = "\
Examples:
  benben name
  benben name Ada Lovelace";

/// Show your name and key, or set the name that new games use
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The new name, of up to 32 characters
    name: Vec<String>,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let status = if self.name.is_empty() {
            context.call(call::Status {})?
        } else {
            context.call(call::SetName { name: self.name.join(" ") })?
        };
        context.out.result(&status, |status| {
            format!(
                "{} #{}\nYour public key is {}",
                status.name,
                status.key.fingerprint(),
                status.key
            )
        })
    }
}
