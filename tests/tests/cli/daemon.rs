//! The commands around the daemon, and the fields that scripts rely on.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use benben_tests::{Player, start_game};
use serde_json::{Value, json};

use crate::support::{hot_seat, ok, parsed, refused, text, write};

const GAME_FIELDS: &str = "ply status to_move legal winners digest board details id game options \
    players my_seat moves clocks ended_by grade sealed_by";

#[test]
fn the_daemon_starts_and_stops_on_request() {
    let ann = Player::new("Ann");
    let stopped = json!({ "running": false, "pid": null, "peer_id": null, "addresses": [] });
    assert_eq!(ok(&ann, "daemon status"), stopped);
    let started = ok(&ann, "daemon start --no-discovery --listen /ip4/127.0.0.1/tcp/0");
    assert_eq!(started["addresses"].as_array().unwrap().len(), 1, "{started}");
    assert_eq!(ok(&ann, "daemon start")["pid"], started["pid"]);
    refused(&ann, "daemon run", 1, "home");
    let restarted = ok(&ann, "daemon restart");
    assert_ne!(restarted["pid"], started["pid"]);
    assert_eq!(restarted["peer_id"], started["peer_id"]);
    for list in ["games", "lobby", "peers", "friends", "challenges", "hub list"] {
        assert_eq!(ok(&ann, list), json!([]), "{list}");
    }
    assert_eq!(ok(&ann, "daemon stop"), stopped);
    assert_eq!(ok(&ann, "daemon stop"), stopped);
    assert_eq!(ann.pid(), None);
}

#[test]
fn a_game_is_played_by_commands_alone() {
    let (ann, bob) = (Player::new("Ann"), Player::new("Bob"));
    let offered = ok(&ann, "new gnaqush --seats in-order --clock 3d/move");
    assert_eq!(ok(&ann, "show")["status"], "open");
    refused(&ann, "wait --ply 0 --timeout 0", 1, "timeout");
    let (front, back) = text(&offered["ticket"]).split_at(70);
    write(&bob.file("mail.txt"), format!("> benben join {front}\r\n> {back}\r\n"));
    assert_eq!(ok(&bob, "join mail.txt")["id"], offered["id"]);

    let waiter = bob.command().args(["wait", "--json"]).stdout(Stdio::piped()).spawn().unwrap();
    assert_eq!(ok(&ann, "wait")["my_seat"], 0);
    let prefix = &text(&offered["id"])[..4];
    let moved = ok(&ann, &format!("move {prefix} b2 c3 --ply 0"));
    assert!(GAME_FIELDS.split(' ').all(|field| moved.get(field).is_some()), "{moved}");
    assert_eq!(ok(&ann, "move b2c3 --ply 0")["moves"], json!(["b2-c3"]));
    assert_eq!(parsed(&waiter.wait_with_output().unwrap()).1["digest"], moved["digest"]);

    refused(&ann, "move c3-d4", 1, "not_your_turn");
    refused(&bob, "move g7-f6 --ply 7", 1, "stale_ply");
    refused(&bob, "resign", 1, "needs_confirmation");
    assert_eq!(ok(&bob, "resign --yes")["ended_by"], "resignation");
    assert_eq!(ok(&ann, "wait --ply 99")["winners"], json!([0]));
}

#[test]
fn show_says_where_my_move_is_and_who_is_connected() {
    let (ann, bob) = (Player::new("Ann"), Player::new("Bob"));
    let id = start_game(&[&ann, &bob], &["gnaqush"]);
    bob.stop();
    ann.wait_for(&id, |game| !game.players[1].connected);
    let alone = ann.text(&["move", "b2-c3"]);
    assert!(
        alone.contains("only on this computer") && alone.contains("Bob  not connected"),
        "{alone}"
    );
    bob.start();
    ann.wait_for(&id, |game| game.delivery_line().is_some_and(|line| line.contains("delivered")));
    let together = ann.text(&["show"]);
    assert!(together.contains("delivered") && together.contains("Bob  connected"), "{together}");
}

