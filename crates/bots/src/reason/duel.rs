//! The eyes and links of one Black player in Eye of Ra.
//!
//! Off the ridges, a face has one Black stone and one White stone a turn at any size of table. So
//! these questions are put to a game for two on that face, which is small enough to search.

use benben_rules::eye_of_ra::{Colour, EyeOfRa, Face, Point, Points, Shape, Stones};
use benben_rules::{Game, Position, Seat, Setup, Side};

use super::BUDGET;
use crate::puzzle::{Aim, Prover, after};

/// Stones that cannot be joined in this many moves are cut.
const JOIN_MOVES: u8 = 3;
/// A White stone that cannot be captured in this many moves holds its point.
const CAPTURE_MOVES: u8 = 2;
/// How many links are asked about, the nearest to the move first.
const MOST_LINKS: usize = 6;

/// A Black move, seen from its face.
pub(super) struct Duel {
    /// The game for two, with an empty board.
    table: EyeOfRa,
    /// The points that no teammate can play on.
    private: Points,
    before: Stones,
    now: Stones,
    stone: Option<Point>,
}

impl Duel {
    pub(super) fn new(
        before: &EyeOfRa,
        now: &EyeOfRa,
        seat: Seat,
        stone: Option<Point>,
    ) -> Option<Self> {
        let faces = &before.variant().faces;
        let face = *faces.get(seat.index())?;
        let setup = Setup::new(EyeOfRa::ABOUT.id, 2, [("faces", face.name())]).ok()?;
        let shared: Points =
            faces.iter().filter(|&&f| f != face).copied().map(Face::points).collect();
        Some(Self {
            table: setup.start().downcast::<EyeOfRa>()?.clone(),
            private: face.points() - shared,
            before: *before.stones(),
            now: *now.stones(),
            stone,
        })
    }

    pub(super) fn filled_eye(&self) -> Option<String> {
        let (eye, stones) = (self.stone?, &self.before);
        let is_forced = stones.in_atari(Colour::Black).meets(Points::only(eye).neighbours());
        (eyes(stones).contains(eye) && !is_false(stones, eye) && !is_forced)
            .then(|| format!("It fills Black's own eye at {eye}."))
    }

    /// An eye that the move has made in vain, or has left one corner short.
    pub(super) fn false_eye(&self) -> Option<String> {
        (eyes(&self.now) & self.private).iter().find_map(|eye| {
            let is_new = !eyes(&self.before).contains(eye);
            if is_false(&self.now, eye) {
                let held = corners(eye) & self.now.of(Colour::White);
                let names: Vec<_> = held.iter().map(|corner| corner.to_string()).collect();
                let says = format!("The eye at {eye} is false: White has {}.", names.join(" and "));
                return (is_new && self.is_false_for_good(self.now, eye)).then_some(says);
            }
            let start = self.scene(self.now, Colour::White);
            let spoils = |corner: &Point| {
                let then = after(&start, &corner.to_string());
                let game = then.as_ref().and_then(Position::downcast::<EyeOfRa>);
                game.is_some_and(|game| self.is_false_for_good(*game.stones(), eye))
            };
            let spoilers: Vec<_> = (corners(eye) & self.private).iter().filter(spoils).collect();
            // With two ways to spoil an old eye, no one stone would have saved it.
            if !is_new && spoilers.len() > 1 {
                return None;
            }
            let corner = spoilers.first()?;
            Some(format!("White can make the eye at {eye} false, with {corner}."))
        })
    }

    /// A link that the move has made too loose, or has failed to mend.
    pub(super) fn cut_link(&self) -> Option<String> {
        let before = self.scene(self.before, Colour::Black);
        let now = self.scene(self.now, Colour::White);
        self.links().into_iter().take(MOST_LINKS).find_map(|(from, to)| {
            let mut prover = Prover::new(&now, Aim::Join(from, to), self.black(), BUDGET)?;
            let was_sound = self.stone == Some(to) || prover.forces(&before, 2).ok()?;
            // If it is cut even when White does nothing, it is no link.
            if !was_sound || prover.works(&now, "pass", JOIN_MOVES).ok()? {
                return None;
            }
            let between = Points::only(from).neighbours() | Points::only(to).neighbours();
            let cuts = |cut: &Point| prover.works(&now, &cut.to_string(), JOIN_MOVES) == Ok(true);
            let cut = (between & self.private).iter().find(cuts)?;
            Some(format!("The link from {from} to {to} can be cut, at {cut}."))
        })
    }

    /// Each stone with the one of another chain that it makes its tightest shape with. A pair of
    /// chains comes once.
    fn links(&self) -> Vec<(Point, Point)> {
        let black = self.now.of(Colour::Black);
        let mut stones: Vec<_> = (black & self.private).iter().collect();
        stones.sort_by_key(|&point| self.stone.map(|stone| distance(stone, point)));
        let (mut links, mut pairs) = (Vec::new(), Vec::new());
        for to in stones {
            let chain = Points::only(to).flood(black);
            let mut others = self.now;
            chain.iter().for_each(|point| others.set(point, None));
            let Some(&(shape, from)) = others.shapes(Colour::Black, to).first() else { continue };
            let pair = chain.with(from).flood(black);
            // A stone that extends a chain has not made that chain's links.
            let is_extension = self.stone == Some(to) && chain.len() > 1;
            let is_link = shape != Shape::Contact && self.private.contains(from) && !is_extension;
            let is_nearest = chain.iter().all(|other| distance(from, other) >= distance(from, to));
            if is_link && is_nearest && !pairs.contains(&pair) {
                pairs.push(pair);
                links.push((from, to));
            }
        }
        links
    }

    /// Whether an eye is false, and Black, on turn, cannot capture a stone that makes it so.
    fn is_false_for_good(&self, stones: Stones, eye: Point) -> bool {
        let start = self.scene(stones, Colour::Black);
        let holds = |corner| {
            Prover::new(&start, Aim::Capture(corner), self.black(), BUDGET)
                .is_some_and(|mut prover| prover.forces(&start, CAPTURE_MOVES) == Ok(false))
        };
        is_false(&stones, eye) && (corners(eye) & stones.of(Colour::White)).iter().all(holds)
    }

    fn scene(&self, stones: Stones, to_move: Colour) -> Position {
        Position::new(self.table.clone().with_scene(stones, to_move))
    }

    fn black(&self) -> Side {
        self.table.side(Seat(0))
    }
}

/// The empty points with Black stones on every side.
fn eyes(stones: &Stones) -> Points {
    stones.empty() - (Points::ALL - stones.of(Colour::Black)).neighbours()
}

fn corners(point: Point) -> Points {
    let steps = [(-1, -1), (-1, 1), (1, -1), (1, 1)];
    steps.into_iter().filter_map(|(east, north)| point.offset(east, north)).collect()
}

/// Whether White has corners enough to part an eye's wall, and nothing else joins its pieces.
fn is_false(stones: &Stones, eye: Point) -> bool {
    let needed = if eye.line() == 1 { 1 } else { 2 };
    let wall = Points::only(eye).neighbours().flood(stones.of(Colour::Black));
    (corners(eye) & stones.of(Colour::White)).len() >= needed
        && wall.parts().count() > 1
        && !stones.life(Colour::Black, Points::EMPTY).eyes.contains(eye)
}

fn distance(a: Point, b: Point) -> u8 {
    a.column().abs_diff(b.column()) + a.row().abs_diff(b.row())
}
