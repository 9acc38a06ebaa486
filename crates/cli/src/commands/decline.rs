//! `benben decline`

use benben_api::call;
use serde_json::json;

use crate::context::Context;
use crate::exit::Outcome;
use crate::question::{Question, Subject};
use crate::render;

const EXAMPLES: &str = "\
Examples:
  benben decline 3f9a";

/// Turn down a challenge, draw, pause or takeback
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    subject: Subject,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        match self.subject.find(context)? {
            Question::Challenge(id) => {
                context.call(call::Decline { id: id.to_string() })?;
                context.out.result(&json!({ "id": id }), |_| {
                    format!("You have declined game {}.", id.short())
                })
            }
            Question::Proposal(id) => {
                let answer = call::Answer { id: Some(id.to_string()), kind: None, agree: false };
                context.out.result(&context.call(answer)?, render::game::brief)
            }
        }
    }
}
