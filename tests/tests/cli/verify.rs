//! `verify`, as an organiser uses it: in a home with no key and no daemon.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use benben_tests::Player;
use serde_json::{Value, json};

use crate::support::{ask, finish, hot_seat, ok, parsed, refused, text, utf16, with_input, write};

const FORMULA: &str = "=HYPERLINK(1)";

/// `early` and `whole` are one game. `fork` is the same game, played otherwise in a copied home.
static RECORDS: LazyLock<BTreeMap<&str, String>> = LazyLock::new(|| {
    let (host, copy) = (Player::new(FORMULA), Player::new("Copy"));
    let id = hot_seat(&host, &["gnaqush", "--label", "Cup, round 2", "-o", "leap=on"], 6);
    let export = |player: &Player, id: &str| player.text(&["export", id]);
    let early = export(&host, &id);
    ok(&host, "backup home.tar");
    copy.json(&["restore", host.file("home.tar").to_str().unwrap()]);
    let legal = host.game(&id).position.legal;
    ok(&host, &format!("move {}", legal[0]));
    ok(&copy, "trust");
    ok(&copy, &format!("move {}", legal[1]));
    finish(&host, &id);
    let other = export(&host, &hot_seat(&host, &["gnaqush"], 6));
    [
        ("early", early),
        ("whole", export(&host, &id)),
        ("fork", export(&copy, &id)),
        ("other", other),
    ]
    .into()
});

fn organiser() -> Player {
    let organiser = Player::new("Organiser");
    RECORDS.iter().for_each(|(name, record)| write(&organiser.file(name), record));
    organiser
}

fn record(name: &str) -> Value {
    serde_json::from_str(&RECORDS[name]).unwrap()
}

/// The place among the entries of the link for a ply.
fn link(record: &Value, ply: usize) -> usize {
    let entries = record["entries"].as_array().unwrap().iter().enumerate();
    entries.filter(|(_, entry)| entry["body"].get("link").is_some()).nth(ply - 1).unwrap().0
}

