//! The words that go with a game in every form.

use benben_protocol::{EndedBy, Grade, Ledger, Outcome};
use benben_rules::{Position, Seat, SeatSet};

/// A player's name, and their level if they are a bot.
pub(crate) fn player_name(ledger: &Ledger, seat: Seat) -> Option<String> {
    let player = ledger.player(seat)?;
    Some(match player.bot {
        Some(level) => format!("{} ({level} bot)", player.name),
        None => player.name.to_string(),
    })
}

/// One line for each seat that is taken.
pub(crate) fn players(ledger: &Ledger) -> impl Iterator<Item = String> {
    ledger.setup().seats().iter().filter_map(|seat| {
        let name = player_name(ledger, seat)?;
        Some(format!("Seat {seat} ({}): {name}", ledger.setup().seat_name(seat)))
    })
}

/// Whose move it is, or how the rules ended the game.
pub(crate) fn state(position: &Position) -> String {
    match (position.to_move(), position.ending()) {
        (Some(seat), _) => format!("To move: {} (seat {seat})", position.seat_name(seat)),
        (None, ending) => {
            format!("{}: {}", winners(position, position.winners()), ending.unwrap_or_default())
        }
    }
}

/// Like [`state`], with the endings that the board does not show.
pub(crate) fn result(ledger: &Ledger) -> String {
    let ended = ledger.verdict().filter(|verdict| verdict.outcome.is_some());
    let resigners = ended.map(|verdict| verdict.resigning).unwrap_or_default();
    if resigners.is_empty() {
        return sealed_result(ledger);
    }
    let resigners = seat_names(ledger.position(), resigners);
    format!("{}; {resigners} had already resigned", sealed_result(ledger))
}

fn sealed_result(ledger: &Ledger) -> String {
    let position = ledger.position();
    match outcome(ledger) {
        None => state(position),
        Some(Outcome { grade: Grade::Disputed, .. }) => "Disputed: there is no winner".to_owned(),
        Some(Outcome { ended_by: EndedBy::Rules, grade, .. }) => {
            format!("{} ({grade})", state(position))
        }
        Some(Outcome { winners: seats, ended_by, grade, .. }) => {
            format!("{}: {ended_by} ({grade})", winners(position, seats))
        }
    }
}

pub(crate) fn outcome(ledger: &Ledger) -> Option<Outcome> {
    ledger.verdict()?.outcome
}

fn winners(position: &Position, seats: SeatSet) -> String {
    if seats.is_empty() {
        "Drawn".to_owned()
    } else {
        format!("Won by {}", seat_names(position, seats))
    }
}

fn seat_names(position: &Position, seats: SeatSet) -> String {
    seats.iter().map(|seat| position.seat_name(seat)).collect::<Vec<_>>().join(", ")
}
