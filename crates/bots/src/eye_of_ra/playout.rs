//! Imagined games, played fast by reflex: capture, escape, cut, connect, and keep your eyes.
//!
//! Each face is played as a duel in which Black and White take turns. The Eye is left empty until
//! the end, since White cannot take it.

use arrayvec::ArrayVec;
use benben_rules::eye_of_ra::{Colour, Point, Points, Stones};
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use super::board::{Board, Fate};
use super::grid::{Cell, Grid};
use super::shape::Content;
use super::terrain::Terrain;

/// The highest line outside the Eye.
pub(super) const TOP_LINE: u8 = 8;
/// Black plays freely up to this line.
const BASE_LINE: u8 = 4;
/// Turns after which an imagined game is judged as it stands. Only kos make one so long.
const TURNS: usize = 120;
/// The urge to ignore the last stone, against the urges of the shapes around it.
const INDIFFERENCE: u32 = 12;

/// What a lost playout is worth to Black for one eye, and for a group of [`ROOMY`] points a face.
/// Without this, all stones would look alike to a side that is far behind or far ahead.
const FOR_ONE_EYE: f32 = 0.15;
const FOR_ROOM: f32 = 0.2;
const ROOMY: usize = 30;

/// The play in one face.
#[derive(Clone)]
struct Duel {
    /// Every empty cell of the face outside the Eye, and some that have been filled since.
    vacancies: ArrayVec<Cell, 100>,
    to_move: Colour,
    last: Option<Cell>,
}

/// A game in the bot's imagination.
#[derive(Clone)]
pub(super) struct Playout<'a> {
    pub(super) terrain: &'a Terrain,
    pub(super) board: Board,
    /// Who first played on each cell.
    pub(super) claims: Grid<Option<Colour>>,
    /// The highest line on which Black has played.
    pub(super) height: u8,
    duels: ArrayVec<Duel, 4>,
    /// For each cell, a bit for each duel that has it among its vacancies.
    listed: Grid<u8>,
}

impl<'a> Playout<'a> {
    /// `to_move` says who is next in each face of the terrain.
    pub(super) fn new(
        terrain: &'a Terrain,
        stones: &Stones,
        height: u8,
        to_move: impl Iterator<Item = Colour>,
    ) -> Self {
        let duel = |to_move| Duel { vacancies: ArrayVec::new(), to_move, last: None };
        let (mut duels, mut listed) = (to_move.map(duel).collect(), Grid::filled(0));
        for point in (stones.empty() - Points::EYE).iter() {
            vacate(terrain, &mut duels, &mut listed, point.into());
        }
        let (board, claims) = (Board::new(stones), Grid::filled(None));
        Self { terrain, board, claims, height, duels, listed }
    }

    /// Plays a legal stone in a face.
    #[inline]
    pub(super) fn play(&mut self, face: usize, colour: Colour, cell: Cell) {
        let Self { terrain, duels, listed, .. } = self;
        self.board.play(colour, cell, |freed| vacate(terrain, duels, listed, freed));
        self.claims[cell].get_or_insert(colour);
        if colour == Colour::Black {
            self.height = self.height.max(self.terrain.lines[cell]);
        }
        (self.duels[face].to_move, self.duels[face].last) = (!colour, Some(cell));
    }

    /// The stones worth a thought in a face.
    pub(super) fn options(&self, face: usize, colour: Colour) -> impl Iterator<Item = Cell> {
        self.duels[face].vacancies.iter().copied().filter(move |&cell| {
            self.is_open(face, colour, cell)
                && self.board.fate(colour, cell) != Fate::Illegal
                && !self.is_eye(colour, cell)
        })
    }

    /// Plays on until nobody has anything left to do.
    pub(super) fn finish(&mut self, rng: &mut Xoshiro256PlusPlus) {
        // A bit for each face whose last move was a pass, and one for each with two in a row.
        let (mut passed, mut settled) = (0_u8, 0_u8);
        for face in (0..self.duels.len()).cycle().take(2 * TURNS * self.duels.len()) {
            if settled.count_ones() as usize == self.duels.len() {
                break;
            }
            if settled & 1 << face != 0 {
                continue;
            }
            let colour = self.duels[face].to_move;
            if let Some(cell) =
                self.reply(face, colour, rng).or_else(|| self.wander(face, colour, rng))
            {
                self.play(face, colour, cell);
                passed &= !(1 << face);
            } else {
                (self.duels[face].to_move, self.duels[face].last) = (!colour, None);
                settled |= passed & 1 << face;
                passed |= 1 << face;
            }
        }
    }

    /// From 0 to 1: how well Black has done. A group with one eye is a step on the way.
    pub(super) fn result(&self) -> f32 {
        let mut seen = Grid::filled(false);
        let mut group = ArrayVec::<Cell, { Point::INDEXES }>::new();
        let mut first_eye = None;
        for cell in Points::EYE.iter().map(Cell::from).filter(|&cell| self.is_blacks(cell)) {
            seen[cell] = true;
            group.push(cell);
        }
        let mut done = 0;
        while let Some(&cell) = group.get(done) {
            done += 1;
            if self.is_eye(Colour::Black, cell) {
                let first = *first_eye.get_or_insert(cell);
                if first != cell && !first.sides().contains(&cell) {
                    return 1.0;
                }
            }
            for side in cell.sides() {
                if !seen[side] && (self.is_blacks(side) || self.is_eye(Colour::Black, side)) {
                    seen[side] = true;
                    group.push(side);
                }
            }
        }
        let size = (group.len() as f32 / (ROOMY * self.duels.len()) as f32).min(1.0);
        FOR_ROOM * size + if first_eye.is_some() { FOR_ONE_EYE } else { 0.0 }
    }