#[test]
fn accept_and_decline_answer_whatever_is_waiting() {
    let (ann, bob) = (Player::new("Ann"), Player::new("Bob"));
    let id = start_game(&[&ann, &bob], &["gnaqush"]);
    refused(&bob, "accept", 1, "not_found");
    ok(&ann, "move b2-c3");
    ok(&ann, "takeback");
    bob.wait_for(&id, |game| !game.proposals.is_empty());
    assert_eq!(ok(&bob, "decline")["ply"], 1);
    ok(&ann, "draw");
    bob.wait_for(&id, |game| game.proposals.len() == 2);
    assert_eq!(ok(&bob, "accept")["ended_by"], "agreement");

    ann.wait_for(&id, |game| game.grade.is_some());
    let rematch = ok(&ann, "rematch");
    bob.follow(None, |_| (ok(&bob, "challenges") != json!([])).then_some(()));
    assert_eq!(ok(&bob, "accept ann")["id"], rematch["id"]);
}

#[test]
fn a_waiting_room_starts_with_those_admitted() {
    let (ann, bob) = (Player::new("Ann"), Player::new("Bob"));
    let offered = ok(&ann, "new gnaqush --players 4 --waiting-room");
    let id = text(&offered["id"]);
    ok(&bob, &format!("join {}", text(&offered["ticket"])));
    let game = ann.wait_for(id, |game| !game.waiting.is_empty());
    assert!(ann.text(&["show"]).contains("benben admit"));
    ok(&ann, &format!("admit {}", game.waiting[0].key.fingerprint()));
    ok(&ann, "add --bot easy");
    ok(&ann, "start");
    assert_eq!(ok(&bob, "wait --ply 0")["players"].as_array().unwrap().len(), 3);
}

#[test]
fn events_open_with_every_game_and_outlast_a_restart() {
    let ann = Player::new("Ann");
    let id = hot_seat(&ann, &["gnaqush"], 1);
    let mut events =
        ann.command().args(["events", "--json"]).stdout(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(events.stdout.take().unwrap()).lines();
    let mut stream = lines.map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
    let opening = stream.next().unwrap();
    assert_eq!((text(&opening["event"]), text(&opening["id"])), ("game", &*id));
    assert_eq!(stream.next().unwrap()["event"], "ready");
    ok(&ann, "daemon restart");
    assert!(stream.any(|event| event["event"] == "ready"));
    ok(&ann, "chat good luck");
    assert!(stream.any(|event| event["text"] == "good luck"));
    ok(&ann, "daemon stop");
    assert_eq!(stream.last().unwrap()["error"]["code"], "daemon");
    assert_eq!(events.wait().unwrap().code(), Some(1));
    assert_eq!(ann.pid(), None);
}

#[cfg(unix)]
#[test]
fn an_older_daemon_is_named_with_the_way_to_replace_it() {
    use std::io::Write;
    use std::os::unix::net::UnixListener;

    use crate::support::ask;

    let ann = Player::new("Ann");
    let socket = UnixListener::bind(ann.home().socket().unwrap()).unwrap();
    let elder = std::thread::spawn(move || {
        let unknown = json!({ "error": { "code": "bad_request", "message": "unknown call" } });
        for reply in [json!({ "ok": [] }), unknown] {
            let (mut stream, _) = socket.accept().unwrap();
            writeln!(stream, "{}", json!({ "api": 1, "version": "0.0.1", "pid": 0 })).unwrap();
            BufReader::new(&stream).read_line(&mut String::new()).unwrap();
            writeln!(stream, "{reply}").unwrap();
        }
    });
    let output = ann.run(&["games", "--json"]);
    assert_eq!(parsed(&output), (0, json!([])));
    let warning = String::from_utf8(output.stderr).unwrap();
    assert!(warning.contains("0.0.1") && warning.contains("benben daemon restart"), "{warning}");
    assert_eq!(ask(&ann, "doctor").1["error"]["code"], "old_daemon");
    elder.join().unwrap();
}
