//! Commands that replace things check first, and leave all or nothing.

use std::fs;

use benben_store::Store;
use benben_tests::{Player, start_game};

use crate::support::{hot_seat, ok, refused, text, write};

fn open_store(player: &Player) -> Store {
    player.stop();
    Store::open(&player.home().store_dir()).unwrap()
}

#[test]
fn a_bad_backup_is_refused_before_the_question_and_stops_no_daemon() {
    let ann = Player::new("Ann");
    ann.start();
    write(&ann.file("backup.tar.gz"), b"\x1f\x8b\x08 and so on");
    for line in ["restore backup.tar.gz", "restore backup.tar.gz --yes"] {
        assert!(text(&refused(&ann, line, 1, "bad_file")["message"]).contains("plain tar file"));
    }
    assert_eq!(ok(&ann, "daemon status")["running"], true);
}

#[test]
fn no_secret_is_written_over_the_home_itself() {
    let ann = Player::new("Ann");
    refused(&ann, "key export --output nowhere/ann.key", 1, "bad_file");
    assert!(!ann.home().key_file().exists());
    hot_seat(&ann, &["gnaqush"], 2);
    for file in ["home/key", "home/store/journal-1", "home/benben.toml"] {
        refused(&ann, &format!("backup {file} --yes"), 1, "bad_file");
        refused(&ann, &format!("key export --output {file} --yes"), 1, "bad_file");
    }
    assert!(!open_store(&ann).is_key_shared());
    assert_eq!(ok(&ann, "show")["ply"], 2);
}

#[test]
fn a_key_that_is_handed_over_is_marked_in_both_homes() {
    let (ann, laptop) = (Player::new("Ann"), Player::new("Ann"));
    fs::write(laptop.file("ann.key"), ann.text(&["key", "export"])).unwrap();
    ok(&laptop, "key import ann.key");
    let [here, there] = [&ann, &laptop].map(open_store);
    assert!(here.is_key_shared() && !here.is_doubtful());
    assert!(there.is_key_shared() && there.is_doubtful());
}

#[test]
fn a_home_that_was_moved_from_signs_nothing_unasked() {
    let (ann, bob) = (Player::new("Ann"), Player::new("Bob"));
    start_game(&[&ann, &bob], &["gnaqush"]);
    bob.stop();
    ok(&ann, "backup moving.tar --moving");
    ann.stop();
    refused(&ann, "move b2-c3", 1, "unsafe_to_sign");
}

#[cfg(unix)]
#[test]
fn an_export_that_does_not_fit_leaves_the_file_that_was_there() {
    let ann = Player::new("Ann");
    hot_seat(&ann, &["gnaqush"], 10);
    ok(&ann, "export --output game.json");
    let before = fs::read_to_string(ann.file("game.json")).unwrap();
    let mut limited = std::process::Command::new("sh");
    limited
        .args(["-c", r#"trap "" XFSZ; ulimit -f 1; exec "$@""#, "sh"])
        .arg(benben_tests::binary());
    limited
        .arg("--home")
        .arg(ann.home().dir())
        .args(["export", "--output"])
        .arg(ann.file("game.json"));
    let output = limited.output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write"), "{output:?}");
    assert_eq!(fs::read_to_string(ann.file("game.json")).unwrap(), before);
}

#[cfg(target_os = "linux")]
#[test]
fn a_store_that_can_write_nothing_still_opens_and_reads() {
    use std::process::Command;

    const STORE: &str = "BENBEN_TEST_FULL_STORE";
    if let Some(dir) = std::env::var_os(STORE) {
        let mut store = Store::open(dir.as_ref()).unwrap();
        let game = store.reader().games().unwrap()[0];
        assert!(store.entries(game).unwrap().len() > 10 && !store.is_doubtful());
        return store.close().unwrap();
    }
    let ann = Player::new("Ann");
    hot_seat(&ann, &["gnaqush"], 10);
    ann.stop();
    fs::remove_dir_all(ann.home().store_dir().join("index")).unwrap();
    // The limit holds for a whole process, so this test runs itself in another.
    let mut limited = Command::new("sh");
    limited.args(["-c", r#"trap "" XFSZ; ulimit -f 0; exec "$@""#, "sh"]);
    limited.arg(std::env::current_exe().unwrap()).arg("a_store_that_can_write_nothing");
    let output = limited.env(STORE, ann.home().store_dir()).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"), "{output:?}");
    assert_eq!(ok(&ann, "show")["ply"], 10);
}
