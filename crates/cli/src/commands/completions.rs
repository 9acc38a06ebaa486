//! `benben completions`

use clap::CommandFactory;
use clap_complete::Shell;

use crate::cli::Cli;
use crate::context::Context;
use crate::exit::Outcome;

const EXAMPLES: &str = "\
Examples:
  benben completions bash > ~/.local/share/bash-completion/completions/benben
  benben completions zsh > ~/.zfunc/_benben
  benben completions fish > ~/.config/fish/completions/benben.fish";

/// Print the completion script for a shell
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The shell
    shell: Shell,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "benben", &mut script);
        context.out.document(&String::from_utf8_lossy(&script))
    }
}
