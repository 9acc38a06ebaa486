//! Knocking through a daemon of the first release, which leaves the waiting to its client.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::UnixListener;

use benben_tests::Player;
use serde_json::{Value, json};

use crate::support::{hot_seat, ok};

#[test]
fn a_knock_is_repeated_until_the_ticket_comes() {
    let (ann, bo) = (Player::new("Ann"), Player::new("Bo"));
    hot_seat(&ann, &["gnaqush"], 0);
    let game = ok(&ann, "show");
    let replies = [
        json!({ "ok": { "words": "amber fox river", "ticket": null } }),
        json!({ "error": { "code": "bad_request", "message": "unknown variant `enter`" } }),
        json!({ "ok": { "words": "amber fox river", "ticket": null } }),
        json!({ "ok": { "words": "amber fox river", "ticket": "benben1abc" } }),
        json!({ "ok": game }),
    ];
    let _lock = bo.home().lock().unwrap();
    let socket = UnixListener::bind(bo.home().socket().unwrap()).unwrap();
    let daemon = std::thread::spawn(move || {
        let (stream, _) = socket.accept().unwrap();
        let greeting = json!({ "api": 1, "version": env!("CARGO_PKG_VERSION"), "pid": 0 });
        writeln!(&stream, "{greeting}").unwrap();
        let answer = |(reply, line): (&Value, std::io::Result<String>)| {
            writeln!(&stream, "{reply}").unwrap();
            serde_json::from_str(&line.unwrap()).unwrap()
        };
        replies.iter().zip(BufReader::new(&stream).lines()).map(answer).collect::<Vec<Value>>()
    });

    assert_eq!(ok(&bo, "knock 3f9a --seat 1")["id"], game["id"]);
    let calls = daemon.join().unwrap();
    let kinds = Vec::from_iter(calls.iter().map(|call| &call["call"]));
    assert_eq!(kinds, ["knock", "enter", "knock", "knock", "join"]);
    assert_eq!((&calls[4]["ticket"], &calls[4]["seat"]), (&json!("benben1abc"), &json!("1")));
}
