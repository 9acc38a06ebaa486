//! Where slides and jumps can go.
//!
//! A hop goes two squares, so a chain never passes over its own start. What is left behind there
//! therefore makes no difference, and every slice of a stack has the same reach.

use super::{Gnaqush, Illegal, Square, Squares};

/// One way to step: how far it turns the bits of a set, and the squares that it can arrive on.
#[derive(Clone, Copy)]
struct Direction {
    turn: u32,
    arrivals: u64,
}

impl Direction {
    const fn new(files: i32, ranks: i32) -> Self {
        const FILE_A: u64 = 0x0101_0101_0101_0101;
        const RANK_1: u64 = 0xff;
        let wrapped_file = [FILE_A << 7, 0, FILE_A][(files + 1) as usize];
        let wrapped_rank = [RANK_1 << 56, 0, RANK_1][(ranks + 1) as usize];
        Self {
            turn: (8 * ranks + files).rem_euclid(64) as u32,
            arrivals: !(wrapped_file | wrapped_rank),
        }
    }

    const fn step(self, from: Squares) -> Squares {
        Squares(from.0.rotate_left(self.turn) & self.arrivals)
    }
}

const ORTHOGONAL: [Direction; 4] =
    [Direction::new(0, 1), Direction::new(1, 0), Direction::new(0, -1), Direction::new(-1, 0)];
const DIAGONAL: [Direction; 4] =
    [Direction::new(1, 1), Direction::new(1, -1), Direction::new(-1, -1), Direction::new(-1, 1)];

impl Gnaqush {
    /// The open squares one step from `from`.
    pub fn neighbours(&self, from: Square) -> Squares {
        self.every_way(|direction| direction.step(Squares::only(from)))
    }

    /// The squares on which a jump from `from` can end, if the jumper may cap what is there.
    pub(crate) fn jump_ends(&self, from: Square) -> Squares {
        self.landings(from).fold(Squares::EMPTY, |ends, landings| ends | landings)
    }

    /// The squares that a move stands on in turn, both ends included. A jump takes one of the
    /// routes with the fewest hops. It is empty if `to` cannot be reached.
    pub fn route(&self, from: Square, to: Square) -> Vec<Square> {
        if self.neighbours(from).contains(to) {
            return vec![from, to];
        }
        let landings: Vec<_> = self.landings(from).collect();
        let Some(last) = landings.iter().position(|squares| squares.contains(to)) else {
            return Vec::new();
        };
        let (mut route, mut at) = (vec![to], to);
        for &earlier in landings[..last].iter().rev() {
            let starts = self.hop(Squares::only(at)) & earlier & !self.occupied();
            at = starts.iter().next().unwrap_or(at);
            route.push(at);
        }
        route.push(from);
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
        let over = if one_hop { from.offset(files / 2, ranks / 2) } else { None };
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

    /// The squares that a jump first reaches with one hop, with two, and so on.
    fn landings(&self, from: Square) -> impl Iterator<Item = Squares> {
        let may_go_on = if self.variant.single_jumps { Squares::EMPTY } else { !self.occupied() };
        let (mut starts, mut seen) = (Squares::only(from), Squares::only(from));
        std::iter::from_fn(move || {
            (!starts.is_empty()).then(|| {
                let landings = self.hop(starts) & !seen;
                seen |= landings;
                starts = landings & may_go_on;
                landings
            })
        })
    }

    fn hop(&self, starts: Squares) -> Squares {
        let occupied = self.occupied();
        self.every_way(|direction| direction.step(direction.step(starts) & occupied))
    }

    /// The open squares that `travel` reaches in any direction that the rules allow.
    #[inline]
    fn every_way(&self, travel: impl Fn(Direction) -> Squares) -> Squares {
        let union = |ways: [Direction; 4]| {
            ways.into_iter().fold(Squares::EMPTY, |reached, way| reached | travel(way))
        };
        let diagonal = if self.variant.orthogonal { Squares::EMPTY } else { union(DIAGONAL) };
        (union(ORTHOGONAL) | diagonal) & !self.blockers()
    }
}
