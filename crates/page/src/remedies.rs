//! The way out of a failure, in the page's terms. The node's own words name commands and flags.

use benben_model::{Failure, Remedy};

pub(crate) fn worded(failure: &Failure) -> &str {
    match failure.remedy {
        Some(Remedy::Confirm) => "That cannot be undone. Do it again, and confirm it.",
        Some(Remedy::Trust) => {
            "This key may have moved elsewhere. Wait for another player to connect, or choose \
             “Trust this copy”."
        }
        Some(Remedy::Resign) => "The game has started. You can resign it, or put it away on Home.",
        Some(Remedy::Watch) => "There is no seat left in that game, but you can watch it.",
        Some(Remedy::Knock) => "That game is private. Knock at it in the lobby, on Home.",
        Some(Remedy::Unarchive) => "That game is put away. Bring it back on Home.",
        Some(Remedy::Unblock) => "You have blocked that player. Unblock them under Friends.",
        Some(Remedy::Mailbox) => {
            "That game can be reached only by relays. Turn them on in Settings."
        }
        _ => &failure.message,
    }
}
