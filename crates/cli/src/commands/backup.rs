//! `benben backup`

use std::path::PathBuf;

use benben_api::{Code, Failure, Home};
use benben_store::Store;
use benben_store::backup::{self, Places};
use serde_json::json;

use crate::context::Context;
use crate::exit::Outcome;
use crate::files::{self, store_failure};

const EXAMPLES: &str = "\
Examples:
  benben backup benben-backup.tar
  benben backup benben-backup.tar --moving    To play on from another computer";

/// Write your key, games and config to one file, even while you play
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The file to write. It holds your secret key, and only you can read it
    file: PathBuf,
    /// Overwrite the file if it exists
    #[arg(short, long)]
    yes: bool,
    /// You are changing computers: sign nothing more here until another player has answered
    #[arg(long)]
    moving: bool,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let home = context.home()?;
        if !home.key_file().exists() {
            let message = format!("{} holds nothing to back up yet", home.dir().display());
            return Err(Failure::new(Code::NOT_FOUND, message).into());
        }
        files::check_secret_output(&home, &self.file, self.yes)?;
        let file = files::shown(&self.file);
        files::holding_off_stop(|should_stop| {
            backup::write_unless(&places(&home), &self.file, should_stop).map_err(store_failure)?;
            if !self.moving {
                return Ok(());
            }
            Store::doubt(&home.store_dir()).map_err(|error| {
                let advice = "do not play here once you have restored it elsewhere";
                Failure::new(Code::STORAGE, format!("wrote {file}, but {error}; {advice}"))
            })
        })?;
        super::key::mark_shared(context, &home);
        let mut news = format!("Wrote {file}. It holds your secret key, so keep it private.");
        if self.moving {
            news.push_str(
                "\nRun `benben restore` on the other computer. This one will ask the other \
                 players before it signs in a game again.",
            );
        }
        context.out.result(&json!({ "file": self.file.to_string_lossy() }), |_| news)
    }
}

pub(super) fn places(home: &Home) -> Places {
    Places { key: home.key_file(), store: home.store_dir(), config: home.config_file() }
}
