//! Paths as people type them.

use std::any::TypeId;
use std::path::{Path, PathBuf};

use benben_platform::path::expand_tilde;
use clap::builder::{PathBufValueParser, TypedValueParser};

use crate::files;
use crate::output::Output;

/// Has every path argument of a command, at any depth, read a leading `~`. No shell does that in
/// `--output=~/game.json`, and none on Windows does it at all.
pub(crate) fn expanding_tildes(command: clap::Command) -> clap::Command {
    let expanding = |arg: clap::Arg| {
        // `Home::locate` does it for `--home`, as for the variable.
        if arg.get_value_parser().type_id() == TypeId::of::<PathBuf>() && arg.get_id() != "home" {
            arg.value_parser(PathBufValueParser::new().map(expand_tilde))
        } else {
            arg
        }
    };
    command.mut_args(expanding).mut_subcommands(expanding_tildes)
}

/// Warns that other programs will take a file for what its name says, which it is not.
///
/// It is no refusal, since a script may name its files as it likes.
pub(crate) fn warn_of_ending(out: Output, path: &Path, usual: &str, contents: &str) {
    if path.extension().is_some_and(|ending| !ending.eq_ignore_ascii_case(usual)) {
        let name = files::shown(path);
        out.warn(format_args!("{name} holds {contents}; such a file usually ends in .{usual}"));
    }
}
