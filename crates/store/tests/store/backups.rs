//! Backups and the key file.

use std::fs;
use std::sync::atomic::AtomicBool;

use benben_store::{StoreError, backup, key};

use crate::{Home, add, assert_whole, copy, held, is_private};

#[test]
fn a_backup_restores_key_games_and_config_and_keeps_what_it_replaces() {
    let (old, new) = (Home::filled(), Home::filled());
    let identity = key::load_or_create(&old.path("key")).unwrap();
    key::load_or_create(&new.path("key")).unwrap();
    fs::write(old.path("config.toml"), "name = 'Ann'").unwrap();
    let running = old.open();
    backup::write(&old.places(), &old.path("backup.tar")).unwrap();
    drop(running);
    assert!(is_private(&old.path("backup.tar")));

    let aside = backup::restore(&new.places(), &old.path("backup.tar")).unwrap();
    assert_eq!(aside, [new.path("store.replaced-1"), new.path("key.replaced-1")]);
    assert_eq!(key::load(&new.path("key")).unwrap().unwrap().key(), identity.key());
    assert_eq!(fs::read_to_string(new.path("config.toml")).unwrap(), "name = 'Ann'");
    assert!(is_private(&new.path("store")));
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
fn only_the_owner_can_read_the_key_and_a_damaged_one_is_never_replaced() {
    let home = Home::filled();
    let path = home.path("key");
    let identity = key::load_or_create(&path).unwrap();
    assert!(is_private(&path) && is_private(&home.path("store")));
    #[cfg(unix)]
    fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o644)).unwrap();
    assert_eq!(key::load_or_create(&path).unwrap().key(), identity.key());
    assert!(is_private(&path));

    home.edit("key", |bytes| bytes.truncate(40));
    assert!(matches!(key::load_or_create(&path), Err(StoreError::DamagedKey(_))));
    assert_eq!(fs::read(&path).unwrap().len(), 40);
}

fn names(home: &Home) -> Vec<String> {
    let items = fs::read_dir(home.path("")).unwrap();
    let mut names =
        Vec::from_iter(items.map(|item| item.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

#[test]
fn both_homes_know_that_the_key_is_shared() {
    let (old, new) = (Home::filled(), Home::empty());
    key::load_or_create(&old.path("key")).unwrap();
    let running = old.open();
    assert!(!running.is_key_shared());
    backup::write(&old.places(), &old.path("backup.tar")).unwrap();
    assert!(running.is_key_shared() && !running.is_doubtful());
    assert!(old.path("store/key-shared").exists(), "the name is part of the format");
    backup::restore(&new.places(), &old.path("backup.tar")).unwrap();
    assert!(new.open().is_key_shared());
}

#[test]
fn no_backup_is_made_of_a_journal_that_lacks_something() {
    let damages: [fn(&Home); 4] = [
        |home| fs::remove_file(home.path("store/journal-1")).unwrap(),
        |home| home.edit("store/journal-1", Vec::clear),
        |home| home.edit("store/journal-1", |bytes| bytes.truncate(2000)),
        |home| home.edit("store/journal-1", |bytes| bytes[2000] ^= 1),
    ];
    for damage in damages {
        let home = Home::filled();
        key::load_or_create(&home.path("key")).unwrap();
        damage(&home);
        let refusal = backup::write(&home.places(), &home.path("backup.tar"));
        assert!(matches!(refusal, Err(StoreError::DamagedJournal(_))), "{refusal:?}");
        assert_eq!(names(&home), ["key", "store"]);

        drop(home.open());
        backup::write(&home.places(), &home.path("backup.tar")).unwrap();
        backup::restore(&home.places(), &home.path("backup.tar")).unwrap();
        assert_whole(&mut home.open());
    }
}

#[test]
fn an_interrupted_backup_leaves_the_one_before_and_nothing_else() {
    let home = Home::filled();
    key::load_or_create(&home.path("key")).unwrap();
    fs::write(home.path("backup.tar"), "before").unwrap();
    let stopped =
        backup::write_unless(&home.places(), &home.path("backup.tar"), &AtomicBool::new(true));
    assert!(matches!(stopped, Err(StoreError::Interrupted)));
    assert_eq!(names(&home), ["backup.tar", "key", "store"]);
    assert_eq!(fs::read(home.path("backup.tar")).unwrap(), b"before");
    assert!(!home.open().is_key_shared());
}

#[test]
fn a_backup_whose_end_is_zeros_is_refused() {
    let home = Home::filled();
    key::load_or_create(&home.path("key")).unwrap();
    backup::write(&home.places(), &home.path("backup.tar")).unwrap();
    home.edit("backup.tar", |bytes| bytes[4000..].fill(0));
    let refusal = backup::restore(&home.places(), &home.path("backup.tar"));
    assert!(matches!(refusal, Err(StoreError::BadBackup(_))), "{refusal:?}");
}

#[test]
fn after_a_killed_restore_the_games_go_with_the_key() {
    // Before the key is moved, after it, and after the old store has been set aside.
    for renames in 0..3 {
        let (home, backed_up) = (Home::empty(), Home::filled());
        add(&mut home.open(), 100, 0);
        let old = key::load_or_create(&home.path("key")).unwrap().key();
        copy(&backed_up.path("store"), &home.path("store.incoming"));
        let new = key::load_or_create(&home.path("store.incoming/key")).unwrap().key();
        for (from, to) in
            [("store.incoming/key", "key"), ("store", "store.replaced-1")].iter().take(renames)
        {
            fs::rename(home.path(from), home.path(to)).unwrap();
        }

        // A backup takes no lock and settles nothing, but must not mix them either.
        let laptop = Home::empty();
        backup::write(&home.places(), &laptop.path("backup.tar")).unwrap();
        backup::restore(&laptop.places(), &laptop.path("backup.tar")).unwrap();
        for home in [&home, &laptop] {
            let key = key::load(&home.path("key")).unwrap().unwrap().key();
            let mut store = home.open();
            if renames == 0 {
                assert_eq!((key, held(&mut store, 100).len()), (old, 1));
            } else {
                assert_eq!(key, new);
                assert_whole(&mut store);
            }
            assert!(!home.path("store.incoming").exists());
        }
    }
}
