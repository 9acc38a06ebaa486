//! A Go board made for speed. It knows only simple ko, and sees an atari at a glance.

use benben_rules::eye_of_ra::{Colour, Points, Stones};

use super::grid::{Cell, Grid};
use super::shape::{Content, Ring, Shape};

/// A chain's liberties, each counted once for every stone beside it. They are all the same cell
/// exactly when their variance is zero.
#[derive(Clone, Copy, Default)]
struct Liberties {
    count: u32,
    sum: u32,
    squares: u32,
}

impl Liberties {
    #[inline]
    fn of(cell: Cell) -> Self {
        let index = u32::from(cell.0);
        Self { count: 1, sum: index, squares: index * index }
    }

    #[inline]
    fn add(&mut self, other: Self) {
        self.count = self.count.wrapping_add(other.count);
        self.sum = self.sum.wrapping_add(other.sum);
        self.squares = self.squares.wrapping_add(other.squares);
    }

    #[inline]
    fn remove(&mut self, other: Self) {
        self.count = self.count.wrapping_sub(other.count);
        self.sum = self.sum.wrapping_sub(other.sum);
        self.squares = self.squares.wrapping_sub(other.squares);
    }

    #[inline]
    fn at_most_one(self) -> bool {
        u64::from(self.count) * u64::from(self.squares) == u64::from(self.sum).pow(2)
    }
}

/// What would become of a stone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fate {
    /// It is suicide, or it retakes a ko.
    Illegal,
    /// It is left with one liberty, on its own.
    Sacrifice,
    /// It leaves a longer chain with one liberty.
    SelfAtari,
    /// It captures, or has two liberties.
    Stands,
}

#[derive(Clone)]
pub(super) struct Board {
    contents: Grid<Content>,
    rings: Grid<Ring>,
    /// For each stone, the stone that stands for its chain, and the next one round the chain.
    heads: Grid<Cell>,
    links: Grid<Cell>,
    /// By head.
    liberties: Grid<Liberties>,
    ko: Option<(Cell, Colour)>,
}

impl Board {
    pub(super) fn new(stones: &Stones) -> Self {
        let mut board = Self {
            contents: Grid::filled(Content::Margin),
            rings: Grid::filled(Ring::default()),
            heads: Grid::filled(Cell::NOWHERE),
            links: Grid::filled(Cell::NOWHERE),
            liberties: Grid::filled(Liberties::default()),
            ko: None,
        };
        Points::ALL.iter().for_each(|point| board.contents[point] = Content::Empty);
        for cell in Points::ALL.iter().map(Cell::from) {
            for (place, near) in cell.around().into_iter().enumerate() {
                board.rings[cell].set(place, board.contents[near]);
            }
        }
        for colour in [Colour::Black, Colour::White] {
            stones.of(colour).iter().for_each(|point| board.add(colour, point.into()));
        }
        board
    }

    #[inline]
    pub(super) fn at(&self, cell: Cell) -> Content {
        self.contents[cell]
    }

    #[inline]
    pub(super) fn shape(&self, cell: Cell) -> Shape {
        self.rings[cell].shape()
    }

    /// The only liberty of the chain at `stone`, if it is in atari.
    #[inline]
    pub(super) fn last_liberty(&self, stone: Cell) -> Option<Cell> {
        let liberties = self.liberties[self.heads[stone]];
        let only = liberties.at_most_one().then(|| liberties.sum.checked_div(liberties.count))?;
        only.map(|index| Cell(index as u16))
    }

    /// Whether the chain at `stone` would be in atari without its liberty at `cell`.
    pub(super) fn is_atari_without(&self, stone: Cell, cell: Cell) -> bool {
        self.liberties_without(self.heads[stone], cell).at_most_one()
    }

    #[inline]
    pub(super) fn are_joined(&self, stone: Cell, other: Cell) -> bool {
        self.heads[stone] == self.heads[other]
    }

    /// The stones of the chain at `stone`.
    pub(super) fn chain(&self, stone: Cell) -> impl Iterator<Item = Cell> {
        let next = move |&at: &Cell| Some(self.links[at]).filter(|&next| next != stone);
        std::iter::successors(Some(stone), next)
    }

    /// What would become of a stone on an empty cell.
    #[inline]
    pub(super) fn fate(&self, colour: Colour, cell: Cell) -> Fate {
        if self.shape(cell).liberties >= 2 {
            return Fate::Stands;
        }
        if self.ko == Some((cell, colour)) {
            return Fate::Illegal;
        }
        let (mut left, mut is_alone) = (Liberties::default(), true);
        for side in cell.sides() {
            match self.at(side) {
                Content::Margin => {}
                Content::Empty => left.add(Liberties::of(side)),
                stone if stone == colour.into() => {
                    left.add(self.liberties_without(self.heads[side], cell));
                    is_alone = false;
                }
                _ if self.liberties[self.heads[side]].at_most_one() => return Fate::Stands,
                _ => {}
            }
        }
        if !left.at_most_one() {
            Fate::Stands
        } else if left.count == 0 {
            Fate::Illegal
        } else if is_alone {
            Fate::Sacrifice
        } else {
            Fate::SelfAtari
        }
    }

