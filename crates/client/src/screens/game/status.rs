//! How a game that has begun stands, beyond its headline.

use benben_model::{format_duration, standing};
use benben_protocol::printable;
use benben_protocol::table::Delivery;

use super::GameContext;
use crate::Verb;
use crate::words::sentence;

/// How some words should look.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    /// They can be overlooked.
    Quiet,
    /// They are worth a look.
    Accent,
    /// All is well.
    Good,
    /// It is not.
    Warning,
}

/// Something that the player has to act on.
pub enum Urgent {
    /// Some words, and the control that answers them. [`Verb::Agree`] comes with a way to decline.
    Asks(String, Verb),
    /// A move is due, and the words say why it cannot wait.
    Move(String),
}

/// What a player can do about a game that is lost, besides playing on.
pub const WHEN_LOST: [Verb; 3] = [Verb::Resign, Verb::TakeBack, Verb::Review];

/// Says so, if the side on turn has provably lost.
pub fn decided(game: GameContext) -> Option<String> {
    let seat = game.view.position.to_move?;
    if !benben_bots::is_lost(game.field.position()) {
        return None;
    }
    let position = game.field.position();
    let side =
        position.active().iter().filter(|&other| position.side(other) == position.side(seat));
    let losers = game.view.names(side.collect());
    Some(format!(
        "The game is decided: only a mistake by the other side could still save {losers}."
    ))
}

/// How things stand between the players' nodes.
pub fn notes(game: GameContext) -> Vec<(String, Tone)> {
    let view = game.view;
    let delivery = standing::delivery_to_report(view).map(|delivery| match delivery {
        Delivery::Delivered => ("Your move was delivered.", Tone::Quiet),
        Delivery::AtHub if !view.holding_relays().is_empty() => {
            ("Your move is held by a relay.", Tone::Quiet)
        }
        Delivery::AtHub => ("Your move is held by a hub.", Tone::Quiet),
        Delivery::Local => ("Your move is not delivered yet.", Tone::Warning),
    });
    let mut notes = Vec::from_iter(delivery.map(|(words, tone)| (words.to_owned(), tone)));
    if view.clocks.as_ref().is_some_and(|clocks| clocks.paused) {
        notes.push(("Paused until the next move.".to_owned(), Tone::Accent));
    }
    notes
        .extend(view.proposals.iter().map(|proposal| (view.proposal_line(proposal), Tone::Accent)));
    notes
        .extend(view.warnings.iter().map(|warning| (sentence(&printable(warning)), Tone::Warning)));
    notes
}

/// The first thing that the player has to act on.
pub fn urgent(game: GameContext) -> Option<Urgent> {
    let view = game.view;
    if let Some(proposal) = view.unanswered().next() {
        return Some(Urgent::Asks(view.proposal_line(proposal), Verb::Agree));
    }
    if standing::needs_trust(view) {
        return Some(Urgent::Asks("This home may have moved elsewhere.".to_owned(), Verb::Trust));
    }
    if view.contestable {
        let words = "You were called late while your own clock had time. Move to contest it.";
        return Some(Urgent::Move(words.to_owned()));
    }
    if let Some(offer) = game.rematch() {
        let words = format!("{} invites you to a new game that follows this one.", offer.name);
        return Some(Urgent::Asks(words, Verb::Agree));
    }
    if let Some(next) = game.successor() {
        let words = format!("Play has gone on in game {}.", next.short());
        return Some(Urgent::Asks(words, Verb::OpenSuccessor));
    }
    if let Some(name) = game.late() {
        return Some(Urgent::Asks(format!("{name} is out of time."), Verb::CallLate));
    }
    let seat = view.position.to_move.filter(|&seat| view.my_seats.contains(seat))?;
    let left = game.state.time_left(view.id, seat)?;
    let is_low = standing::is_time_low(view, seat, left);
    is_low.then(|| Urgent::Move(format!("You have {} left.", format_duration(left))))
}
