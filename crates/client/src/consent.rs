//! Asking, once, whether relays may be used.

use benben_model::{MailboxView, call};
use benben_protocol::GameId;

use crate::{Action, Dialog, Request, Update};

/// Puts the question, and goes on to `next` after either answer. Closing it decides nothing.
pub(crate) fn question(next: &Action) -> Dialog {
    let answer = |words: &str, enabled| {
        let (next, call) = (next.clone(), call::Mailbox { enabled: Some(enabled), ticket: None });
        (words.to_owned(), Request::new(call, move |_| next.clone()).into())
    };
    Dialog::Confirm {
        title: "Use relays?".to_owned(),
        question: MailboxView::QUESTION.to_owned(),
        no: answer("No, only direct connections and hubs", false),
        yes: answer("Yes, so that a ticket works from anywhere", true),
    }
}

/// The question for an open game, whose tickets change with the answer.
pub(crate) fn question_for(game: GameId) -> Dialog {
    question(&Action::fetch(call::Tickets { id: Some(game.to_string()) }, Update::Tickets))
}
