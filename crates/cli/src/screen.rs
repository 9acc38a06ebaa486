//! Handing the terminal over to the terminal client.

use benben_api::launch;
use benben_tui::{Look, Start};

use crate::context::{Context, this_program};
use crate::exit::{Outcome, usage};

#[derive(Debug, clap::Args)]
pub(crate) struct Screen {
    /// Draw with ASCII alone (or set BENBEN_ASCII)
    #[arg(long)]
    ascii: bool,
    /// Use no colour (or set NO_COLOR)
    #[arg(long)]
    no_color: bool,
    /// Leave the mouse to the terminal
    #[arg(long)]
    no_mouse: bool,
}

impl Screen {
    pub(crate) fn open(&self, context: &Context, start: Start) -> Outcome {
        if context.out.is_json() {
            let advice = "scripts use `new`, `join`, `show`, `move` and `events`";
            return Err(usage(format!("the terminal client prints no JSON; {advice}")).into());
        }
        let mut look = Look::from_env();
        look.ascii |= self.ascii;
        look.colour &= !self.no_color;
        look.mouse &= !self.no_mouse;
        let (program, home) = (this_program()?, context.home()?);
        // An older daemon must be asked about now, while there is a plain terminal to ask on.
        if home.is_locked() {
            context.daemon()?;
        }
        Ok(benben_tui::run(home.clone(), move || launch(&program, &home, &[]), start, look)?)
    }
}
