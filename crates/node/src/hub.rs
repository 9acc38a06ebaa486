//! Being a hub: whose games are kept, within the quotas, and which give way.

use std::collections::BTreeMap;

use benben_model::Failure;
use benben_protocol::{GameId, Millis, PlayerKey, Status, Topic};

use crate::barrier::Scope;
use crate::game::Game;
use crate::outbox::Outbox;
use crate::schema::{self, SavedGame};
use crate::{Archive, Change, HubQuotas, Keyspace};

/// An unfinished game gives way to another key's only once it has been idle for this long.
const IDLE: Millis = Millis::seconds(3600);

#[derive(Clone, Copy, Debug)]
struct Hosted {
    owner: PlayerKey,
    topic: Option<Topic>,
    bytes: u64,
    touched: Millis,
    is_over: bool,
    has_begun: bool,
}

/// Whether one more game can be kept.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Room {
    Yes,
    InPlaceOf(GameId),
    No(String),
}

#[derive(Debug)]
pub(crate) struct Hub {
    quotas: HubQuotas,
    hosted: BTreeMap<GameId, Hosted>,
    unfinished: BTreeMap<PlayerKey, usize>,
    bytes: u64,
}

impl Hub {
    /// Counts the past games. The live ones are counted as they are loaded.
    pub(crate) fn load(quotas: HubQuotas, archive: &mut impl Archive) -> Result<Self, Failure> {
        let mut hub =
            Self { quotas, hosted: BTreeMap::new(), unfinished: BTreeMap::new(), bytes: 0 };
        for (id, bytes) in schema::games(archive, Keyspace::Past, &[])? {
            let Ok(SavedGame { notes, meta, .. }) = schema::decode(&bytes) else { continue };
            let Some(owner) = meta.hosted_for else { continue };
            let topic = notes.access.map(|access| access.channel(id).topic());
            let (bytes, touched) = (meta.bytes, meta.touched_ms);
            hub.insert(id, Hosted { owner, topic, bytes, touched, is_over: true, has_begun: true });
        }
        Ok(hub)
    }

    pub(crate) fn count(&mut self, game: &Game) {
        let meta = game.meta();
        let Some(owner) = meta.hosted_for else { return };
        let hosted = Hosted {
            owner,
            topic: game.table().channel().map(|channel| channel.topic()),
            bytes: meta.bytes,
            touched: meta.touched_ms,
            is_over: game.is_over() || !game.is_live(),
            has_begun: game.status() != Status::Open,
        };
        self.insert(game.id(), hosted);
    }

    /// `coming` counts the games that are being fetched: for this key, and in all.
    pub(crate) fn room_for(&self, key: PlayerKey, coming: (usize, usize), running: Millis) -> Room {
        let HubQuotas { max_games, max_games_per_peer, max_bytes, allowed, .. } = &self.quotas;
        let theirs = self.unfinished_of(key) + coming.0;
        if !allowed.is_empty() && !allowed.contains(&key) {
            return Room::No(format!("its operator has not allowed your key, {key}"));
        }
        if theirs >= *max_games_per_peer {
            let most = max_games_per_peer;
            return Room::No(format!("it keeps at most {most} games unfinished for one player"));
        }
        if self.hosted.len() + coming.1 < *max_games && self.bytes < *max_bytes {
            return Room::Yes;
        }
        match self.least_needed(theirs + 1, running) {
            Some(id) => Room::InPlaceOf(id),
            None => Room::No(format!("it is full, with {} games", self.hosted.len())),
        }
    }

    /// The games that have had no entry for too long.
    pub(crate) fn expired(&self, running: Millis) -> Vec<GameId> {
        let old = self.hosted.iter().filter(|(_, it)| running - it.touched >= self.quotas.keep);
        old.map(|(&id, _)| id).collect()
    }

    /// A game to drop because the games have outgrown the quota in bytes.
    pub(crate) fn surplus(&self, running: Millis) -> Option<GameId> {
        if self.bytes <= self.quotas.max_bytes {
            return None;
        }
        let largest = || self.hosted.iter().max_by_key(|(_, it)| it.bytes).map(|(&id, _)| id);
        self.least_needed(0, running).or_else(largest)
    }

    /// Deletes a game. Its players give it again if they still need it.
    pub(crate) fn delete(&mut self, id: GameId, out: &mut Outbox) {
        let Some(hosted) = self.remove(id) else { return };
        let scope = Scope::Game(id);
        out.change(scope, Change::Forget(id));
        out.delete(scope, Keyspace::Live, &id.0);
        out.delete(scope, Keyspace::Past, &id.0);
        if let Some(topic) = hosted.topic {
            out.delete(scope, Keyspace::Topics, &topic.0);
        }
    }

