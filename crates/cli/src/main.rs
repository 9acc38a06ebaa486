//! The `benben` command.

mod args;
mod cli;
mod commands;
mod consent;
mod context;
mod exit;
mod files;
mod follow;
mod line;
mod naming;
mod offer;
mod output;
mod paths;
mod proposal;
mod question;
mod records;
mod render;
mod require;
mod screen;
mod service;
mod sheet;

use std::process::ExitCode;

use benben_tui::Start;

use crate::context::Context;
use crate::output::Output;

fn main() -> ExitCode {
    let words: Vec<_> = std::env::args_os().collect();
    let cli = match cli::parse(&words) {
        Ok(cli) => cli,
        Err(error) => return exit::after_parsing(&error, Output::new(cli::asks_for_json(&words))),
    };
    let context = Context::new(cli.home, Output::new(cli.json));
    let outcome = match cli.command {
        Some(command) => command.run(&context),
        None => cli.screen.open(&context, Start::Home),
    };
    exit::after_running(outcome, context.out)
}
