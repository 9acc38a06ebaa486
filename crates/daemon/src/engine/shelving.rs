//! Bringing games from the store into memory, and putting them away when they are done with.

use benben_api::{Code, Failure};
use benben_network::Command;
use benben_protocol::table::Table;
use benben_protocol::{GameId, Millis, Topic};
use benben_store::Shelf;

use super::Engine;
use super::chores::Chore;
use super::game::Game;
use crate::shelves::{self, Extras, SavedGame, storage_failure};

/// The most games that a player's daemon follows at once. A hub has its own quotas.
const MAX_LIVE_GAMES: usize = 1000;
/// How long a game that has ended stays live, for the talk after it.
const AFTERMATH: Millis = Millis::seconds(600);
/// How long a result is offered to a player who never comes back for it.
const LONGEST_AFTERMATH: Millis = Millis::seconds(30 * 86_400);
/// How long a past game stays in memory once it has been asked for.
const VISIT: Millis = Millis::seconds(30);
const RELOAD_DELAY: Millis = Millis::seconds(2);

impl Engine {
    pub(super) fn load_live_games(&mut self) -> Result<(), Failure> {
        let is_doubtful = self.store.is_doubtful();
        for (id, mut saved) in shelves::scan::<SavedGame>(&mut self.store, Shelf::Live, &[])? {
            saved.notes.doubtful |= is_doubtful;
            match self.load(GameId(id), saved, Shelf::Live) {
                Ok(game) => game.is_unsaved |= is_doubtful,
                Err(failure) => tracing::error!("{failure}"),
            }
        }
        if is_doubtful {
            self.doubt_archived_games()?;
            if self.commit().is_ok() {
                self.store.clear_doubt().map_err(storage_failure)?;
            }
        }
        Ok(())
    }

    fn doubt_archived_games(&mut self) -> Result<(), Failure> {
        for (id, mut saved) in self.past_games()? {
            if saved.extras.archived {
                saved.notes.doubtful = true;
                shelves::put(&mut self.batch, Shelf::Past, &id.0, &saved);
            }
        }
        Ok(())
    }

    /// Leaves a game out of memory for a moment, because the disk has failed it.
    pub(super) fn stall(&mut self, id: GameId) {
        self.games.stalled.insert(id);
        self.schedule.by(Chore::Reload, self.now.steady + RELOAD_DELAY);
    }

    pub(super) fn reload_stalled_games(&mut self) {
        for id in std::mem::take(&mut self.games.stalled) {
            // An offer that never reached the disk is not found, and is rightly gone.
            if self.try_open(id).is_err() {
                self.stall(id);
            }
        }
    }

    /// Every game on the past shelf.
    pub(super) fn past_games(&mut self) -> Result<Vec<(GameId, SavedGame)>, Failure> {
        let games = shelves::scan(&mut self.store, Shelf::Past, &[])?;
        Ok(games.into_iter().map(|(id, saved)| (GameId(id), saved)).collect())
    }

    /// A game from memory or from the store, if it is held at all.
    pub(super) fn try_open(&mut self, id: GameId) -> Result<Option<&mut Game>, Failure> {
        for shelf in [Shelf::Live, Shelf::Past] {
            if self.games.get(id).is_none()
                && let Some(saved) = shelves::get(&mut self.store, shelf, &id.0)?
            {
                self.load(id, saved, shelf)?;
            }
        }
        Ok(self.games.touch(id))
    }

    pub(super) fn open(&mut self, id: GameId) -> Result<&mut Game, Failure> {
        self.try_open(id)?.ok_or_else(|| not_held(id))
    }

    /// The game that a peer asks about. Past games are served too, but not archived ones.
    pub(super) fn open_topic(&mut self, topic: Topic) -> Option<&mut Game> {
        let id = self.games.on_topic(topic).or_else(|| {
            let id = shelves::get(&mut self.store, Shelf::Topics, &topic.0).ok()??;
            (!self.games.stalled.contains(&id)).then_some(id)
        })?;
        self.open(id).ok().filter(|game| game.topic() == Some(topic))
    }

