//! The store against crashes, damage and copies.

#![allow(clippy::unwrap_used, reason = "a test's helper fails by panicking")]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use benben_protocol::entry::{Body, Head, Verified};
use benben_protocol::{EntryId, GameId, Identity};
use benben_store::backup::{self, Places};
use benben_store::{Batch, Shelf, Store, StoreError, key};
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
    batch.put(Shelf::Live, &[game], &[number]);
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
    assert_eq!(store.scan(Shelf::Live, &[]).unwrap(), notes);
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

    /// Makes the store too large to be compared in full at every start.
    fn enlarge(&self) {
        let (mut store, mut batch) = (self.open(), Batch::default());
        (0..40).for_each(|number| batch.put(Shelf::Past, &[number], &[number; 32 * 1024]));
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

fn mode(path: &Path) -> u32 {
    fs::metadata(path).unwrap().permissions().mode() & 0o777
}

#[test]
fn a_clean_stop_and_a_crash_both_leave_nothing_to_repair_or_doubt() {
    let home = Home::filled();
    let mut store = home.open();
    assert_whole(&mut store);
    add(&mut store, GAMES, 0);
    drop(store);
    let mut store = home.open();
    assert_eq!(held(&mut store, GAMES), [entry(GAMES, 0)]);
    assert_eq!((store.repairs(), store.is_doubtful()), (&[][..], false));
}

#[test]
fn changes_in_a_batch_apply_in_order() {
    let home = Home::filled();
    let (mut store, mut batch) = (home.open(), Batch::default());
    batch.add_entry(&entry(1, 100));
    batch.forget(GameId([1; 32]));
    batch.add_entry(&entry(1, 101));
    batch.pack(GameId([1; 32]));
    batch.add_entry(&entry(1, 102));
    batch.put(Shelf::Friends, b"ann", b"1");
    batch.put(Shelf::Friends, b"bob", b"2");
    batch.delete(Shelf::Friends, b"ann");
    store.commit(batch).unwrap();
    assert_eq!(held(&mut store, 1), [entry(1, 101), entry(1, 102)]);
    assert_eq!(store.get(Shelf::Friends, b"ann").unwrap(), None);
    assert_eq!(store.scan(Shelf::Friends, b"b").unwrap(), [(b"bob".to_vec(), b"2".to_vec())]);
    assert_eq!(store.audit().unwrap().repairs, [""; 0]);
}

#[test]
fn a_write_torn_by_a_crash_is_dropped_and_nothing_else() {
    for missing in [1, 30, 150, 199] {
        let home = Home::filled();
        let mut store = home.open();
        add(&mut store, 0, 100);
        drop(store);
        home.edit("store/journal-1", |bytes| bytes.truncate(bytes.len() - missing));
        let mut store = home.open();
        assert_whole(&mut store);
        assert_eq!((store.repairs(), store.is_doubtful()), (&[][..], false));
        add(&mut store, 0, 101);
        drop(store);
        assert_eq!(held(&mut home.open(), 0).last(), Some(&entry(0, 101)));
    }
}

#[test]
fn a_deleted_or_truncated_index_is_noticed_and_rebuilt() {
    let damages: [fn(&Home); 4] = [
        |home| fs::remove_dir_all(home.path("store/index")).unwrap(),
        |home| home.edit("store/index/db", Vec::clear),
        |home| home.edit("store/index/db", |bytes| bytes.truncate(700)),
        |home| home.edit("store/index/conf", |bytes| bytes.fill(b'x')),
    ];
    for (number, damage) in damages.iter().enumerate() {
        for is_large in [false, true] {
            let home = Home::filled();
            if is_large {
                home.enlarge();
            }
            damage(&home);
            let mut store = home.open();
            assert_whole(&mut store);
            assert_eq!((store.repairs().len(), store.is_doubtful()), (1, false), "{number}");
        }
    }
}

#[test]
fn no_flipped_bit_in_the_index_loses_anything() {
    let (home, mut repairs) = (Home::filled(), 0);
    for trial in 0..40 {
        home.edit("store/index/db", |bytes| {
            let used = bytes.iter().rposition(|&byte| byte != 0).unwrap().min(6000);
            bytes[trial * 7919 % used] ^= 1 << (trial % 8);
        });
        let mut store = home.open();
        assert_whole(&mut store);
        repairs += store.repairs().len();
        store.close().unwrap();
    }
    assert!(repairs > 0);
}

#[test]
fn a_damaged_journal_is_set_aside_and_made_whole_from_the_index() {
    let damages: [fn(&mut Vec<u8>); 5] = [
        |bytes| bytes[3] ^= 1,
        |bytes| bytes[24] ^= 0x40,
        |bytes| bytes[2000] ^= 1,
        |bytes| bytes.truncate(2000),
        Vec::clear,
    ];
    for damage in damages {
        let home = Home::filled();
        home.edit("store/journal-1", damage);
        let mut store = home.open();
        assert_whole(&mut store);
        assert!(store.is_doubtful() && home.path("store/journal-1.damaged-1").exists());
        assert_eq!(store.audit().unwrap().repairs.len(), 1);
    }
}

#[test]
fn damage_to_both_loses_only_the_damaged_commit() {
    let home = Home::filled();
    home.edit("store/journal-1", |bytes| bytes[2000] ^= 1);
    fs::remove_dir_all(home.path("store/index")).unwrap();
    let mut store = home.open();
    let count: usize = (0..GAMES).map(|game| held(&mut store, game).len()).sum();
    assert_eq!((count, store.is_doubtful()), (usize::from(GAMES * ENTRIES) - 1, true));
}

#[test]
fn a_last_commit_whose_length_is_damaged_is_not_mistaken_for_a_torn_one() {
    let home = Home::filled();
    let start = fs::read(home.path("store/journal-1")).unwrap().len();
    let mut store = home.open();
    add(&mut store, 0, 100);
    drop(store);
    home.edit("store/journal-1", |bytes| bytes[start + 6] ^= 1);
    assert!(home.open().is_doubtful());
}

/// Commits 17 values of 1 MiB, and stops cleanly.
fn write_much(home: &Home, key: impl Fn(u8) -> u8) {
    let mut store = home.open();
    for round in 0..17 {
        let mut batch = Batch::default();
        batch.put(Shelf::Past, &[key(round)], &vec![round; 1024 * 1024]);
        store.commit(batch).unwrap();
    }
    store.close().unwrap();
}

#[test]
fn a_journal_that_has_doubled_sheds_what_is_out_of_date() {
    let home = Home::filled();
    write_much(&home, |_| 0);
    assert!(fs::metadata(home.path("store/journal-1")).unwrap().len() < 2 * 1024 * 1024);
    let mut store = home.open();
    assert_whole(&mut store);
    assert!(!store.is_doubtful());
}

#[test]
fn a_large_store_is_read_in_full_only_after_a_crash() {
    let home = Home::filled();
    let size = || fs::metadata(home.path("store/journal-1")).unwrap().len();
    write_much(&home, |round| round);
    let (mut store, mut batch) = (home.open(), Batch::default());
    (0..17).for_each(|key| batch.delete(Shelf::Past, &[key]));
    store.commit(batch).unwrap();
    store.close().unwrap();
    // A full reading shows itself by dropping the values that are out of date.
    drop(home.open());
    assert!(size() > 17 * 1024 * 1024);
    let mut store = home.open();
    assert!(size() < 2 * 1024 * 1024);
    assert_whole(&mut store);
    store.close().unwrap();
    assert!(!home.open().is_doubtful());
}

#[test]
fn a_home_copied_back_is_noticed() {
    for is_over_the_old in [true, false] {
        let home = Home::filled();
        copy(&home.path("store"), &home.path("copy"));
        let mut store = home.open();
        add(&mut store, 0, 100);
        store.close().unwrap();
        if !is_over_the_old {
            fs::remove_dir_all(home.path("store")).unwrap();
        }
        copy(&home.path("copy"), &home.path("store"));
        let mut store = home.open();
        assert_whole(&mut store);
        assert!(store.is_doubtful());
        store.clear_doubt().unwrap();
        store.close().unwrap();
        assert!(!home.open().is_doubtful());
    }
}

#[test]
fn a_copy_of_a_running_home_is_noticed_even_over_the_old_files() {
    let home = Home::filled();
    let mut store = home.open();
    copy(&home.path("store"), &home.path("copy"));
    add(&mut store, 0, 100);
    drop(store);
    copy(&home.path("copy"), &home.path("store"));
    assert!(home.open().is_doubtful());
}

#[test]
fn a_backup_restores_key_games_and_config_and_keeps_what_it_replaces() {
    let (old, new) = (Home::filled(), Home::filled());
    let identity = key::load_or_create(&old.path("key")).unwrap();
    key::load_or_create(&new.path("key")).unwrap();
    fs::write(old.path("config.toml"), "name = 'Ann'").unwrap();
    let running = old.open();
    backup::write(&old.places(), &old.path("backup.tar")).unwrap();
    drop(running);
    assert_eq!(mode(&old.path("backup.tar")), 0o600);

    let aside = backup::restore(&new.places(), &old.path("backup.tar")).unwrap();
    assert_eq!(aside, [new.path("store.replaced-1"), new.path("key.replaced-1")]);
    assert_eq!(key::load(&new.path("key")).unwrap().unwrap().key(), identity.key());
    assert_eq!(fs::read_to_string(new.path("config.toml")).unwrap(), "name = 'Ann'");
    assert_eq!(mode(&new.path("store")), 0o700);
    let mut store = new.open();
    assert_whole(&mut store);
    assert_eq!((store.repairs(), store.is_doubtful()), (&[][..], true));
}

#[test]
fn a_home_with_only_a_key_can_be_backed_up() {
    let (old, new) = (Home::empty(), Home::empty());
    let identity = key::load_or_create(&old.path("key")).unwrap();
    backup::write(&old.places(), &old.path("backup.tar")).unwrap();
    backup::restore(&new.places(), &old.path("backup.tar")).unwrap();
    assert_eq!(key::load(&new.path("key")).unwrap().unwrap().key(), identity.key());
}

#[test]
fn a_backup_that_is_damaged_or_cut_short_changes_nothing() {
    let home = Home::filled();
    key::load_or_create(&home.path("key")).unwrap();
    backup::write(&home.places(), &home.path("backup.tar")).unwrap();
    home.edit("backup.tar", |bytes| bytes[4000] ^= 1);
    for length in [usize::MAX, 3000, 1024, 600, 0] {
        home.edit("backup.tar", |bytes| bytes.truncate(length));
        let refusal = backup::restore(&home.places(), &home.path("backup.tar"));
        assert!(matches!(refusal, Err(StoreError::BadBackup(_))), "{length}: {refusal:?}");
    }
    let mut store = home.open();
    assert_whole(&mut store);
    assert!(!store.is_doubtful());
}

#[test]
fn a_newer_store_is_left_alone() {
    let home = Home::filled();
    fs::write(home.path("store/journal-2"), "").unwrap();
    assert!(matches!(Store::open(&home.path("store")), Err(StoreError::Newer(_))));
}

#[test]
fn only_the_owner_can_read_the_key_and_a_damaged_one_is_never_replaced() {
    let home = Home::filled();
    let path = home.path("key");
    let identity = key::load_or_create(&path).unwrap();
    assert_eq!([mode(&path), mode(&home.path("store"))], [0o600, 0o700]);
    fs::set_permissions(&path, fs::Permissions::from_mode(0o644)).unwrap();
    assert_eq!(key::load_or_create(&path).unwrap().key(), identity.key());
    assert_eq!(mode(&path), 0o600);

    home.edit("key", |bytes| bytes.truncate(40));
    assert!(matches!(key::load_or_create(&path), Err(StoreError::DamagedKey(_))));
    assert_eq!(fs::read(&path).unwrap().len(), 40);
}
