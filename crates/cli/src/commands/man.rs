//! `benben man`

use std::path::{Path, PathBuf};

use clap::CommandFactory;
use serde_json::json;

use crate::cli::Cli;
use crate::context::Context;
use crate::exit::Outcome;
use crate::files;

const EXAMPLES: &str = "\
Examples:
  benben man | man -l -
  benben man --dir ~/.local/share/man/man1";

/// Print the man page, or write one for every command
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Write benben.1, benben-new.1 and the rest into DIR
    #[arg(long)]
    dir: Option<PathBuf>,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let Some(dir) = &self.dir else {
            let mut page = Vec::new();
            let command = Cli::command().disable_help_subcommand(true);
            clap_mangen::Man::new(command)
                .render(&mut page)
                .map_err(files::unwritable(Path::new("-")))?;
            return context.out.document(&String::from_utf8_lossy(&page));
        };
        std::fs::create_dir_all(dir)
            .and_then(|()| clap_mangen::generate_to(Cli::command(), dir))
            .map_err(files::unwritable(dir))?;
        context.out.result(&json!({ "dir": dir.to_string_lossy() }), |_| {
            format!("Wrote the man pages to {}.", files::shown(dir))
        })
    }
}
