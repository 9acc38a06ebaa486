//! The games in memory, indexed so that no input has to look through them all.

use std::collections::{BTreeMap, BTreeSet};

use benben_protocol::{GameId, Millis, Topic};

use super::game::Game;

#[derive(Debug)]
struct Slot {
    game: Game,
    wake: Option<Millis>,
    topic: Option<Topic>,
}

#[derive(Debug, Default)]
pub(super) struct Games {
    slots: BTreeMap<GameId, Slot>,
    by_topic: BTreeMap<Topic, GameId>,
    by_wake: BTreeSet<(Millis, GameId)>,
    /// Those that may have effects for the next commit, and whether each is known to have changed.
    touched: BTreeMap<GameId, bool>,
    /// Live games that were dropped from memory because a write failed.
    pub(super) stalled: BTreeSet<GameId>,
}

impl Games {
    pub(super) fn insert(&mut self, game: Game) {
        self.touched.insert(game.id(), true);
        self.slots.insert(game.id(), Slot { game, wake: None, topic: None });
    }

    /// Gives the game, and the topic that it was followed on.
    pub(super) fn remove(&mut self, id: GameId) -> Option<(Game, Option<Topic>)> {
        let Slot { game, wake, topic } = self.slots.remove(&id)?;
        wake.map(|wake| self.by_wake.remove(&(wake, id)));
        topic.map(|topic| self.by_topic.remove(&topic));
        self.touched.remove(&id);
        Some((game, topic))
    }

    pub(super) fn get(&self, id: GameId) -> Option<&Game> {
        self.slots.get(&id).map(|slot| &slot.game)
    }

    /// A game whose table is to be given an input. The next commit takes its effects.
    pub(super) fn touch(&mut self, id: GameId) -> Option<&mut Game> {
        let slot = self.slots.get_mut(&id)?;
        self.touched.entry(id).or_default();
        Some(&mut slot.game)
    }

    /// Like [`Self::touch`], for a change that clients should see and the table knows nothing of.
    pub(super) fn change(&mut self, id: GameId) -> Option<&mut Game> {
        let slot = self.slots.get_mut(&id)?;
        self.touched.insert(id, true);
        Some(&mut slot.game)
    }

    /// A game, for bookkeeping that needs no commit.
    pub(super) fn note(&mut self, id: GameId) -> Option<&mut Game> {
        self.slots.get_mut(&id).map(|slot| &mut slot.game)
    }

    pub(super) fn take_touched(&mut self) -> BTreeMap<GameId, bool> {
        std::mem::take(&mut self.touched)
    }

    pub(super) fn has_touched(&self) -> bool {
        !self.touched.is_empty()
    }

    pub(super) fn len(&self) -> usize {
        self.slots.len()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Game> {
        self.slots.values().map(|slot| &slot.game)
    }

    pub(super) fn live(&self) -> impl Iterator<Item = &Game> {
        self.iter().filter(|game| game.is_live())
    }

    pub(super) fn ids(&self, wanted: impl Fn(&Game) -> bool) -> Vec<GameId> {
        self.iter().filter(|game| wanted(game)).map(Game::id).collect()
    }

    pub(super) fn on_topic(&self, topic: Topic) -> Option<GameId> {
        self.by_topic.get(&topic).copied()
    }

    /// Indexes a game under its topic. If that is new, it gives the old and the new.
    pub(super) fn index_topic(&mut self, id: GameId) -> Option<(Option<Topic>, Option<Topic>)> {
        let slot = self.slots.get_mut(&id).filter(|slot| slot.topic != slot.game.topic())?;
        let old = std::mem::replace(&mut slot.topic, slot.game.topic());
        old.map(|topic| self.by_topic.remove(&topic));
        self.by_topic.extend(slot.topic.map(|topic| (topic, id)));
        Some((old, slot.topic))
    }

    pub(super) fn index_wake(&mut self, id: GameId) {
        let Some(slot) = self.slots.get_mut(&id) else { return };
        let old = std::mem::replace(&mut slot.wake, slot.game.wake());
        old.map(|wake| self.by_wake.remove(&(wake, id)));
        self.by_wake.extend(slot.wake.map(|wake| (wake, id)));
    }

    pub(super) fn next_wake(&self) -> Option<Millis> {
        self.by_wake.first().map(|&(wake, _)| wake)
    }

    pub(super) fn due(&self, now: Millis) -> Vec<GameId> {
        self.by_wake.iter().take_while(|(wake, _)| *wake <= now).map(|&(_, id)| id).collect()
    }
}
