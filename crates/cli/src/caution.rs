//! The flag of the commands that sign in a game.

use benben_api::{Failure, call};

use crate::context::Context;

#[derive(Debug, clap::Args)]
pub(crate) struct Caution {
    /// Sign in a restored or copied home, though no other player can be asked what it lacks
    #[arg(long)]
    force: bool,
}

impl Caution {
    /// Passes the player's word on to the daemon, if they gave it.
    pub(crate) fn waive(&self, context: &Context, id: Option<&str>) -> Result<(), Failure> {
        if self.force {
            context.call(call::Trust { id: id.map(str::to_owned) })?;
        }
        Ok(())
    }
}
