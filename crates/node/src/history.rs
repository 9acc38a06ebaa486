//! Listing every game a slice at a time, so that a long history holds up no move.

use std::cmp::Reverse;

use benben_model::Failure;
use benben_model::view::GameBrief;
use benben_protocol::{GameId, Identity, Line, Millis, Now, Status};
use benben_rules::SeatSet;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::games::{Games, read_game};
use crate::schema::{self, GameMeta};
use crate::{Archive, Keyspace};

/// About half a millisecond of work.
const GAMES_PER_TURN: usize = 48;

#[derive(Deserialize)]
struct Summary<'a> {
    #[serde(default, rename = "extras")]
    meta: GameMeta,
    #[serde(default, borrow)]
    brief: Option<&'a RawValue>,
}

/// A list that is being made. Each slice is the games whose ids share a first byte.
#[derive(Debug, Default)]
pub(crate) struct History {
    slices_read: u16,
    briefs: Vec<GameBrief>,
}

impl History {
    /// Reads on for a moment, and says whether the list is whole.
    pub(crate) fn read_on(
        &mut self,
        me: &Identity,
        games: &Games,
        archive: &mut impl Archive,
        now: Now,
    ) -> Result<bool, Failure> {
        let enough = self.briefs.len() + GAMES_PER_TURN;
        while let Ok(byte) = u8::try_from(self.slices_read) {
            if self.briefs.len() >= enough {
                return Ok(false);
            }
            self.slices_read += 1;
            let prefix = [byte];
            let current = games.with_prefix(&prefix).filter(|it| it.meta().replaced_by.is_none());
            self.briefs.extend(current.map(|game| game.brief(now)));
            for (id, bytes) in schema::games(archive, Keyspace::Past, &prefix)? {
                if games.get(id).is_none() {
                    self.briefs.extend(past_brief(me, archive, id, &bytes, now));
                }
            }
        }
        for (id, failure) in games.unreadable() {
            self.briefs.retain(|brief| brief.id != id);
            self.briefs.extend(unreadable_brief(id, failure));
        }
        Ok(true)
    }

    /// Those that wait on this computer come first, then the unfinished, each with the latest first.
    pub(crate) fn into_briefs(mut self) -> Vec<GameBrief> {
        self.briefs.sort_by_key(|brief| {
            (
                !brief.waiting_on_me,
                brief.archived || brief.status.is_over(),
                Reverse(brief.updated_ms),
            )
        });
        self.briefs
    }
}

fn past_brief(
    me: &Identity,
    archive: &mut impl Archive,
    id: GameId,
    bytes: &[u8],
    now: Now,
) -> Option<GameBrief> {
    if let Ok(Summary { meta, brief }) = serde_json::from_slice(bytes) {
        if meta.replaced_by.is_some() {
            return None;
        }
        if let Some(Ok(brief)) = brief.map(|raw| serde_json::from_str(raw.get())) {
            return Some(brief);
        }
    }
    match read_game(me, archive, id, Keyspace::Past, bytes, now) {
        Ok(game) => Some(game.brief(now)),
        Err(failure) => unreadable_brief(id, &failure),
    }
}

fn unreadable_brief(id: GameId, failure: &Failure) -> Option<GameBrief> {
    Some(GameBrief {
        id,
        game: "unreadable".parse().ok()?,
        status: Status::Cancelled,
        ply: 0,
        to_move: None,
        players: Vec::new(),
        my_seat: None,
        waiting_on_me: false,
        winners: SeatSet::EMPTY,
        ended_by: None,
        grade: None,
        label: Some(Line::lossy("damaged")),
        headline: format!("This computer {failure}."),
        archived: true,
        updated_ms: Millis::ZERO,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::{at, identity, offered_game};
    use crate::{Change, MemoryArchive};

    #[test]
    fn a_long_history_takes_several_turns_and_hides_no_damaged_game() {
        let mut archive = MemoryArchive::default();
        let brief = serde_json::to_string(&offered_game().brief(at(0))).unwrap();
        for byte in 0..200 {
            let saved = format!(r#"{{"notes":{{}},"brief":{brief}}}"#);
            archive.apply([Change::Put(Keyspace::Past, vec![byte; 32], saved.into_bytes())]);
        }
        archive.apply([Change::Put(Keyspace::Past, vec![255; 32], b"{".to_vec())]);
        let games = Games::load(identity(1), &mut archive, at(0)).unwrap();

        let mut history = History::default();
        let mut read_on = || history.read_on(&identity(1), &games, &mut archive, at(0)).unwrap();
        assert_eq!((1..).find(|_| read_on()), Some(5));
        let briefs = history.into_briefs();
        assert_eq!(briefs.len(), 201);
        assert!(briefs[200].headline.contains("cannot open game"), "{}", briefs[200].headline);
    }
}