    /// Stops counting a game, which is counted again if it is read back.
    pub(crate) fn uncount(&mut self, id: GameId) {
        self.remove(id);
    }

    /// The oldest finished game. Failing that, one of a key that has more than `share` unfinished:
    /// an idle one, or one that has not begun. So no crowd of fresh keys can shut others out.
    fn least_needed(&self, share: usize, running: Millis) -> Option<GameId> {
        let gives_way = |it: &Hosted| {
            let is_idle = !it.has_begun || running - it.touched >= IDLE;
            it.is_over || (is_idle && self.unfinished_of(it.owner) > share)
        };
        let need = |it: &Hosted| {
            let others = if it.is_over { 0 } else { self.unfinished_of(it.owner) };
            (!it.is_over, std::cmp::Reverse(others), it.has_begun, it.touched)
        };
        let candidates = self.hosted.iter().filter(|(_, it)| gives_way(it));
        candidates.min_by_key(|(_, it)| need(it)).map(|(&id, _)| id)
    }

    fn unfinished_of(&self, key: PlayerKey) -> usize {
        self.unfinished.get(&key).copied().unwrap_or_default()
    }

    fn insert(&mut self, id: GameId, hosted: Hosted) {
        self.remove(id);
        self.bytes += hosted.bytes;
        if !hosted.is_over {
            *self.unfinished.entry(hosted.owner).or_default() += 1;
        }
        self.hosted.insert(id, hosted);
    }

    fn remove(&mut self, id: GameId) -> Option<Hosted> {
        let hosted = self.hosted.remove(&id)?;
        self.bytes -= hosted.bytes;
        if !hosted.is_over {
            match self.unfinished_of(hosted.owner) - 1 {
                0 => self.unfinished.remove(&hosted.owner),
                left => self.unfinished.insert(hosted.owner, left),
            };
        }
        Some(hosted)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::MemoryArchive;
    use crate::fixtures::key;

    const NOW: Millis = Millis::seconds(100);

    /// Each game is its owner's number, and whether it is over. None has begun, unless it is over.
    fn hub(games: &[(u8, bool)]) -> Hub {
        let (keep, allowed) = (Millis::seconds(50), Default::default());
        let quotas =
            HubQuotas { max_games: 3, max_games_per_peer: 2, max_bytes: 35, keep, allowed };
        let mut hub = Hub::load(quotas, &mut MemoryArchive::default()).unwrap();
        for (index, &(owner, is_over)) in (0..).zip(games) {
            let (owner, touched) = (key(owner), Millis::seconds(40 + 10 * u64::from(index)));
            let it = Hosted { owner, topic: None, bytes: 10, touched, is_over, has_begun: is_over };
            hub.insert(GameId([index; 32]), it);
        }
        hub
    }

    #[test]
    fn only_unfinished_games_count_against_a_player() {
        assert_eq!(hub(&[(1, true), (1, true)]).room_for(key(1), (0, 0), NOW), Room::Yes);
        assert!(matches!(hub(&[(1, false)]).room_for(key(1), (1, 1), NOW), Room::No(_)));
    }

    #[test]
    fn a_full_hub_drops_a_finished_game_and_then_one_of_the_greediest_key() {
        let room = |games: &[_]| hub(games).room_for(key(9), (0, 0), NOW);
        assert_eq!(room(&[(1, false), (1, false), (2, true)]), Room::InPlaceOf(GameId([2; 32])));
        assert_eq!(room(&[(2, false), (1, false), (1, false)]), Room::InPlaceOf(GameId([1; 32])));
        assert!(matches!(room(&[(1, false), (2, false), (3, false)]), Room::No(_)));
    }

    #[test]
    fn bytes_and_age_are_bounded() {
        let mut hub = hub(&[(1, false), (2, true), (3, false), (4, false)]);
        assert_eq!(hub.expired(NOW), [GameId([0; 32]), GameId([1; 32])]);
        assert_eq!(hub.surplus(NOW), Some(GameId([1; 32])));
        hub.delete(GameId([1; 32]), &mut Outbox::default());
        assert_eq!(hub.surplus(NOW), None);
    }

    #[test]
    fn a_list_of_allowed_keys_shuts_out_the_rest() {
        let mut hub = hub(&[]);
        hub.quotas.allowed.insert(key(1));
        assert_eq!(hub.room_for(key(1), (0, 0), NOW), Room::Yes);
        assert!(matches!(hub.room_for(key(2), (0, 0), NOW), Room::No(_)));
    }
}
