//! `benben check`

use benben_api::call;

use crate::context::Context;
use crate::exit::{Outcome, passed_if};
use crate::render;

const EXAMPLES: &str = "\
Examples:
  benben check";

/// Check the store against its journal, and every signature in it
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let findings = context.call(call::Check {})?;
        context.out.result(findings.as_slice(), render::lists::findings)?;
        passed_if(findings.iter().all(|finding| finding.ok))
    }
}