    /// Plays a legal stone, and tells `freed` of each stone that it captures.
    #[inline]
    pub(super) fn play(&mut self, colour: Colour, cell: Cell, mut freed: impl FnMut(Cell)) {
        self.add(colour, cell);
        let (mut captures, mut last) = (0, Cell::NOWHERE);
        for side in cell.sides() {
            if self.at(side) == (!colour).into() && self.liberties[self.heads[side]].count == 0 {
                last = side;
                loop {
                    self.lift(last);
                    freed(last);
                    captures += 1;
                    last = self.links[last];
                    if last == side {
                        break;
                    }
                }
            }
        }
        let is_ko = captures == 1
            && self.links[cell] == cell
            && self.liberties[self.heads[cell]].count == 1;
        self.ko = is_ko.then_some((last, !colour));
    }

    #[inline]
    fn liberties_without(&self, head: Cell, cell: Cell) -> Liberties {
        let mut liberties = self.liberties[head];
        for side in cell.sides() {
            if self.heads[side] == head {
                liberties.remove(Liberties::of(cell));
            }
        }
        liberties
    }

    #[inline]
    fn add(&mut self, colour: Colour, cell: Cell) {
        self.set(cell, colour.into());
        let (mut head, mut own) = (cell, Liberties::default());
        (self.links[cell], self.liberties[cell]) = (cell, own);
        for side in cell.sides() {
            let other = self.heads[side];
            match self.at(side) {
                Content::Margin => {}
                Content::Empty => own.add(Liberties::of(side)),
                stone => {
                    self.liberties[other].remove(Liberties::of(cell));
                    if stone == colour.into() && other != head {
                        head = self.join(other, head);
                    }
                }
            }
        }
        self.heads[cell] = head;
        self.liberties[head].add(own);
    }

    /// Makes one chain of two and gives its head, which is that of the one that looks longer.
    #[inline]
    fn join(&mut self, first: Cell, second: Cell) -> Cell {
        let keeps_first = self.liberties[first].count >= self.liberties[second].count;
        let (head, absorbed) = if keeps_first { (first, second) } else { (second, first) };
        let mut stone = absorbed;
        while self.heads[stone] != head {
            self.heads[stone] = head;
            stone = self.links[stone];
        }
        (self.links[head], self.links[absorbed]) = (self.links[absorbed], self.links[head]);
        let gained = self.liberties[absorbed];
        self.liberties[head].add(gained);
        head
    }

    fn lift(&mut self, stone: Cell) {
        self.set(stone, Content::Empty);
        self.heads[stone] = Cell::NOWHERE;
        for head in stone.sides().map(|side| self.heads[side]) {
            if head != Cell::NOWHERE {
                self.liberties[head].add(Liberties::of(stone));
            }
        }
    }

    #[inline]
    fn set(&mut self, cell: Cell, content: Content) {
        self.contents[cell] = content;
        for (place, near) in cell.around().into_iter().enumerate() {
            self.rings[near].set((place + 4) % 8, content);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::seq::IteratorRandom;
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn it_agrees_with_the_rules_in_a_crowded_corner() {
        let corner: Points = Points::ALL.iter().filter(|p| p.row() < 5 && p.column() < 5).collect();
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let (mut captures, mut kos) = (0, 0);
        for _ in 0..60 {
            let mut stones = Stones::default();
            let mut board = Board::new(&stones);
            for colour in [Colour::Black, Colour::White].into_iter().cycle().take(60) {
                let Some(point) = (stones.empty() & corner).iter().choose(&mut rng) else { break };
                let (mut after, fate) = (stones, board.fate(colour, point.into()));
                let Some(captured) = after.place(colour, point) else {
                    assert_eq!(fate, Fate::Illegal);
                    continue;
                };
                if fate == Fate::Illegal {
                    assert_eq!(captured.len(), 1);
                    kos += 1;
                    continue;
                }
                let is_in_atari = after.in_atari(colour).contains(point);
                assert_eq!(fate == Fate::Stands, !captured.is_empty() || !is_in_atari);
                let mut freed = Points::EMPTY;
                board.play(colour, point.into(), |cell| freed.insert(cell.point().unwrap()));
                assert_eq!(freed, captured);
                (stones, captures) = (after, captures + captured.len());
                let ataris = stones.in_atari(Colour::Black) | stones.in_atari(Colour::White);
                for stone in (corner - stones.empty()).iter() {
                    assert_eq!(board.last_liberty(stone.into()).is_some(), ataris.contains(stone));
                }
            }
        }
        assert!(captures > 0 && kos > 0, "{captures} captures and {kos} kos");
    }
}
