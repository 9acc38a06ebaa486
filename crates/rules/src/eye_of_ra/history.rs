//! Positional superko.

use super::{Colour, Point, Points, Refusal, Stones};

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
        let (captured, hash) = self.try_place(stones, colour, point)?;
        stones.put(colour, point, &captured);
        self.hashes.push(hash);
        self.visited[colour as usize].insert(point);
        Ok(())
    }

    pub(super) fn forget_last(&mut self) {
        self.hashes.pop();
    }

    /// What a stone would capture, and the hash of the arrangement that it would make.
    #[inline]
    fn try_place(
        &self,
        stones: &Stones,
        colour: Colour,
        point: Point,
    ) -> Result<(Points, u64), Refusal> {
        let captured = stones.captures(colour, point).ok_or(Refusal::Suicide(point))?;
        let mut hash =
            self.hashes.last().copied().unwrap_or_default() ^ KEYS[colour as usize][point.index()];
        if !captured.is_empty() {
            hash ^= zobrist(!colour, captured);
        }
        if self.visited[colour as usize].contains(point) && self.hashes.contains(&hash) {
            return Err(Refusal::Ko(point));
        }
        Ok((captured, hash))
    }

    /// Those of some empty points that ordinary Go allows. Only a few need to be tried.
    pub(super) fn allowed(&self, stones: &Stones, colour: Colour, points: Points) -> Points {
        let mut allowed = self.plainly_allowed(stones, colour, points);
        for point in (points - allowed).iter() {
            if self.try_place(stones, colour, point).is_ok() {
                allowed.insert(point);
            }
        }
        allowed
    }

    /// Whether ordinary Go allows any of some empty points.
    pub(super) fn allows_any(&self, stones: &Stones, colour: Colour, points: Points) -> bool {
        !self.plainly_allowed(stones, colour, points).is_empty()
            || points.iter().any(|point| self.try_place(stones, colour, point).is_ok())
    }

    /// The points that have a liberty, and on which this colour has never stood.
    fn plainly_allowed(&self, stones: &Stones, colour: Colour, points: Points) -> Points {
        (points & stones.empty().neighbours()) - self.visited[colour as usize]
    }
}
