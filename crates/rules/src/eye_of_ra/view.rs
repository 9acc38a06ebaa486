//! A position as bytes, JSON and a diagram.

use serde_json::{Value, json};

use super::ending::MOVE_LIMIT;
use super::position::{Board, Phase};
use super::{Colour, EyeOfRa, Face, Point, Points, Stones};
use crate::{Cell, Diagram, Game, Ground, Layout, SeatSet, Token};

/// Earlier arrangements are left out: they depend on the route, which the chain of links fixes.
pub(super) fn write_state(game: &EyeOfRa, bytes: &mut Vec<u8>) {
    let variant = &game.variant;
    bytes.push(game.white().0 + 1);
    for (&face, &handicap) in variant.faces.iter().zip(&variant.handicaps) {
        bytes.extend([face as u8, handicap]);
    }
    bytes.extend([variant.lenient, variant.white_referees, variant.eyes_outside].map(u8::from));
    // A wrong challenge that finds White with no move left to lose changes nothing.
    let penalty = game.penalty.min(game.blacks().len() as u8);
    bytes.extend([game.active.bits(), game.is_first_turn.into(), penalty]);
    bytes.extend(game.moves.to_le_bytes());
    bytes.extend(match game.phase {
        Phase::Black { seat, extra, checked } => [0, seat.0, extra, checked.into()],
        Phase::Answer { seat, extra, .. } => [1, seat.0, extra, 0],
        Phase::White { played, fits } => {
            [2, played, fits.0.to_le_bytes()[0], fits.0.to_le_bytes()[1]]
        }
        Phase::Over(ending) => [3, ending as u8, 0, 0],
    });
    write_board(&game.board, bytes);
    if let Some(disputed) = &game.disputed {
        write_board(&disputed.0, bytes);
    }
    bytes.extend(game.turns_left);
}

fn write_board(board: &Board, bytes: &mut Vec<u8>) {
    bytes.extend([board.height, board.begun.bits(), board.placed_this_turn.into()]);
    bytes.extend(board.strays.iter().flat_map(|strays| strays.to_le_bytes()));
    bytes.extend(board.stones.of(Colour::Black).bytes());
    bytes.extend(board.stones.of(Colour::White).bytes());
}

pub(super) fn board(stones: &Stones) -> Value {
    let stone = |point: Point| Some((point.to_string(), Value::from(stones.at(point)?.name())));
    (Points::ALL - stones.empty()).iter().filter_map(stone).collect()
}

pub(super) fn details(game: &EyeOfRa) -> Value {
    let seats = SeatSet::first(game.white().0 + 1);
    json!({
        "faces": game.variant.faces.iter().map(|face| face.name()).collect::<Value>(),
        "white_seat": game.white(),
        "active": game.active,
        "first_turn": game.is_first_turn,
        "white_height": game.height(),
        "white_moves_left": game.white_moves_left(),
        "white_open_faces": game.open_faces().map(Face::name).collect::<Value>(),
        "stone_to_answer": game.stone_to_answer().map(|point| point.to_string()),
        "strays": seats.iter().map(|seat| game.strays(seat)).collect::<Value>(),
        "moves_until_limit": MOVE_LIMIT.saturating_sub(game.moves),
        "turns_left": game.turns_left,
    })
}

pub(super) fn diagram(game: &EyeOfRa) -> Diagram {
    let in_play = if game.variant.lenient { Points::ALL } else { game.variant.in_play() };
    Diagram { notes: notes(game), ..game.stones().diagram(in_play) }
}

impl Stones {
    /// The occupied points, as a position's `board` gives them.
    pub fn to_json(&self) -> Value {
        board(self)
    }

    /// A picture of the stones, on a board of which only `in_play` is used.
    pub fn diagram(&self, in_play: Points) -> Diagram {
        let cell = |point: Point| Cell {
            ground: match Face::of(point).count() {
                _ if Points::EYE.contains(point) => Ground::Target,
                _ if !in_play.contains(point) => Ground::Idle,
                1 => Ground::Plain,
                _ => Ground::Border,
            },
            tokens: Vec::from_iter(self.at(point).map(|colour| match colour {
                Colour::Black => Token::Black,
                Colour::White => Token::White,
            })),
        };
        let row =
            |row| (0..Point::SIDE).filter_map(|column| Point::new(column, row)).map(cell).collect();
        Diagram {
            layout: Layout::Points,
            columns: (0..Point::SIDE).map(|column| Point::column_name(column).into()).collect(),
            rows: (1..=Point::SIDE).rev().map(|row| row.to_string()).collect(),
            cells: (0..Point::SIDE).rev().map(row).collect(),
            notes: Vec::new(),
        }
    }
}

fn notes(game: &EyeOfRa) -> Vec<String> {
    let mut notes = Vec::new();
    match game.phase {
        Phase::Answer { stone, .. } => {
            notes.push(format!("White answers {stone} with ok or challenge"))
        }
        Phase::White { .. } => {
            let faces: Vec<_> = game.open_faces().map(Face::name).collect();
            notes.push(format!(
                "White has {} to play, in: {}",
                game.white_moves_left(),
                faces.join(", ")
            ));
        }
        _ => {}
    }
    if game.to_move().is_some() && game.height() > 0 {
        notes.push(format!("White may play up to line {}, or in contact", game.height().min(8)));
    }
    if let Some(turns) = game.to_move().and(game.turns_left) {
        notes.push(format!("Black's turns left: {turns}"));
    }
    if game.variant.lenient {
        let seats = SeatSet::first(game.white().0 + 1).iter();
        let strays: Vec<_> =
            seats.map(|seat| format!("{} {}", game.seat_name(seat), game.strays(seat))).collect();
        notes.push(format!("Strays: {}", strays.join(", ")));
    }
    notes
}
