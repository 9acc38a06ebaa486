//! Proofs that a side can force an aim within some moves, or cannot. Every legal move of both
//! sides is tried, so either answer is exact.

use arrayvec::ArrayVec;
use benben_rules::eye_of_ra::EyeOfRa;
use benben_rules::gnaqush::Gnaqush;
use benben_rules::{Position, Side};

use super::aim::{Aim, Gauge, Prospect, Tactics};

/// How many of the moves that decided other lines are tried first.
const KILLERS: usize = 12;

/// The search has used up its positions, and proves nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the search has used up its budget")]
pub struct OutOfBudget;

/// A search for one aim of one side, the attacker. All other seats defend together.
pub struct Prover {
    tree: Box<dyn AnyTree>,
    attacker: Side,
    budget: u32,
}

impl Prover {
    /// A prover that may look at `budget` positions in all, if the game has the aim.
    pub(crate) fn new(start: &Position, aim: Aim, attacker: Side, budget: u32) -> Option<Self> {
        Self::with(start, Terms { aim, attacker, wins_count: aim == Aim::Win }, budget)
    }

    /// The same, for which winning the game is as good as reaching the aim.
    pub(super) fn or_win(start: &Position, aim: Aim, attacker: Side, budget: u32) -> Option<Self> {
        Self::with(start, Terms { aim, attacker, wins_count: true }, budget)
    }

    fn with(start: &Position, terms: Terms, budget: u32) -> Option<Self> {
        let tree = Tree::<Gnaqush>::boxed(start, terms)
            .or_else(|| Tree::<EyeOfRa>::boxed(start, terms))?;
        Some(Self { tree, attacker: terms.attacker, budget })
    }

    /// How many more positions it may look at.
    pub fn budget(&self) -> u32 {
        self.budget
    }

    /// Whether the attacker reaches the aim with at most `moves` of its own, against any defence.
    pub fn forces(&mut self, position: &Position, moves: u8) -> Result<bool, OutOfBudget> {
        self.tree.forces(position, moves, &mut self.budget)
    }

    /// The fewest moves that force the aim, if `most` do.
    pub fn fewest_moves(
        &mut self,
        position: &Position,
        most: u8,
    ) -> Result<Option<u8>, OutOfBudget> {
        for moves in 0..=most {
            if self.forces(position, moves)? {
                return Ok(Some(moves));
            }
        }
        Ok(None)
    }

    /// Whether a move does the job of the seat on turn, be that to force the aim or to stop it.
    /// An illegal move does not.
    pub fn works(&mut self, position: &Position, mv: &str, moves: u8) -> Result<bool, OutOfBudget> {
        let Some(next) = after(position, mv) else { return Ok(false) };
        let is_forced = self.forces(&next, self.left_after(position, moves))?;
        Ok(is_forced == self.is_attacking(position))
    }

    /// A move that works: the first of `likely` that does, or else any.
    pub fn working_move(
        &mut self,
        position: &Position,
        moves: u8,
        likely: &[String],
    ) -> Result<Option<String>, OutOfBudget> {
        for mv in likely.iter().chain(&position.legal_moves()) {
            if self.works(position, mv, moves)? {
                return Ok(Some(mv.clone()));
            }
        }
        Ok(None)
    }

    /// Whether the attacker is on turn.
    pub(super) fn is_attacking(&self, position: &Position) -> bool {
        position.to_move().is_some_and(|seat| position.side(seat) == self.attacker)
    }

    /// What is left of the attacker's moves once the seat on turn has played.
    pub(super) fn left_after(&self, position: &Position, moves: u8) -> u8 {
        let counts = self.is_attacking(position) && !self.tree.is_answering(position);
        moves.saturating_sub(counts.into())
    }
}

/// The position after a move, if it is legal.
pub(crate) fn after(position: &Position, mv: &str) -> Option<Position> {
    let mut next = position.clone();
    next.play(mv).is_ok().then_some(next)
}

/// What is to be proved.
#[derive(Clone, Copy)]
struct Terms {
    aim: Aim,
    attacker: Side,
    wins_count: bool,
}

/// A [`Tree`] of any game.
trait AnyTree {
    fn forces(&mut self, from: &Position, moves: u8, budget: &mut u32)
    -> Result<bool, OutOfBudget>;
    fn is_answering(&self, position: &Position) -> bool;
}

struct Tree<G: Tactics> {
    gauge: Gauge<G>,
    terms: Terms,
    /// The latest first. Both sides share them, since one's key point is often the other's.
    killers: ArrayVec<G::Move, KILLERS>,
}

impl<G: Tactics> Tree<G> {
    fn boxed(start: &Position, terms: Terms) -> Option<Box<dyn AnyTree>> {
        let gauge = start.downcast::<G>()?.gauge(terms.aim, terms.attacker)?;
        Some(Box::new(Self { gauge, terms, killers: ArrayVec::new() }))
    }

    fn search(&mut self, game: &G, moves: u8, budget: &mut u32) -> Result<bool, OutOfBudget> {
        *budget = budget.checked_sub(1).ok_or(OutOfBudget)?;
        let Some(seat) = game.to_move() else { return Ok(self.has_ended_well(game)) };
        let is_free = game.is_answering();
        match (self.gauge)(game, moves) {
            Prospect::Reached => return Ok(true),
            Prospect::Open if moves > 0 || is_free => {}
            Prospect::Open | Prospect::Hopeless => return Ok(false),
        }
        let is_attacking = game.side(seat) == self.terms.attacker;
        let left = moves - u8::from(is_attacking && !is_free);
        let mut choices = Vec::with_capacity(128);
        game.legal_moves(&mut choices);
        for index in 0..choices.len() {
            // The answer to the first try often shows what the fight is about.
            if index < 2 {
                self.put_killers_first(&mut choices[index..]);
            }
            let mut next = game.clone();
            if next.play(choices[index]).is_ok()
                && self.search(&next, left, budget)? == is_attacking
            {
                self.remember(choices[index]);
                return Ok(is_attacking);
            }
        }
        Ok(!is_attacking)
    }

    fn has_ended_well(&self, game: &G) -> bool {
        game.winners().iter().any(|winner| game.side(winner) == self.terms.attacker)
            && (self.terms.wins_count
                || game.is_given_up()
                || (self.gauge)(game, 0) == Prospect::Reached)
    }

    fn put_killers_first(&self, choices: &mut [G::Move]) {
        let mut placed = 0;
        for killer in &self.killers {
            if let Some(offset) = choices[placed..].iter().position(|mv| mv == killer) {
                choices.swap(placed, placed + offset);
                placed += 1;
            }
        }
    }

    fn remember(&mut self, killer: G::Move) {
        self.killers.retain(|mv| *mv != killer);
        self.killers.truncate(KILLERS - 1);
        self.killers.insert(0, killer);
    }
}

impl<G: Tactics> AnyTree for Tree<G> {
    fn forces(
        &mut self,
        from: &Position,
        moves: u8,
        budget: &mut u32,
    ) -> Result<bool, OutOfBudget> {
        from.downcast().map_or(Ok(false), |game| self.search(game, moves, budget))
    }

    fn is_answering(&self, position: &Position) -> bool {
        position.downcast().is_some_and(G::is_answering)
    }
}
