//! Moves and positions in a beginner's words.

use std::cmp::Reverse;

use benben_rules::gnaqush::{Gnaqush, Levels, Move, Piece, Square};
use benben_rules::{Game, Seat};

use super::{Widget, draw};

pub(super) const LEGEND: [&str; 3] = [
    "On the board, a piece shows its owner's shape once for each pip: ▲ is a 1 and ▲▲▲ is a 3. \
     A stack is drawn from the top down, and a digit gives its height.",
    "[ ] is the cursor, { } what you have picked up, + where it can go, ( ) the last move with its \
     hops numbered, < > a hint or a square named in chat, × a locked piece, ★ a home or a goal, \
     and ░ a blocker.",
    "Beside the board, each player's pieces are listed by size, with a ★ for each in Nirvana.",
];

fn pieces(game: &Gnaqush, square: Square, levels: Levels) -> Vec<Piece> {
    (levels.low..=levels.high).filter_map(|level| game.stack(square).get(level)).collect()
}

/// How many of the lowest of some pieces are opposed to the seat on turn.
fn sucked(game: &Gnaqush, pieces: &[Piece]) -> usize {
    pieces.iter().take_while(|piece| Some(piece.seat) != game.to_move()).count()
}

fn list(pieces: &[Piece]) -> String {
    let names = pieces.iter().rev().map(|piece| draw::shape(piece.seat).repeat(piece.pips.into()));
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
        let shape = draw::shape(seat);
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

pub(super) fn prompt(widget: &Widget) -> String {
    let (game, at) = (&widget.game, widget.cursor);
    let seat = match game.to_move() {
        Some(seat) if widget.stance.may_move() => seat,
        _ => return widget.last_ascensions.join(" "),
    };
    let (home, goal) = (game.home(seat), game.goal(seat));
    let next = match (widget.held, &widget.planned_route()[..]) {
        (Some(from), []) => return format!("Choose a square marked + for {from} to go to."),
        (Some(from), route) => return plan(game, from, at, route),
        _ if game.is_choosing() => format!("Press Enter to choose which piece on {goal} ascends."),
        _ if widget.legal == [Move::Pass] => "You have no move, so press p to pass.".to_owned(),
        _ if game.pieces(seat).any(|(square, _)| square == goal) && game.is_home_taken(seat) => {
            format!("Your piece on {goal} ascends once your home, {home}, is empty.")
        }
        _ => format!(
            "Take your {} pieces to {goal}. Pick one up with Enter or a click.",
            draw::shape(seat)
        ),
    };
    widget.last_ascensions.iter().cloned().chain([next]).collect::<Vec<_>>().join(" ")
}

fn plan(game: &Gnaqush, from: Square, to: Square, route: &[Square]) -> String {
    let gait = if game.neighbours(from).contains(to) { "Slide" } else { "Jump" };
    let stops: Vec<_> = route.iter().map(Square::to_string).collect();
    let cap = game.stack(to).top().map(|piece| format!(", capping {}", list(&[piece])));
    format!("{gait} {}{}.", stops.join(" → "), cap.unwrap_or_default())
}
