//! Monte Carlo tree search, guided by instinct and by all-moves-as-first statistics (RAVE).
//!
//! The tree follows the fight in the face of its first stone, with the colours taking turns.
//! The other faces are left to the playouts.

use std::ops::Range;

use benben_rules::eye_of_ra::Colour;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::grid::{Cell, Grid};
use super::instinct::Instinct;
use super::playout::Playout;
use crate::Search;

/// An untried stone counts as this many playouts with an average result.
const PAR_GAMES: f32 = 8.0;
/// All the playouts in which a stone came later count for no more than this many of its own.
const INDIRECT_GAMES: f32 = 300.0;
/// The weight of appeal beside that of a win, and the playouts over which it starts to fade.
const APPEAL: f32 = 0.25;
const APPEAL_GAMES: f32 = 20.0;
/// The appeal of answering close to the last stone.
const NEAR_LAST: f32 = 0.15;
/// The playouts after which a stone's answers join the tree, and how many of them do.
const RIPE: f32 = 6.0;
const BRANCHES: usize = 24;
/// A favourite is seldom overtaken once it leads by this share of the playouts that are left.
const SAFE_LEAD: f32 = 0.25;

/// A stone, and what is known of it. Results are from the side of whoever plays it.
struct Node {
    cell: Cell,
    colour: Colour,
    face: usize,
    appeal: f32,
    /// The playouts that began with this stone, and those in which it was played at any time.
    direct: Tally,
    indirect: Tally,
    children: Range<usize>,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    games: f32,
    points: f32,
}

impl Node {
    fn new(cell: Cell, colour: Colour, face: usize, appeal: f32) -> Self {
        let (direct, indirect) = Default::default();
        Self { cell, colour, face, appeal, direct, indirect, children: 0..0 }
    }

    /// Its likely result, where `par` is that of the average stone, plus a fading bonus for appeal.
    fn priority(&self, par: f32) -> f32 {
        let hint = (self.indirect.points + par * PAR_GAMES) / (self.indirect.games + PAR_GAMES);
        let trust = PAR_GAMES
            + self.indirect.games * INDIRECT_GAMES / (self.indirect.games + INDIRECT_GAMES);
        let value = (self.direct.points + hint * trust) / (self.direct.games + trust);
        value + APPEAL * self.appeal / (1.0 + self.direct.games / APPEAL_GAMES).sqrt()
    }
}

/// One playout on its way: the nodes that lead to it, and its random numbers.
struct Errand {
    path: Vec<usize>,
    seed: u64,
}

pub(super) struct Tree<'a> {
    start: &'a Playout<'a>,
    instinct: &'a Instinct,
    /// The first is the root, which stands for the opponent's last stone.
    nodes: Vec<Node>,
}

impl<'a> Tree<'a> {
    /// A tree whose first stone is one of `choices`, each with its face and its appeal.
    pub(super) fn new(
        start: &'a Playout<'a>,
        instinct: &'a Instinct,
        colour: Colour,
        choices: impl Iterator<Item = (Cell, usize, f32)>,
    ) -> Self {
        let mut nodes = vec![Node::new(Cell::NOWHERE, !colour, 0, 0.0)];
        nodes.extend(choices.map(|(cell, face, appeal)| Node::new(cell, colour, face, appeal)));
        nodes[0].children = 1..nodes.len();
        Self { start, instinct, nodes }
    }

    /// Searches for up to so many `rounds` of `abreast` playouts, until one stone stands out.
    pub(super) fn settle(
        &mut self,
        rounds: usize,
        abreast: usize,
        search: &Search<'_>,
        rng: &mut Xoshiro256PlusPlus,
    ) {
        for left in (1..=rounds).rev() {
            if (search.stop)() || self.is_settled(left * abreast) {
                break;
            }
            self.grow(None, abreast, rng);
        }
    }

    /// Black's mean result once one of the first stones has had so many `playouts`.
    pub(super) fn weigh(
        &mut self,
        cell: Cell,
        playouts: usize,
        search: &Search<'_>,
        rng: &mut Xoshiro256PlusPlus,
    ) -> Option<f32> {
        let first = self.nodes[0].children.clone().find(|&index| self.nodes[index].cell == cell)?;
        while self.nodes[first].direct.games < playouts as f32 && !(search.stop)() {
            self.grow(Some(first), 1, rng);
        }
        let Node { colour, direct, .. } = self.nodes[first];
        Some(for_side(colour, (direct.points + 0.5) / (direct.games + 1.0)))
    }

