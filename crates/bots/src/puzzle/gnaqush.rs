//! The aims of Gnaqush.

use benben_rules::gnaqush::{Gnaqush, Piece, Square};
use benben_rules::{Game, Seat, Side};

use super::aim::{Aim, Gauge, Prospect, Tactics};

impl Tactics for Gnaqush {
    fn gauge(&self, aim: Aim, attacker: Side) -> Option<Gauge<Self>> {
        let seat = self.active().iter().find(|&seat| self.side(seat) == attacker)?;
        let count: fn(&Self, Seat) -> usize = match aim {
            Aim::Win => return Some(Box::new(move |game, moves| win(game, seat, moves))),
            Aim::Ascend => growth,
            Aim::Lock => |game, seat| prisoners(game, seat).count(),
            Aim::Capture(_) | Aim::Live(_) | Aim::Join(..) => return None,
        };
        let at_first = count(self, seat);
        Some(Box::new(move |game, _| {
            // An ascension that is still to be chosen may undo a lock.
            let is_reached = !game.is_choosing() && count(game, seat) > at_first;
            if is_reached { Prospect::Reached } else { Prospect::Open }
        }))
    }

    fn is_answering(&self) -> bool {
        self.is_choosing()
    }

    fn is_given_up(&self) -> bool {
        false
    }
}

/// The locked pieces of others in the stacks that `captor` has a piece above them in.
pub(crate) fn prisoners(game: &Gnaqush, captor: Seat) -> impl Iterator<Item = (Square, Piece)> {
    game.occupied().iter().flat_map(move |square| {
        let stack = game.stack(square);
        let held = (1..stack.height()).filter(move |&level| {
            stack.is_locked(level) && stack.iter().skip(level.into()).any(|cap| cap.seat == captor)
        });
        held.filter_map(move |level| stack.get(level))
            .filter(move |piece| piece.seat != captor)
            .map(move |piece| (square, piece))
    })
}

/// A number that each of a seat's ascensions raises by one.
fn growth(game: &Gnaqush, seat: Seat) -> usize {
    let pips: u8 = game.pieces(seat).map(|(_, piece)| piece.pips).sum();
    (pips + (Piece::LARGEST + 1) * game.nirvana(seat)).into()
}

fn win(game: &Gnaqush, seat: Seat, moves: u8) -> Prospect {
    // A piece that comes home has to move again, so each lap still to run takes a move.
    let is_near = |(_, piece): &(Square, Piece)| Piece::LARGEST - piece.pips <= moves;
    let most = game.pieces(seat).filter(is_near).count() + usize::from(game.nirvana(seat));
    if most < game.variant().nirvana.into() { Prospect::Hopeless } else { Prospect::Open }
}
