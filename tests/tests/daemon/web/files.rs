//! Plain requests, and the bounds on them.

use std::fs;
use std::io::{Read, Write};

use flate2::read::GzDecoder;
use serde_json::{Value, json};

use super::{Host, INDEX, player_with_page, read_until_closed};

#[test]
fn a_file_is_compressed_for_those_who_ask_and_sent_again_only_if_it_has_changed() {
    let host = Host::new();
    let plain = host.guests.ask("GET /?any", &[("accept-encoding", "br, gzip;q=0")]);
    assert_eq!(plain.body, INDEX.as_bytes());
    assert_eq!(plain.headers["content-type"], "text/html; charset=utf-8");
    assert_eq!(host.guests.ask("HEAD /", &[]).body, b"");

    let packed = host.guests.ask("GET /index.html", &[("accept-encoding", "br, gzip")]);
    let mut unpacked = String::new();
    GzDecoder::new(&packed.body[..]).read_to_string(&mut unpacked).unwrap();
    assert_eq!((unpacked.as_str(), packed.headers["content-encoding"].as_str()), (INDEX, "gzip"));

    let again = || host.guests.ask("GET /", &[("if-none-match", &plain.headers["etag"])]);
    assert_eq!((again().status, again().body), (304, Vec::new()));
    fs::write(host.player.file("page/index.html"), "new").unwrap();
    assert_eq!((again().status, again().body), (200, b"new".to_vec()));
}

#[test]
fn every_answer_has_a_strict_policy() {
    let host = Host::of(player_with_page("Ada", "mailbox.relays = ['ws://127.0.0.1:9/r']"));
    for (address, reach) in [(&host.own, "'self'"), (&host.guests, "'self' wss: ws://127.0.0.1:9")]
    {
        for path in ["/", "/missing"] {
            let headers = address.get(path).headers;
            let policy = Vec::from_iter(headers["content-security-policy"].split("; "));
            for rule in [
                "default-src 'none'",
                "script-src 'self' 'wasm-unsafe-eval'",
                "style-src 'self'",
                "frame-ancestors 'none'",
                &format!("connect-src {reach}"),
            ] {
                assert!(policy.contains(&rule), "{rule} is not in {policy:?}");
            }
            assert_eq!(headers["x-content-type-options"], "nosniff");
            assert_eq!(headers["referrer-policy"], "no-referrer");
        }
    }
}

#[test]
fn each_listener_says_whose_page_it_is() {
    let host = Host::new();
    fs::write(host.player.file("page/site.json"), "{}").unwrap();
    let [own, guests] = [&host.own, &host.guests]
        .map(|address| serde_json::from_slice::<Value>(&address.get("/site.json").body).unwrap());
    assert_eq!((&own["own"], &own["peer_id"]), (&json!(true), &Value::Null));
    let peer_id = host.player.start().peer_id;
    let expected =
        json!({"version": 1, "own": false, "peer_id": peer_id, "hub": false, "relays": []});
    assert_eq!(guests, expected);
}

#[test]
fn only_the_files_beside_the_page_are_served() {
    let host = Host::new();
    fs::create_dir(host.player.file("page/inner")).unwrap();
    for name in ["page/.hidden", "page/inner/file", "outside"] {
        fs::write(host.player.file(name), "private").unwrap();
    }
    let absolute = format!("/{}", host.player.file("outside").display());
    for path in
        ["/.hidden", "/inner", "/inner/file", "/../outside", "/%2e%2e%2foutside", "/..", &absolute]
    {
        assert_eq!(host.guests.get(path).status, 404, "{path}");
    }
    assert_eq!(host.guests.ask("POST /", &[]).status, 405);
}

#[test]
fn another_websites_name_gets_nothing() {
    let host = Host::of(player_with_page("Ada", "web.url = 'https://club.invalid/'"));
    for (name, own, guests) in [
        ("localhost:8000", 200, 200),
        ("192.168.1.2:4750", 421, 200),
        ("[fd00::1]:4750", 421, 200),
        ("Teacher.local", 421, 200),
        ("club.invalid", 421, 200),
        ("other.invalid", 421, 421),
        ("127.0.0.1.other.invalid", 421, 421),
        ("", 421, 421),
    ] {
        let statuses =
            [&host.own, &host.guests].map(|it| it.ask("GET /", &[("host", name)]).status);
        assert_eq!(statuses, [own, guests], "{name}");
    }
}

#[test]
fn a_head_that_is_too_long_or_never_ends_is_cut_off() {
    let host = Host::new();
    assert_eq!(host.guests.ask("GET /", &[("cookie", &"a".repeat(8_000))]).status, 200);
    let head = format!("GET / HTTP/1.1\r\nhost: {}\r\ncookie: ", host.guests.0);
    let (mut long, mut slow) = (host.guests.connect(), host.guests.connect());
    // The daemon may hang up before all of it is written.
    let _ = long.write_all(format!("{head}{}\r\n\r\n", "a".repeat(40_000)).as_bytes());
    slow.write_all(head.as_bytes()).unwrap();
    for stream in [long, slow] {
        assert!(!read_until_closed(stream).starts_with(b"HTTP/1.1 200"));
    }
}

#[test]
fn a_listener_that_is_full_hangs_up_and_leaves_the_other_alone() {
    let host = Host::new();
    let origin = host.own.origin();
    let held = [(); 64].map(|()| {
        let mut socket = host.own.upgrade("/calls", &[("origin", &origin)]).unwrap();
        socket.send(host.secret.as_str().into()).unwrap();
        socket
    });
    let mut one_more = host.own.connect();
    let _ = one_more.write_all(b"GET / HTTP/1.1\r\nhost: localhost\r\n\r\n");
    assert_eq!(read_until_closed(one_more), b"");
    assert_eq!(host.guests.get("/").status, 200);
    drop(held);
}
