//! What to say of each seat.

use benben_model::standing::{self, SeatState};
use benben_model::{GameView, Seated};
use benben_rules::SeatSet;

use super::status::Tone;
use crate::{Connection, State};

/// Who has a seat, or why nobody does.
pub fn holder(view: &GameView, seated: &Seated) -> String {
    match (&seated.name, seated.key) {
        (Some(_), _) => view.name(seated.seat),
        (None, Some(key)) => format!("kept for #{}", key.fingerprint()),
        (None, None) if view.departure(seated.seat).is_some() => "(empty)".to_owned(),
        (None, None) => "(free)".to_owned(),
    }
}

/// How it is with a seat's player, in a word or none. A review has no `state`.
pub fn presence(view: &GameView, seated: &Seated, state: Option<&State>) -> (&'static str, Tone) {
    let is_review = state.is_none();
    let is_cut_off = state.is_some_and(|state| state.connection == Connection::Down);
    match standing::seat_state(view, seated) {
        SeatState::Resigning if view.position.status.is_over() => ("resigned", Tone::Quiet),
        _ if view.position.winners.contains(seated.seat) => ("won", Tone::Good),
        SeatState::Departed(departure) => (departure.cause(), Tone::Quiet),
        SeatState::Resigning => ("resigns", Tone::Quiet),
        _ if seated.bot.is_some() && (seated.connected || is_review) => ("bot", Tone::Quiet),
        _ if is_review => ("", Tone::Quiet),
        SeatState::Free | SeatState::KeptFor(_) => ("", Tone::Quiet),
        SeatState::Mine if view.my_seats == SeatSet::only(seated.seat) => ("you", Tone::Accent),
        SeatState::Mine => ("here", Tone::Accent),
        SeatState::Connected if !is_cut_off => ("online", Tone::Good),
        SeatState::Connected | SeatState::Disconnected => ("offline", Tone::Warning),
    }
}
