//! Crashes, and damage to the journal and the index.

use std::fs;

use benben_protocol::GameId;
use benben_store::{Batch, Keyspace, Store, StoreError};

use crate::{ENTRIES, GAMES, Home, add, assert_whole, entry, held};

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
    batch.put(Keyspace::Friends, b"ann", b"1");
    batch.put(Keyspace::Friends, b"bob", b"2");
    batch.delete(Keyspace::Friends, b"ann");
    store.commit(batch).unwrap();
    assert_eq!(held(&mut store, 1), [entry(1, 101), entry(1, 102)]);
    assert_eq!(store.get(Keyspace::Friends, b"ann").unwrap(), None);
    assert_eq!(store.scan(Keyspace::Friends, b"b").unwrap(), [(b"bob".to_vec(), b"2".to_vec())]);
    assert_eq!(store.audit().unwrap().repairs, [""; 0]);
}

/// Does each damage to a small store and to a large one, which must then hold everything.
fn after_each(damages: &[fn(&Home)], check: impl Fn(&mut Store, usize)) {
    for (number, damage) in damages.iter().enumerate() {
        for is_large in [false, true] {
            let home = Home::filled();
            if is_large {
                home.enlarge();
            }
            damage(&home);
            let mut store = home.open();
            assert_whole(&mut store);
            check(&mut store, number);
        }
    }
}

#[test]
fn a_deleted_or_truncated_index_is_noticed_and_rebuilt() {
    let damages: [fn(&Home); 4] = [
        |home| fs::remove_dir_all(home.path("store/index")).unwrap(),
        |home| home.edit("store/index/db", Vec::clear),
        |home| home.edit("store/index/db", |bytes| bytes.truncate(300)),
        |home| home.edit("store/index/conf", |bytes| bytes.fill(b'x')),
    ];
    after_each(&damages, |store, number| {
        assert_eq!((store.repairs().len(), store.is_doubtful()), (1, false), "{number}");
    });
}

#[test]
fn damage_to_the_packs_is_noticed_and_loses_nothing() {
    let damages: [fn(&Home); 3] = [
        |home| fs::remove_file(home.path("store/index/packs-1")).unwrap(),
        |home| home.edit("store/index/packs-1", |bytes| bytes.truncate(100)),
        |home| home.edit("store/index/packs-1", |bytes| bytes[100] ^= 1),
    ];
    after_each(&damages, |store, number| {
        assert_eq!(store.audit().unwrap().repairs.len(), 1, "{number}");
        assert!(!store.is_doubtful());
    });
}

#[test]
fn entries_keep_their_order_and_the_index_writes_each_once() {
    let home = Home::empty();
    let (mut store, mut expected) = (home.open(), Vec::new());
    for number in 0..60 {
        let mut batch = Batch::default();
        expected.push(entry(0, number));
        batch.add_entry(&entry(0, number));
        if number % 3 == 2 {
            batch.pack(GameId([0; 32]));
        }
        store.commit(batch).unwrap();
        assert_eq!(held(&mut store, 0), expected);
    }
    // Each run has a pointer of 16 bytes, and each entry a length of 4.
    let fields: usize = expected.iter().map(|entry| 16 + 4 + entry.to_bytes().len()).sum();
    assert_eq!(fs::read(home.path("store/index/packs-1")).unwrap().len(), fields);
    assert_eq!(store.audit().unwrap().repairs, [""; 0]);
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

#[test]
fn a_newer_store_is_left_alone() {
    let home = Home::filled();
    fs::write(home.path("store/journal-2"), "").unwrap();
    assert!(matches!(Store::open(&home.path("store")), Err(StoreError::Newer(_))));
}

/// Ways in which the last frame, which begins at the given offset, can be less than whole.
const TEARS: [fn(&mut Vec<u8>, usize); 7] = [
    |bytes, start| bytes.truncate(start),
    |bytes, start| bytes.truncate(start + 1),
    |bytes, start| bytes.truncate(start + 50),
    |bytes, _| bytes.truncate(bytes.len() - 1),
    |bytes, start| bytes[start..].fill(0),
    |bytes, start| bytes[start + 6..].fill(0),
    |bytes, start| bytes[start + 50..].fill(0),
];

#[test]
fn a_write_torn_by_a_crash_is_dropped_and_nothing_else() {
    // This journal is what the others would have become.
    let further = Home::filled();
    let start = further.journal_bytes();
    add(&mut further.open(), 0, 100);
    for (number, tear) in TEARS.iter().enumerate() {
        let home = Home::filled();
        drop(home.open());
        home.edit("store/journal-1", |bytes| {
            *bytes = fs::read(further.path("store/journal-1")).unwrap();
            tear(bytes, start);
        });
        let mut store = home.open();
        assert_whole(&mut store);
        assert_eq!((store.repairs(), store.is_doubtful()), (&[][..], false), "{number}");
        add(&mut store, 0, 101);
        drop(store);
        assert_eq!(held(&mut home.open(), 0).last(), Some(&entry(0, 101)));
    }
}

#[test]
fn a_commit_that_is_lost_after_a_crash_is_not_mistaken_for_a_torn_one() {
    for (number, tear) in TEARS.iter().enumerate() {
        let home = Home::filled();
        let start = home.journal_bytes();
        add(&mut home.open(), 0, 100);
        home.edit("store/journal-1", |bytes| tear(bytes, start));
        let mut store = home.open();
        assert_whole(&mut store);
        assert_eq!((store.repairs().len(), store.is_doubtful()), (1, true), "{number}");
        store.clear_doubt().unwrap();
        drop(store);
        assert!(!home.open().is_doubtful());
    }
}

#[test]
fn a_watermark_that_a_power_cut_left_behind_is_no_loss() {
    let home = Home::filled();
    let length = home.journal_bytes() as u64;
    add(&mut home.open(), GAMES, 0);
    let watermark = format!("store/watermark-1-{length}");
    assert_eq!(
        fs::read(home.path(&watermark)).unwrap(),
        (home.journal_bytes() as u64).to_le_bytes()
    );
    fs::write(home.path(&watermark), length.to_le_bytes()).unwrap();
    let mut store = home.open();
    assert_eq!((held(&mut store, GAMES).len(), store.is_doubtful()), (1, false));
}

#[test]
fn a_deleted_journal_is_reported_and_made_whole_from_the_index_if_that_is_left() {
    for has_index in [true, false] {
        let home = Home::filled();
        fs::remove_file(home.path("store/journal-1")).unwrap();
        if !has_index {
            fs::remove_dir_all(home.path("store/index")).unwrap();
        }
        let mut store = home.open();
        assert!(store.is_doubtful() && store.take_journal_loss());
        assert!(store.repairs()[0].contains("journal was missing"), "{:?}", store.repairs());
        if has_index {
            assert_whole(&mut store);
        }
    }
}
