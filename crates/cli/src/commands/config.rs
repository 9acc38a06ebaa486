//! `benben config`

use benben_daemon::{Config, DEFAULT_CONFIG, HUB_CONFIG};
use benben_platform::socket::Address;
use serde_json::json;

use crate::context::Context;
use crate::exit::Outcome;
use crate::files;

const EXAMPLES: &str = "\
Examples:
  benben config path
  benben config default > benben.toml
  benben config check";

/// Find, print or check the config file
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        match self.action {
            Action::Default { hub } => {
                context.out.document(if hub { HUB_CONFIG } else { DEFAULT_CONFIG })
            }
            Action::Path => {
                let home = context.home()?;
                let file = home.config_file();
                let paths = json!({
                    "file": file.to_string_lossy(),
                    "exists": file.exists(),
                    "home": home.dir().to_string_lossy(),
                    "log": home.log_file().to_string_lossy(),
                    "socket": Address::of(home.dir()).path().to_string_lossy(),
                });
                context.out.result(&paths, |_| file.display())
            }
            Action::Check => {
                let home = context.home()?;
                Config::load(&home)?;
                let file = home.config_file();
                let checked = json!({ "file": file.to_string_lossy(), "exists": file.exists(), "valid": true });
                context.out.result(&checked, |_| {
                    if file.exists() {
                        format!(
                            "{} is valid. A running daemon reads it at its next start.",
                            files::shown(&file)
                        )
                    } else {
                        format!("There is no {}, so the defaults apply.", files::shown(&file))
                    }
                })
            }
        }
    }
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Print where the config file belongs
    Path,
    /// Print a config file that explains every setting
    Default {
        /// Print a hub's
        #[arg(long)]
        hub: bool,
    },
    /// Read the config file, and name any unknown key or bad value
    Check,
}
