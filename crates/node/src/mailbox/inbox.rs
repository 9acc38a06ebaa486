//! What has come for one game through relays, checked, until its table takes it.

use std::collections::BTreeMap;

use benben_protocol::entry::Verified;
use benben_protocol::mailbox::{Hello, Item};
use benben_protocol::table::Table;
use benben_protocol::{EntryId, GameId, Now, PlayerKey};

/// Entries that wait for what they name. One relay may hold the end of a game and another its start.
const UNPLACED: usize = 4096;
const HELLOS: usize = 96;

#[derive(Debug)]
pub(super) struct Inbox {
    game: GameId,
    entries: BTreeMap<EntryId, Verified>,
    has_new_entries: bool,
    hellos: BTreeMap<PlayerKey, Hello>,
}

impl Inbox {
    pub(super) fn new(game: GameId) -> Self {
        Self { game, entries: BTreeMap::new(), has_new_entries: false, hellos: BTreeMap::new() }
    }

    /// Keeps what is sound and new. Nobody is blamed for the rest, since a letter has no sender.
    pub(super) fn add(&mut self, items: Vec<Item>, is_held: impl Fn(EntryId) -> bool) {
        for item in items {
            match item {
                Item::Entry(entry) => {
                    let id = entry.id();
                    if !is_held(id)
                        && !self.entries.contains_key(&id)
                        && let Ok(entry) = entry.verify()
                        && entry.game_id() == self.game
                    {
                        self.entries.insert(id, entry);
                        self.has_new_entries = true;
                    }
                }
                Item::Hello(hello) => {
                    let is_wanted = match self.hellos.get(&hello.daemon) {
                        Some(known) => known.serial < hello.serial,
                        None => self.hellos.len() < HELLOS,
                    };
                    if is_wanted && hello.is_sound(self.game) {
                        self.hellos.insert(hello.daemon, hello);
                    }
                }
                Item::Envelope(_) | Item::Probe(_) => {}
            }
        }
    }

    pub(super) fn offer(&self) -> Option<&Verified> {
        self.entries.get(&self.game.into())
    }

    pub(super) fn hellos(&self) -> impl Iterator<Item = &Hello> {
        self.hellos.values()
    }

    pub(super) fn take_hellos(&mut self) -> impl Iterator<Item = Hello> + use<> {
        std::mem::take(&mut self.hellos).into_values()
    }

    /// Gives the entries to the table, if any is new.
    pub(super) fn deliver(&mut self, table: &mut Table, now: Now) {
        if std::mem::take(&mut self.has_new_entries) {
            self.entries.retain(|&id, _| !table.ledger().holds(id));
            table.import(now, self.entries.values().cloned().collect());
            self.entries.retain(|&id, _| !table.ledger().holds(id));
            self.trim();
        }
    }

    /// Keeps within the bound, and keeps the offer.
    pub(super) fn trim(&mut self) {
        let excess = self.entries.len().saturating_sub(UNPLACED);
        let others = self.entries.extract_if(.., |&id, _| id != self.game.into());
        others.take(excess).for_each(drop);
    }
}

#[cfg(test)]
mod tests {
    use benben_protocol::entry::{Audience, Signed};
    use benben_protocol::{Name, Text};

    use super::*;
    use crate::fixtures::{at, identity, offered_game};

    fn items<'a>(entries: impl IntoIterator<Item = &'a Verified>) -> Vec<Item> {
        entries.into_iter().map(|entry| Item::Entry(Signed::clone(entry))).collect()
    }

    #[test]
    fn only_sound_entries_of_this_game_reach_the_table() {
        let mut game = offered_game();
        game.table_mut()
            .say(at(0), Name::lossy("Ada"), Audience::Table, Text::lossy("hi"))
            .unwrap();
        let [offer, join, chat] =
            Vec::from_iter(game.ledger().entries().cloned()).try_into().unwrap();
        let mut table = Table::open(identity(2), offer, None, at(0)).unwrap();
        let forged = Signed { signature: join.signature, ..Signed::clone(&chat) };
        let elsewhere = Verified::sign(&identity(1), Some(GameId([7; 32])), chat.body.clone());

        let mut inbox = Inbox::new(game.id());
        inbox.add([vec![Item::Entry(forged)], items([&elsewhere, &join])].concat(), |_| false);
        inbox.deliver(&mut table, at(0));
        assert_eq!((table.ledger().entries().len(), inbox.entries.len()), (2, 0));
        inbox.add(items([&chat]), |_| false);
        inbox.deliver(&mut table, at(0));
        assert!(table.ledger().holds(chat.id()));
    }
}
