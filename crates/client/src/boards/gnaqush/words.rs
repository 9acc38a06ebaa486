//! Moves and positions in a beginner's words.

use std::cmp::Reverse;

use benben_rules::gnaqush::{Gnaqush, Levels, Move, Piece, Square};
use benben_rules::{Game, Seat};

use super::Board;
use crate::boards::Instructions;

const SHAPES: [&str; 4] = ["▲", "●", "■", "◆"];
/// Turns for each seat before a draw, from which it is worth a warning.
const NEAR_DRAW: u16 = 10;

/// The mark on a seat's pieces, which tells them apart without colour.
pub fn shape(seat: Seat) -> &'static str {
    SHAPES[seat.index() % SHAPES.len()]
}

/// A warning, if the game is about to be drawn.
pub fn draw_warning(game: &Gnaqush) -> Option<String> {
    let turns = game.turns_until_draw();
    let is_near = game.to_move().is_some() && turns <= NEAR_DRAW * u16::from(game.players());
    is_near.then(|| format!("Drawn in {turns} turns unless a piece ascends."))
}

fn pieces(game: &Gnaqush, square: Square, levels: Levels) -> Vec<Piece> {
    (levels.low..=levels.high).filter_map(|level| game.stack(square).get(level)).collect()
}

/// How many of the lowest of some pieces are opposed to the seat on turn.
fn sucked(game: &Gnaqush, pieces: &[Piece]) -> usize {
    pieces.iter().take_while(|piece| Some(piece.seat) != game.to_move()).count()
}

fn list(pieces: &[Piece]) -> String {
    let names = pieces.iter().rev().map(|piece| shape(piece.seat).repeat(piece.pips.into()));
    names.collect::<Vec<_>>().join(" + ")
}

/// Orders the moves between two squares, the likeliest first.
pub(super) fn rank(game: &Gnaqush, mv: Move) -> impl Ord + use<> {
    match mv {
        Move::Travel { from, levels, .. } => {
            (sucked(game, &pieces(game, from, levels)), Reverse(levels.high), levels.low)
        }
        Move::Ascend { level } => (0, Reverse(level), 0),
        Move::Pass => (0, Reverse(0), 0),
    }
}

/// What a move lifts.
pub(super) fn slice(game: &Gnaqush, mv: Move) -> String {
    match (mv, game.to_move()) {
        (Move::Travel { from, levels, .. }, _) => {
            let lifted = pieces(game, from, levels);
            let (beneath, own) = lifted.split_at(sucked(game, &lifted));
            let plural = if lifted.len() > 1 { "s" } else { "" };
            match beneath {
                [] => format!("{} (level{plural} {levels})", list(own)),
                _ => format!("{}, sucking up {} (levels {levels})", list(own), list(beneath)),
            }
        }
        (Move::Ascend { level }, Some(seat)) => {
            let lifted = pieces(game, game.goal(seat), Levels::only(level));
            let fate = match lifted.first().map_or(0, |piece| piece.pips) {
                Piece::LARGEST => "goes to Nirvana".to_owned(),
                pips => format!("comes home as a {}", pips + 1),
            };
            format!("{} (level {level}) {fate}", list(&lifted))
        }
        _ => game.notation(mv),
    }
}

/// A sentence for each seat that had a piece ascend between two positions.
pub(super) fn ascensions(before: &Gnaqush, after: &Gnaqush) -> Vec<String> {
    let pips = |game: &Gnaqush, seat| game.pieces(seat).map(|(_, piece)| piece.pips).sum::<u8>();
    let tell = |seat: Seat| {
        let shape = shape(seat);
        if after.nirvana(seat) > before.nirvana(seat) {
            Some(format!("A {shape} piece reached Nirvana."))
        } else {
            let has_grown = pips(after, seat) > pips(before, seat);
            has_grown.then(|| {
                format!("A {shape} piece ascended, and is back on {} larger.", after.home(seat))
            })
        }
    };
    after.active().iter().filter_map(tell).collect()
}

pub(crate) fn prompt(board: &Board, how: &Instructions) -> String {
    let (game, at) = (&board.game, board.cursor);
    let seat = match game.to_move() {
        Some(seat) if board.stance.may_move() => seat,
        _ => return board.last_ascensions.join(" "),
    };
    let (home, goal) = (game.home(seat), game.goal(seat));
    let next = match (board.held, &board.planned_route()[..]) {
        (Some(from), []) => return format!("Choose {} for {from} to go to.", how.destination),
        (Some(from), route) => return plan(game, from, at, route),
        _ if game.is_choosing() => {
            format!("{} to choose which piece on {goal} ascends.", how.ascend)
        }
        _ if board.must_pass() => format!("You have no move, so {}.", how.pass),
        _ if game.pieces(seat).any(|(square, _)| square == goal) && game.is_home_taken(seat) => {
            format!("Your piece on {goal} ascends once your home, {home}, is empty.")
        }
        _ => format!("Take your {} pieces to {goal}. {}", shape(seat), how.pick_up),
    };
    board.last_ascensions.iter().cloned().chain([next]).collect::<Vec<_>>().join(" ")
}

fn plan(game: &Gnaqush, from: Square, to: Square, route: &[Square]) -> String {
    let gait = if game.neighbours(from).contains(to) { "Slide" } else { "Jump" };
    let stops: Vec<_> = route.iter().map(Square::to_string).collect();
    let cap = game.stack(to).top().map(|piece| format!(", capping {}", list(&[piece])));
    format!("{gait} {}{}.", stops.join(" → "), cap.unwrap_or_default())
}
