//! The position and the point under the cursor, in a beginner's words.

use benben_rules::eye_of_ra::{Colour, EyeOfRa, Face, Move, Point, Points, Shape};
use benben_rules::{Game, SeatSet};

use super::Board;
use crate::boards::Instructions;
use crate::words::sentence;

/// The highest line outside the Eye.
const WHITE_CEILING: u8 = 8;

/// The highest line that White may play on.
pub fn white_reach(game: &EyeOfRa) -> u8 {
    game.height().min(WHITE_CEILING)
}

/// White's limits, and the strays.
pub fn facts(board: &Board) -> Vec<String> {
    let game = &board.game;
    let mut facts = if game.to_move().is_some() { white_limits(game) } else { Vec::new() };
    if game.variant().lenient {
        let seats = SeatSet::first(game.white().0 + 1).iter();
        let counts: Vec<_> =
            seats.map(|seat| format!("{} {}", game.seat_name(seat), game.strays(seat))).collect();
        facts.push(format!("Strays: {}", counts.join(", ")));
    }
    facts
}

/// What keeps Black from winning.
pub fn advice(board: &Board) -> Option<String> {
    let is_black = board.stance.seat.is_some_and(|seat| seat != board.game.white());
    let whom = if is_black { "" } else { "For Black: " };
    board.advice().map(|advice| format!("{whom}{}", advice.text))
}

fn white_limits(game: &EyeOfRa) -> Vec<String> {
    let mut notes = vec![match white_reach(game) {
        0 => "White may climb as high as Black.".to_owned(),
        line => format!("White may play up to line {line}."),
    }];
    if game.to_move() == Some(game.white()) && game.variant().faces.len() > 1 {
        let faces: Vec<_> = game.open_faces().map(Face::name).collect();
        notes.push(format!("White has {} left: {}.", game.white_moves_left(), faces.join(", ")));
    }
    notes.extend(game.turns_left().map(|turns| format!("Black's turns left: {turns}.")));
    notes
}

pub(crate) fn prompt(board: &Board, how: &Instructions) -> String {
    let (game, at) = (&board.game, board.cursor());
    if let Some(stone) = game.stone_to_answer() {
        return if board.must_answer() {
            format!("Was {stone} legal? {} A wrong challenge costs you a stone.", how.judge)
        } else {
            format!("White is judging {stone}.")
        };
    }
    if let Some(colour) = game.stones().at(at) {
        let chain = Points::only(at).flood(game.stones().of(colour));
        let state = match game.stones().liberties(chain).len() {
            _ if board.reading.alive.contains(at) => "it can never be captured".to_owned(),
            1 => "it has one liberty left, and is in atari".to_owned(),
            count => format!("it has {count} liberties"),
        };
        let what =
            if chain.len() == 1 { "stone".to_owned() } else { format!("chain of {}", chain.len()) };
        return format!("{at} holds a {} {what}: {state}.", colour.name());
    }
    let place = format!("{at}, on line {}{}", at.line(), shapes(board, at));
    if !board.stance.may_move() {
        return format!("{place}.");
    }
    match game.clone().play(Move::Stone(at)) {
        Err(refusal) => sentence(&refusal.to_string()),
        Ok(()) if board.legal.contains(at) => format!("{place}. {}", how.place),
        Ok(()) => format!("{place}. It breaks the rules, and White may challenge it."),
    }
}

/// The shapes that the viewer's stone would make. A referee is told none, since judging them is
/// the referee's job.
fn shapes(board: &Board, at: Point) -> String {
    let game = &board.game;
    let colour =
        board.stance.seat.or(game.to_move()).map_or(Colour::Black, |seat| game.colour(seat));
    if colour == Colour::White && game.variant().white_referees {
        return String::new();
    }
    let name = |(shape, from)| match shape {
        Shape::Contact => format!("in contact with {from}"),
        shape => format!("a {shape} from {from}"),
    };
    let names: Vec<_> = game.stones().shapes(colour, at).into_iter().map(name).collect();
    if names.is_empty() { String::new() } else { format!(": {}", names.join(", ")) }
}
