//! Paths as people type them.

use std::path::Path;

use crate::files;
use crate::output::Output;

/// Warns that other programs will take a file for what its name says, which it is not.
///
/// It is no refusal, since a script may name its files as it likes.
pub(crate) fn warn_of_ending(out: Output, path: &Path, usual: &str, contents: &str) {
    if path.extension().is_some_and(|ending| !ending.eq_ignore_ascii_case(usual)) {
        let name = files::shown(path);
        out.warn(format_args!("{name} holds {contents}; such a file usually ends in .{usual}"));
    }
}
