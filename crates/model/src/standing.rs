//! What every face must know of a game in order to show it. Each has its own words for the answers.

use benben_protocol::table::Delivery;
use benben_protocol::{Clock, GameId, Millis, PlayerKey, Status};
use benben_rules::Seat;

use crate::view::GameBrief;
use crate::{DepartureView, GameView, Seated, Signing};

/// How release 1, which has no `signing`, says in a warning that it needs its player's word.
const RELEASE_1_NEEDS_TRUST: &str = "this home was restored or copied";

/// How it stands with a seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SeatState {
    /// Its player is out of the game.
    Departed(DepartureView),
    /// Its player has resigned, and leaves on their turn.
    Resigning,
    /// Anyone may take it.
    Free,
    /// Only this key may take it.
    KeptFor(PlayerKey),
    /// A person at this computer has it.
    Mine,
    /// Its player's daemon can be reached.
    Connected,
    /// Its player's daemon cannot.
    Disconnected,
}

/// How it stands with a seat of a game.
pub fn seat_state(game: &GameView, seated: &Seated) -> SeatState {
    if let Some(&departure) = game.departure(seated.seat) {
        SeatState::Departed(departure)
    } else if game.resigning.contains(seated.seat) {
        SeatState::Resigning
    } else if seated.name.is_none() {
        seated.key.map_or(SeatState::Free, SeatState::KeptFor)
    } else if game.my_seats.contains(seated.seat) {
        SeatState::Mine
    } else if seated.connected {
        SeatState::Connected
    } else {
        SeatState::Disconnected
    }
}

/// Why nobody at this computer may move now, if nobody may.
pub fn why_cannot_move(game: &GameView) -> Option<String> {
    match game.position.to_move {
        _ if game.contestable => None,
        None => Some("the game is over".to_owned()),
        Some(seat) if game.my_seats.contains(seat) => None,
        Some(_) if game.my_seats.is_empty() => Some("you are watching this game".to_owned()),
        Some(seat) => Some(format!("it is not your turn: {} is to move", game.name(seat))),
    }
}

/// Whether the daemon signs no move here until a peer answers or its player vouches for it.
pub fn needs_trust(game: &GameView) -> bool {
    game.signing == Signing::NeedsTrust
        || game.warnings.iter().any(|warning| warning.contains(RELEASE_1_NEEDS_TRUST))
}

/// Whether a seat's clock is running, and `left` is little enough to warn of.
pub fn is_time_low(game: &GameView, seat: Seat, left: Millis) -> bool {
    let Some(clocks) = &game.clocks else { return false };
    let low = match clocks.spec.parse::<Clock>() {
        // Release 1 does not say when it warns.
        Ok(clock) if clocks.low_ms == Millis::ZERO => Millis(clock.initial().0 / 5),
        _ => clocks.low_ms,
    };
    clocks.running == Some(seat) && !clocks.paused && left <= low
}

/// Where this computer's last move is, unless it arrived and the game is over.
pub fn delivery_to_report(game: &GameView) -> Option<Delivery> {
    match game.delivery? {
        Delivery::Delivered if game.position.status.is_over() => None,
        delivery => Some(delivery),
    }
}

/// The game that took the place of an offer before it began, and that a face should show instead.
pub fn replacement(game: &GameView) -> Option<GameId> {
    if game.position.status == Status::Cancelled { game.successor } else { None }
}

/// Whether a game belongs with those in play, and not in the history.
pub fn is_current(game: &GameBrief) -> bool {
    !game.archived && !game.status.is_over()
}

/// Why a game that the node holds may not be analysed now. Analysis is a hint, while play goes on.
pub fn why_no_analysis(game: &GameView) -> Option<&'static str> {
    if game.position.to_move.is_none() && !game.contestable {
        None
    } else if !game.hints {
        Some("this game was offered without hints, so it can be analysed only once it is over")
    } else if game.replay().is_ok_and(|position| position.forbids_hint()) {
        Some("the referee gets no help, so this game can be analysed once the stone is answered")
    } else {
        None
    }
}
