//! The part of a record that is for people. The verifier works all of it out again.

use std::collections::BTreeMap;

use benben_rules::{Digest, Seat, SeatSet};
use serde::{Deserialize, Serialize};

use super::json;
use crate::{EndedBy, Grade, Ledger, Name, PlayerKey, Status, Word};

#[derive(PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Summary {
    game: Word,
    #[serde(deserialize_with = "crate::unique_keys::deserialize")]
    options: BTreeMap<Word, String>,
    players: Vec<Seated>,
    status: Status,
    winners: Vec<Seat>,
    ended_by: Option<EndedBy>,
    grade: Option<Grade>,
    sealed_by: Vec<Seat>,
    pub(super) moves: Vec<Word>,
    digest: Digest,
    entries: usize,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Seated {
    seat: Seat,
    name: Name,
    bot: Option<Word>,
    key: PlayerKey,
}

impl Summary {
    pub(super) fn of(ledger: &Ledger, entries: usize) -> Self {
        let outcome = ledger.verdict().and_then(|verdict| verdict.outcome);
        let players = ledger.seated().map(|(seat, player)| Seated {
            seat,
            name: player.name.clone(),
            bot: player.bot,
            key: player.key,
        });
        let offer = ledger.offer();
        Self {
            game: offer.game,
            options: offer.options.iter().map(|(key, value)| (*key, value.to_string())).collect(),
            players: players.collect(),
            status: ledger.status(),
            winners: outcome.map_or(SeatSet::EMPTY, |outcome| outcome.winners).into(),
            ended_by: outcome.map(|outcome| outcome.ended_by),
            grade: outcome.map(|outcome| outcome.grade),
            sealed_by: ledger.verdict().map_or(SeatSet::EMPTY, |verdict| verdict.sealed_by).into(),
            moves: ledger.moves(),
            digest: ledger.position().digest(),
            entries,
        }
    }

    /// The members of the JSON object, one to a line.
    pub(super) fn lines(&self) -> Vec<String> {
        self.fields().iter().map(|(name, value)| format!("\"{name}\": {value}")).collect()
    }

    /// The first field in which two summaries differ, with both values.
    pub(super) fn difference(&self, other: &Self) -> Option<(&'static str, String, String)> {
        let mut pairs = self.fields().into_iter().zip(other.fields());
        let ((name, ours), (_, theirs)) = pairs.find(|(ours, theirs)| ours != theirs)?;
        Some((name, ours, theirs))
    }

    fn fields(&self) -> [(&'static str, String); 11] {
        [
            ("game", json(&self.game)),
            ("options", json(&self.options)),
            ("players", json(&self.players)),
            ("status", json(&self.status)),
            ("winners", json(&self.winners)),
            ("ended_by", json(&self.ended_by)),
            ("grade", json(&self.grade)),
            ("sealed_by", json(&self.sealed_by)),
            ("moves", json(&self.moves)),
            ("digest", json(&self.digest)),
            ("entries", json(&self.entries)),
        ]
    }
}
