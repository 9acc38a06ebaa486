//! The questions that commands ask on a terminal.

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::net::UnixListener;

use benben_tests::{Player, Relay, binary, only_by_relay};
use portable_pty::{CommandBuilder, PtySize, native_pty_system};
use serde_json::json;

use crate::support::{finish, hot_seat};

/// Runs a command on a terminal, and answers its question. Gives its status and all that it showed.
fn answer(player: &Player, command: &str, reply: &str) -> (u32, String) {
    answer_after(player, command, || (), reply)
}

/// The same, with something that happens while the question stands.
fn answer_after(
    player: &Player,
    line: &str,
    meanwhile: impl FnOnce(),
    reply: &str,
) -> (u32, String) {
    let terminal = native_pty_system().openpty(PtySize::default()).unwrap();
    let mut builder = CommandBuilder::new(binary());
    builder.args(line.split(' '));
    builder.env("BENBEN_HOME", player.home().dir());
    let mut child = terminal.slave.spawn_command(builder).unwrap();
    drop(terminal.slave);
    let mut screen = BufReader::new(terminal.master.try_clone_reader().unwrap());
    let mut keyboard = terminal.master.take_writer().unwrap();
    let mut shown = Vec::new();
    while !shown.ends_with(b"[y/N]") && screen.read_until(b']', &mut shown).unwrap() > 0 {}
    meanwhile();
    writeln!(keyboard, "{reply}").unwrap();
    screen.read_to_end(&mut shown).unwrap();
    (child.wait().unwrap().exit_code(), String::from_utf8(shown).unwrap())
}

#[test]
fn a_yes_holds_only_for_the_game_that_was_asked_about() {
    for command in ["resign", "move pass"] {
        let ann = Player::new("Ann");
        let losing_pass = || {
            let id = hot_seat(&ann, &["eye-of-ra"], 0);
            ann.json(&["move", &id, "K4"]);
            ann.json(&["move", &id, "K3"]);
            id
        };
        let (asked, mut other) = (losing_pass(), String::new());
        let swap = || {
            finish(&ann, &asked);
            other = losing_pass();
        };
        let (_, shown) = answer_after(&ann, command, swap, "y");
        assert!(shown.contains(&asked[..6]), "{shown}");
        assert_eq!(ann.game(&other).ended_by, None, "{command}");
    }
}

#[test]
fn resigning_takes_a_yes() {
    let ann = Player::new("Ann");
    let id = hot_seat(&ann, &["gnaqush"], 0);
    assert_eq!(answer(&ann, "resign", "").0, 1);
    assert_eq!(ann.game(&id).ended_by, None);
    let (status, shown) = answer(&ann, "resign", "Y");
    assert!(status == 0 && shown.contains("Ann resigned"), "{shown}");
}

#[test]
fn an_older_daemon_is_restarted_on_a_yes() {
    let ann = Player::new("Ann");
    let lock = ann.home().lock().unwrap();
    let socket = UnixListener::bind(ann.home().socket().unwrap()).unwrap();
    let elder = std::thread::spawn(move || {
        let (mut stream, _) = socket.accept().unwrap();
        writeln!(stream, "{}", json!({ "api": 1, "version": "0.0.1", "pid": 0 })).unwrap();
        let request = BufReader::new(&stream).lines().next().unwrap().unwrap();
        writeln!(stream, "{}", json!({ "ok": null })).unwrap();
        drop((socket, lock));
        request
    });
    let (status, shown) = answer(&ann, "games", "y");
    assert!(elder.join().unwrap().contains("\"stop\""));
    assert!(status == 0 && shown.contains("0.0.1") && shown.contains("No games yet"), "{shown}");
    assert!(ann.pid().is_some());
}

#[test]
fn relays_are_asked_about_once_by_new_and_by_join() {
    let relay = Relay::start();
    let [ann, bob] = ["Ann", "Bob"].map(Player::new);
    for player in [&ann, &bob] {
        player.configure(&relay.setting());
    }
    let untouched = || assert_eq!(relay.connections().ever, 0);
    let (status, shown) = answer_after(&ann, "new gnaqush", untouched, "y");
    assert!(status == 0 && shown.contains("IP address"), "{shown}");
    let ticket = shown.split_whitespace().find(|word| word.starts_with("benben1")).unwrap();

    let (status, shown) = answer(&bob, &format!("join {}", only_by_relay(ticket)), "y");
    assert!(status == 0 && shown.contains("Use relays?"), "{shown}");
    for player in [&ann, &bob] {
        let (status, shown) = answer(player, "new gnaqush", "");
        assert!(status == 0 && !shown.contains("Use relays?"), "{shown}");
    }
}

#[test]
fn a_no_to_relays_is_kept_and_a_game_against_a_bot_does_not_ask() {
    let (relay, ann) = (Relay::start(), Player::new("Ann"));
    ann.configure(&relay.setting());
    let (_, shown) = answer(&ann, "new gnaqush --bot easy", "");
    assert!(!shown.contains("Use relays?"), "{shown}");
    let (status, shown) = answer(&ann, "new gnaqush", "");
    assert!(status == 0 && shown.contains("benben join"), "{shown}");
    assert_eq!(ann.json(&["mailbox", "status"])["enabled"], false);
    assert_eq!(relay.connections().ever, 0);
}
