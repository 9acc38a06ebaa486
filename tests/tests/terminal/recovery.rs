//! Daemons that go away, windows that change, and every way of ending.

use benben_api::Home;
use benben_tests::{Player, start_game};
use benben_tui::{Look, Start};
use portable_pty::CommandBuilder;
use rustix::process::Signal;

use crate::hands::sees_move;
use crate::pty::Tui;

#[test]
fn two_clients_of_one_daemon_come_back_after_it_restarts() {
    let (ann, bo) = (Player::new("Ann"), Player::new("Bo"));
    let id = start_game(&[&ann, &bo], &["eye-of-ra"]);
    let (mut board, mut home) = (Tui::run(&ann, &["open", &id]), Tui::run(&ann, &[]));
    home.sees("Waiting on you");
    board.sees("Your move.").press("\r").sees("Your move was delivered");
    home.sees("Bo to move");

    ann.kill();
    board.sees("reconnecting");
    home.sees("reconnecting");
    bo.json(&["move", &id, "K3"]);
    bo.json(&["chat", &id, "still there?"]);
    assert!(ann.pid().is_none(), "a client that is left alone must not undo `daemon stop`");
    ann.start();
    sees_move(board.sees("Bo: still there?"), 2, "K3");
    home.sees("Waiting on you");

    // A move needs the daemon, and so starts it.
    ann.stop();
    board.sees("reconnecting").press(":K6\r");
    sees_move(&board, 3, "K6");
}

#[test]
fn the_board_follows_the_size_of_the_window() {
    let ann = Player::new("Ann");
    let mut tui = Tui::run(&ann, &["learn", "eye-of-ra"]);
    tui.sees("A B C").resize(120, 40).sees("A   B   C");
    tui.resize(50, 10).sees("needs a window").resize(80, 24).sees("A B C").sees("q quit");
    tui.click_at((22, 20)).sees("Well done");
}

#[test]
fn the_terminal_is_restored_after_every_kind_of_exit() {
    let ann = Player::new("Ann");
    let begin = || {
        let mut tui = Tui::run(&ann, &["learn"]);
        tui.sees("q quit");
        tui
    };
    for keys in ["q", "\x03", "\r:half a move\x03"] {
        assert!(begin().press(keys).ends_cleanly(), "{keys:?}");
    }
    for signal in [Signal::TERM, Signal::INT, Signal::HUP] {
        assert!(begin().signal(signal).ends_cleanly(), "{signal:?}");
    }
}

/// The test runs itself again in a terminal, as a client whose way to the daemon panics.
#[test]
fn the_terminal_is_restored_after_a_panic() {
    const INNER: &str = "BENBEN_TEST_PANIC_IN";
    if let Some(home) = std::env::var_os(INNER) {
        let launch = || panic!("the way to the daemon broke");
        return benben_tui::run(Home::at(home), launch, Start::Learn(None), Look::from_env())
            .unwrap();
    }
    let ann = Player::new("Ann");
    let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
    command.args(["--exact", "recovery::the_terminal_is_restored_after_a_panic", "--nocapture"]);
    command.env(INNER, ann.home().dir());
    command.env("RUST_BACKTRACE", "0");
    let mut tui = Tui::spawn(command);
    assert!(!tui.sees("q quit").click("Benben").ends_cleanly());
    tui.sees("the way to the daemon broke");
}

#[test]
fn a_move_made_just_before_leaving_is_not_lost() {
    let ann = Player::new("Ann");
    let mut tui = Tui::run(&ann, &["play", "eye-of-ra", "--guest", "Bo"]);
    assert!(tui.sees("Ann to move").press(":K4\r:K3\rq").ends_cleanly());
    assert_eq!(ann.json(&["show"])["moves"], serde_json::json!(["K4", "K3"]));
}

#[test]
fn with_no_terminal_the_message_names_the_plain_commands() {
    let ann = Player::new("Ann");
    for command in ["play", "open", "learn"] {
        let output = ann.run(&[command]);
        let words = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && words.contains("benben demo"), "{output:?}");
    }
    assert!(ann.pid().is_none());
}

#[test]
fn a_wrong_id_is_reported_plainly() {
    let ann = Player::new("Ann");
    let mut tui = Tui::run(&ann, &["open", "abcdef"]);
    assert!(!tui.sees("abcdef").ends_cleanly());
}