    fn load(&mut self, id: GameId, saved: SavedGame, shelf: Shelf) -> Result<&mut Game, Failure> {
        let entries = self.store.entries(id).map_err(storage_failure)?;
        let table =
            Table::load(self.me.clone(), entries, saved.notes, self.now).map_err(|error| {
                Failure::new(Code::STORAGE, format!("cannot open game {}: {error}", id.short()))
            })?;
        self.games.insert(Game::new(table, saved.extras, shelf));
        self.games.note(id).ok_or_else(|| not_held(id))
    }

    /// Takes in a game that is new to this daemon.
    pub(super) fn adopt(&mut self, table: Table, extras: Extras) -> Result<GameId, Failure> {
        let is_full = self.kept.is_none() && self.games.len() >= MAX_LIVE_GAMES;
        if is_full && self.games.live().filter(|game| !game.is_over()).count() >= MAX_LIVE_GAMES {
            let message = format!("you have {MAX_LIVE_GAMES} unfinished games; archive some first");
            return Err(Failure::new(Code::LIMIT, message));
        }
        let id = table.ledger().id();
        self.games.insert(Game::new(table, extras, Shelf::Live));
        Ok(id)
    }

    /// Decides when a game leaves memory.
    pub(super) fn review_stay(&mut self, id: GameId) {
        let Some(game) = self.games.note(id) else { return };
        let is_given_up =
            game.is_over() && self.now.wall - game.extras.updated_ms > LONGEST_AFTERMATH;
        let stay = match game.is_live() {
            false => Some(VISIT),
            true if !game.table.is_settled() && !is_given_up => None,
            true if game.topic().is_none() => Some(Millis::ZERO),
            true => Some(AFTERMATH),
        };
        game.leaves_at = stay.map(|stay| game.leaves_at.unwrap_or(self.now.steady + stay));
    }

    /// Moves a game to the past shelf. It stays in memory until that has been committed.
    fn shelve(&mut self, id: GameId) {
        let Some(game) = self.games.change(id) else { return };
        game.move_to(Shelf::Past, &mut self.batch);
        self.batch.pack(id);
        if let Some(channel) = game.table.channel() {
            shelves::put(&mut self.batch, Shelf::Topics, &channel.topic().0, &id);
        }
    }

    pub(super) fn set_archived(&mut self, id: GameId, archived: bool) -> Result<(), Failure> {
        let game = self.open(id)?;
        (game.extras.archived, game.is_unsaved) = (archived, true);
        match self.games.change(id).filter(|_| !archived) {
            Some(game) => game.move_to(Shelf::Live, &mut self.batch),
            None => self.shelve(id),
        }
        self.commit()?;
        // Its table is made afresh, with no peers, and asks them before it signs again.
        self.unload(id);
        Ok(())
    }

    pub(super) fn put_away(&mut self, ids: &[GameId]) {
        for &id in ids {
            if self.games.get(id).is_some_and(Game::is_live) {
                self.shelve(id);
            }
        }
        if self.commit().is_ok() {
            ids.iter().for_each(|&id| self.unload(id));
        }
    }

    pub(super) fn shelve_ended_games(&mut self) {
        self.put_away(&self.games.ids(|game| game.leaves_at.is_some()));
    }

    pub(super) fn unload(&mut self, id: GameId) {
        let Some((game, topic)) = self.games.remove(id) else { return };
        topic.into_iter().for_each(|topic| self.outbox.command(Command::Unsubscribe(topic)));
        for &key in game.contacts.keys() {
            self.peers.set_interest(key, id, None);
            self.review_want(key);
        }
        self.review_offer(id);
    }
}

pub(super) fn not_held(id: GameId) -> Failure {
    Failure::new(Code::NOT_FOUND, format!("game {} is not held here", id.short()))
}
