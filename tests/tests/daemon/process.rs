//! The daemon as a Unix process: frozen, cut off, hung up on, or started by a busy caller.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::net::UnixListener;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use benben_api::{Client, Code, call};
use benben_tests::{Player, binary, start_game};
use rustix::process::{Pid, Signal, getsid, kill_process};
use serde_json::json;
use signal_hook::consts::SIGHUP;

use crate::{move_once, text};

fn pid_of(player: &Player) -> Pid {
    Pid::from_raw(player.start().pid.try_into().unwrap()).unwrap()
}

fn fifo(player: &Player, name: &str) -> std::path::PathBuf {
    let path = player.file(name);
    assert!(Command::new("mkfifo").arg(&path).status().unwrap().success());
    path
}

#[test]
fn a_frozen_daemon_is_named_to_new_and_waiting_clients() {
    let ann = Player::new("Ann");
    let (pid, mut waiting) = (pid_of(&ann), ann.client());
    kill_process(pid, Signal::STOP).unwrap();
    let in_call = waiting.call(call::Status {}).map(drop);
    let commands: [&[&str]; 3] = [&["games"], &["daemon", "status"], &["daemon", "stop"]];
    let failures = commands.map(|command| ann.fails(command));
    kill_process(pid, Signal::CONT).unwrap();

    assert_eq!(in_call.unwrap_err().code, Code::DAEMON);
    for failure in failures {
        assert_eq!(failure["code"], "daemon");
        assert!(text(&failure["message"]).contains(&format!("process {pid}")), "{failure}");
    }
    assert_eq!(pid_of(&ann), pid);
}

#[test]
fn a_daemon_that_does_not_answer_still_ends_with_its_player() {
    let ann = Player::new("Ann");
    let pid = pid_of(&ann);
    let lock = File::open(ann.home().lock_file()).unwrap();
    kill_process(pid, Signal::STOP).unwrap();
    drop(ann);
    let has_ended = lock.try_lock_shared().is_ok();
    if !has_ended {
        kill_process(pid, Signal::KILL).unwrap();
    }
    assert!(has_ended);
}

#[test]
fn a_long_call_goes_on_while_the_daemon_greets() {
    let ann = Player::new("Ann");
    let socket = UnixListener::bind(ann.home().socket().unwrap()).unwrap();
    let slow = std::thread::spawn(move || {
        let greet = || {
            let (mut stream, _) = socket.accept().unwrap();
            writeln!(stream, "{}", json!({ "api": 1, "version": "0.1.0", "pid": 1 })).unwrap();
            stream
        };
        // The reply is split around two of the client's checks.
        let mut caller = greet();
        write!(caller, "{{\"ok\":").unwrap();
        let _checks = (greet(), greet());
        writeln!(caller, "[]}}").unwrap();
        (socket, caller)
    });
    let mut client = Client::connect(ann.home()).unwrap().unwrap();
    assert!(client.call(call::Hubs {}).unwrap().is_empty());
    slow.join().unwrap();
}

#[test]
fn a_socket_that_was_removed_or_replaced_is_made_again() {
    let ann = Player::new("Ann");
    let (pid, socket) = (pid_of(&ann), ann.home().socket().unwrap());
    fs::remove_file(&socket).unwrap();
    assert_eq!(ann.json(&["daemon", "status"])["pid"], pid.as_raw_pid());

    fs::write(ann.file("junk"), "").unwrap();
    fs::rename(ann.file("junk"), &socket).unwrap();
    ann.json(&["daemon", "stop"]);
    assert!(!ann.home().is_locked());
}

#[test]
fn a_daemon_that_lost_its_lock_ends_before_the_next_opens_the_store() {
    let ann = Player::new("Ann");
    let first = pid_of(&ann);
    fs::remove_dir_all(ann.home().lock_file().parent().unwrap()).unwrap();
    assert_ne!(pid_of(&ann), first);
    let log = ann.log();
    assert!(log.contains("stopped") && log.rfind("stopped") < log.rfind("started"), "{log}");
    assert!(!log.contains("damaged"), "{log}");
}

#[test]
fn a_socket_that_cannot_be_reached_is_not_taken_for_no_daemon() {
    let ann = Player::new("Ann");
    let socket = ann.home().socket().unwrap();
    std::os::unix::fs::symlink(&socket, &socket).unwrap();
    let failure = ann.fails(&["daemon", "status"]);
    assert!(text(&failure["message"]).starts_with("cannot connect to"), "{failure}");
}

