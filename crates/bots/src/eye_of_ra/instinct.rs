//! How good a stone looks before any search.

use benben_rules::eye_of_ra::{Colour, Point, Points, Stones};

use super::board::Fate;
use super::grid::{Cell, Grid};
use super::plan::{Plan, Planner};
use super::playout::{Playout, TOP_LINE};
use super::shape::{CUT, Content};
use super::terrain::Terrain;

/// The appeal of a point that a plan needs, and what is added if the plan is ruined without it.
const NEEDED: f32 = 0.25;
const IRREPLACEABLE: f32 = 0.75;
/// The weight of a face's own plan beside that of the whole team.
const ONE_FACE: f32 = 0.7;
/// For capturing a chain or saving one, and for leaving an opposed chain one liberty.
const CAPTURE: f32 = 0.5;
const ATARI: f32 = 0.15;
/// For the most pressing shape.
const SHAPE: f32 = 0.3;
const NEAR_BLACK: f32 = 0.1;
/// For each line of height, and against each step from the middle of a face.
const HEIGHT: f32 = 0.02;
const OFF_CENTRE: f32 = 0.02;
/// For each line that Black gains, until it reaches the top.
const CLIMB: f32 = 0.15;
const LONGEST_CLIMB: u8 = 4;
/// The appeal of a self-atari or a wasted stone.
const FOLLY: f32 = -1.0;

/// The worth of each point to Black's plans, and so to White.
pub(super) struct Instinct {
    stakes: Grid<f32>,
}

impl Instinct {
    /// Weighs the `lawful` points of the team's `best` plan, and of the best plan in each face.
    pub(super) fn new(
        terrain: &Terrain,
        planner: &Planner<'_>,
        stones: &Stones,
        best: Option<Plan>,
        lawful: Points,
    ) -> Self {
        let mut stakes = Grid::filled(0.0_f32);
        let Some(best) = best else { return Self { stakes } };
        let faces = terrain.faces.iter().map(|face| face.points());
        let faces = faces.filter(|&face| face != terrain.area && face.meets(lawful));
        let local = faces.filter_map(|face| Some((face, planner.plan(stones, face)?, ONE_FACE)));
        for (sites, plan, share) in local.chain([(terrain.area, best, 1.0)]) {
            for point in (plan.needs & lawful).iter() {
                let setback = planner.setback(stones, sites, &plan, point);
                let stake = share * plan.promise(&best) * (NEEDED + IRREPLACEABLE * setback);
                stakes[point] = stakes[point].max(stake);
            }
        }
        Self { stakes }
    }

    pub(super) fn has_stake(&self, cell: Cell) -> bool {
        self.stakes[cell] > 0.0
    }

    /// About 0 for a dull stone, and about 1 for one that cries out to be played.
    pub(super) fn appeal(&self, game: &Playout<'_>, colour: Colour, cell: Cell) -> f32 {
        let board = &game.board;
        let line = game.terrain.lines[cell];
        if line > TOP_LINE {
            return if self.has_stake(cell) { self.stakes[cell] } else { FOLLY };
        }
        let mut appeal = self.stakes[cell]
            + SHAPE * f32::from(board.shape(cell).urge(colour)) / f32::from(CUT)
            + HEIGHT * f32::from(line)
            - OFF_CENTRE * off_centre(cell);
        let mut tactics = 0.0_f32;
        for side in cell.sides() {
            tactics = tactics.max(match board.at(side) {
                Content::Empty | Content::Margin => 0.0,
                _ if board.last_liberty(side).is_some() => CAPTURE,
                stone if stone != colour.into() && board.is_atari_without(side, cell) => ATARI,
                _ => 0.0,
            });
        }
        appeal += match board.fate(colour, cell) {
            Fate::Stands => tactics,
            Fate::Sacrifice => FOLLY / 2.0,
            Fate::SelfAtari | Fate::Illegal => FOLLY,
        };
        let near = |content| cell.around().into_iter().any(|near| board.at(near) == content);
        if near(Content::Black) {
            appeal += NEAR_BLACK;
        }
        if colour == Colour::Black && game.height < TOP_LINE {
            appeal += CLIMB * f32::from(line.saturating_sub(game.height).min(LONGEST_CLIMB));
        }
        appeal
    }
}

fn off_centre(cell: Cell) -> f32 {
    let (point, centre) = (cell.point().unwrap_or(Point::TENGEN), Point::TENGEN);
    f32::from(point.column().abs_diff(centre.column()).min(point.row().abs_diff(centre.row())))
}
