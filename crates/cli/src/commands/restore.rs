//! `benben restore`

use std::path::PathBuf;

use benben_api::{Code, Failure};
use benben_store::backup::Backup;
use serde_json::json;

use crate::context::Context;
use crate::exit::Outcome;
use crate::files::{self, store_failure};
use crate::render::joined;

const EXAMPLES: &str = "\
Examples:
  benben restore benben-backup.tar";

/// Bring back a backup
///
/// It stops the daemon, and sets aside what the home holds. Before the daemon signs in a game
/// again, it asks the other players for the moves that the backup lacks.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A file that `benben backup` wrote
    file: PathBuf,
    /// Set aside what the home holds, without asking
    #[arg(short, long)]
    yes: bool,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let home = context.home()?;
        let places = super::backup::places(&home);
        let backup = Backup::read(&self.file, &places).map_err(store_failure)?;
        let loss = "This home has a key and games of its own";
        if home.key_file().exists()
            && !self.yes
            && !context.out.confirms(format_args!("{loss}. Set them aside?"))
        {
            let message = format!(
                "{}; choose another --home, or add --yes to set them aside",
                loss.to_lowercase()
            );
            return Err(Failure::new(Code::NEEDS_CONFIRMATION, message).into());
        }
        context.stop_daemon()?;
        let _lock = home.lock()?;
        let set_aside = backup.restore(&places).map_err(store_failure)?;
        let set_aside: Vec<_> = set_aside.iter().map(|path| files::shown(path)).collect();
        context.out.result(
            &json!({ "home": home.dir().to_string_lossy(), "set_aside": set_aside }),
            |_| {
                let news = "Restored. Your games catch up when the daemon next starts.".to_owned();
                let kept =
                    set_aside.iter().map(|path| format!("What was here before is in {path}."));
                joined([news].into_iter().chain(kept), "\n")
            },
        )
    }
}