fn column(items: &Value, field: &str) -> Value {
    items.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

#[test]
fn a_record_verifies_however_it_was_saved() {
    let organiser = organiser();
    let clean = ok(&organiser, "verify whole")[0].take();
    assert_eq!((&clean["valid"], &clean["grade"]), (&json!(true), &json!("proved")));
    assert_eq!((&clean["winners"], &clean["my_seat"]), (&json!([1]), &Value::Null));
    assert_eq!(ok(&organiser, "verify whole --seals-only")[0], clean);
    let resaved = utf16(&format!("{:#}", record("whole")).replace('\n', "\r\n"));
    let piped = with_input(organiser.command().args(["verify", "-", "--json"]), &resaved);
    assert_eq!(parsed(&piped).1[0]["digest"], clean["digest"]);
    assert!(!organiser.home().key_file().exists());
}

#[test]
fn tampering_is_refused_with_its_ply_and_cause() {
    type Change = fn(&mut Vec<Value>, usize);
    let changes: [(Change, &str, u32); 4] = [
        (|entries, at| entries[at]["body"]["link"]["spent_ms"] = json!(1), "bad_signature", 3),
        (|entries, at| drop(entries.remove(at)), "missing_entry", 3),
        (|entries, at| entries.swap(at, at + 1), "out_of_order", 3),
        (|entries, at| entries[at] = record("other")["entries"][at].take(), "foreign_entry", 3),
    ];
    let organiser = organiser();
    for (change, code, ply) in changes {
        let mut tampered = record("whole");
        let at = link(&tampered, 3);
        change(tampered["entries"].as_array_mut().unwrap(), at);
        write(&organiser.file("tampered"), tampered.to_string());
        for flags in ["", "--seals-only"] {
            let (status, items) = ask(&organiser, &format!("verify tampered other {flags}"));
            assert_eq!((status, column(&items, "valid")), (1, json!([false, true])));
            assert_eq!(
                (text(&items[0]["error"]["code"]), &items[0]["error"]["ply"]),
                (code, &json!(ply))
            );
        }
    }
    let mut boast = record("whole");
    boast["summary"]["winners"] = json!([0]);
    write(&organiser.file("boast"), boast.to_string());
    assert_eq!(ask(&organiser, "verify boast").1[0]["error"]["code"], "summary_mismatch");
}

#[test]
fn a_directory_is_searched_past_bad_files() {
    let organiser = organiser();
    write(&organiser.file("round/a.JSON"), &RECORDS["whole"][..500]);
    write(&organiser.file("round/deep/b.json.txt"), &RECORDS["other"]);
    write(&organiser.file("round/notes.txt"), "Round 2");
    write(&organiser.file("round/._a.json"), [0, 5, 22, 7]);
    write(&organiser.file("empty/.keep"), "");
    let (status, items) = ask(&organiser, "verify round empty nowhere whole");
    let files = ["round/a.JSON", "round/deep/b.json.txt", "empty", "nowhere", "whole"];
    let files = json!(files.map(|file| file.replace('/', std::path::MAIN_SEPARATOR_STR)));
    assert_eq!((status, column(&items, "file")), (1, files));
    assert_eq!(column(&items, "valid"), json!([false, true, false, false, true]));
}

#[test]
fn each_requirement_can_pass_and_fail() {
    let organiser = organiser();
    let whole = ok(&organiser, "verify whole")[0].take();
    let [host, guest] = [0, 1].map(|seat| text(&whole["players"][seat]["key"]));
    let stranger = "0".repeat(64);
    let meets = |file: &str, check: &str| {
        let (status, items) =
            parsed(&organiser.run(&["--json", "verify", file, "--require", check]));
        assert_eq!(status == 1, items[0]["error"]["code"] == "requirement_failed", "{check}");
        assert_eq!(items[0]["valid"], status == 0, "{check}");
        status == 0
    };
    for check in
        ["finished", "proved", "attested", "Sealed", "label=Cup, round 2", "option:leap=on"]
    {
        assert!(meets("whole", check) && !meets("other", check), "{check}");
    }
    for (met, unmet) in [
        (format!("seat:h8={guest}"), format!("seat:1={host}")),
        (format!("player={}", &guest[..16]), format!("player={stranger}")),
        (format!("host={host}"), format!("host={guest}")),
        ("game=gnaqush".into(), "game=eye-of-ra".into()),
        ("players=2".into(), "players=3".into()),
        ("no-bots".into(), "witnessed".into()),
        ("no-hints".into(), format!("witness={host}")),
        ("no-opening".into(), "clock=1d/move".into()),
    ] {
        assert!(meets("whole", &met) && !meets("whole", &unmet), "{met} or {unmet}");
    }
    let casual = Player::new("Casual");
    ok(&casual, "new gnaqush --bot easy --hints --opening b2-c3,g7-f6 --clock 24h/move");
    ok(&casual, "wait");
    write(&organiser.file("casual"), casual.text(&["export"]));
    assert!(meets("casual", "clock=1d/move"));
    assert!(!["no-bots", "no-hints", "no-opening"].iter().any(|check| meets("casual", check)));
}

#[test]
fn copies_agree_and_a_fork_conflicts() {
    let organiser = organiser();
    let items = ok(&organiser, "verify early other whole");
    assert_eq!(column(&items, "duplicate_of"), json!([null, null, "early"]));
    assert_eq!(items[0]["merged"]["digest"], items[2]["digest"]);

    let (status, items) = ask(&organiser, "verify whole fork other --merge merged");
    assert_eq!((status, column(&items, "conflict")), (1, json!([true, true, false])));
    assert_eq!(column(&items, "valid"), json!([false, false, true]));
    assert_eq!(items[1]["error"]["code"], "conflict");
    ok(&organiser, "verify early --merge merged");
    let merged = ok(&organiser, &format!("verify merged/{}.json", text(&items[0]["id"])));
    assert_eq!(merged[0]["signed_twice"], json!([0]));
    let report = String::from_utf8(organiser.run(&["verify", "whole", "fork"]).stdout).unwrap();
    assert!(report.contains("0 passed, 2 failed"), "{report}");
    assert!(
        report.contains("conflict: whole, fork") && report.contains("signed twice"),
        "{report}"
    );
}

#[test]
#[cfg_attr(windows, ignore = "no file can have this name")]
fn the_summary_marks_copies_and_holds_no_formula() {
    let organiser = organiser();
    write(&organiser.file("@bad\u{1b}[2J"), "{");
    let output = organiser.run(&["verify", "whole", "fork", "@bad\u{1b}[2J", "--csv", "all.csv"]);
    assert!(!output.stdout.contains(&0x1b));
    let mut sheet = csv::Reader::from_path(organiser.file("all.csv")).unwrap();
    let rows: Vec<BTreeMap<String, String>> = sheet.deserialize().map(Result::unwrap).collect();
    assert_eq!(rows[0]["seat_0_name"], format!("'{FORMULA}"));
    assert_eq!(rows[0]["label"], "Cup, round 2");
    assert_eq!((&*rows[1]["duplicate_of"], &*rows[1]["conflict"]), ("whole", "true"));
    assert_eq!((&*rows[0]["valid"], &*rows[1]["valid"]), ("false", "false"));
    assert_eq!(rows[2]["error_code"], "not_a_record");
    assert!(!rows.iter().flat_map(BTreeMap::values).any(|cell| cell.starts_with(['=', '@'])));

    refused(&organiser, "verify --csv early whole", 2, "usage");
    ok(&organiser, "verify early");
}
