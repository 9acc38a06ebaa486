//! Asking, once, whether relays may be used.

use benben_api::{MailboxView, call};
use benben_protocol::GameId;

use crate::action::{Action, Request};
use crate::dialog::{Dialog, Menu};
use crate::keys::bind;
use crate::state::Update;

/// Puts the question, and goes on to `next` after either answer. Closing it decides nothing.
pub(crate) fn question(next: Action) -> Dialog {
    let answer = |enabled| {
        let next = next.clone();
        Request::new(call::Mailbox { enabled: Some(enabled), ticket: None }, move |_| next.clone())
    };
    let answers = vec![
        bind('n', "No, only direct connections and hubs", answer(false)),
        bind('y', "Yes, so that a ticket works from anywhere", answer(true)),
    ];
    Dialog::Menu(Menu::new("Use relays?", MailboxView::QUESTION, answers))
}

/// The question for an open game, whose tickets change with the answer.
pub(crate) fn question_for(game: GameId) -> Dialog {
    question(Action::fetch(call::Tickets { id: Some(game.to_string()) }, Update::Tickets))
}
