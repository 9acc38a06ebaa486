//! Damaged stores, old backups and full disks.

use std::fs;
use std::path::Path;

use benben_tests::{Player, copy_dir, play_moves, start_game};

use crate::{at_ply, move_once, players, text};

#[test]
fn a_damaged_index_is_noticed_and_rebuilt_with_every_game_whole() {
    let [ada, bo] = players();
    let id = start_game(&[&ada, &bo], &["eye-of-ra"]);
    play_moves(&[&ada, &bo], ada.game(&id), 30);
    let whole = ada.wait_for(&id, at_ply(30));
    bo.stop();

    let damages: [fn(&Path); 3] = [
        |index| fs::remove_dir_all(index).unwrap(),
        |index| {
            fs::File::options().write(true).open(index.join("db")).unwrap().set_len(100).unwrap()
        },
        |index| {
            let mut bytes = fs::read(index.join("db")).unwrap();
            bytes.iter_mut().step_by(97).for_each(|byte| *byte ^= 4);
            fs::write(index.join("db"), bytes).unwrap();
        },
    ];
    for damage in damages {
        ada.stop();
        damage(&ada.home().store_dir().join("index"));
        assert_eq!(ada.game(&id).moves, whole.moves);
        assert!(ada.text(&["check"]).contains("rebuilt"));
    }
}

/// Ada moves after `save`, and `bring_back` then makes her forget it.
fn forgets_a_move(save: impl Fn(&Player), bring_back: impl Fn(&Player)) {
    let [ada, bo] = players();
    let id = start_game(&[&ada, &bo], &["gnaqush"]);
    let legal = ada.game(&id).position.legal;
    save(&ada);
    ada.json(&["move", &legal[0]]);
    bo.wait_for(&id, at_ply(1));
    bo.stop();
    ada.stop();
    bring_back(&ada);

    let refusal = ada.fails(&["move", &legal[1]]);
    assert_eq!(refusal["code"], "unsafe_to_sign");
    assert!(text(&refusal["message"]).contains("benben trust"));

    bo.start();
    ada.wait_for(&id, at_ply(1));
    move_once(&bo, &id);
    move_once(&ada, &id);
    let game = bo.wait_for(&id, at_ply(3));
    assert!(game.signed_twice.is_empty() && game.moves[0].as_str() == legal[0]);
}

#[test]
fn a_restored_backup_catches_up_and_does_not_sign_twice() {
    forgets_a_move(
        |ada| drop(ada.json(&["backup", "old.tar"])),
        |ada| drop(ada.json(&["restore", "old.tar", "--yes"])),
    );
}

#[test]
fn a_home_copied_back_catches_up_and_does_not_sign_twice() {
    forgets_a_move(
        |ada| {
            ada.stop();
            copy_dir(ada.home().dir(), &ada.file("old"));
        },
        |ada| copy_dir(&ada.file("old"), ada.home().dir()),
    );
}

#[test]
fn forcing_a_second_move_is_shown_as_signing_twice() {
    let [ada, bo] = players();
    let id = start_game(&[&ada, &bo], &["gnaqush"]);
    let legal = ada.game(&id).position.legal;
    ada.json(&["backup", "old.tar"]);
    ada.json(&["move", &legal[0]]);
    move_once(&bo, &id);
    bo.stop();
    ada.json(&["restore", "old.tar", "--yes"]);
    ada.json(&["trust"]);
    ada.json(&["move", &legal[1]]);

    let game = bo.wait_for(&id, |game| !game.signed_twice.is_empty());
    assert_eq!((game.position.ply, game.moves[0].as_str()), (2, legal[0].as_str()));
    assert!(bo.text(&["show"]).contains("Ada signed twice"));
}

#[test]
fn a_key_in_a_new_home_takes_up_its_seat_again() {
    let [ada, bo, laptop] = players();
    let id = start_game(&[&ada, &bo], &["gnaqush"]);
    move_once(&ada, &id);
    move_once(&bo, &id);
    fs::write(laptop.file("key.txt"), ada.text(&["key", "export"])).unwrap();
    ada.stop();

    laptop.json(&["key", "import", "key.txt"]);
    laptop.json(&["join", &text(&bo.json(&["ticket"])["ticket"])]);
    move_once(&laptop, &id);
    assert!(bo.wait_for(&id, at_ply(3)).signed_twice.is_empty());
}

#[cfg(target_os = "linux")]
#[test]
fn a_failed_write_refuses_the_move_sends_nothing_and_loses_nothing() {
    use rustix::process::{Resource, Rlimit, prlimit};
    let [ada, bo] = players();
    let id = start_game(&[&ada, &bo], &["gnaqush"]);
    let before = play_moves(&[&ada, &bo], ada.game(&id), 4);
    let legal = ada.wait_for(&id, at_ply(4)).position.legal;
    let limit_files = |bytes| {
        prlimit(ada.pid(), Resource::Fsize, Rlimit { current: bytes, maximum: None }).unwrap()
    };

    // There is room for the start of the entry, but not for all of it.
    limit_files(Some(ada.home().store_dir().join("journal-1").metadata().unwrap().len() + 40));
    assert_eq!(ada.fails(&["move", &legal[0]])["code"], "storage");
    // Whether the game can still be read depends on how far the index had got.
    let shown = ada.run(&["show"]);
    let said = String::from_utf8([shown.stdout, shown.stderr].concat()).unwrap();
    assert!(said.contains("cannot store new moves") || said.contains("disk is full"), "{said}");
    limit_files(None);
    assert_eq!(ada.game(&id).moves, before.moves);

    ada.json(&["move", &legal[1]]);
    assert_eq!(ada.game(&id).warnings, [""; 0]);
    let seen = bo.wait_for(&id, at_ply(5));
    assert!(seen.signed_twice.is_empty() && seen.moves[4].as_str() == legal[1]);
    ada.kill();
    bo.stop();
    assert_eq!(ada.game(&id).moves, seen.moves);
}
