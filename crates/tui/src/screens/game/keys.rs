//! The keys of a game.

use benben_client::screens::game::{GameContext, chat};
use benben_client::{Controls, Verb, offers};
use benben_protocol::entry::Audience;

use super::chat::key as chat_key;
use crate::action::Action;
use crate::dialog::Page;
use crate::keys::{Binding, bind};
use crate::{Look, controls, playfield};

/// Before it has begun.
pub(super) fn room(game: GameContext, all: &Controls, look: Look) -> Vec<Binding> {
    use Verb::*;
    let mut keys = controls::keys(all, &[Admit, ShareTicket, UseRelays, Start, AddBot]);
    if keys.is_empty() {
        return keys;
    }
    keys.push(chat_key(game));
    keys.extend(controls::keys(all, &[Cancel, Leave, AddGuest, ShareWatchTicket]));
    keys.push(playfield::rules_key(game.field, look, offers::settings(game.view)));
    keys
}

/// Once it has.
pub(super) fn board(game: GameContext, all: &Controls, look: Look) -> Vec<Binding> {
    use Verb::*;
    let view = game.view;
    let mut keys = controls::keys(all, &[Agree, Decline, OpenSuccessor]);
    if game.is_in_play() {
        let useful = controls::keys(all, &[Hint]).into_iter().chain([chat_key(game)]);
        keys.extend(playfield::keys(game.field, useful));
        keys.extend(controls::keys(all, &[TakeBack, Resign, OfferDraw, Pause, Trust, CallLate]));
        keys.extend(controls::keys(all, &[Resume, ShareWatchTicket, Review, OpenTournament]));
    } else {
        keys.extend(controls::keys(all, &[OpenTournament, Rematch, Review]));
        keys.push(chat_key(game));
    }
    if view.grade.is_some() {
        let verdict = [view.headline()].into_iter().chain(view.basis());
        keys.push(bind('V', "verdict", Page::new("Verdict", verdict)));
    }
    keys.push(playfield::rules_key(game.field, look, offers::settings(view)));

    let near = chat::nearest(game);
    if near == Audience::Team {
        keys.push(bind('t', "team chat", chat::prompt(view.id, near)));
    }
    let spot = format!("{} ", game.field.board().cursor_name());
    keys.push(bind('.', "point at the cursor, in chat", chat::prompt(view.id, near).with(&spot)));
    keys.push(bind('C', "read the whole chat", Action::Transcript));
    keys.extend(controls::keys(all, &[Befriend]));
    keys
}
