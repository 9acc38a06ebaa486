//! Why a move is bad, in the game's own words, where the rules can prove it.

mod duel;
mod eye_of_ra;
mod gnaqush;

use benben_rules::{Position, Seat, Side};

use crate::puzzle::{Aim, Prover, after};

/// The positions that one question may take. A question that needs more goes unanswered.
const BUDGET: u32 = 20_000;

/// A sentence on what a move gives away or lets slip, or `None` if nothing is proved or the move
/// is illegal. It never names a better move.
///
/// It does not judge the move: a good one may give something up too.
pub fn reason(before: &Position, mv: &str) -> Option<String> {
    let choice = Choice { seat: before.to_move()?, after: after(before, mv)?, before, mv };
    if let Some(ending) = choice.after.ending() {
        let winners = choice.after.winners();
        let result = if winners.is_empty() { "draws" } else { "loses" };
        return (!winners.contains(choice.seat))
            .then(|| format!("It {result} the game: {ending}."));
    }
    gnaqush::reason(&choice).or_else(|| eye_of_ra::reason(&choice))
}

/// A move, and the questions that can be asked of it.
struct Choice<'a> {
    before: &'a Position,
    mv: &'a str,
    after: Position,
    seat: Seat,
}

/// An aim that an opponent can force.
struct Threat {
    moves: u8,
    /// Its first move, if that opponent is next to play.
    first: Option<String>,
}

impl Choice<'_> {
    /// The moves in which the mover could have forced an aim, if this move gives that up.
    fn misses(&self, aim: Aim, most: u8) -> Option<u8> {
        let mut prover = Prover::new(self.before, aim, self.before.side(self.seat), BUDGET)?;
        let moves = prover.fewest_moves(self.before, most).ok()?.filter(|&moves| moves > 0)?;
        (!prover.works(self.before, self.mv, most).ok()?).then_some(moves)
    }

    /// How an opponent now forces an aim, if another move would have stopped that.
    fn allows(&self, aim: Aim, rival: Side, most: u8) -> Option<Threat> {
        let threat = self.faces(aim, rival, most)?;
        let mut prover = Prover::new(self.before, aim, rival, BUDGET)?;
        prover.working_move(self.before, most, threat.first.as_slice()).ok()?.map(|_| threat)
    }

    /// How an opponent now forces an aim.
    fn faces(&self, aim: Aim, rival: Side, most: u8) -> Option<Threat> {
        let mut prover = Prover::new(self.before, aim, rival, BUDGET)?;
        let moves = prover.fewest_moves(&self.after, most).ok()??;
        let is_next = self.after.to_move().is_some_and(|seat| self.after.side(seat) == rival);
        let first = if is_next && moves > 0 {
            prover.working_move(&self.after, moves, &[]).ok()?
        } else {
            None
        };
        Some(Threat { moves, first })
    }

    fn missed_win(&self, most: u8) -> Option<String> {
        self.misses(Aim::Win, most).map(|moves| format!("It misses a win {}.", within(moves)))
    }
}

impl Threat {
    /// The end of a sentence, such as "with K4".
    fn how(&self) -> String {
        match &self.first {
            Some(first) if self.moves == 1 => format!("with {first}"),
            Some(first) => format!("{}, starting with {first}", within(self.moves)),
            None => within(self.moves),
        }
    }
}

fn within(moves: u8) -> String {
    match moves {
        0 => "at once".to_owned(),
        1 => "in one move".to_owned(),
        _ => format!("in {moves} moves"),
    }
}
