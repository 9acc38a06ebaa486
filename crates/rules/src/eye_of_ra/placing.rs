//! Where a stone may go.

use super::face::Fits;
use super::position::Phase;
use super::{Colour, EyeOfRa, Face, Point, Points, Refusal, Stones};
use crate::Seat;

/// Black plays freely up to this line.
const BASE_LINES: u8 = 4;

const TOO_WIDE: [((u8, u8), &str); 3] = [
    ((3, 1), "a large knight's move"),
    ((2, 2), "an elephant's jump"),
    ((3, 0), "a two-space jump"),
];

/// A fixed random number for each stone, from SplitMix64.
static KEYS: [[u64; Point::INDEXES]; 2] = {
    let (mut keys, mut index) = ([[0; Point::INDEXES]; 2], 0);
    while index < 2 * Point::INDEXES {
        let mut key = (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        key = (key ^ key >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        key = (key ^ key >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        keys[index % 2][index / 2] = key ^ key >> 31;
        index += 1;
    }
    keys
};

fn zobrist(colour: Colour, stones: Points) -> u64 {
    stones.iter().fold(0, |hash, point| hash ^ KEYS[colour as usize][point.index()])
}

/// Every arrangement so far, for positional superko. The hashes serve for look-up only.
#[derive(Clone, Debug)]
pub(super) struct History {
    hashes: Vec<u64>,
    /// Where each colour has ever stood. A stone anywhere else cannot repeat anything.
    visited: [Points; 2],
}

impl From<&Stones> for History {
    fn from(stones: &Stones) -> Self {
        let [black, white] = [Colour::Black, Colour::White].map(|colour| stones.of(colour));
        Self {
            hashes: vec![zobrist(Colour::Black, black) ^ zobrist(Colour::White, white)],
            visited: [black, white],
        }
    }
}

impl History {
    /// Plays on an empty point by the rules of ordinary Go. A refusal changes nothing.
    pub(super) fn place(
        &mut self,
        stones: &mut Stones,
        colour: Colour,
        point: Point,
    ) -> Result<(), Refusal> {
        let (after, hash) = self.try_place(stones, colour, point)?;
        *stones = after;
        self.hashes.push(hash);
        self.visited[colour as usize].insert(point);
        Ok(())
    }

    pub(super) fn forget_last(&mut self) {
        self.hashes.pop();
    }

    #[inline]
    fn try_place(
        &self,
        stones: &Stones,
        colour: Colour,
        point: Point,
    ) -> Result<(Stones, u64), Refusal> {
        let mut after = *stones;
        let captured = after.place(colour, point).ok_or(Refusal::Suicide(point))?;
        let mut hash =
            self.hashes.last().copied().unwrap_or_default() ^ KEYS[colour as usize][point.index()];
        if !captured.is_empty() {
            hash ^= zobrist(!colour, captured);
        }
        if self.visited[colour as usize].contains(point) && self.hashes.contains(&hash) {
            return Err(Refusal::Ko(point));
        }
        Ok((after, hash))
    }

    /// Those of some empty points that ordinary Go allows. Only a few need to be tried.
    fn allowed(&self, stones: &Stones, colour: Colour, points: Points) -> Points {
        let mut allowed = (points & stones.empty().neighbours()) - self.visited[colour as usize];
        for point in (points - allowed).iter() {
            if self.try_place(stones, colour, point).is_ok() {
                allowed.insert(point);
            }
        }
        allowed
    }
}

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
        Face::ALL.into_iter().filter(move |&face| self.white_may_use(face) && fits.is_open(face))
    }

    pub(super) fn black_can_place(&self) -> bool {
        let stones = self.stones();
        let any_of = |points: Points| {
            points.iter().any(|point| self.history.try_place(stones, Colour::Black, point).is_ok())
        };
        let low = |seat| self.bounds(seat) & Points::up_to_line(BASE_LINES) & stones.empty();
        match self.variant.white_referees {
            true => any_of(stones.empty()),
            false => self
                .blacks()
                .iter()
                .any(|seat| any_of(low(seat)) || any_of(self.black_points(seat))),
        }
    }

    pub(super) fn check_empty(&self, point: Point) -> Result<(), Refusal> {
        self.stones().at(point).map_or(Ok(()), |_| Err(Refusal::Occupied(point)))
    }

    /// The limits of face, height and shape on a Black stone.
    pub(super) fn check_black(&self, seat: Seat, point: Point) -> Result<(), Refusal> {
        let black = self.stones().of(Colour::Black);
        if !self.bounds(seat).contains(point) {
            Err(Refusal::OutsideFace(point, self.variant.faces[seat.index()]))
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

    /// The limits on a White stone, and the faces that are used up after it.
    pub(super) fn check_white(&self, fits: Fits, point: Point) -> Result<Fits, Refusal> {
        let faces = || Face::of(point).filter(|&face| self.white_may_use(face));
        let after = fits.after(faces());
        if Points::EYE.contains(point) {
            Err(Refusal::InEye(point))
        } else if after.0 == 0 {
            Err(faces().next().map_or(Refusal::FaceNotInPlay(point), |_| Refusal::FaceUsed(point)))
        } else if point.line() > self.height() && !self.touches(point, Colour::Black) {
            Err(Refusal::TooHigh(point, self.height()))
        } else {
            Ok(after)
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
        if self.variant.lenient { Points::ALL } else { self.variant.faces[seat.index()].points() }
    }

    fn white_may_use(&self, face: Face) -> bool {
        self.variant.lenient || self.variant.faces.contains(&face)
    }

    fn touches(&self, point: Point, colour: Colour) -> bool {
        point.neighbours().any(|next| self.stones().at(next) == Some(colour))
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
