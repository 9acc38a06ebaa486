//! Carrying out the tables' effects: first to disk, and only then to peers and clients.

use std::time::Duration;

use benben_api::{Code, Event, Failure};
use benben_network::Command;
use benben_protocol::table::{Effect, Offence};
use benben_protocol::wire::Request;
use benben_protocol::{Blob, GameId, Millis, PlayerKey};
use benben_store::{Batch, Shelf, StoreError};

use super::Engine;
use super::chores::Chore;
use super::outbox::Purpose;

/// A game's time of change is stored no more finely than this, to keep moves small on disk.
const UPDATE_GRAIN: u64 = 60_000;
const INDEX_DELAY: Millis = Millis(250);
/// Watchers share one quota for chat, so an honest one can be caught in a flood.
const FLOOD_BAN: Duration = Duration::from_secs(60);
const OFFENCE_BAN: Duration = Duration::from_secs(600);

/// One game's part in a commit.
struct Staged {
    id: GameId,
    effects: Vec<Effect>,
    has_changed: bool,
    has_writes: bool,
}

impl Engine {
    /// Commits until nothing is left to do. A failure has been dealt with, and has no caller.
    pub(super) fn settle(&mut self) {
        let _ = self.commit();
        while self.games.has_touched() || !self.batch.is_empty() {
            let _ = self.commit();
        }
    }

    /// Makes every change so far durable, and then lets it out. After a failure, nothing that
    /// depends on it has left this computer, and the games are as they are on disk.
    pub(super) fn commit(&mut self) -> Result<(), Failure> {
        let touched = self.games.take_touched();
        let mut staged: Vec<_> = touched
            .into_iter()
            .filter_map(|(id, has_changed)| self.stage(id, has_changed))
            .collect();
        let batch = std::mem::take(&mut self.batch);
        let written = self.write(batch);
        if written.is_err() {
            for game in staged.extract_if(.., |game| game.has_writes) {
                self.unload(game.id);
                self.stall(game.id);
            }
        }
        self.outbox.release(written.is_ok());
        for game in &mut staged {
            self.send(game);
        }
        for game in staged {
            self.follow_up(&game);
        }
        self.metrics.live_games.set(self.games.len() as i64);
        written
    }

    /// Writes to disk at once.
    pub(super) fn write(&mut self, batch: Batch) -> Result<(), Failure> {
        if batch.is_empty() {
            return Ok(());
        }
        self.schedule.by(Chore::Index, self.now.steady + INDEX_DELAY);
        let written = self.store.commit(batch).map_err(write_failure);
        if let Err(failure) = &written {
            self.metrics.failed_writes.inc();
            if self.write_failure.is_none() {
                tracing::error!("{failure}");
                self.listeners
                    .tell(None, &Event::Notice { id: None, message: failure.to_string() });
            }
        }
        self.write_failure = written.clone().err();
        written
    }

    fn stage(&mut self, id: GameId, has_changed: bool) -> Option<Staged> {
        let game = self.games.note(id)?;
        let effects = game.table.take_effects();
        let mut staged = Staged { id, effects, has_changed, has_writes: false };
        for effect in &staged.effects {
            match effect {
                Effect::Store(entry) => {
                    self.batch.add_entry(entry);
                    let before = std::mem::replace(&mut game.extras.updated_ms, self.now.wall);
                    game.is_unsaved |= before.0 / UPDATE_GRAIN != self.now.wall.0 / UPDATE_GRAIN;
                    match game.extras.archived {
                        true => game.is_unsaved = true,
                        false => game.move_to(Shelf::Live, &mut self.batch),
                    }
                    staged.has_writes = true;
                }
                Effect::Rewrite => {
                    self.batch.forget(id);
                    game.table.ledger().entries().for_each(|entry| self.batch.add_entry(entry));
                    staged.has_writes = true;
                }
                Effect::Remember => game.is_unsaved = true,
                Effect::Changed => staged.has_changed = true,
                _ => {}
            }
        }
        if game.is_unsaved {
            game.save(&mut self.batch, self.now);
            staged.has_writes = true;
        }
        Some(staged)
    }

    /// What peers are waiting for goes first.
    fn send(&mut self, staged: &mut Staged) {
        if let Some((old, new)) = self.games.index_topic(staged.id) {
            let commands =
                old.map(Command::Unsubscribe).into_iter().chain(new.map(Command::Subscribe));
            commands.for_each(|command| self.outbox.command(command));
        }
        let Some(topic) = self.games.get(staged.id).and_then(|game| game.topic()) else { return };
        for effect in &mut staged.effects {
            match effect {
                Effect::Publish(bytes) => {
                    self.outbox.command(Command::Publish(topic, std::mem::take(bytes)))
                }
                Effect::Ask(peer, bytes) => {
                    let request = Request::Sync(topic, Blob(std::mem::take(bytes)));
                    self.outbox.ask(*peer, Purpose::Sync(staged.id), &request);
                }
                _ => {}
            }
        }
    }

    fn follow_up(&mut self, &Staged { id, ref effects, has_changed, .. }: &Staged) {
        if has_changed {
            self.show_change(id);
            self.review_bot(id);
            self.review_need(id);
            self.review_contacts(id);
            self.review_offer(id);
        }
        for effect in effects {
            match effect {
                Effect::Store(entry) => {
                    self.metrics.entries_stored.inc();
                    self.show_chat(id, entry);
                    self.review_seat(id, entry);
                }
                Effect::Blame(peer, offence) => self.drop_peer(id, *peer, offence),
                Effect::TimeLow(seat) => self.warn_of_time(id, *seat),
                _ => {}
            }
        }
        self.review_stay(id);
        self.games.index_wake(id);
    }

    fn drop_peer(&mut self, id: GameId, peer: PlayerKey, offence: &Offence) {
        let message = format!("#{} was dropped for sending {offence}.", peer.fingerprint());
        tracing::warn!(game = id.short(), "{message}");
        self.metrics.peers_dropped.inc();
        let time = if *offence == Offence::Flood { FLOOD_BAN } else { OFFENCE_BAN };
        self.outbox.command(Command::Ban(peer, Some(time)));
        // A stranger's noise is of no interest to the players.
        if self.games.get(id).is_some_and(|game| game.contacts.contains_key(&peer)) {
            self.warn(id, benben_protocol::printable(&message));
        }
    }
}

fn write_failure(error: StoreError) -> Failure {
    let advice = "nothing was done or sent; free some space on that disk and try again";
    Failure::new(Code::STORAGE, format!("{error}; {advice}"))
}
