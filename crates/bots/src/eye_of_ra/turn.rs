//! The choice of one stone.

use benben_rules::Seat;
use benben_rules::eye_of_ra::{Colour, EyeOfRa, Point, Points};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};

use super::Style;
use super::board::Fate;
use super::grid::Cell;
use super::instinct::Instinct;
use super::plan::Planner;
use super::playout::Playout;
use super::proof::{self, Walls};
use super::terrain::Terrain;
use super::tree::Tree;
use crate::Search;

/// A seat's turn to place a stone.
pub(super) struct Turn<'a> {
    game: &'a EyeOfRa,
    seat: Seat,
    colour: Colour,
    terrain: Terrain,
    walls: Walls,
}

/// All that a search starts from.
pub(super) struct Survey<'a> {
    pub(super) start: Playout<'a>,
    pub(super) instinct: Instinct,
    /// The harmless stones, each with its face and its appeal, the most appealing first.
    pub(super) choices: Vec<(Cell, usize, f32)>,
    /// A stone that needs no search.
    pub(super) obvious: Option<Point>,
}

impl<'a> Turn<'a> {
    pub(super) fn new(game: &'a EyeOfRa, seat: Seat) -> Self {
        let colour = game.colour(seat);
        let terrain = match colour {
            Colour::White if proof::may_stray(game) => Terrain::with_strays(game),
            _ => Terrain::of_the_team(game),
        };
        Self { game, seat, colour, walls: Walls::new(game, &terrain), terrain }
    }

    /// The best stone, or `None` to pass.
    pub(super) fn choose(
        &self,
        style: &Style,
        search: &Search<'_>,
        rng: &mut Xoshiro256PlusPlus,
    ) -> Option<Point> {
        if self.has_nothing_to_gain() {
            return None;
        }
        let Survey { start, instinct, mut choices, obvious } = self.survey(style.blur, rng);
        if obvious.is_some() {
            return obvious;
        }
        choices.truncate(style.breadth);
        let rounds = if choices.len() > 1 { self.share_of(style.rounds) } else { 0 };
        let mut tree = Tree::new(&start, &instinct, self.colour, choices.into_iter());
        match style.abreast {
            1 => tree.settle(rounds, 1, search, rng),
            // From inside the pool, a round does not have to wait for a thread to wake.
            _ => rayon::scope(|_| tree.settle(rounds, style.abreast, search, rng)),
        }
        tree.best()?.point()
    }

    /// What instinct makes of the position, misjudging each stone by up to `blur`.
    pub(super) fn survey(&self, blur: f32, rng: &mut Xoshiro256PlusPlus) -> Survey<'_> {
        let (terrain, stones) = (&self.terrain, self.game.stones());
        let planner = Planner::new(terrain, self.walls.stones, rng);
        let (plan, mut lawful) = (planner.plan(stones, terrain.area), self.lawful());
        let mut obvious = None;
        if self.colour == Colour::Black {
            obvious = lawful.iter().find(|&point| self.wins_at(point));
            if let Some(plan) = plan {
                // What is left to do in the Eye, White cannot hinder.
                if obvious.is_none() && (plan.needs - Points::EYE).is_empty() {
                    obvious = (plan.needs & lawful).iter().choose(rng);
                }
                lawful = lawful - ((plan.eyes - plan.needs) & Points::EYE);
            }
        }
        let start = Playout::new(terrain, stones, self.game.height(), self.next_in_each_face());
        let instinct = Instinct::new(terrain, &planner, stones, plan, lawful);
        let is_harmless = |&cell: &Cell| {
            instinct.has_stake(cell)
                || !start.is_eye(self.colour, cell)
                    && start.board.fate(self.colour, cell) != Fate::SelfAtari
        };
        let choice = |cell| {
            let misjudgement = blur * rng.random::<f32>();
            (cell, self.face_of(cell), instinct.appeal(&start, self.colour, cell) + misjudgement)
        };
        let cells = lawful.iter().map(Cell::from);
        let mut choices: Vec<_> = cells.filter(is_harmless).map(choice).collect();
        choices.sort_by(|a, b| b.2.total_cmp(&a.2));
        Survey { start, instinct, choices, obvious }
    }

    /// What this turn gets of the rounds for one face. Each further face makes playouts longer.
    pub(super) fn share_of(&self, rounds: usize) -> usize {
        2 * rounds / (1 + self.terrain.faces.len())
    }

    /// About how many stones Black needs for its cheapest plan, if it has one.
    pub(super) fn stones_needed(&self) -> Option<f32> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
        let planner = Planner::new(&self.terrain, self.walls.stones, &mut rng);
        planner.plan(self.game.stones(), self.terrain.area).map(|plan| plan.stones())
    }

    /// Whether a pass is as good as any stone.
    fn has_nothing_to_gain(&self) -> bool {
        let is_shut = self.walls.shut_out_black(self.game.stones(), self.terrain.barred);
        match self.colour {
            // If the team passes while White has the most strays, White is disqualified.
            Colour::Black => is_shut || self.game.most_strays() == Some(self.game.white()),
            Colour::White => is_shut && !proof::may_stray(self.game),
        }
    }

    /// The stones that break no rule. Only White strays, to follow a team that has strayed more.
    pub(super) fn lawful(&self) -> Points {
        let (game, variant) = (self.game, self.game.variant());
        let has_strayed_more = |seat| game.strays(seat) > game.strays(self.seat);
        let bounds = match variant.faces.get(self.seat.index()) {
            Some(face) => face.points(),
            None if proof::may_stray(game) && game.blacks().iter().any(has_strayed_more) => {
                self.terrain.area | variant.in_play()
            }
            None => variant.in_play(),
        };
        game.lawful_points() & bounds
    }

    fn wins_at(&self, point: Point) -> bool {
        let mut stones = *self.game.stones();
        stones.place(Colour::Black, point).is_some()
            && stones.black_lives_in_eye(self.terrain.barred)
    }

    /// Who plays next in each face: White, wherever it has yet to answer in this turn.
    fn next_in_each_face(&self) -> impl Iterator<Item = Colour> {
        let blacks_to_come = self.game.blacks().iter().filter(|&seat| seat >= self.seat).count();
        let played = self.terrain.faces.len() - blacks_to_come;
        self.terrain.faces.iter().enumerate().map(move |(index, &face)| {
            let awaits_white = index < played && self.game.open_faces().any(|open| open == face);
            if awaits_white { Colour::White } else { Colour::Black }
        })
    }

    /// The face of the terrain for which a stone counts.
    pub(super) fn face_of(&self, cell: Cell) -> usize {
        let fits = |&(face, next): &(usize, Colour)| {
            next == self.colour && self.terrain.memberships[cell] & 1 << face != 0
        };
        self.next_in_each_face().enumerate().find(fits).map_or(0, |(face, _)| face)
    }
}
