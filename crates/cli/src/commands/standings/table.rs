//! The players, by key.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use benben_protocol::score::{Points, Score};
use benben_protocol::{Name, PlayerKey, Word};
use serde::Serialize;

use super::ratings::{self, Rating};
use super::rule::{Counted, Scorer};

/// Results, added up.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(super) struct Tally {
    pub(super) played: u32,
    pub(super) won: u32,
    pub(super) drawn: u32,
    pub(super) lost: u32,
    pub(super) points: Points,
}

impl Tally {
    pub(super) fn add(&mut self, score: Score) {
        self.played += 1;
        self.points += score.points();
        match score {
            Score::Won => self.won += 1,
            Score::Drawn => self.drawn += 1,
            Score::Lost => self.lost += 1,
        }
    }
}

#[derive(Debug, Serialize)]
pub(super) struct Row {
    /// From 1. Players with equal points share one.
    pub(super) rank: usize,
    pub(super) key: PlayerKey,
    /// The name that the key went by most.
    pub(super) name: Name,
    pub(super) bot: Option<Word>,
    /// Whether another key goes by a name like one of this key's.
    pub(super) shares_name: bool,
    #[serde(flatten)]
    pub(super) tally: Tally,
    #[serde(flatten)]
    pub(super) rating: Rating,
}

/// The table, best first: by points, and then by fewer games, more wins and rating.
pub(super) fn rows(games: &[&Counted], namesakes: &BTreeSet<PlayerKey>) -> Vec<Row> {
    let mut by_key: BTreeMap<PlayerKey, Vec<&Scorer>> = BTreeMap::new();
    for player in games.iter().flat_map(|game| &game.players) {
        by_key.entry(player.key).or_default().push(player);
    }
    let ratings = ratings::after(games);
    let mut rows = Vec::new();
    for (key, parts) in by_key {
        let (Some(name), Some(&rating)) = (usual_name(&parts), ratings.get(&key)) else { continue };
        let mut tally = Tally::default();
        parts.iter().for_each(|part| tally.add(part.score));
        let bot = parts.iter().find_map(|part| part.bot);
        let shares_name = namesakes.contains(&key);
        rows.push(Row { rank: 0, key, name: name.clone(), bot, shares_name, tally, rating });
    }
    rows.sort_by_key(|Row { tally, rating, .. }| {
        (Reverse(tally.points), tally.played, Reverse((tally.won, rating.rating)))
    });
    let mut rank = 1;
    for equals in rows.chunk_by_mut(|a, b| a.tally.points == b.tally.points) {
        equals.iter_mut().for_each(|row| row.rank = rank);
        rank += equals.len();
    }
    rows
}

fn usual_name<'a>(parts: &[&'a Scorer]) -> Option<&'a Name> {
    let mut uses = BTreeMap::<&Name, usize>::new();
    for part in parts {
        *uses.entry(&part.name).or_default() += 1;
    }
    uses.into_iter().min_by_key(|&(_, count)| Reverse(count)).map(|(name, _)| name)
}
