//! Where a stone may go.

use super::face::{Faces, Fits};
use super::position::Phase;
use super::{Colour, EyeOfRa, Face, Point, Points, Refusal};
use crate::Seat;

/// Black plays freely up to this line.
const BASE_LINES: u8 = 4;

const TOO_WIDE: [((u8, u8), &str); 3] = [
    ((3, 1), "a large knight's move"),
    ((2, 2), "an elephant's jump"),
    ((3, 0), "a two-space jump"),
];

impl EyeOfRa {
    /// Where the seat on turn may place a stone.
    pub fn legal_points(&self) -> Points {
        match self.phase {
            Phase::Black { checked: false, .. } if self.variant.white_referees => {
                self.history.allowed(self.stones(), Colour::Black, self.stones().empty())
            }
            _ => self.lawful_points(),
        }
    }

    /// Like [`Self::legal_points`], but without the stones that a referee could rightly challenge.
    pub fn lawful_points(&self) -> Points {
        match self.phase {
            Phase::Black { seat, .. } => {
                self.history.allowed(self.stones(), Colour::Black, self.black_points(seat))
            }
            Phase::White { .. } => {
                self.history.allowed(self.stones(), Colour::White, self.white_points())
            }
            _ => Points::EMPTY,
        }
    }

    /// The faces in which White may still play in this turn.
    pub fn open_faces(&self) -> impl Iterator<Item = Face> {
        let fits = if let Phase::White { fits, .. } = self.phase { fits } else { Fits::NO_STONES };
        (fits.open() & self.variant.white_faces).iter()
    }

    pub(super) fn black_can_place(&self) -> bool {
        let stones = self.stones();
        let any_of = |points| self.history.allows_any(stones, Colour::Black, points);
        let low = |seat| self.bounds(seat) & Points::up_to_line(BASE_LINES) & stones.empty();
        if self.variant.white_referees {
            return any_of(stones.empty());
        }
        self.blacks().iter().any(|seat| any_of(low(seat)) || any_of(self.black_points(seat)))
    }

    /// Works out anew the empty points in the faces that the seat on turn may use.
    pub(super) fn update_open_points(&mut self) {
        let area = match self.phase {
            Phase::Black { checked: false, .. } if self.variant.white_referees => Faces::ALL,
            Phase::Black { seat, .. } => self.faces_of(seat),
            Phase::White { fits, .. } => fits.open() & self.variant.white_faces,
            // No stone is due, and that is the refusal to give.
            Phase::Answer { .. } | Phase::Over(_) => {
                self.open_points = Points::ALL;
                return;
            }
        };
        self.open_points = *area.points() & self.stones().empty();
    }

    /// This test refuses most of the board, so it comes first and costs little.
    #[inline]
    pub(super) fn check_open(&self, point: Point) -> Result<(), Refusal> {
        if self.open_points.contains(point) {
            return Ok(());
        }
        Err(match self.phase {
            _ if !self.stones().is_empty_at(point) => Refusal::Occupied(point),
            Phase::Black { seat, .. } => Refusal::OutsideFace(point, self.face(seat)),
            _ if Points::EYE.contains(point) => Refusal::InEye(point),
            _ if self.variant.white_faces.points().contains(point) => Refusal::FaceUsed(point),
            _ => Refusal::FaceNotInPlay(point),
        })
    }

    /// The limits of face, height and shape on a Black stone.
    pub(super) fn check_black(&self, seat: Seat, point: Point) -> Result<(), Refusal> {
        let black = self.stones().of(Colour::Black);
        if !self.bounds(seat).contains(point) {
            Err(Refusal::OutsideFace(point, self.face(seat)))
        } else if point.line() <= BASE_LINES {
            Ok(())
        } else if !self.board.begun.contains(seat) {
            Err(Refusal::FirstStoneTooHigh(point))
        } else if self.is_first_turn {
            Err(Refusal::FirstTurnTooHigh(point))
        } else if self.touches(point, Colour::White) || black.climb().contains(point) {
            Ok(())
        } else {
            Err(too_far(black, point))
        }
    }

    /// The limits of height on a White stone.
    pub(super) fn check_white(&self, point: Point) -> Result<(), Refusal> {
        if Points::EYE.contains(point) {
            Err(Refusal::InEye(point))
        } else if point.line() > self.height() && !self.touches(point, Colour::Black) {
            Err(Refusal::TooHigh(point, self.height()))
        } else {
            Ok(())
        }
    }

    fn black_points(&self, seat: Seat) -> Points {
        let mut points = Points::up_to_line(BASE_LINES);
        if self.board.begun.contains(seat) && !self.is_first_turn {
            points |= self.stones().of(Colour::Black).climb()
                | self.stones().of(Colour::White).neighbours();
        }
        points & self.bounds(seat) & self.stones().empty()
    }

    fn white_points(&self) -> Points {
        let faces: Points = self.open_faces().map(Face::points).collect();
        let reach =
            Points::up_to_line(self.height()) | self.stones().of(Colour::Black).neighbours();
        (faces & reach & self.stones().empty()) - Points::EYE
    }

    fn bounds(&self, seat: Seat) -> Points {
        *self.faces_of(seat).points()
    }

    #[inline]
    fn faces_of(&self, seat: Seat) -> Faces {
        if self.variant.lenient { Faces::ALL } else { self.face(seat).into() }
    }

    #[inline]
    fn face(&self, seat: Seat) -> Face {
        self.variant.faces.get(seat.index()).copied().unwrap_or(Face::South)
    }

    fn touches(&self, point: Point, colour: Colour) -> bool {
        self.stones().of(colour).sides_of(point) != 0
    }
}

/// How far apart two points are, the longer way first.
pub(super) fn span(a: Point, b: Point) -> (u8, u8) {
    let (across, up) = (a.column().abs_diff(b.column()), a.row().abs_diff(b.row()));
    (across.max(up), across.min(up))
}

#[cold]
fn too_far(black: Points, point: Point) -> Refusal {
    let near = black & Points::only(point).climb().neighbours();
    let named = |&(wide, shape)| {
        near.iter().find(|&from| span(from, point) == wide).map(|from| Refusal::TooWide {
            point,
            from,
            shape,
        })
    };
    TOO_WIDE.iter().find_map(named).unwrap_or(Refusal::TooFar(point))
}
