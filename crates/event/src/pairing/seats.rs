//! Sharing out the seats of a table, and with them the colours and the first move.

use benben_rules::Seat;

use super::Player;
use crate::EntrantId;

/// The seats that one player has had.
#[derive(Clone, Debug)]
pub(super) struct SeatHistory {
    counts: Vec<u8>,
    last: Option<Seat>,
}

impl SeatHistory {
    pub(super) fn new(table_size: usize) -> Self {
        Self { counts: vec![0; table_size], last: None }
    }

    pub(super) fn add(&mut self, seat: Seat) {
        self.counts[seat.index()] += 1;
        self.last = Some(seat);
    }

    /// How far short both players are of the same seat. Only one of them can have it.
    pub(super) fn clash(&self, other: &Self) -> u8 {
        self.shortfalls().zip(other.shortfalls()).map(|(a, b)| a.min(b)).max().unwrap_or(0)
    }

    fn shortfalls(&self) -> impl Iterator<Item = u8> {
        let most = self.counts.iter().copied().max().unwrap_or(0);
        self.counts.iter().map(move |count| most - count)
    }

    /// Evening out the counts comes first, and then a change from the last round.
    fn cost(&self, seat: usize) -> usize {
        let is_repeat = self.last.is_some_and(|last| last.index() == seat);
        usize::from(self.counts[seat]) * (self.counts.len() + 1) + usize::from(is_repeat)
    }
}

/// The fairest seating of a table. Of equals, it is the first in the order of the players.
pub(super) fn assign(table: &[&Player]) -> Vec<EntrantId> {
    cheapest(table, 0).1
}

/// A table has at most five seats, so every order is tried.
fn cheapest(unseated: &[&Player], seat: usize) -> (usize, Vec<EntrantId>) {
    let with_first = |index| {
        let mut others = unseated.to_vec();
        let player = others.remove(index);
        let (cost, mut order) = cheapest(&others, seat + 1);
        order.insert(0, player.id);
        (cost + player.seats.cost(seat), order)
    };
    (0..unseated.len()).map(with_first).min_by_key(|(cost, _)| *cost).unwrap_or_default()
}
