//! The round robin for tables of two.

use super::Pairing;
use crate::EntrantId;

impl Pairing {
    /// The rounds in which each of this many players meets each other once.
    pub(crate) fn circle_rounds(players: usize) -> usize {
        players.next_multiple_of(2) - 1
    }

    /// The round that follows `rounds_before`. The schedule is that of the `starters`, so whoever
    /// was to meet one who is no longer `active` has a bye. Each further cycle swaps the seats.
    pub(crate) fn circle(
        starters: &[EntrantId],
        rounds_before: usize,
        active: &[EntrantId],
    ) -> Self {
        // An odd number stand in a ring, and face each other across the one whose turn it is. That
        // one meets the last player, if there is one more.
        let ring = Self::circle_rounds(starters.len());
        let (cycle, turn) = (rounds_before / ring, rounds_before % ring);
        let across = |step| ([(turn + step) % ring, (turn + ring - step) % ring], step);
        let mut pairing = Self::default();
        for (mut pair, swaps) in
            [([turn, ring], turn)].into_iter().chain((1..=ring / 2).map(across))
        {
            if (swaps + cycle) % 2 == 1 {
                pair.reverse();
            }
            let present = pair.iter().filter_map(|&place| starters.get(place).copied());
            let table = Vec::from_iter(present.filter(|player| active.contains(player)));
            if table.len() == pair.len() {
                pairing.tables.push(table);
            } else {
                pairing.byes.extend(table);
            }
        }
        pairing
    }
}
