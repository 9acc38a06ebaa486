//! The way out of a failure, in this client's keys. The daemon's own words name commands and flags.

use benben_api::{Failure, Remedy};

pub(crate) const TRUST: &str = "This home may have moved elsewhere. Wait for another player to \
                                connect, or press T to trust this copy.";

pub(crate) fn worded(failure: &Failure) -> &str {
    match failure.remedy {
        Some(Remedy::Confirm) => "That cannot be undone. Do it again, and confirm it.",
        Some(Remedy::Trust) => TRUST,
        Some(Remedy::Resign) => "The game has started. R resigns it, and x on Home puts it away.",
        Some(Remedy::Knock) => "That game is private. Choose it in the lobby on Home, to knock.",
        Some(Remedy::Unarchive) => "That game is put away. Press x on it on Home to bring it back.",
        _ => &failure.message,
    }
}
