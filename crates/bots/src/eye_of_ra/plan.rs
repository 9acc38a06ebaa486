//! Black's cheapest way to win: two eyes, and a solid path from them to the Eye.
//!
//! Both sides want the points of that plan, and most of all those that have no good substitute.

use std::collections::VecDeque;

use arrayvec::ArrayVec;
use benben_rules::eye_of_ra::{Colour, Point, Points, Stones};
use rand::{Rng, RngExt};

use super::grid::{Cell, Grid};
use super::terrain::Terrain;

type Cost = u32;

/// The cost of one stone. Every other cost is measured against it.
const STONE: Cost = 12;
/// A stone in the Eye takes a turn, but White cannot take the point first.
const SHELTERED: Cost = 4;
/// Added beside a White stone.
const CONTESTED: Cost = 3;
/// The most that is added at random, so that no two games are alike.
const WHIM: Cost = 2;
/// The cost of each liberty of a White chain that is in the way.
const LIBERTY: Cost = 2 * STONE;
/// A point that Black can never have.
const NEVER: Cost = 1 << 20;
/// A setback that is as bad as having no plan.
const RUIN: Cost = 6 * STONE;

/// One way for Black to win.
#[derive(Clone, Copy)]
pub(super) struct Plan {
    cost: Cost,
    /// Where Black has still to play, to build or to capture.
    pub(super) needs: Points,
    /// What must stay empty.
    pub(super) eyes: Points,
}

impl Plan {
    /// Its cost, in stones.
    pub(super) fn stones(&self) -> f32 {
        self.cost as f32 / STONE as f32
    }

    /// From 0 to 1: how this plan compares with the cheapest.
    pub(super) fn promise(&self, best: &Self) -> f32 {
        ((best.cost + STONE) as f32 / (self.cost + STONE) as f32).min(1.0)
    }
}

pub(super) struct Planner<'a> {
    terrain: &'a Terrain,
    /// White stones that cannot be captured.
    walls: Points,
    /// What each point costs while it is empty.
    prices: Grid<Cost>,
}

impl<'a> Planner<'a> {
    pub(super) fn new(terrain: &'a Terrain, walls: Points, rng: &mut impl Rng) -> Self {
        let mut prices = Grid::filled(NEVER);
        for point in terrain.area.iter() {
            let price = if Points::EYE.contains(point) { SHELTERED } else { STONE };
            prices[point] = price + rng.random_range(0..=WHIM);
        }
        Self { terrain, walls, prices }
    }

    /// A cheap plan with both eyes among `sites`. It picks the best eye, and then the best second.
    pub(super) fn plan(&self, stones: &Stones, sites: Points) -> Option<Plan> {
        let (black, white) = (stones.of(Colour::Black), stones.of(Colour::White));
        let mut costs = self.costs(stones);
        let mut sites = sites - black - self.terrain.barred;
        let (mut total, mut body, mut eyes) = (0, Points::EMPTY, Points::EMPTY);
        for _ in 0..2 {
            let routes = Routes::from_the_eye(&costs);
            let priced = sites.iter().map(|eye| (self.eye_cost(eye, &costs, &routes), eye));
            let (cost, eye) = priced.min().filter(|&(cost, _)| cost < NEVER)?;
            let wall = self.wall(eye.into(), &costs);
            let gate = wall.iter().copied().min_by_key(|&cell| routes.distances[cell])?;
            for cell in wall.into_iter().chain(routes.back_from(gate)) {
                costs[cell] = 0;
                body.insert(cell.point()?);
            }
            costs[eye] = NEVER;
            eyes.insert(eye);
            sites = sites - body - eyes;
            total += cost;
        }
        let in_the_way = stones.liberties(body.flood(white));
        Some(Plan { cost: total, needs: (body & stones.empty()) | in_the_way, eyes })
    }

    /// From 0 to 1: how much dearer `plan` gets if White plays at `point`.
    pub(super) fn setback(&self, stones: &Stones, sites: Points, plan: &Plan, point: Point) -> f32 {
        let mut after = *stones;
        if Points::EYE.contains(point) || after.place(Colour::White, point).is_none() {
            return 0.0;
        }
        let cost = self.plan(&after, sites).map_or(NEVER, |next| next.cost);
        cost.saturating_sub(plan.cost).min(RUIN) as f32 / RUIN as f32
    }

    fn costs(&self, stones: &Stones) -> Grid<Cost> {
        let white = stones.of(Colour::White);
        let mut costs = self.prices.clone();
        (stones.liberties(white) - Points::EYE).iter().for_each(|point| costs[point] += CONTESTED);
        stones.of(Colour::Black).iter().for_each(|point| costs[point] = 0);
        let out_of_reach = stones.empty() - self.terrain.area;
        let walls = (self.walls | out_of_reach.neighbours()).flood(white);
        walls.iter().for_each(|point| costs[point] = NEVER);
        for chain in (white - walls).parts() {
            let capture = stones.liberties(chain).len() as Cost * LIBERTY;
            chain.iter().for_each(|point| costs[point] += capture);
        }
        costs
    }

    /// The cost of a wall around `eye`, and of the path to it.
    fn eye_cost(&self, eye: Point, costs: &Grid<Cost>, routes: &Routes) -> Cost {
        let (mut total, mut nearest) = (0, NEVER);
        for cell in self.wall(eye.into(), costs) {
            total += costs[cell];
            nearest = nearest.min(routes.distances[cell]);
        }
        total + nearest
    }

    /// The stones that make a real eye. Away from the edge, the dearest corner can be left out.
    #[inline]
    fn wall(&self, eye: Cell, costs: &Grid<Cost>) -> ArrayVec<Cell, 8> {
        let lines = &self.terrain.lines;
        let dearest = eye.corners().into_iter().max_by_key(|&corner| costs[corner]);
        let spared = if lines[eye] > 1 { dearest } else { None };
        eye.around().into_iter().filter(|&cell| lines[cell] > 0 && Some(cell) != spared).collect()
    }
}

/// The cheapest paths from the Eye.
struct Routes {
    /// The cost of the path to each cell, without that of the cell itself.
    distances: Grid<Cost>,
    sources: Grid<Option<Cell>>,
}

impl Routes {
    fn from_the_eye(costs: &Grid<Cost>) -> Self {
        let mut routes = Self { distances: Grid::filled(NEVER), sources: Grid::filled(None) };
        let mut queue = VecDeque::with_capacity(128);
        for point in Points::EYE.iter() {
            routes.distances[point] = 0;
            queue.push_back((Cell::from(point), 0));
        }
        while let Some((cell, distance)) = queue.pop_front() {
            if distance > routes.distances[cell] {
                continue;
            }
            let onward = distance + costs[cell];
            for side in cell.sides() {
                if onward < routes.distances[side] && costs[side] < NEVER {
                    (routes.distances[side], routes.sources[side]) = (onward, Some(cell));
                    match costs[side] {
                        0 => queue.push_front((side, onward)),
                        _ => queue.push_back((side, onward)),
                    }
                }
            }
        }
        routes
    }

    fn back_from(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        std::iter::successors(self.sources[cell], |&cell| self.sources[cell])
    }
}
