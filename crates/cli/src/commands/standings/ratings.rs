//! Glicko-2 ratings.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use benben_protocol::PlayerKey;
use benben_protocol::score::Score;
use serde::Serialize;
use skillratings::Outcomes;
use skillratings::glicko2::{Glicko2Config, Glicko2Rating, glicko2_rating_period};

use super::rule::{Counted, Scorer};

#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct Rating {
    pub(super) rating: i32,
    /// The player's strength is likely within twice this of the rating.
    #[serde(rename = "rating_deviation")]
    pub(super) deviation: i32,
}

/// Every player's rating after these games, taken in order.
///
/// A game is a result against each opponent. A rule that adds up a team's strength would take four
/// Black players for four times as strong as the one White.
pub(super) fn after(games: &[&Counted]) -> BTreeMap<PlayerKey, Rating> {
    let mut ratings = BTreeMap::<PlayerKey, Glicko2Rating>::new();
    for game in games {
        let before = |player: &Scorer| ratings.get(&player.key).copied().unwrap_or_default();
        let mut updated = Vec::new();
        for player in &game.players {
            let results: Vec<_> = game
                .opponents(player)
                .filter_map(|other| Some((before(other), outcome(player.score, other.score)?)))
                .collect();
            let rating = glicko2_rating_period(&before(player), &results, &Glicko2Config::new());
            updated.push((player.key, rating));
        }
        ratings.extend(updated);
    }
    let rounded = |Glicko2Rating { rating, deviation, .. }| Rating {
        rating: rating.round() as i32,
        deviation: deviation.round() as i32,
    };
    ratings.into_iter().map(|(key, rating)| (key, rounded(rating))).collect()
}

/// Two who both lost to a third have shown nothing about each other.
fn outcome(mine: Score, theirs: Score) -> Option<Outcomes> {
    match mine.cmp(&theirs) {
        Ordering::Greater => Some(Outcomes::WIN),
        Ordering::Less => Some(Outcomes::LOSS),
        Ordering::Equal => (mine == Score::Drawn).then_some(Outcomes::DRAW),
    }
}
