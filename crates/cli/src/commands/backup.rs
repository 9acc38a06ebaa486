//! `benben backup`

use std::path::PathBuf;

use benben_api::{Code, Failure, Home};
use benben_store::backup::{self, Places};
use serde_json::json;

use crate::context::Context;
use crate::exit::Outcome;
use crate::files::{self, store_failure};

const EXAMPLES: &str = "\
Examples:
  benben backup benben-backup.tar";

/// Write your key, games and config to one file, even while you play
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The file to write. It holds your secret key, and only you can read it
    file: PathBuf,
    /// Overwrite the file if it exists
    #[arg(short, long)]
    yes: bool,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let home = context.home()?;
        if !home.key_file().exists() {
            let message = format!("{} holds nothing to back up yet", home.dir().display());
            return Err(Failure::new(Code::NOT_FOUND, message).into());
        }
        files::ensure_new(&self.file, self.yes)?;
        backup::write(&places(&home), &self.file).map_err(store_failure)?;
        context.out.result(&json!({ "file": self.file.to_string_lossy() }), |_| {
            format!(
                "Wrote {}. It holds your secret key, so keep it private.",
                files::shown(&self.file)
            )
        })
    }
}

pub(super) fn places(home: &Home) -> Places {
    Places { key: home.key_file(), store: home.store_dir(), config: home.config_file() }
}
