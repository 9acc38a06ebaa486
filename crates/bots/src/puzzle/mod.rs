//! Puzzles, and the search that proves them.
//!
//! A puzzle holds no tree of answers. Each move is proved as it is made, so any move that works
//! counts. `scripts/draw-puzzles` writes the lists that are built in.
//!
//! This module is internal: any of it may change in any release.

mod aim;
mod answer;
mod eye_of_ra;
mod gnaqush;
mod goal;
mod prover;
pub mod scene;

use std::sync::LazyLock;

use benben_rules::{About, Position, Setup, Side};

pub use aim::Aim;
use answer::Fight;
pub use answer::{Answer, Verdict};
pub(crate) use gnaqush::prisoners;
pub use goal::{Goal, Grade, Role};
pub(crate) use prover::after;
pub use prover::{OutOfBudget, Prover};

const LISTS: [(&str, &str); 2] = [
    ("gnaqush", include_str!("../../puzzles/gnaqush.txt")),
    ("eye-of-ra", include_str!("../../puzzles/eye-of-ra.txt")),
];

/// A game's puzzles, from easy to hard.
pub fn of(game: &About) -> &'static [Puzzle] {
    static READ: LazyLock<[(&str, Vec<Puzzle>); 2]> = LazyLock::new(|| {
        LISTS.map(|(id, list)| {
            (id, list.lines().filter_map(|line| Puzzle::read(id, line)).collect())
        })
    });
    READ.iter().find(|(id, _)| *id == game.id).map_or(&[], |(_, puzzles)| puzzles)
}

/// A position and a goal for the side on turn.
#[derive(Clone, Debug)]
pub struct Puzzle {
    /// Where it starts.
    pub position: Position,
    /// What to do.
    pub goal: Goal,
    /// A first move that works. To find one takes far longer than to check one.
    pub key: String,
}

impl Puzzle {
    /// Reads a line of a list: the players, the goal, the key and the scene, between bars.
    pub fn read(game: &str, line: &str) -> Option<Self> {
        let mut fields = line.split('|');
        let first = Setup::standard(game, fields.next()?.parse().ok()?).ok()?.start();
        let (goal, key) = (Goal::read(fields.next()?)?, fields.next()?.to_owned());
        Some(Self { position: scene::read(&first, fields.next()?)?, goal, key })
    }

    /// The side that has the aim. In a defence, it is the first other side at the table.
    fn attacker(&self) -> Option<Side> {
        let solver = self.position.side(self.position.to_move()?);
        let mut sides = self.position.active().iter().map(|seat| self.position.side(seat));
        sides.find(|&side| (side == solver) == (self.goal.role == Role::Force))
    }

    /// A search for the goal's aim that may look at `budget` positions.
    pub fn prover(&self, budget: u32) -> Option<Prover> {
        Prover::or_win(&self.position, self.goal.aim, self.attacker()?, budget)
    }

    /// Judges the last of the moves that have been made, or gives `None` if any is illegal.
    pub fn answer(&self, moves: &[String]) -> Option<Answer> {
        self.fight(moves)?.answer(self.goal.role, &self.key).ok()
    }

    /// A move that works after those that have been made.
    pub fn hint(&self, moves: &[String]) -> Option<String> {
        self.fight(moves)?.working_move(&self.key).ok()?
    }

    fn fight(&self, moves: &[String]) -> Option<Fight> {
        // Only puzzles that are quick to prove are listed, so there is no need to give up.
        let mut fight = Fight::new(self.prover(u32::MAX)?, self.position.clone(), self.goal.moves);
        moves.iter().try_for_each(|mv| fight.play(mv))?;
        Some(fight)
    }
}
