//! What a teacher would point out: the name of a shape, and why Black has not won yet.

use std::fmt;

use super::life::is_vital;
use super::placing::span;
use super::{Colour, EyeOfRa, Face, Life, Point, Points, Stones};

/// A region larger than this is the open board, and not an attempt at an eye.
const LARGEST_EYE: usize = 24;

/// How a stone would relate to those near it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "they are the names of the shapes")]
pub enum Shape {
    Stretch,
    Diagonal,
    OneSpaceJump,
    SmallKnight,
    Contact,
}

const CLIMBS: [((u8, u8), Shape); 4] = [
    ((1, 0), Shape::Stretch),
    ((1, 1), Shape::Diagonal),
    ((2, 0), Shape::OneSpaceJump),
    ((2, 1), Shape::SmallKnight),
];

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Stretch => "stretch",
            Self::Diagonal => "diagonal",
            Self::OneSpaceJump => "one-space jump",
            Self::SmallKnight => "small knight",
            Self::Contact => "contact",
        })
    }
}

/// What stands between Black and the win.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Advice {
    /// A sentence for a beginner.
    pub text: String,
    /// The weak points that it is about.
    pub points: Points,
}

impl Stones {
    /// The tightest shape that a stone at `point` makes with one of its own, and then any contact.
    pub fn shapes(&self, colour: Colour, point: Point) -> Vec<(Shape, Point)> {
        let find = |colour, (wanted, shape)| {
            self.of(colour)
                .iter()
                .find(|&from| span(from, point) == wanted)
                .map(|from| (shape, from))
        };
        let climb = CLIMBS.into_iter().find_map(|climb| find(colour, climb));
        climb.into_iter().chain(find(!colour, ((1, 0), Shape::Contact))).collect()
    }

    /// The regions that a colour has closed off so tightly that they could be eyes.
    pub fn eye_spaces(&self, colour: Colour) -> Points {
        let own = self.of(colour);
        self.small_regions(own, Points::EMPTY)
            .parts()
            .filter(|region| region.len() <= LARGEST_EYE)
            .collect()
    }
}

impl EyeOfRa {
    /// The living Black group in the Eye, with its eyes, if there is one.
    pub fn winning_group(&self) -> Option<Life> {
        let life = self.stones().life(Colour::Black, self.variant.barred());
        let group = (life.stones & Points::EYE).flood(life.stones | life.eyes);
        (!group.is_empty()).then(|| Life { stones: group & life.stones, eyes: group & life.eyes })
    }

    /// Why Black has not won yet, or `None` if it has.
    pub fn advice(&self) -> Option<Advice> {
        self.advice_within(Points::ALL)
    }

    /// The same, for the player of one face: it is about a group that they can help.
    pub fn advice_for(&self, face: Face) -> Option<Advice> {
        self.advice_within(face.points())
    }

    fn advice_within(&self, area: Points) -> Option<Advice> {
        if self.winning_group().is_some() {
            return None;
        }
        let (stones, black) = (self.stones(), self.stones().of(Colour::Black));
        let life = stones.life(Colour::Black, self.variant.barred());
        let alive = (life.stones & area).flood(life.stones | life.eyes) & life.stones;
        let advice = |text: &str, points| Some(Advice { text: text.to_owned(), points });
        if !alive.is_empty() {
            let gap = gap(stones, alive);
            return match gap.iter().next() {
                Some(first) if black.meets(Points::EYE) => advice(
                    &format!(
                        "Your living group is not joined to the Eye: White can cut at {first}."
                    ),
                    gap,
                ),
                Some(_) => advice("Your group lives. Now join it solidly to the Eye.", gap),
                None => advice("Your living group is cut off from the Eye.", alive),
            };
        }
        let enclosed: Vec<_> = (Points::ALL - black)
            .parts()
            .filter(|region| region.len() <= LARGEST_EYE && region.meets(area))
            .collect();
        if let Some(flaw) = enclosed.iter().find_map(|&region| self.flaw(region)) {
            return Some(flaw);
        }
        match (&enclosed[..], self.opening(area)) {
            (_, Some((eye, gap))) => advice(
                &format!("The eye at {eye} is still open: close it at {gap}."),
                Points::only(gap),
            ),
            ([], _) if black.meets(Points::EYE & area) => {
                advice("You are in the Eye. Now the group needs two eyes.", Points::EMPTY)
            }
            ([], _) => advice("Climb to the Eye, and make two eyes on the way.", Points::EMPTY),
            _ => advice("One group needs two separate eyes, and has only one.", Points::EMPTY),
        }
    }

    /// Why a closed region is not yet a sure eye.
    fn flaw(&self, region: Points) -> Option<Advice> {
        let (black, empty) = (self.stones().of(Colour::Black), self.stones().empty());
        let at = region.iter().next()?;
        let walls: Vec<_> = region.neighbours().flood(black).parts().collect();
        let middle = (region & empty) - black.neighbours();
        if region.meets(self.variant.barred()) {
            let text =
                format!("The eye at {at} is in the Eye, where eyes do not count in this game.");
            Some(Advice { text, points: region })
        } else if let Some(first) = middle.iter().next() {
            let text =
                format!("The eye around {first} is too big: White could play inside. Split it.");
            Some(Advice { text, points: middle })
        } else if walls.len() > 1 || !is_vital(region, empty, walls.first()?.neighbours()) {
            let mut sides = walls.iter().map(|wall| wall.neighbours() & (empty - region));
            let (_, cuts) =
                sides.by_ref().fold((Points::EMPTY, Points::EMPTY), |(seen, cuts), side| {
                    (seen | side, cuts | (seen & side))
                });
            Some(match cuts.iter().next() {
                Some(cut) => Advice {
                    text: format!("The eye at {at} can be made false: White can cut at {cut}."),
                    points: cuts,
                },
                None => Advice {
                    text: format!(
                        "The eye at {at} is false: its wall is in pieces that can be captured."
                    ),
                    points: region,
                },
            })
        } else {
            None
        }
    }

    /// An empty point that Black has nearly closed, and its last open side, which is in `area`.
    fn opening(&self, area: Points) -> Option<(Point, Point)> {
        let (black, empty) = (self.stones().of(Colour::Black), self.stones().empty());
        let closed = self.stones().eye_spaces(Colour::Black);
        ((black.neighbours() & empty) - closed).iter().find_map(|eye| {
            let open = Points::only(eye).neighbours() - black;
            let gap = (open & empty & area).iter().next()?;
            (open.len() == 1 && eye.neighbours().count() > 2).then_some((eye, gap))
        })
    }
}

/// The fewest empty points that would join `group` to the Eye.
fn gap(stones: &Stones, group: Points) -> Points {
    let (black, empty) = (stones.of(Colour::Black), stones.empty());
    let with_chains = |points: Points| points.flood(points | black);
    // Each ring is all that one more stone could join to the group.
    let (mut rings, mut reached) = (Vec::new(), group);
    while !reached.meets(Points::EYE) {
        let ring = stones.liberties(reached) - reached;
        if ring.is_empty() {
            return Points::EMPTY;
        }
        reached = with_chains(reached | ring);
        rings.push(ring);
    }
    let mut wanted = Points::EYE | Points::EYE.flood(black).neighbours();
    let mut gap = Points::EMPTY;
    for ring in rings.into_iter().rev() {
        gap = (ring & wanted & empty).iter().take(1).fold(gap, Points::with);
        wanted = with_chains(gap).neighbours();
    }
    gap
}
