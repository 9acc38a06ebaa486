//! The control socket, and the ways in which starting a daemon can go wrong.

use std::io::{BufRead, BufReader, Write};

use benben_api::Client;
use benben_api::call::MAX_LINE_BYTES;
use benben_platform::socket::{Address, Stream};
use benben_tests::Player;
use serde_json::Value;

use crate::{players, text};

struct Raw(BufReader<Stream>);

impl Raw {
    fn connect(player: &Player) -> Self {
        player.start();
        let mut raw =
            Self(BufReader::new(Address::of(player.home().dir()).connect().unwrap().unwrap()));
        assert_eq!(raw.read()["api"], 1);
        raw
    }

    fn read(&mut self) -> Value {
        let mut line = String::new();
        self.0.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    fn ask(&mut self, line: &[u8]) -> Value {
        // The daemon stops reading a line that is too long.
        let _ = self.0.get_mut().write_all(&[line, b"\r\n"].concat());
        self.read()
    }
}

#[cfg(unix)]
fn mode(path: &std::path::Path) -> u32 {
    use std::os::unix::fs::PermissionsExt;
    path.metadata().unwrap().permissions().mode() & 0o777
}

#[cfg(unix)]
#[test]
fn the_key_and_the_socket_are_the_owners_alone() {
    let [ada] = players();
    ada.json(&["games"]);
    assert_eq!(mode(&ada.home().key_file()), 0o600);
    assert_eq!(mode(&ada.home().socket().unwrap()), 0o600);
    assert_eq!(mode(&ada.home().store_dir()), 0o700);
}

#[test]
fn a_second_daemon_is_refused_and_the_first_goes_on() {
    let [ada] = players();
    let first = ada.start();
    assert!(text(&ada.fails(&["daemon", "run"])["message"]).contains("already running"));
    assert_eq!(ada.start().pid, first.pid);
}

#[test]
fn commands_that_race_to_start_the_daemon_all_reach_the_same_one() {
    let [ada] = players();
    let pids = std::thread::scope(|scope| {
        [(); 6].map(|()| scope.spawn(|| ada.start().pid)).map(|thread| thread.join().unwrap())
    });
    assert_eq!(pids, [pids[0]; 6]);
}

#[test]
fn a_stale_socket_is_replaced_and_the_key_and_ports_are_kept() {
    let [ada] = players();
    let first = ada.start();
    ada.kill();
    assert!(cfg!(windows) || ada.home().socket().unwrap().exists());
    assert_eq!(ada.json(&["daemon", "status"])["running"], false);
    let second = ada.start();
    assert_eq!((second.key, second.addresses), (first.key, first.addresses));
}

#[cfg(unix)]
#[test]
fn sigterm_stops_the_daemon_cleanly() {
    let [ada] = players();
    ada.start();
    ada.stop();
    assert!(!ada.home().socket().unwrap().exists());
    assert!(ada.log().trim_end().ends_with("stopped"), "{}", ada.log());
}

#[test]
fn a_port_in_use_is_named() {
    let [ada] = players();
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("/ip4/127.0.0.1/tcp/{}", taken.local_addr().unwrap().port());
    let message = text(&ada.fails(&["daemon", "start", "--listen", &address])["message"]);
    assert!(message.contains(&address) && message.contains("in use"), "{message}");
}

#[cfg(unix)]
#[test]
fn a_home_too_deep_for_a_socket_works() {
    let [ada] = players();
    let deep = benben_api::Home::at(ada.file(&"deep".repeat(40)));
    let dir = deep.dir().to_str().unwrap();
    ada.json(&[
        "--home",
        dir,
        "daemon",
        "start",
        "--no-discovery",
        "--listen",
        "/ip4/127.0.0.1/tcp/0",
    ]);
    let games = ada.run(&["--home", dir, "--json", "games"]);
    Client::connect(&deep).unwrap().unwrap().stop(&deep).unwrap();
    assert_eq!(String::from_utf8(games.stdout).unwrap().trim(), "[]");
}

#[test]
fn a_bad_config_is_named_with_its_line() {
    let [ada] = players();
    ada.configure("colour = true");
    let error = ada.fails(&["games"]);
    assert_eq!(error["code"], "bad_config");
    assert!(text(&error["message"]).contains("line 5 (colour = true): unknown key"), "{error}");
}

#[test]
fn a_bad_request_is_refused_and_the_connection_goes_on() {
    let [ada] = players();
    let mut raw = Raw::connect(&ada);
    let deep = format!(r#"{{"version":1,"call":"show","id":{}}}"#, "[".repeat(100_000));
    for bad in [
        &b"hello"[..],
        b"\xff\xfe",
        br#"{"call":"games"}"#,
        br#"{"version":1,"call":"fly"}"#,
        deep.as_bytes(),
    ] {
        assert_eq!(raw.ask(bad)["error"]["code"], "bad_request");
    }
    assert_eq!(raw.ask(br#"{"version":2,"call":"fly"}"#)["error"]["code"], "old_daemon");
    assert_eq!(raw.ask(br#"{"version":1,"call":"games"}"#)["ok"], serde_json::json!([]));
    assert_eq!(raw.ask(&vec![b'x'; MAX_LINE_BYTES + 1])["error"]["code"], "limit");
}

#[test]
fn a_client_past_the_limit_is_told_so() {
    let [ada] = players();
    ada.start();
    let connect = || Client::connect(ada.home());
    let clients: Vec<_> = (0..300).map_while(|_| connect().ok()).collect();
    assert!((250..=256).contains(&clients.len()), "{}", clients.len());
    let refusal = (0..10).map(|_| connect()).collect::<Result<Vec<_>, _>>().unwrap_err();
    assert_eq!(refusal.code, benben_api::Code::LIMIT);
}
