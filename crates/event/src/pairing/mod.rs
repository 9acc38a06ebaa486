//! Who sits with whom, and where.
//!
//! Anyone who checks an event pairs it again and must get the same, so every choice here is part of
//! the format. A change needs a new version of the charter.

mod circle;
mod search;
mod seats;

use std::cmp::Reverse;

use benben_protocol::score::Points;

use crate::{EntrantId, Round, Standing};
use seats::SeatHistory;

/// One round's tables, each by seat, and those who sit it out.
#[derive(Debug, Default)]
pub(crate) struct Pairing {
    pub(crate) tables: Vec<Vec<EntrantId>>,
    pub(crate) byes: Vec<EntrantId>,
}

/// What a pairing takes into account of one player.
#[derive(Clone, Debug)]
struct Player {
    id: EntrantId,
    points: Points,
    byes: u8,
    seats: SeatHistory,
    /// How often they have been at a table with each other player.
    met: Vec<u8>,
}

impl Player {
    fn meetings(&self, other: EntrantId) -> u8 {
        self.met[other.index()]
    }
}

/// Every player, as the rounds so far have left them.
#[derive(Debug)]
pub(crate) struct Field {
    table_size: usize,
    players: Vec<Player>,
}

impl Field {
    pub(crate) fn new(table_size: usize, entrants: usize, rounds: &[Round]) -> Self {
        let newcomer = |number| Player {
            id: EntrantId(number),
            points: Points::ZERO,
            byes: 0,
            seats: SeatHistory::new(table_size),
            met: vec![0; entrants],
        };
        let mut players = Vec::from_iter((0..entrants as u8).map(newcomer));
        for round in rounds {
            round.byes.iter().for_each(|id| players[id.index()].byes += 1);
            for board in &round.boards {
                for (seat, id) in board.seated() {
                    let player = &mut players[id.index()];
                    player.seats.add(seat);
                    board.seats.iter().for_each(|other| player.met[other.index()] += 1);
                }
            }
        }
        Self { table_size, players }
    }

    pub(crate) fn have_all_met(&self, players: &[EntrantId]) -> bool {
        players.iter().all(|&player| self.strangers(player, players) == 0)
    }

    /// Pairs from the top, each with the nearest in points whom they have not met.
    pub(crate) fn swiss(mut self, mut by_lot: Vec<EntrantId>, table: &[Standing]) -> Pairing {
        for line in table {
            self.players[line.entrant.index()].points = line.points;
        }
        by_lot.sort_by_key(|id| Reverse(self.players[id.index()].points));
        self.pair(&by_lot)
    }

    /// A round robin's round for larger tables, with as many first meetings as can be found. Those
    /// who have most still to meet choose first.
    pub(crate) fn mixer(self, by_lot: Vec<EntrantId>) -> Pairing {
        let mut order = by_lot.clone();
        order.sort_by_key(|&id| Reverse(self.strangers(id, &by_lot)));
        self.pair(&order)
    }

    fn pair(&self, order: &[EntrantId]) -> Pairing {
        let players = Vec::from_iter(order.iter().map(|id| &self.players[id.index()]));
        let seated = search::tables(&players, self.table_size);
        let byes = order.iter().filter(|&&id| seated.iter().all(|player| player.id != id));
        Pairing {
            tables: seated.chunks(self.table_size).map(seats::assign).collect(),
            byes: byes.copied().collect(),
        }
    }

    fn strangers(&self, player: EntrantId, among: &[EntrantId]) -> usize {
        let player = &self.players[player.index()];
        among.iter().filter(|&&other| other != player.id && player.meetings(other) == 0).count()
    }
}
