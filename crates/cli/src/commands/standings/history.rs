//! One player's results, by game and by opponent.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use benben_protocol::{Name, PlayerKey, Word};
use serde::Serialize;

use super::rule::Counted;
use super::table::{Row, Tally};

/// Every tally here is the player's own.
#[derive(Debug, Serialize)]
pub(super) struct History {
    key: PlayerKey,
    pub(super) by_game: Vec<InGame>,
    /// Those met most come first.
    pub(super) by_opponent: Vec<Against>,
}

#[derive(Debug, Serialize)]
pub(super) struct InGame {
    pub(super) game: Word,
    #[serde(flatten)]
    pub(super) tally: Tally,
}

#[derive(Debug, Serialize)]
pub(super) struct Against {
    /// A bot has a new key in each game, so the bots of a level are one opponent, with none.
    pub(super) key: Option<PlayerKey>,
    pub(super) name: Name,
    pub(super) bot: Option<Word>,
    pub(super) shares_name: bool,
    #[serde(flatten)]
    pub(super) tally: Tally,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Opponent {
    Person(PlayerKey),
    Bot(Word),
}

impl History {
    pub(super) fn of(me: PlayerKey, games: &[&Counted], table: &[Row]) -> Self {
        let mut by_game = BTreeMap::<Word, Tally>::new();
        let mut by_opponent = BTreeMap::<Opponent, Tally>::new();
        for game in games {
            let Some(mine) = game.players.iter().find(|player| player.key == me) else { continue };
            by_game.entry(game.game).or_default().add(mine.score);
            let met = game
                .opponents(mine)
                .map(|other| other.bot.map_or(Opponent::Person(other.key), Opponent::Bot));
            // Two bots of one level at a table are still one game against that level.
            for opponent in BTreeSet::from_iter(met) {
                by_opponent.entry(opponent).or_default().add(mine.score);
            }
        }
        let rows: BTreeMap<_, _> = table.iter().map(|row| (row.key, row)).collect();
        let against = |(opponent, tally)| match opponent {
            Opponent::Person(key) => rows.get(&key).map(|row| Against {
                key: Some(key),
                name: row.name.clone(),
                bot: None,
                shares_name: row.shares_name,
                tally,
            }),
            Opponent::Bot(level) => Some(Against {
                key: None,
                name: Name::lossy(&format!("{level} bot")),
                bot: Some(level),
                shares_name: false,
                tally,
            }),
        };
        let mut by_opponent: Vec<_> = by_opponent.into_iter().filter_map(against).collect();
        by_opponent.sort_by_key(|against| Reverse(against.tally.played));
        let by_game = by_game.into_iter().map(|(game, tally)| InGame { game, tally }).collect();
        Self { key: me, by_game, by_opponent }
    }
}
