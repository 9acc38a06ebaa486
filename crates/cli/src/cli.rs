//! The top of the command line: global flags and the front page of the help.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::StyledStr;
use clap::{CommandFactory, FromArgMatches, Parser};

use crate::commands::{Command, GROUPS};
use crate::paths;
use crate::screen::Screen;

const EXAMPLES: &str = "\
Examples:
  benben                           Open the terminal client
  benben play gnaqush --bot easy   Play the computer
  benben new eye-of-ra             Offer a game, and get a ticket to send to a friend
  benben join TICKET               Take a seat in a friend's game

`benben help COMMAND` explains one command.
Exit status: 0 for success, 1 for a refusal or a failed check, 2 for wrong usage.";

/// Board games with friends: no server, no account and nobody to trust
#[derive(Debug, Parser)]
#[command(name = "benben", version, max_term_width = 100, args_override_self = true, after_help = EXAMPLES)]
pub(crate) struct Cli {
    /// Keep the key, games and logs in DIR (or set BENBEN_HOME)
    #[arg(long, global = true, value_name = "DIR", display_order = 900)]
    pub(crate) home: Option<PathBuf>,
    /// Print one JSON value, for a failure too
    #[arg(long, global = true, display_order = 901)]
    pub(crate) json: bool,
    #[command(flatten)]
    pub(crate) screen: Screen,
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
}

pub(crate) fn parse(words: &[OsString]) -> Result<Cli, clap::Error> {
    let command = paths::expanding_tildes(Cli::command());
    let template = front_page(&command);
    Cli::from_arg_matches(&command.help_template(template).try_get_matches_from(words)?)
}

/// Whether a command line that does not parse still asks for JSON.
pub(crate) fn asks_for_json(words: &[OsString]) -> bool {
    words.iter().take_while(|word| *word != "--").any(|word| word == "--json")
}

/// clap lists commands under one heading, and there are too many for that.
fn front_page(root: &clap::Command) -> StyledStr {
    let (heading, literal) = (root.get_styles().get_header(), root.get_styles().get_literal());
    let mut page = String::from("{about}\n\n{usage-heading} {usage}\n");
    let mut commands = root.get_subcommands();
    for (title, members) in GROUPS {
        page += &format!("\n{heading}{title}:{heading:#}\n");
        for command in commands.by_ref().take(members.len()) {
            let about = command.get_about().map(ToString::to_string).unwrap_or_default();
            page += &format!("  {literal}{:<12}{literal:#} {about}\n", command.get_name());
        }
    }
    format!("{page}\n{heading}Options:{heading:#}\n{{options}}{{after-help}}").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_definition_is_consistent() {
        Cli::command().debug_assert();
    }

    #[test]
    fn every_command_has_examples_that_parse() {
        for command in Cli::command().get_subcommands() {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let examples: Vec<_> =
                help.lines().filter_map(|line| line.strip_prefix("  benben ")).collect();
            assert!(!examples.is_empty(), "{} has no example", command.get_name());
            for example in examples {
                let typed = ["  ", " >", " |"]
                    .iter()
                    .fold(example, |text, end| text.split(end).next().unwrap());
                let words = shell_words::split(&format!("benben {typed}")).unwrap();
                let parsed = parse(&words.iter().map(Into::into).collect::<Vec<_>>());
                assert!(parsed.is_ok(), "{example}: {}", parsed.unwrap_err());
            }
        }
    }
}
