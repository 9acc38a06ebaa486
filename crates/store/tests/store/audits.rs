//! Audits, compaction and readers, while commits go on.

use std::{fs, thread};

use benben_protocol::GameId;
use benben_store::{AuditProgress, Batch, Keyspace, Store, StoreError};

use crate::{ENTRIES, GAMES, Home, add, assert_whole, entry, held};

const MIB: usize = 1024 * 1024;

/// Commits 17 values of 1 MiB, and stops cleanly.
fn write_much(home: &Home, key: impl Fn(u8) -> u8) {
    let mut store = home.open();
    for round in 0..17 {
        let mut batch = Batch::default();
        batch.put(Keyspace::Past, &[key(round)], &vec![round; 1024 * 1024]);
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
    (0..17).for_each(|key| batch.delete(Keyspace::Past, &[key]));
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

/// Makes a compaction due.
fn add_waste(store: &mut Store) {
    let mut batch = Batch::default();
    batch.put(Keyspace::Past, b"waste", &vec![1; 17 * MIB]);
    batch.delete(Keyspace::Past, b"waste");
    store.commit(batch).unwrap();
}

/// A further game, which grows by one entry with each move.
#[derive(Default)]
struct Playing(u8);

impl Playing {
    const GAME: u8 = 99;

    fn make_move(&mut self, store: &mut Store) {
        let mut batch = Batch::default();
        batch.add_entry(&entry(Self::GAME, self.0));
        self.0 += 1;
        batch.put(Keyspace::Settings, b"moves", &[self.0]);
        store.commit(batch).unwrap();
        self.assert_in(store);
    }

    fn assert_in(&self, store: &mut Store) {
        assert_whole(store);
        let entries = Vec::from_iter((0..self.0).map(|number| entry(Self::GAME, number)));
        assert_eq!(held(store, Self::GAME), entries);
        assert_eq!(store.get(Keyspace::Settings, b"moves").unwrap(), Some(vec![self.0]));
    }

    /// Moves before, during and after each step, and gives up at the `stop`th pause.
    /// Says whether the audit got to its end.
    fn audit(&mut self, store: &mut Store, stop: usize) -> bool {
        let mut step = store.begin_audit().unwrap();
        let mut pauses = 0..;
        loop {
            self.make_move(store);
            if pauses.next() == Some(stop) {
                return false;
            }
            let worker = thread::spawn(|| step.run());
            self.make_move(store);
            let output = worker.join().unwrap();
            self.make_move(store);
            if pauses.next() == Some(stop) {
                return false;
            }
            match store.continue_audit(output).unwrap() {
                AuditProgress::Next(next) => step = next,
                AuditProgress::Done(_) => return true,
            }
        }
    }
}

#[test]
fn a_compaction_keeps_what_is_committed_meanwhile_and_survives_a_crash_at_any_step() {
    for stop in 0.. {
        let (home, mut playing) = (Home::filled(), Playing::default());
        let mut store = home.open();
        assert!(!store.is_audit_due());
        add_waste(&mut store);
        assert!(store.is_audit_due());
        let is_done = playing.audit(&mut store, stop);
        playing.make_move(&mut store);
        assert_eq!(store.repairs(), [""; 0]);
        assert_eq!(store.is_audit_due(), !is_done);
        assert_eq!(home.journal_bytes() < MIB, stop >= 4);
        drop(store);

        let mut store = home.open();
        playing.assert_in(&mut store);
        assert_eq!((store.repairs(), store.is_doubtful()), (&[][..], false), "{stop}");
        if is_done {
            break;
        }
    }
}

#[test]
fn a_wasteful_index_is_built_again_while_commits_go_on_and_survives_a_crash_at_any_step() {
    for stop in 0.. {
        let (home, mut playing) = (Home::filled(), Playing::default());
        let packs_bytes = || fs::metadata(home.path("store/index/packs-1")).unwrap().len() as usize;
        home.enlarge();
        home.edit("store/index/packs-1", |bytes| bytes.resize(20 * MIB, 0));
        let mut store = home.open();
        let is_done = playing.audit(&mut store, stop);
        playing.make_move(&mut store);
        assert_eq!(packs_bytes() < MIB, stop >= 3, "{stop}");
        assert_eq!(store.repairs(), [""; 0]);
        drop(store);

        let mut store = home.open();
        playing.assert_in(&mut store);
        assert!(packs_bytes() < MIB, "{stop}");
        assert_eq!((store.repairs(), store.is_doubtful()), (&[][..], false), "{stop}");
        if is_done {
            break;
        }
    }
}

#[test]
fn a_journal_damaged_in_use_is_repaired_while_commits_go_on() {
    let damages: [fn(&mut Vec<u8>); 2] = [|bytes| bytes[2000] ^= 1, |bytes| bytes.truncate(2000)];
    for damage in damages {
        let (home, mut playing) = (Home::filled(), Playing::default());
        let mut store = home.open();
        home.edit("store/journal-1", damage);
        assert!(playing.audit(&mut store, usize::MAX));
        assert_eq!((store.repairs().len(), store.is_doubtful()), (1, true));
        drop(store);
        fs::remove_dir_all(home.path("store/index")).unwrap();
        playing.assert_in(&mut home.open());
    }
}

#[cfg(unix)]
#[test]
fn a_journal_deleted_in_use_is_noticed_and_written_again() {
    let deletions: [fn(&Home); 2] = [
        |home| fs::remove_file(home.path("store/journal-1")).unwrap(),
        |home| fs::remove_dir_all(home.path("store")).unwrap(),
    ];
    for delete in deletions {
        let (home, mut playing) = (Home::filled(), Playing::default());
        let mut store = home.open();
        delete(&home);
        assert!(store.is_audit_due());
        assert!(playing.audit(&mut store, usize::MAX));
        assert_eq!([store.take_journal_loss(), store.take_journal_loss()], [true, false]);
        drop(store);
        playing.assert_in(&mut home.open());
    }
}

#[test]
fn an_index_that_differs_is_found_out_even_in_a_game_that_is_being_played() {
    let (home, other) = (Home::filled(), Home::filled());
    for (home, number) in [(&home, 100), (&other, 101)] {
        let mut store = home.open();
        add(&mut store, GAMES, number);
        store.close().unwrap();
    }
    let mut store = home.open();
    home.edit("store/journal-1", |bytes| *bytes = fs::read(other.path("store/journal-1")).unwrap());
    let step = store.begin_audit().unwrap();
    add(&mut store, GAMES, 102);
    store.catch_up().unwrap();
    let AuditProgress::Next(step) = store.continue_audit(step.run()).unwrap() else { panic!() };
    assert_eq!(held(&mut store, GAMES), [entry(GAMES, 101), entry(GAMES, 102)]);
    let AuditProgress::Done(audit) = store.continue_audit(step.run()).unwrap() else { panic!() };
    assert!(audit.repairs[0].contains("differs"), "{audit:?}");
}

#[test]
fn one_audit_runs_at_a_time() {
    let home = Home::filled();
    let mut store = home.open();
    let output = store.begin_audit().unwrap().run();
    assert!(matches!(store.begin_audit(), Err(StoreError::Busy)));
    drop(output);
    assert_eq!(store.audit().unwrap().repairs, [""; 0]);
}

#[test]
fn a_reader_sees_the_store_as_it_was() {
    let home = Home::filled();
    let mut store = home.open();
    let mut reader = store.reader();
    add(&mut store, 0, 100);
    add(&mut store, GAMES, 0);
    let worker = thread::spawn(move || {
        let games = reader.games().unwrap();
        assert_eq!(games, Vec::from_iter((0..GAMES).map(|game| GameId([game; 32]))));
        let entries = Vec::from_iter((0..ENTRIES).map(|number| entry(0, number)));
        assert_eq!(reader.entries(games[0]).unwrap(), entries);
        assert_eq!(reader.scan(Keyspace::Live, &[0]).unwrap(), [(vec![0], vec![ENTRIES - 1])]);
    });
    worker.join().unwrap();
}
