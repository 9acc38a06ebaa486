//! What the eight cells around a point say about playing there.

use std::sync::LazyLock;

use benben_rules::eye_of_ra::Colour;

/// What is on a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Content {
    Empty,
    Black,
    White,
    Margin,
}

impl From<Colour> for Content {
    #[inline]
    fn from(colour: Colour) -> Self {
        match colour {
            Colour::Black => Self::Black,
            Colour::White => Self::White,
        }
    }
}

/// The urge to cut, or to connect against a cut. No shape is more pressing.
pub(super) const CUT: u8 = 60;
/// The urge to wedge into a jump, or to fill it, while nothing threatens it.
const WEDGE: u8 = 10;
/// The urge to bend round the head of an opposed stone.
const HANE: u8 = 16;
/// The urge to push along an opposed stone.
const PUSH: u8 = 10;

/// The contents of the cells around a point, two bits each, in the order of `Cell::around`.
#[derive(Clone, Copy, Default)]
pub(super) struct Ring(u16);

/// What a ring means, worked out once for all rings.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// How much each colour wants to play here, up to [`CUT`].
    urges: [u8; 2],
    /// The empty cells at its sides.
    pub(super) liberties: u8,
    /// If one colour has closed all sides but one, which is empty: that side.
    pub(super) mouth: Option<u8>,
}

static SHAPES: LazyLock<Vec<Shape>> =
    LazyLock::new(|| (0..=u16::MAX).map(|bits| Shape::of(Ring(bits).contents())).collect());

impl Ring {
    #[inline]
    pub(super) fn set(&mut self, place: usize, content: Content) {
        self.0 = self.0 & !(3 << (2 * place)) | (content as u16) << (2 * place);
    }

    #[inline]
    pub(super) fn shape(self) -> Shape {
        SHAPES[usize::from(self.0)]
    }

    fn contents(self) -> [Content; 8] {
        let all = [Content::Empty, Content::Black, Content::White, Content::Margin];
        std::array::from_fn(|place| all[usize::from(self.0 >> (2 * place) & 3)])
    }
}

impl Shape {
    fn of(ring: [Content; 8]) -> Self {
        let sides = [ring[0], ring[2], ring[4], ring[6]];
        let liberties = sides.iter().filter(|&&side| side == Content::Empty).count() as u8;
        let is_mixed = sides.contains(&Content::Black) && sides.contains(&Content::White);
        let mouth = (0..4).find(|&side| sides[usize::from(side)] == Content::Empty);
        Self {
            urges: [Colour::Black, Colour::White].map(|colour| urge(ring, colour)),
            liberties,
            mouth: if liberties == 1 && !is_mixed { mouth } else { None },
        }
    }

    #[inline]
    pub(super) fn urge(self, colour: Colour) -> u8 {
        self.urges[colour as usize]
    }
}

fn urge(ring: [Content; 8], colour: Colour) -> u8 {
    let (own, other) = (Content::from(colour), Content::from(!colour));
    let (mut link, mut contact, mut is_clumsy) = (0, 0, false);
    // Each side in turn is the front, once looking clockwise and once the other way.
    for (start, turn) in [0, 2, 4, 6].into_iter().flat_map(|start| [(start, 1), (start, 7)]) {
        let [front, corner, flank, rear_corner, rear, _, far_flank, _] =
            std::array::from_fn(|place| ring[(start + place * turn) % 8]);
        let rival = match front {
            Content::Black => Content::White,
            Content::White => Content::Black,
            _ => continue,
        };
        let is_tigers_mouth = rear == front && far_flank == Content::Empty;
        if flank == front && corner == rival && !is_tigers_mouth {
            link = CUT;
        } else if rear == front && flank != front && far_flank != front {
            let is_peeped = [flank, corner, rear_corner].contains(&rival);
            link = link.max(if is_peeped { CUT } else { WEDGE });
        }
        if front == other && corner == own && flank != other {
            contact = contact.max(HANE);
        } else if front == own && corner == other && flank != own {
            contact = contact.max(PUSH);
        }
        let triangle = [(own, Content::Empty), (Content::Empty, own)];
        is_clumsy |= front == own && triangle.contains(&(corner, flank));
    }
    link.max(if is_clumsy { contact / 4 } else { contact })
}
