//! The store against crashes, damage and copies.

#![allow(clippy::unwrap_used, reason = "a test's helper fails by panicking")]

mod audits;
mod backups;
mod copies;
mod damage;

use std::fs;
use std::path::{Path, PathBuf};

use benben_protocol::entry::{Body, Head, Verified};
use benben_protocol::{EntryId, GameId, Identity};
use benben_store::backup::Places;
use benben_store::{Batch, Keyspace, Store};
use tempfile::TempDir;

const GAMES: u8 = 4;
const ENTRIES: u8 = 6;

fn entry(game: u8, number: u8) -> Verified {
    let body = Body::Resign(Head::at(EntryId([number; 32])));
    Verified::sign(&Identity::from_secret(&[1; 32]), Some(GameId([game; 32])), body)
}

fn add(store: &mut Store, game: u8, number: u8) {
    let mut batch = Batch::default();
    batch.add_entry(&entry(game, number));
    batch.put(Keyspace::Live, &[game], &[number]);
    store.commit(batch).unwrap();
}

fn held(store: &mut Store, game: u8) -> Vec<Verified> {
    store.entries(GameId([game; 32])).unwrap()
}

fn assert_whole(store: &mut Store) {
    for game in 0..GAMES {
        let entries = held(store, game);
        assert_eq!(entries.len(), usize::from(ENTRIES));
        assert!((0..ENTRIES).all(|number| entries.contains(&entry(game, number))));
    }
    let notes = Vec::from_iter((0..GAMES).map(|game| (vec![game], vec![ENTRIES - 1])));
    assert_eq!(store.scan(Keyspace::Live, &[]).unwrap(), notes);
}

struct Home(TempDir);

impl Home {
    fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A home with a few games, one of them packed, whose daemon has stopped cleanly.
    fn filled() -> Self {
        let home = Self::empty();
        let mut store = home.open();
        (0..ENTRIES).for_each(|number| (0..GAMES).for_each(|game| add(&mut store, game, number)));
        let mut batch = Batch::default();
        batch.pack(GameId([0; 32]));
        store.commit(batch).unwrap();
        store.close().unwrap();
        home
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn open(&self) -> Store {
        Store::open(&self.path("store")).unwrap()
    }

    fn places(&self) -> Places {
        Places {
            key: self.path("key"),
            store: self.path("store"),
            config: self.path("config.toml"),
        }
    }

    fn edit(&self, name: &str, edit: impl FnOnce(&mut Vec<u8>)) {
        let mut bytes = fs::read(self.path(name)).unwrap();
        edit(&mut bytes);
        fs::write(self.path(name), bytes).unwrap();
    }

    fn journal_bytes(&self) -> usize {
        fs::metadata(self.path("store/journal-1")).unwrap().len() as usize
    }

    /// Makes the store too large to be compared in full at every start.
    fn enlarge(&self) {
        let (mut store, mut batch) = (self.open(), Batch::default());
        (0..40).for_each(|number| batch.put(Keyspace::Past, &[number], &[number; 32 * 1024]));
        store.commit(batch).unwrap();
        store.close().unwrap();
    }
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for item in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let target = to.join(item.file_name());
        if item.path().is_dir() {
            copy(&item.path(), &target);
        } else {
            fs::copy(item.path(), target).unwrap();
        }
    }
}

fn is_private(path: &Path) -> bool {
    benben_platform::private::is_private(path).unwrap()
}
