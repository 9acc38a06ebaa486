//! Where slides and jumps can go.
//!
//! A hop goes two squares, so a chain never passes over its own start. What is left behind there
//! therefore makes no difference, and every slice of a stack has the same reach.

use arrayvec::ArrayVec;

use super::{Gnaqush, Illegal, Square, Squares};

/// The four orthogonal directions, then the four diagonal ones, as files and ranks.
const DIRECTIONS: [(i8, i8); 8] =
    [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, -1), (-1, 1)];

impl Gnaqush {
    /// The open squares one step from `from`.
    pub fn neighbours(&self, from: Square) -> Squares {
        let steps = self.directions().filter_map(|(files, ranks)| from.offset(files, ranks));
        steps.collect::<Squares>() & !self.blockers()
    }

    /// The squares on which a jump from `from` can end, if the jumper may cap what is there.
    pub fn jump_ends(&self, from: Square) -> Squares {
        let mut ends = Squares::EMPTY;
        self.walk_hops(from, |_, landing| ends |= Squares::only(landing));
        ends
    }

    /// The squares that a move stands on in turn, both ends included. A jump takes one of the
    /// routes with the fewest hops. It is empty if `to` cannot be reached.
    pub fn route(&self, from: Square, to: Square) -> Vec<Square> {
        if self.neighbours(from).contains(to) {
            return vec![from, to];
        }
        let mut came_from = [None; 64];
        self.walk_hops(from, |start, landing| came_from[landing.index()] = Some(start));
        if came_from[to.index()].is_none() {
            return Vec::new();
        }
        let mut route: Vec<_> =
            std::iter::successors(Some(to), |square| came_from[square.index()]).collect();
        route.reverse();
        route
    }

    pub(super) fn check_reach(&self, from: Square, to: Square) -> Result<(), Illegal> {
        if self.neighbours(from).contains(to) || self.jump_ends(from).contains(to) {
            Ok(())
        } else {
            Err(self.why_unreachable(from, to))
        }
    }

    fn why_unreachable(&self, from: Square, to: Square) -> Illegal {
        let (files, ranks) = from.delta(to);
        let one_hop = matches!((files.abs(), ranks.abs()), (0 | 2, 0 | 2));
        let over = from.offset(files / 2, ranks / 2).filter(|_| one_hop);
        match over {
            _ if from == to => Illegal::SameSquare,
            _ if self.blockers().contains(to) => Illegal::Blocker { square: to },
            _ if self.variant.orthogonal && files.abs() == ranks.abs() && files.abs() <= 2 => {
                Illegal::Diagonal
            }
            Some(square) if self.blockers().contains(square) => Illegal::JumpOverBlocker { square },
            Some(square) => Illegal::NothingToJump { square },
            None if self.variant.single_jumps => Illegal::SingleJump { to },
            None => Illegal::OutOfReach { from, to },
        }
    }

    fn directions(&self) -> impl Iterator<Item = (i8, i8)> {
        DIRECTIONS.into_iter().take(if self.variant.orthogonal { 4 } else { 8 })
    }

    /// Calls `visit` with the start and landing of the first hop found to each square, nearest
    /// squares first.
    fn walk_hops(&self, from: Square, mut visit: impl FnMut(Square, Square)) {
        let occupied = self.board.occupied();
        let mut closed = self.blockers() | Squares::only(from);
        // Hops keep to every second file and every second rank.
        let mut starts = ArrayVec::<Square, 16>::from_iter([from]);
        let mut done = 0;
        while let Some(&start) = starts.get(done) {
            done += 1;
            for (files, ranks) in self.directions() {
                let over = start.offset(files, ranks).filter(|&over| occupied.contains(over));
                let landing = over.and_then(|over| over.offset(files, ranks));
                let Some(landing) = landing.filter(|&landing| !closed.contains(landing)) else {
                    continue;
                };
                closed |= Squares::only(landing);
                visit(start, landing);
                if !self.variant.single_jumps && !occupied.contains(landing) {
                    starts.push(landing);
                }
            }
        }
    }
}
