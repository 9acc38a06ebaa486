//! `benben key`

use std::path::{Path, PathBuf};

use benben_api::{Code, Failure, Home, read_text};
use benben_store::{Store, key, write_privately};
use serde_json::json;

use crate::context::Context;
use crate::exit::Outcome;
use crate::files::{self, store_failure};
use crate::render::joined;

const KEY_FILE_BYTES: u64 = 64 * 1024;

const EXAMPLES: &str = "\
Examples:
  benben key export --output benben.key
  benben key import benben.key";

/// Export or import the secret key that makes you you
///
/// Play from one computer at a time: two homes with one key can sign twice. To change computers,
/// use `benben backup --moving`.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        match self.action {
            Action::Export { output, yes } => export(context, output.as_deref(), yes),
            Action::Import { file, yes } => import(context, &file, yes),
        }
    }
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Print the secret key. Whoever has it can play as you
    Export {
        /// Write it to a file that only you can read
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
        /// Overwrite the file if it exists
        #[arg(short, long)]
        yes: bool,
    },
    /// Use an exported key in this home. It stops the daemon
    Import {
        /// The file that holds the key, or - for standard input
        file: PathBuf,
        /// Set aside the key that the home has, without asking
        #[arg(short, long)]
        yes: bool,
    },
}

fn export(context: &Context, output: Option<&Path>, overwrite: bool) -> Outcome {
    let home = context.home()?;
    let output = output.filter(|path| !files::is_stdio(path));
    if let Some(path) = output {
        files::check_secret_output(&home, path, overwrite)?;
    }
    let identity = match key::load(&home.key_file()).map_err(store_failure)? {
        Some(identity) => identity,
        None => {
            let _lock = home.lock()?;
            key::load_or_create(&home.key_file()).map_err(store_failure)?
        }
    };
    let (public, secret) = (identity.key(), key::to_text(&identity));
    mark_shared(context, &home);
    let Some(path) = output else {
        return context
            .out
            .result(&json!({ "key": public, "secret": secret.trim_end() }), |_| &*secret);
    };
    files::holding_off_stop(|_| write_privately(path, secret.as_bytes())).map_err(store_failure)?;
    context.out.result(&json!({ "key": public, "file": path.to_string_lossy() }), |_| {
        let (fingerprint, path) = (public.fingerprint(), files::shown(path));
        format!("Wrote the secret key of #{fingerprint} to {path}. Whoever has it can play as you.")
    })
}

/// Tells the daemon that the key may sign elsewhere. A home that can only be read still gives it out.
pub(super) fn mark_shared(context: &Context, home: &Home) {
    if let Err(error) = Store::mark_key_shared(&home.store_dir()) {
        context.out.warn(format_args!(
            "This home could not note that its key is shared ({error}). If you use the key \
             elsewhere, do not play here again."
        ));
    }
}

fn import(context: &Context, file: &Path, replace: bool) -> Outcome {
    let home = context.home()?;
    let identity = key::from_text(&read_text(file, KEY_FILE_BYTES)?);
    let identity = identity.map_err(|error| store_failure(error).about(file.display()))?;
    let current = key::load(&home.key_file()).ok().flatten().map(|current| current.key());
    let mut news = vec![format!("This home has the key #{}.", identity.key().fingerprint())];
    let mut set_aside = Vec::new();
    if current != Some(identity.key()) {
        if let Some(current) = current
            && !replace
        {
            let loss =
                format!("this home has the key #{}, and its games need it", current.fingerprint());
            if !context.out.confirms(format_args!("Note that {loss}. Set it aside?")) {
                let message =
                    format!("{loss}; choose another --home, or add --yes to set it aside");
                return Err(Failure::new(Code::NEEDS_CONFIRMATION, message).into());
            }
        }
        context.stop_daemon()?;
        let _lock = home.lock()?;
        // The key may have signed elsewhere, and the daemon must know that before it can use it.
        Store::doubt(&home.store_dir()).map_err(store_failure)?;
        Store::mark_key_shared(&home.store_dir()).map_err(store_failure)?;
        let old = key::install(&home.key_file(), &identity).map_err(store_failure)?;
        set_aside.extend(old.as_deref().map(files::shown));
    } else {
        mark_shared(context, &home);
    }
    news.extend(set_aside.iter().map(|path| format!("The old key is in {path}.")));
    context
        .out
        .result(&json!({ "key": identity.key(), "set_aside": set_aside }), |_| joined(news, "\n"))
}
