//! The games in memory: loading and unloading them, and finding them by topic, peer and time.

use std::collections::{BTreeMap, BTreeSet};

use benben_model::{Code, Failure};
use benben_protocol::table::{Effect, Table};
use benben_protocol::wire::Request;
use benben_protocol::{Blob, GameId, Identity, Millis, Now, PlayerKey, Topic, Uptime};

use crate::barrier::Scope;
use crate::game::Game;
use crate::outbox::Outbox;
use crate::requests::RequestKind;
use crate::schema::{self, SavedGame, setting};
use crate::{Archive, Keyspace, NetworkCommand, Output, Priority, Severity};

/// The most unfinished games that a player's node follows. A hub has its own quotas.
const MAX_LIVE_GAMES: usize = 1000;

pub(crate) fn not_held(id: GameId) -> Failure {
    Failure::new(Code::NOT_FOUND, format!("game {} is not held here", id.short()))
}

/// A game, and what it is indexed under.
#[derive(Debug)]
struct Slot {
    game: Game,
    wake: Option<Millis>,
    topic: Option<Topic>,
    peers: Vec<PlayerKey>,
}

/// What came of a game's inputs, apart from what it stores and sends.
#[derive(Debug, Default)]
pub(crate) struct News {
    pub(crate) has_changed: bool,
    pub(crate) effects: Vec<Effect>,
}

#[derive(Debug)]
pub(crate) struct Games {
    me: Identity,
    /// Boxed, since a map's nodes are half empty and a slot is large.
    slots: BTreeMap<GameId, Box<Slot>>,
    by_topic: BTreeMap<Topic, GameId>,
    by_wake: BTreeSet<(Millis, GameId)>,
    by_peer: BTreeSet<(PlayerKey, GameId)>,
    with_clock: BTreeSet<GameId>,
    /// Those that have been handed out to be changed since they were last saved.
    dirty: BTreeSet<GameId>,
    /// Those that have been saved since the mailbox last looked.
    saved: BTreeSet<GameId>,
    news: BTreeMap<GameId, News>,
    /// Those that leave memory once nothing of them is unwritten.
    leaving: BTreeSet<GameId>,
    /// Live games that are out of memory because the disk failed them.
    to_reload: BTreeSet<GameId>,
    unreadable: BTreeMap<GameId, Failure>,
    is_key_shared: bool,
    /// Whether a write is under way that marks every game as restored.
    is_marking: bool,
    uptime: Option<Uptime>,
}

impl Games {
    pub(crate) fn load(
        me: Identity,
        archive: &mut impl Archive,
        now: Now,
    ) -> Result<Self, Failure> {
        let is_key_shared = schema::get(archive, Keyspace::Settings, setting::KEY_SHARED)?;
        let mut games = Self {
            me,
            slots: BTreeMap::new(),
            by_topic: BTreeMap::new(),
            by_wake: BTreeSet::new(),
            by_peer: BTreeSet::new(),
            with_clock: BTreeSet::new(),
            dirty: BTreeSet::new(),
            saved: BTreeSet::new(),
            news: BTreeMap::new(),
            leaving: BTreeSet::new(),
            to_reload: BTreeSet::new(),
            unreadable: BTreeMap::new(),
            is_key_shared: is_key_shared == Some(true) || archive.is_key_shared(),
            is_marking: false,
            uptime: None,
        };
        for (id, bytes) in schema::games(archive, Keyspace::Live, &[])? {
            // One game that cannot be read stops no other. It is listed as such.
            let _ = games.read(archive, id, Keyspace::Live, &bytes, now);
        }
        Ok(games)
    }

    pub(crate) fn get(&self, id: GameId) -> Option<&Game> {
        self.slots.get(&id).map(|slot| &slot.game)
    }

    /// Whatever is done to the game is saved before anything more leaves the node.
    pub(crate) fn get_mut(&mut self, id: GameId) -> Option<&mut Game> {
        let game = &mut self.slots.get_mut(&id)?.game;
        self.dirty.insert(id);
        if let Some(uptime) = self.uptime {
            game.table_mut().set_uptime(uptime);
        }
        if self.is_key_shared {
            game.table_mut().share_key();
        }
        Some(game)
    }

