//! A position as bytes, JSON and a diagram.

use serde_json::{Value, json};

use super::{Gnaqush, Phase, Square};
use crate::{Cell, Diagram, Game, Ground, Layout, Seat, SeatSet, Token};

pub(super) fn write_state(game: &Gnaqush, bytes: &mut Vec<u8>) {
    bytes.push(game.players());
    bytes.extend(game.variant.bytes());
    for seat in seats(game) {
        bytes.extend([game.home(seat).index() as u8, game.nirvana(seat)]);
    }
    bytes.push(game.active.bits());
    bytes.extend(match game.phase {
        Phase::Turn(seat) => [0, seat.0, 0],
        Phase::Choice { mover, chooser } => [1, chooser.0, mover.0],
        Phase::Won(seat) => [2, seat.0, 0],
        Phase::Drawn => [3, 0, 0],
    });
    bytes.extend(game.quiet_turns.to_le_bytes());
    for square in game.occupied().iter() {
        let stack = game.stack(square);
        bytes.extend([square.index() as u8, stack.height()]);
        bytes.extend(stack.iter().map(|piece| piece.code()));
    }
}

pub(super) fn board(game: &Gnaqush) -> Value {
    let pieces = |square| -> Value {
        game.stack(square).iter().map(|p| json!({ "seat": p.seat, "pips": p.pips })).collect()
    };
    game.occupied().iter().map(|square| (square.to_string(), pieces(square))).collect()
}

pub(super) fn details(game: &Gnaqush) -> Value {
    let each = |value: &dyn Fn(Seat) -> Value| seats(game).map(value).collect::<Value>();
    json!({
        "homes": each(&|seat| game.home(seat).to_string().into()),
        "goals": each(&|seat| game.goal(seat).to_string().into()),
        "blockers": game.blockers().iter().map(|square| square.to_string()).collect::<Value>(),
        "nirvana": each(&|seat| game.nirvana(seat).into()),
        "nirvana_to_win": game.variant.nirvana,
        "active": game.active,
        "choosing_ascension": game.is_choosing(),
        "turns_until_draw": game.turns_until_draw(),
    })
}

pub(super) fn diagram(game: &Gnaqush) -> Diagram {
    let row = |rank| (0..8).filter_map(move |file| Square::new(file, rank));
    Diagram {
        layout: Layout::Squares,
        columns: ('a'..='h').map(String::from).collect(),
        rows: ('1'..='8').rev().map(String::from).collect(),
        cells: (0..8).rev().map(|rank| row(rank).map(|at| cell(game, at)).collect()).collect(),
        notes: seats(game).map(|seat| progress(game, seat)).chain(warning(game)).collect(),
    }
}

fn cell(game: &Gnaqush, square: Square) -> Cell {
    let ground = if game.blockers().contains(square) {
        Ground::Blocked
    } else if let Some(seat) = seats(game).find(|&seat| game.home(seat) == square) {
        Ground::Home(seat)
    } else if seats(game).any(|seat| game.goal(seat) == square) {
        Ground::Target
    } else {
        Ground::Plain
    };
    let pieces = game.stack(square).iter();
    Cell { ground, tokens: pieces.map(|p| Token::Piece { seat: p.seat, size: p.pips }).collect() }
}

fn progress(game: &Gnaqush, seat: Seat) -> String {
    let (home, goal) = (game.home(seat), game.goal(seat));
    let letter = char::from(b'A' + seat.0);
    if game.active.contains(seat) {
        let (count, needed) = (game.nirvana(seat), game.variant.nirvana);
        format!("Seat {seat} ({letter}): home {home}, goal {goal}, {count} of {needed} in Nirvana")
    } else {
        format!("Seat {seat} ({letter}): home {home}, has left")
    }
}

/// What the player on turn could not tell from the board.
fn warning(game: &Gnaqush) -> Option<String> {
    let seat = game.to_move()?;
    let left = game.turns_until_draw();
    if game.is_choosing() {
        Some(format!("Seat {seat} must choose which piece on {} ascends", game.goal(seat)))
    } else {
        (left <= 5 * u16::from(game.players()))
            .then(|| format!("Turns left before a draw, unless a piece ascends: {left}"))
    }
}

fn seats(game: &Gnaqush) -> impl Iterator<Item = Seat> {
    SeatSet::first(game.players()).iter()
}