    /// Whether a cell is a real eye of a colour.
    #[inline]
    pub(super) fn is_eye(&self, colour: Colour, cell: Cell) -> bool {
        let board = &self.board;
        let is_wall = |side| match colour {
            _ if board.at(side) == Content::Margin => true,
            Colour::Black => self.is_blacks(side),
            Colour::White => board.at(side) == Content::White,
        };
        if board.at(cell) != Content::Empty || !cell.sides().into_iter().all(is_wall) {
            return false;
        }
        let line = self.terrain.lines[cell];
        let is_lost = |&corner: &Cell| match board.at(corner) {
            Content::Empty => self.terrain.memberships[corner] == 0,
            content => content == (!colour).into(),
        };
        let is_sound =
            cell.corners().into_iter().filter(is_lost).count() < 1 + usize::from(line > 1);
        if line > TOP_LINE {
            return is_sound && self.terrain.barred.is_empty();
        }
        let mut wall = cell.sides().into_iter().filter(|&side| board.at(side) != Content::Margin);
        is_sound || wall.next().is_some_and(|first| wall.all(|side| board.are_joined(first, side)))
    }

    /// Whether Black has a cell, or can have it for the asking.
    #[inline]
    fn is_blacks(&self, cell: Cell) -> bool {
        self.board.at(cell) == Content::Black
            || self.terrain.lines[cell] > TOP_LINE && self.terrain.memberships[cell] != 0
    }

    /// Whether a cell is empty, in the face, and not too high. Black's limit is only roughly true.
    #[inline]
    fn is_open(&self, face: usize, colour: Colour, cell: Cell) -> bool {
        let line = self.terrain.lines[cell];
        let touches = || cell.sides().into_iter().any(|side| self.board.at(side) == Content::Black);
        self.board.at(cell) == Content::Empty
            && self.listed[cell] & 1 << face != 0
            && match colour {
                Colour::Black => line <= BASE_LINE.max(self.height + 2),
                Colour::White => line <= self.height || touches(),
            }
    }

    #[inline]
    fn is_sound(&self, face: usize, colour: Colour, cell: Cell) -> bool {
        self.is_open(face, colour, cell) && self.board.fate(colour, cell) == Fate::Stands
    }

    /// An answer to the last stone in a face.
    #[inline]
    fn reply(&self, face: usize, colour: Colour, rng: &mut Xoshiro256PlusPlus) -> Option<Cell> {
        let (board, last) = (&self.board, self.duels[face].last?);
        if board.at(last) != (!colour).into() {
            return None;
        }
        let sound = |&cell: &Cell| self.is_sound(face, colour, cell);
        if let Some(capture) = board.last_liberty(last).filter(sound) {
            return Some(capture);
        }
        for stone in last.sides().into_iter().filter(|&side| board.at(side) == colour.into()) {
            let Some(escape) = board.last_liberty(stone) else { continue };
            let beside = board.chain(stone).flat_map(Cell::sides);
            let attackers = beside.filter(|&side| board.at(side) == (!colour).into());
            let captures = attackers.filter_map(|attacker| board.last_liberty(attacker));
            if let Some(rescue) = captures.chain([escape]).find(sound) {
                return Some(rescue);
            }
        }
        let (around, mut total) = (last.around(), 0);
        let mut bounds = [0; 8];
        for (bound, cell) in bounds.iter_mut().zip(around) {
            if board.at(cell) == Content::Empty {
                total += u32::from(board.shape(cell).urge(colour));
            }
            *bound = total;
        }
        let drawn = rng.random_range(0..total + INDIFFERENCE);
        let (cell, _) = around.into_iter().zip(bounds).find(|&(_, bound)| drawn < bound)?;
        Some(cell).filter(sound).filter(|&cell| !self.is_eye(colour, cell))
    }

    /// A harmless stone anywhere in a face, more often high than low.
    #[inline]
    fn wander(
        &mut self,
        face: usize,
        colour: Colour,
        rng: &mut Xoshiro256PlusPlus,
    ) -> Option<Cell> {
        let mut untried = self.duels[face].vacancies.len();
        while untried > 0 {
            let vacancies = &mut self.duels[face].vacancies;
            let [one, other] = [(); 2].map(|()| rng.random_range(0..untried as u32) as usize);
            let line = |index: usize| self.terrain.lines[vacancies[index]];
            let index = if line(other) > line(one) { other } else { one };
            untried -= 1;
            vacancies.swap(index, untried);
            let cell = vacancies[untried];
            if self.board.at(cell) != Content::Empty {
                vacancies.swap_remove(untried);
                self.listed[cell] &= !(1 << face);
                continue;
            }
            // The mouth of a dead end makes an eye of it, or spoils one.
            let mouth = self.board.shape(cell).mouth.map(|side| cell.sides()[usize::from(side)]);
            if let Some(mouth) = mouth.filter(|&mouth| self.is_sound(face, colour, mouth)) {
                return Some(mouth);
            }
            if self.is_open(face, colour, cell)
                && matches!(self.board.fate(colour, cell), Fate::Stands | Fate::Sacrifice)
                && !self.is_eye(colour, cell)
            {
                return Some(cell);
            }
        }
        None
    }
}

/// Lists a cell among the vacancies of the faces that it is in.
#[inline]
fn vacate(terrain: &Terrain, duels: &mut ArrayVec<Duel, 4>, listed: &mut Grid<u8>, cell: Cell) {
    let missing = terrain.memberships[cell] & !listed[cell];
    for (face, duel) in duels.iter_mut().enumerate() {
        if missing & 1 << face != 0 && terrain.lines[cell] <= TOP_LINE {
            duel.vacancies.push(cell);
            listed[cell] |= 1 << face;
        }
    }
}
