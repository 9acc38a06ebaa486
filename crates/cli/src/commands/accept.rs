//! `benben accept`

use benben_api::call;

use crate::context::Context;
use crate::exit::Outcome;
use crate::question::{Question, Subject};
use crate::{consent, naming, render};

const EXAMPLES: &str = "\
Examples:
  benben accept
  benben accept Ann";

/// Accept a challenge, or agree to a draw, pause or takeback
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    subject: Subject,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let game = match self.subject.find(context)? {
            Question::Challenge(id) => {
                let join = call::Join { ticket: id.to_string(), ..Default::default() };
                naming::ask_before(context, join.clone())?;
                consent::ask_before_joining(context, &join.ticket)?;
                context.call(join)
            }
            Question::Proposal(id) => {
                context.call(call::Answer { id: Some(id.to_string()), kind: None, agree: true })
            }
        };
        context.out.result(&game?, render::game::whole)
    }
}