    pub(crate) fn len(&self) -> usize {
        self.slots.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Game> {
        self.slots.values().map(|slot| &slot.game)
    }

    pub(crate) fn live(&self) -> impl Iterator<Item = &Game> {
        self.iter().filter(|game| game.is_live())
    }

    pub(crate) fn ids(&self, is_wanted: impl Fn(&Game) -> bool) -> Vec<GameId> {
        self.iter().filter(|game| is_wanted(game)).map(Game::id).collect()
    }

    pub(crate) fn with_prefix<'a>(&'a self, prefix: &'a [u8]) -> impl Iterator<Item = &'a Game> {
        let first = GameId(std::array::from_fn(|index| prefix.get(index).copied().unwrap_or(0)));
        let fitting = self.slots.range(first..).take_while(|(id, _)| id.0.starts_with(prefix));
        fitting.map(|(_, slot)| &slot.game)
    }

    pub(crate) fn on_topic(&self, topic: Topic) -> Option<GameId> {
        self.by_topic.get(&topic).copied()
    }

    /// The games that may count a daemon among their peers.
    pub(crate) fn with_peer(&self, key: PlayerKey) -> BTreeSet<GameId> {
        let indexed = self.by_peer.range((key, GameId([0; 32]))..=(key, GameId([u8::MAX; 32])));
        indexed.map(|&(_, id)| id).chain(self.dirty.iter().copied()).collect()
    }

    pub(crate) fn has_running_clock(&self) -> bool {
        !self.with_clock.is_empty()
    }

    pub(crate) fn unreadable(&self) -> impl Iterator<Item = (GameId, &Failure)> {
        self.unreadable.iter().map(|(&id, failure)| (id, failure))
    }

    pub(crate) fn set_uptime(&mut self, uptime: Uptime) {
        self.uptime = Some(uptime);
    }

    /// Whether a player's node can follow one more game.
    pub(crate) fn check_room(&self) -> Result<(), Failure> {
        let unfinished = || self.live().filter(|game| !game.is_over()).count();
        if self.len() >= MAX_LIVE_GAMES && unfinished() >= MAX_LIVE_GAMES {
            let message = format!("you have {MAX_LIVE_GAMES} unfinished games; archive some first");
            return Err(Failure::new(Code::LIMIT, message));
        }
        Ok(())
    }

    /// Takes in a game that is new to this node.
    pub(crate) fn insert(&mut self, game: Game) {
        let id = game.id();
        debug_assert!(!self.slots.contains_key(&id), "a game is in memory once");
        self.slots.insert(id, Box::new(Slot { game, wake: None, topic: None, peers: Vec::new() }));
        self.get_mut(id);
    }

    /// A game from memory or from the archive, if it is held at all.
    pub(crate) fn open(
        &mut self,
        archive: &mut impl Archive,
        out: &Outbox,
        id: GameId,
        now: Now,
    ) -> Result<Option<&mut Game>, Failure> {
        // Out of memory, a game's only unwritten change can be its deletion.
        if !self.slots.contains_key(&id) && !out.is_unwritten(Scope::Game(id)) {
            for keyspace in [Keyspace::Live, Keyspace::Past] {
                if let Some(bytes) = archive.get(keyspace, &id.0)? {
                    self.read(archive, id, keyspace, &bytes, now)?;
                    break;
                }
            }
            self.to_reload.remove(&id);
        }
        self.leaving.remove(&id);
        Ok(self.get_mut(id))
    }

    /// The game that a peer asks about. Past games are served too.
    pub(crate) fn open_topic(
        &mut self,
        archive: &mut impl Archive,
        out: &Outbox,
        topic: Topic,
        now: Now,
    ) -> Option<&mut Game> {
        let id = match self.on_topic(topic) {
            Some(id) => id,
            None => schema::get(archive, Keyspace::Topics, &topic.0).ok()??,
        };
        if self.to_reload.contains(&id) {
            return None;
        }
        self.open(archive, out, id, now).ok()?.filter(|game| game.topic() == Some(topic))
    }

    fn read(
        &mut self,
        archive: &mut impl Archive,
        id: GameId,
        keyspace: Keyspace,
        bytes: &[u8],
        now: Now,
    ) -> Result<(), Failure> {
        let game =
            read_game(&self.me, archive, id, keyspace, bytes, now).inspect_err(|failure| {
                self.unreadable.insert(id, failure.clone());
            })?;
        self.unreadable.remove(&id);
        self.insert(game);
        Ok(())
    }

    /// Follows what has happened to the home: that its key was handed out, or that it may lack
    /// entries. The archive keeps that second mark until every game has it in its own notes.
    pub(crate) fn review_home(&mut self, archive: &mut impl Archive, out: &mut Outbox) {
        self.is_key_shared |= archive.is_key_shared();
        if !archive.is_restored() || self.is_marking {
            return;
        }
        for id in self.ids(|_| true) {
            if let Some(game) = self.get_mut(id) {
                game.table_mut().mark_restored();
            }
        }
        match self.mark_stored_games(archive, out) {
            Ok(()) => {
                self.is_marking = true;
                out.emit(Scope::Everything, Output::ClearRestored);
            }
            Err(failure) => out.log(Severity::Error, failure),
        }
    }

    /// The archive has forgotten its mark, or the write that was to replace it has failed.
    pub(crate) fn end_marking(&mut self) {
        self.is_marking = false;
    }

    /// Marks the unfinished games that are not in memory.
    fn mark_stored_games(
        &self,
        archive: &mut impl Archive,
        out: &mut Outbox,
    ) -> Result<(), Failure> {
        for keyspace in [Keyspace::Live, Keyspace::Past] {
            for (id, bytes) in schema::games(archive, keyspace, &[])? {
                let Ok(mut saved) = schema::decode::<SavedGame>(&bytes) else { continue };
                let may_go_on = keyspace == Keyspace::Live || saved.meta.archived;
                if may_go_on && self.get(id).is_none() && !out.is_unwritten(Scope::Game(id)) {
                    saved.notes.doubtful = true;
                    out.put(Scope::Settings, keyspace, &id.0, &saved);
                }
            }
        }
        Ok(())
    }

    pub(crate) fn note_key_shared(&mut self, out: &mut Outbox) {
        if !std::mem::replace(&mut self.is_key_shared, true) {
            out.put(Scope::Nothing, Keyspace::Settings, setting::KEY_SHARED, &true);
        }
    }

    pub(crate) fn next_wake(&self) -> Option<Millis> {
        self.by_wake.first().map(|&(wake, _)| wake)
    }

    pub(crate) fn handle_time(&mut self, now: Now) {
        let due = self.by_wake.iter().take_while(|(wake, _)| *wake <= now.steady);
        for id in Vec::from_iter(due.map(|&(_, id)| id)) {
            let Some(game) = self.get_mut(id) else { continue };
            game.table_mut().handle_time(now);
            if game.unload_at().is_some_and(|time| time <= now.steady) {
                self.retire(id, now);
            }
        }
    }

    /// Moves a game to the past, and then out of memory.
    pub(crate) fn retire(&mut self, id: GameId, now: Now) {
        if let Some(game) = self.get_mut(id) {
            // Someone who got no seat has not asked to watch.
            if game.is_left_out() && game.is_live() {
                game.set_archived(true, now);
            }
            game.move_to(Keyspace::Past);
            self.leaving.insert(id);
        }
    }

    /// Puts every change in the batch, and what the tables send behind it. It says whether a clock
    /// is waiting for the answer to any of that.
    pub(crate) fn save(&mut self, out: &mut Outbox, now: Now, running: Millis) -> bool {
        let mut has_asked_time = false;
        while let Some(id) = self.dirty.pop_first() {
            let Some(slot) = self.slots.get_mut(&id) else { continue };
            let (effects, has_changed) = slot.game.save(out, now, running);
            let (priority, has_clock) =
                (slot.game.priority(now.steady), slot.game.table().is_clock_running());
            let topic = self.index(id, out);
            self.saved.insert(id);
            let mut rest = Vec::new();
            for effect in effects {
                has_asked_time |= has_clock && matches!(effect, Effect::Ask(..));
                rest.extend(send(effect, id, topic, priority, out));
            }
            if has_changed || !rest.is_empty() {
                let news = self.news.entry(id).or_default();
                news.has_changed |= has_changed;
                news.effects.append(&mut rest);
            }
        }
        has_asked_time
    }

    pub(crate) fn take_saved(&mut self) -> BTreeSet<GameId> {
        std::mem::take(&mut self.saved)
    }

    pub(crate) fn take_news(&mut self) -> BTreeMap<GameId, News> {
        std::mem::take(&mut self.news)
    }

    pub(crate) fn is_dirty(&self) -> bool {
        !self.dirty.is_empty()
    }

    /// The games that can leave memory now.
    pub(crate) fn take_retired(&mut self, out: &Outbox) -> Vec<GameId> {
        let is_written = |id: &GameId| !out.is_unwritten(Scope::Game(*id));
        let mut retired: Vec<_> = self.leaving.extract_if(.., is_written).collect();
        // A late entry may have brought one back to life.
        retired.retain(|&id| self.get(id).is_some_and(|game| !game.is_live()));
        retired
    }

    pub(crate) fn unload(&mut self, id: GameId, out: &mut Outbox) {
        let Some(slot) = self.slots.remove(&id) else { return };
        let Slot { wake, topic, peers, .. } = *slot;
        if let Some(wake) = wake {
            self.by_wake.remove(&(wake, id));
        }
        if let Some(topic) = topic {
            self.by_topic.remove(&topic);
            out.send(Scope::Nothing, NetworkCommand::Unsubscribe(topic));
        }
        for peer in peers {
            self.by_peer.remove(&(peer, id));
        }
        for set in [&mut self.with_clock, &mut self.dirty, &mut self.leaving] {
            set.remove(&id);
        }
        self.news.remove(&id);
    }

    /// Notes that a game has left memory because it was ahead of the disk.
    pub(crate) fn reload_later(&mut self, id: GameId) {
        self.to_reload.insert(id);
    }

    /// Reads the stalled games again, and says whether all could be. An offer that never reached
    /// the disk is not found, and is rightly gone.
    pub(crate) fn reload(&mut self, archive: &mut impl Archive, out: &Outbox, now: Now) -> bool {
        for id in self.to_reload.clone() {
            let _ = self.open(archive, out, id, now);
        }
        self.to_reload.is_empty()
    }

    fn index(&mut self, id: GameId, out: &mut Outbox) -> Option<Topic> {
        let Slot { game, wake, topic, peers } = self.slots.get_mut(&id)?.as_mut();
        if let Some(old) = std::mem::replace(wake, game.next_wake()) {
            self.by_wake.remove(&(old, id));
        }
        self.by_wake.extend(wake.map(|wake| (wake, id)));
        if !game.table().peers().eq(peers.iter().copied()) {
            for old in std::mem::replace(peers, game.table().peers().collect()) {
                self.by_peer.remove(&(old, id));
            }
            self.by_peer.extend(peers.iter().map(|&peer| (peer, id)));
        }
        if game.is_live() && game.table().is_clock_running() {
            self.with_clock.insert(id);
        } else {
            self.with_clock.remove(&id);
        }
        let old = std::mem::replace(topic, game.topic());
        if old != *topic {
            if let Some(old) = old {
                self.by_topic.remove(&old);
                out.send(Scope::Nothing, NetworkCommand::Unsubscribe(old));
            }
            if let Some(new) = *topic {
                self.by_topic.insert(new, id);
                out.send(Scope::Nothing, NetworkCommand::Subscribe(new));
            }
        }
        *topic
    }
}

/// Reads a stored game. The archive's mark applies to each that is read for as long as it stands.
pub(crate) fn read_game(
    me: &Identity,
    archive: &mut impl Archive,
    id: GameId,
    keyspace: Keyspace,
    bytes: &[u8],
    now: Now,
) -> Result<Game, Failure> {
    let cannot = |why: &dyn std::fmt::Display| {
        Failure::new(Code::STORAGE, format!("cannot open game {}: {why}", id.short()))
    };
    let SavedGame { mut notes, meta, .. } = schema::decode(bytes).map_err(|why| cannot(&why))?;
    notes.doubtful |= archive.is_restored();
    let table = Table::load(me.clone(), archive.entries(id)?, notes, now);
    Ok(Game::stored(table.map_err(|why| cannot(&why))?, meta, keyspace))
}

/// Sends what is for peers, and gives back any other effect.
fn send(
    effect: Effect,
    id: GameId,
    topic: Option<Topic>,
    priority: Priority,
    out: &mut Outbox,
) -> Option<Effect> {
    match (effect, topic) {
        (Effect::Publish(bytes), Some(topic)) => {
            out.send(Scope::Game(id), NetworkCommand::Publish(topic, bytes));
        }
        (Effect::Ask(peer, bytes), Some(topic)) => {
            out.ask(peer, RequestKind::Sync(id), priority, &Request::Sync(topic, Blob(bytes)));
        }
        (Effect::Advise(peer, bytes), Some(topic)) => {
            out.ask(peer, RequestKind::Advice(id), priority, &Request::Advice(topic, Blob(bytes)));
        }
        (Effect::Publish(_) | Effect::Ask(..) | Effect::Advise(..), None) => {}
        (other, _) => return Some(other),
    }
    None
}

#[cfg(test)]
mod tests {
    use benben_protocol::table::Refused;

