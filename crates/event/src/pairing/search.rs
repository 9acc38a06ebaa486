//! Splitting ranked players into tables at which as few as possible meet again.

use std::collections::BTreeMap;

use super::Player;

/// The steps that are spent looking for a round in which nobody meets again, and then, if there is
/// none, on improving the first that is found. They bound what an organiser can make others do.
const STEPS_FOR_NO_REPEAT: u32 = 50_000;
const STEPS_FOR_FEWEST: u32 = 5_000;
/// A pair that has met costs this and the number of their meetings.
const REPEAT: u32 = 8;
/// A clash of seats from this size on counts for more than a gap in points.
const BAD_CLASH: u8 = 2;

/// A set of players, by rank.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Ranks(u64);

const _: () = assert!(crate::MAX_ENTRANTS <= u64::BITS as usize);

impl Ranks {
    fn of(players: &[&Player], is_in: impl Fn(&Player) -> bool) -> Self {
        Self(players.iter().rev().fold(0, |bits, player| bits << 1 | u64::from(is_in(player))))
    }

    fn without(self, rank: usize) -> Self {
        Self(self.0 & !(1 << rank))
    }

    fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    fn iter(self) -> impl DoubleEndedIterator<Item = usize> {
        (0..(u64::BITS - self.0.leading_zeros()) as usize)
            .filter(move |rank| self.0 >> rank & 1 == 1)
    }
}

/// The players who get a seat, table by table. Those left over have had the fewest byes, and among
/// those are the lowest in rank that the tables allow.
pub(super) fn tables<'a>(players: &[&'a Player], size: usize) -> Vec<&'a Player> {
    let strangers = |player: &&Player| {
        Ranks::of(players, |other| other.id != player.id && player.meetings(other.id) == 0)
    };
    let mut search = Search {
        players,
        size,
        strangers: players.iter().map(strangers).collect(),
        seated: Vec::new(),
        best: Vec::new(),
        bound: 0,
        steps: 0,
        seen: BTreeMap::new(),
    };
    search.run(1, STEPS_FOR_NO_REPEAT);
    if search.best.is_empty() {
        search.run(u32::MAX, STEPS_FOR_FEWEST);
    }
    search.best.iter().map(|&rank| players[rank]).collect()
}

/// A search in depth, in the order of preference, which keeps only what is strictly cheaper.
struct Search<'a> {
    players: &'a [&'a Player],
    size: usize,
    /// Whom each has not met.
    strangers: Vec<Ranks>,
    seated: Vec<usize>,
    best: Vec<usize>,
    /// What a pairing must cost less than.
    bound: u32,
    steps: u32,
    /// The least cost at which each set of players has been left to seat.
    seen: BTreeMap<Ranks, u32>,
}

impl Search<'_> {
    fn run(&mut self, bound: u32, steps: u32) {
        (self.bound, self.steps) = (bound, steps);
        self.seen.clear();
        let mut byes = Vec::from_iter(self.players.iter().map(|player| player.byes));
        byes.sort_unstable();
        // Whoever has had fewer byes than the first who must play sits out for sure.
        let spare = self.players.len() % self.size;
        let free = Ranks::of(self.players, |player| player.byes >= byes[spare]);
        self.sit_out(free, Ranks::of(self.players, |player| player.byes == byes[spare]));
    }

    fn is_over(&self) -> bool {
        self.bound == 0 || self.steps == 0
    }

    fn sit_out(&mut self, free: Ranks, mut candidates: Ranks) {
        self.steps = self.steps.saturating_sub(1);
        if free.len().is_multiple_of(self.size) {
            return self.open_table(free, 0);
        }
        for rank in candidates.iter().rev() {
            if self.is_over() {
                return;
            }
            candidates = candidates.without(rank);
            self.sit_out(free.without(rank), candidates);
        }
    }

    fn open_table(&mut self, free: Ranks, cost: u32) {
        let is_known = self.seen.get(&free).is_some_and(|&before| before <= cost);
        if is_known || cost + self.least_cost(free) >= self.bound {
            return;
        }
        self.seen.insert(free, cost);
        match free.iter().next() {
            Some(first) => self.seat(first, free, free, cost),
            None => (self.best, self.bound) = (self.seated.clone(), cost),
        }
    }

    /// Seats a player, and goes on. The table's other seats go to `candidates`.
    fn seat(&mut self, rank: usize, free: Ranks, candidates: Ranks, cost: u32) {
        self.steps = self.steps.saturating_sub(1);
        self.seated.push(rank);
        if self.seated.len().is_multiple_of(self.size) {
            self.open_table(free.without(rank), cost);
        } else {
            self.fill_table(free.without(rank), candidates.without(rank), cost);
        }
        self.seated.pop();
    }

    fn fill_table(&mut self, free: Ranks, mut candidates: Ranks, cost: u32) {
        let mut choices = Vec::from_iter(candidates.iter().map(|rank| self.choice(rank)));
        choices.sort_unstable();
        for Choice { repeats, rank, .. } in choices {
            if self.is_over() || cost + repeats >= self.bound {
                return;
            }
            self.seat(rank, free, candidates, cost + repeats);
            // Every table with this player has now been tried.
            candidates = candidates.without(rank);
        }
    }

    fn choice(&self, rank: usize) -> Choice {
        let player = self.players[rank];
        let mut choice = Choice { rank, ..Choice::default() };
        for &other in self.seated.iter().rev().take(self.seated.len() % self.size) {
            let other = self.players[other];
            let (meetings, clash) = (player.meetings(other.id), player.seats.clash(&other.seats));
            choice.repeats += if meetings == 0 { 0 } else { REPEAT + u32::from(meetings) };
            choice.has_bad_clash |= clash >= BAD_CLASH;
            choice.gap += player.points.halves.abs_diff(other.points.halves);
            choice.clashes += u32::from(clash);
        }
        choice
    }

    /// Whoever has too few strangers left must meet somebody again, and a repeat serves two.
    fn least_cost(&self, free: Ranks) -> u32 {
        let lacks = |rank: usize| {
            (self.size - 1).saturating_sub(Ranks(self.strangers[rank].0 & free.0).len()) as u32
        };
        free.iter().map(lacks).sum::<u32>().div_ceil(2) * (REPEAT + 1)
    }
}

/// How well a player suits the table that is being filled. The least is tried first.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Choice {
    repeats: u32,
    has_bad_clash: bool,
    gap: u32,
    clashes: u32,
    rank: usize,
}
