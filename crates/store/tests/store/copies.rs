//! Telling a store that was copied back from one that was only touched.

use std::fs;

use crate::{Home, add, assert_whole, copy};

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
#[cfg_attr(windows, ignore = "only a volume with a change journal shows it")]
fn a_copy_of_a_running_home_is_noticed_even_over_the_old_files() {
    let home = Home::filled();
    let mut store = home.open();
    copy(&home.path("store"), &home.path("copy"));
    add(&mut store, 0, 100);
    drop(store);
    copy(&home.path("copy"), &home.path("store"));
    assert!(home.open().is_doubtful());
}

#[cfg(unix)]
fn run_in(home: &Home, line: &str) {
    let mut words = line.split(' ');
    let mut command = std::process::Command::new(words.next().unwrap());
    assert!(command.args(words).current_dir(home.path("")).status().unwrap().success());
}

#[cfg(unix)]
#[test]
fn a_copy_that_keeps_every_time_is_noticed_over_the_old_files() {
    for is_stopped_cleanly in [true, false] {
        let home = Home::filled();
        let mut store = home.open();
        run_in(&home, "cp -Rp store copy");
        add(&mut store, 0, 100);
        store.catch_up().unwrap();
        if is_stopped_cleanly {
            store.close().unwrap();
        } else {
            drop(store);
        }
        run_in(&home, "cp -Rp copy/. store");
        assert!(home.open().is_doubtful());
    }
}

#[cfg(unix)]
#[test]
fn new_permissions_and_a_new_place_are_no_restore() {
    let home = Home::filled();
    home.enlarge();
    // The manual says that a volume with no times of birth cannot tell.
    let can_tell = fs::metadata(home.path("store")).unwrap().created().is_ok();
    run_in(&home, "chmod -R g+r store");
    let running = home.open();
    run_in(&home, "chmod -R go-rwx store");
    drop(running);
    let moved = Home::empty();
    fs::rename(home.path("store"), moved.path("store")).unwrap();
    let store = moved.open();
    assert_eq!((store.repairs(), store.is_doubtful()), (&[][..], !can_tell));
}