    /// Runs `count` playouts side by side, all from the node `first` if one is given. Their
    /// results are taken in order, so the tree does not depend on which thread is first.
    fn grow(&mut self, first: Option<usize>, count: usize, rng: &mut Xoshiro256PlusPlus) {
        let errands: Vec<_> =
            (0..count).map(|_| Errand { path: self.descend(first), seed: rng.random() }).collect();
        let run = |errand: &Errand| {
            let mut game = self.replay(&errand.path);
            game.finish(&mut Xoshiro256PlusPlus::seed_from_u64(errand.seed));
            (game.result(), game.claims)
        };
        let results: Vec<_> = match count {
            1 => errands.iter().map(run).collect(),
            _ => errands.par_iter().map(run).collect(),
        };
        for (errand, (result, claims)) in errands.iter().zip(&results) {
            self.record(&errand.path, *result, claims);
        }
    }

    /// The first stone that was tried most, or with no playouts the one with most appeal.
    pub(super) fn best(&self) -> Option<Cell> {
        let merit = |node: &Node| node.direct.points + node.direct.games + node.appeal;
        let choices = self.nodes[self.nodes[0].children.clone()].iter();
        choices.max_by(|a, b| merit(a).total_cmp(&merit(b))).map(|node| node.cell)
    }

    /// Whether so many more playouts are unlikely to change the best stone.
    fn is_settled(&self, playouts: usize) -> bool {
        let (mut first, mut second) = (0.0_f32, 0.0_f32);
        for node in &self.nodes[self.nodes[0].children.clone()] {
            second = second.max(first.min(node.direct.games));
            first = first.max(node.direct.games);
        }
        first - second > SAFE_LEAD * playouts as f32
    }

    /// Picks a path. It counts as lost until its result is in, which steers the next one away.
    fn descend(&mut self, first: Option<usize>) -> Vec<usize> {
        let mut path: Vec<_> = [0].into_iter().chain(first).collect();
        let mut at = first.unwrap_or(0);
        self.nodes[0].direct.games += f32::from(u8::from(first.is_some()));
        loop {
            if self.nodes[at].children.is_empty() && self.nodes[at].direct.games >= RIPE {
                self.expand(at, &path);
            }
            let Tally { games, points } = self.nodes[at].direct;
            let par = 1.0 - (points + 0.5) / (games + 1.0);
            self.nodes[at].direct.games += 1.0;
            let rated = self.nodes[at].children.clone().map(|i| (self.nodes[i].priority(par), i));
            let Some((_, child)) = rated.max_by(|a, b| a.0.total_cmp(&b.0)) else { return path };
            path.push(child);
            at = child;
        }
    }

    fn expand(&mut self, at: usize, path: &[usize]) {
        let game = self.replay(path);
        let Node { cell: last, colour, face, .. } = self.nodes[at];
        let first = self.nodes.len();
        self.nodes.extend(game.options(face, !colour).map(|cell| {
            let answers = if last.around().contains(&cell) { NEAR_LAST } else { 0.0 };
            Node::new(cell, !colour, face, self.instinct.appeal(&game, !colour, cell) + answers)
        }));
        self.nodes[first..].sort_by(|a, b| b.appeal.total_cmp(&a.appeal));
        self.nodes.truncate(first + BRANCHES);
        self.nodes[at].children = first..self.nodes.len();
    }

    fn replay(&self, path: &[usize]) -> Playout<'a> {
        let mut game = self.start.clone();
        for node in path.iter().skip(1).map(|&index| &self.nodes[index]) {
            game.play(node.face, node.colour, node.cell);
        }
        game
    }

    fn record(&mut self, path: &[usize], for_black: f32, claims: &Grid<Option<Colour>>) {
        let result = |colour| for_side(colour, for_black);
        for &index in path {
            let node = &mut self.nodes[index];
            node.direct.points += result(node.colour);
            let children = node.children.clone();
            for child in &mut self.nodes[children] {
                if claims[child.cell] == Some(child.colour) {
                    child.indirect.games += 1.0;
                    child.indirect.points += result(child.colour);
                }
            }
        }
    }
}

/// Turns a result for Black into one for a colour, or back.
pub(super) fn for_side(colour: Colour, result: f32) -> f32 {
    if colour == Colour::Black { result } else { 1.0 - result }
}
