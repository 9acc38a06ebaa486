//! Using hubs, and being one: keeping other people's games within quotas.

use std::collections::BTreeMap;

use benben_api::view::Peer;
use benben_api::{Code, Failure, call};
use benben_protocol::wire::{Request, Response};
use benben_protocol::{GameId, Millis, PlayerKey, Ticket, limits};
use benben_store::{Batch, Shelf};

use super::Engine;
use super::game::Game;
use super::outbox::{Purpose, refusal};
use super::waiting::{Outcome, wait};
use crate::config::HubAddress;
use crate::shelves::{self, setting};

const MAX_SEARCHES: usize = 1024;
const HUB_PATIENCE: Millis = Millis::seconds(5);

/// How many games a hub keeps at each key's request.
#[derive(Debug, Default)]
pub(super) struct Kept {
    by_key: BTreeMap<PlayerKey, usize>,
    total: usize,
}

impl Kept {
    pub(super) fn add(&mut self, key: PlayerKey) {
        *self.by_key.entry(key).or_default() += 1;
        self.total += 1;
    }
}

impl Engine {
    pub(super) fn list_hubs(&self) -> Vec<Peer> {
        self.peers.my_hubs().into_iter().map(|key| self.describe_peer(key)).collect()
    }

    pub(super) fn set_hub(&mut self, call: call::SetHub) -> Outcome<Vec<Peer>> {
        if call.forget {
            return self.forget_hub(&call.address).map(Into::into);
        }
        let HubAddress(key, address) =
            call.address.try_into().map_err(|why| Failure::new(Code::USAGE, why))?;
        if key == self.me.key() {
            return Err(Failure::new(Code::REFUSED, "that is this daemon's own address"));
        }
        let mut hubs = self.peers.added_hubs.clone();
        let addresses = hubs.entry(key).or_default();
        addresses.retain(|known| *known != address.to_string());
        addresses.insert(0, address.to_string());
        self.save_hubs(hubs, key)?;
        self.dial(key);
        self.redial();
        self.bring_hubs_to_live_games();
        self.announce_to(key);
        self.commit()?;
        let has_all = move |engine: &Self| {
            let lacks =
                |game: &Game| game.contacts.contains_key(&key) && !game.table.is_in_step_with(key);
            engine.peers.is_connected(key) && !engine.games.live().any(lacks)
        };
        wait(
            HUB_PATIENCE,
            move |engine| has_all(engine) || !engine.peers.is_in_reach(key),
            |engine| Ok(engine.list_hubs()),
        )
    }

    fn forget_hub(&mut self, who: &str) -> Result<Vec<Peer>, Failure> {
        let key = self.find_person(who)?;
        let mut hubs = self.peers.added_hubs.clone();
        if hubs.remove(&key).is_none() {
            return Err(match self.peers.my_hubs().contains(&key) {
                true => {
                    Failure::new(Code::REFUSED, "that hub is in the config file; remove it there")
                }
                false => Failure::new(
                    Code::NOT_FOUND,
                    "that is not one of your hubs; `benben hub list` shows them",
                ),
            });
        }
        self.save_hubs(hubs, key)?;
        Ok(self.list_hubs())
    }

    fn save_hubs(
        &mut self,
        hubs: BTreeMap<PlayerKey, Vec<String>>,
        changed: PlayerKey,
    ) -> Result<(), Failure> {
        let mut batch = Batch::default();
        shelves::put(&mut batch, Shelf::Settings, setting::HUBS, &hubs);
        self.write(batch)?;
        self.peers.added_hubs = hubs;
        self.review_want(changed);
        Ok(())
    }

    pub(super) fn bring_hubs_to_live_games(&mut self) {
        let is_shared =
            |game: &Game| game.is_live() && !game.table.is_settled() && !game.is_all_local();
        self.games.ids(is_shared).into_iter().for_each(|id| self.bring_hubs(id));
    }

    /// Has this daemon's hubs keep a game that it takes part in.
    pub(super) fn bring_hubs(&mut self, id: GameId) {
        let Some(game) = self.games.touch(id) else { return };
        if game.topic().is_none() || !game.table.takes_part() || game.extras.kept_for.is_some() {
            return;
        }
        let added = self.peers.my_hubs().into_iter().map(|hub| game.table.add_hub(hub));
        if added.filter(|is_added| !is_added).count() > 0 {
            self.warn(
                id,
                format!("A game has at most {} hubs, so not all of yours keep it.", limits::HUBS),
            );
        }
    }

    /// A hub gets a watcher's ticket: it can read the game, and cannot take a seat.
    pub(super) fn ask_to_keep(&mut self, hub: PlayerKey, id: GameId) {
        let Some(game) = self.games.get(id) else { return };
        if let Some(access) = game.table.notes().access {
            let request = Request::Keep(Box::new(self.ticket(game, access.to_watcher())));
            self.outbox.ask(hub, Purpose::Keep(id), &request);
        }
    }

    pub(super) fn answer_keep(&mut self, from: PlayerKey, ticket: Ticket) -> Response {
        let Some(kept) = &self.kept else { return refusal("it is not running as a hub") };
        let quotas = self.config.hub;
        let coming = self.searches.values().filter(|search| search.kept_for == Some(from)).count();
        let theirs = kept.by_key.get(&from).copied().unwrap_or_default() + coming;
        let is_full = kept.total + self.searches.len() >= quotas.max_games;
        if self.searches.contains_key(&ticket.game) || self.games.get(ticket.game).is_some() {
            Response::Done
        } else if is_full {
            refusal(&format!("it is full, with {} games", quotas.max_games))
        } else if theirs >= quotas.max_games_per_peer {
            refusal(&format!("it keeps at most {} games for one player", quotas.max_games_per_peer))
        } else if self.searches.len() >= MAX_SEARCHES {
            Response::Wait
        } else {
            self.search(ticket, Some(from));
            Response::Done
        }
    }

    /// Drops the kept games that have had no entry for too long, and counts the rest.
    pub(super) fn drop_stale_games(&mut self) -> Result<(), Failure> {
        if self.kept.is_none() {
            return Ok(());
        }
        self.settle();
        let oldest = self.now.wall - Millis::seconds(u64::from(self.config.hub.keep_days) * 86_400);
        let (mut kept, mut batch) = (Kept::default(), Batch::default());
        for shelf in [Shelf::Live, Shelf::Past] {
            for (id, saved) in shelves::scan::<shelves::SavedGame>(&mut self.store, shelf, &[])? {
                match saved.extras.kept_for {
                    Some(_) if saved.extras.updated_ms < oldest => {
                        self.unload(GameId(id));
                        batch.forget(GameId(id));
                        batch.delete(shelf, &id);
                        let topic =
                            saved.notes.access.map(|access| access.channel(GameId(id)).topic());
                        topic.into_iter().for_each(|topic| batch.delete(Shelf::Topics, &topic.0));
                    }
                    Some(key) => kept.add(key),
                    None => {}
                }
            }
        }
        self.kept = Some(kept);
        self.write(batch)
    }
}