#[test]
fn a_daemon_that_dies_at_its_start_is_quoted() {
    let ann = Player::new("Ann");
    // `ls` stands in for a program that fails before it can say why in JSON.
    let failure = benben_api::launch("ls".as_ref(), ann.home(), &[]).unwrap_err();
    assert!(
        failure.message.contains("exit status") && failure.message.contains("ls: "),
        "{failure}"
    );
}

#[test]
fn a_background_daemon_keeps_neither_its_callers_files_nor_its_session() {
    let ann = Player::new("Ann");
    let mut shell = Command::new("sh");
    shell.args(["-c", r#""$0" games 7>&1 >/dev/null"#]).arg(binary());
    // This returns only once every copy of the pipe is closed.
    let output = shell.env("BENBEN_HOME", ann.home().dir()).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let pid = pid_of(&ann);
    assert_eq!(getsid(Some(pid)).unwrap(), pid);
}

#[test]
fn a_hang_up_stops_a_hub_unless_it_was_ignored() {
    // The tests may run under `nohup`. A child inherits an ignored signal, but not a handled one.
    signal_hook::flag::register(SIGHUP, Arc::new(AtomicBool::new(false))).unwrap();
    for (wrapper, survives) in [("nohup", true), ("env", false)] {
        let hub = Player::new("Hub");
        let mut command = Command::new(wrapper);
        command.arg(binary()).args(["--json", "hub", "--home"]).arg(hub.home().dir());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        let pid = Pid::from_child(&child);
        kill_process(pid, Signal::HUP).unwrap();
        if survives {
            assert_eq!(hub.json(&["daemon", "status"])["pid"], child.id());
            hub.stop();
        }
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn a_restart_with_bad_settings_leaves_the_daemon_running() {
    let ann = Player::new("Ann");
    let pid = pid_of(&ann);
    assert_eq!(ann.fails(&["daemon", "restart", "--listen", "4747"])["code"], "usage");
    ann.configure("log = \"loud\"");
    assert_eq!(ann.fails(&["daemon", "restart"])["code"], "bad_config");
    assert_eq!(pid_of(&ann), pid);
}

#[test]
fn a_tilde_in_the_home_is_expanded_unless_a_key_lies_under_one() {
    let ann = Player::new("Ann");
    let located = || {
        let mut command = ann.command();
        command.env("HOME", ann.file("user")).args(["--json", "--home=~/games", "config", "path"]);
        let paths: serde_json::Value =
            serde_json::from_slice(&command.output().unwrap().stdout).unwrap();
        text(&paths["home"])
    };
    assert_eq!(located(), ann.file("user/games").to_str().unwrap());
    fs::create_dir_all(ann.file("~/games")).unwrap();
    fs::write(ann.file("~/games/key"), "").unwrap();
    assert!(located().ends_with("/~/games"));
}

#[test]
fn alerts_wait_for_slow_hooks_which_end_with_their_children() {
    const GAMES: usize = 70;
    let (ann, bob) = (Player::new("Ann"), Player::new("Bob"));
    let (told, gate) = (fifo(&bob, "told"), fifo(&bob, "gate"));
    let [held_open, mut opener] =
        [&told, &gate].map(|path| File::options().read(true).write(true).open(path).unwrap());
    let mut told_of = BufReader::new(File::open(&told).unwrap());
    // Each hook's child holds `told` open until it is let through the gate.
    let script = r#"(echo "$BENBEN_GAME_ID"; read -r _ < "$1") > "$0"; :"#;
    bob.configure(&format!(
        "[notify]\ndesktop = false\ncommand = [\"sh\", \"-c\", {script:?}, {told:?}, {gate:?}]"
    ));
    let mut untold = Vec::from_iter((0..GAMES).map(|_| start_game(&[&ann, &bob], &["gnaqush"])));
    for id in &untold {
        move_once(&ann, id);
        bob.wait_for(id, |game| game.waiting_on_me);
    }

    opener.write_all(&[b'\n'; 10]).unwrap();
    for id in told_of.by_ref().lines().take(GAMES) {
        untold.retain(|other| other != id.as_ref().unwrap());
    }
    assert!(untold.is_empty(), "{untold:?}");
    drop(held_open);
    bob.stop();
    assert_eq!(told_of.read(&mut [0]).unwrap(), 0);
}