    use super::*;
    use crate::fixtures::{at, commit, identity, offered_game};
    use crate::{Change, MemoryArchive};

    fn stored_game() -> (MemoryArchive, GameId) {
        let (mut archive, mut out) = (MemoryArchive::default(), Outbox::default());
        let mut games = Games::load(identity(1), &mut archive, at(0)).unwrap();
        let game = offered_game();
        let id = game.id();
        games.insert(game);
        games.save(&mut out, at(0), Millis::ZERO);
        commit(&mut out, &mut archive);
        (archive, id)
    }

    #[test]
    fn a_restored_game_stays_in_doubt_when_the_write_that_marks_it_fails() {
        let ((mut archive, id), mut out) = (stored_game(), Outbox::default());
        archive.is_restored = true;
        let mut games = Games::load(identity(1), &mut archive, at(0)).unwrap();
        games.review_home(&mut archive, &mut out);
        games.save(&mut out, at(0), Millis::ZERO);
        out.barrier().fail_write(&Failure::new(Code::STORAGE, "full"));
        games.unload(id, &mut out);
        games.reload_later(id);

        assert!(games.reload(&mut archive, &out, at(2)));
        games.save(&mut out, at(2), Millis::ZERO);
        games.handle_time(at(60));
        assert_eq!(games.get(id).unwrap().table().may_sign(), Err(Refused::Doubtful));
        let outputs = commit(&mut out, &mut archive);
        assert!(!outputs.iter().any(|output| matches!(output, Output::ClearRestored)));
    }

    #[test]
    fn a_retired_game_leaves_only_once_it_is_written_and_is_still_served() {
        let ((mut archive, id), mut out) = (stored_game(), Outbox::default());
        let mut games = Games::load(identity(1), &mut archive, at(0)).unwrap();
        let topic = games.get(id).unwrap().topic().unwrap();
        games.retire(id, at(0));
        games.save(&mut out, at(0), Millis::ZERO);
        assert_eq!(games.take_retired(&out), []);
        commit(&mut out, &mut archive);
        assert_eq!(games.take_retired(&out), [id]);
        games.unload(id, &mut out);
        assert!(!games.open_topic(&mut archive, &out, topic, at(1)).unwrap().is_live());
    }

    #[test]
    fn a_game_that_cannot_be_read_is_remembered_as_such() {
        let (mut archive, id) = stored_game();
        archive.apply([Change::Put(Keyspace::Live, id.0.to_vec(), b"{".to_vec())]);
        let games = Games::load(identity(1), &mut archive, at(0)).unwrap();
        assert_eq!(Vec::from_iter(games.unreadable().map(|(id, _)| id)), [id]);
    }
}
