//! `benben admit`

use benben_api::{Code, call};

use crate::args::split_id;
use crate::context::Context;
use crate::exit::Outcome;
use crate::render;

const EXAMPLES: &str = "\
Examples:
  benben admit                        Admit the one who waits
  benben admit 3f9a Ann --seat white
  benben admit 3f9a Mallory --refuse";

/// Let in someone who knocks or waits for a seat, or turn them away
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES, override_usage = "benben admit [OPTIONS] [ID] [WHO]")]
pub(crate) struct Args {
    /// The game's id if more than one fits, and then a name or the start of a key
    #[arg(value_name = "ID|WHO")]
    words: Vec<String>,
    /// The seat that they get
    #[arg(long)]
    seat: Option<String>,
    /// Turn them away
    #[arg(long, conflicts_with = "seat")]
    refuse: bool,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let admit = |id, who| {
            context.call(call::Admit { id, who, seat: self.seat.clone(), refuse: self.refuse })
        };
        let game = match split_id(&self.words) {
            // The start of a key looks just like an id.
            (Some(word), None) => admit(Some(word.clone()), None).or_else(|failure| {
                if failure.code == Code::NOT_FOUND {
                    admit(None, Some(word)).map_err(|_| failure)
                } else {
                    Err(failure)
                }
            }),
            (id, who) => admit(id, who),
        };
        context.out.result(&game?, render::game::brief)
    }
}
