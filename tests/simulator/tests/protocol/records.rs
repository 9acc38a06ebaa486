//! A record proves its game, and nothing in it can be changed unnoticed.

use benben_protocol::entry::{Audience, Body, EntryError, Link, Start, Verified};
use benben_protocol::record::{self, Cause, Chat, RecordError, Signatures};
use benben_protocol::table::ProposalRequest;
use benben_protocol::{Invalid, Label, Ledger, limits};
use benben_rules::Seat;
use serde_json::{Value, json};

use crate::game::{GNAQUSH, Game, Plan};

/// Six moves that stand, with a takeback, a message and a resignation.
fn played(label: &str) -> Game {
    let plan = Plan::new(GNAQUSH, 2).clock("1h+1s");
    let mut game = plan.terms(|offer, _| offer.label = Some(Label::lossy(label))).start();
    game.advance(7);
    game.propose(0, ProposalRequest::Takeback(None)).unwrap();
    game.answer(1, true);
    game.say(1, Audience::Table, "Well played").unwrap();
    game.resign(1).unwrap();
    game
}

fn record_of(game: &Game) -> Value {
    serde_json::from_str(&record::write(game.held(0), Chat::Keep)).unwrap()
}

fn read(record: &Value) -> Result<Ledger, RecordError> {
    record::read(&record.to_string(), Signatures::All)
}

fn edited(record: &Value, edit: impl FnOnce(&mut Vec<Value>)) -> Value {
    let mut record = record.clone();
    edit(record["entries"].as_array_mut().unwrap());
    record
}

/// The index of the link that makes move `ply`, counted from 1.
fn link(entries: &[Value], ply: usize) -> usize {
    let mut links =
        (0..entries.len()).filter(|&index| entries[index]["body"].get("link").is_some());
    links.nth(ply - 1).unwrap()
}

fn line(entry: &Verified) -> Value {
    serde_json::to_value(&**entry).unwrap()
}

fn fault(record: &Value) -> (Option<u32>, Cause) {
    let error = read(record).unwrap_err();
    assert_eq!(record::read(&record.to_string(), Signatures::Covering).unwrap_err(), error);
    (error.ply, error.cause)
}

#[test]
fn a_record_gives_back_its_game_at_every_stage() {
    let game = played("Round 1");
    let entries: Vec<_> = game.held(0).entries().cloned().collect();
    for count in 1..=entries.len() {
        let ledger = Ledger::from_entries(entries[..count].to_vec(), None).unwrap();
        for signatures in [Signatures::All, Signatures::Covering] {
            let read = record::read(&record::write(&ledger, Chat::Keep), signatures).unwrap();
            assert!(read.entries().eq(ledger.entries()));
            assert_eq!(read.verdict(), ledger.verdict());
        }
    }
}

#[test]
fn a_changed_dropped_reordered_or_foreign_move_is_named_with_its_ply() {
    let (record, other) = (record_of(&played("Round 1")), record_of(&played("Round 2")));
    let at = link(record["entries"].as_array().unwrap(), 3);
    let changed = edited(&record, |all| all[at]["body"]["link"]["action"]["move"] = json!("a1-a2"));
    assert_eq!(fault(&changed), (Some(3), EntryError::BadSignature.into()));
    assert_eq!(fault(&edited(&record, |all| drop(all.remove(at)))), (Some(3), Cause::Missing));
    assert_eq!(fault(&edited(&record, |all| all.swap(at, at + 1))), (Some(3), Cause::OutOfOrder));
    let twice = edited(&record, |all| all.insert(at, all[at].clone()));
    assert_eq!(fault(&twice), (Some(3), Cause::OutOfOrder));
    let foreign = edited(&record, |all| all[at] = other["entries"][at].clone());
    assert_eq!(fault(&foreign), (Some(3), Invalid::OtherGame.into()));
}

#[test]
fn a_well_signed_move_must_still_obey_the_rules() {
    let mut game = Plan::new(GNAQUSH, 2).extras(1).start();
    game.advance(2);
    let Body::Link(good) = game.forks(0, 1)[0].body.clone() else { unreachable!() };
    let with = |who, link| {
        let entry = line(&game.sign(who, Body::Link(link)));
        fault(&edited(&record_of(&game), |all| all.push(entry)))
    };
    let action = benben_protocol::entry::Action::Move("a1-h8".parse().unwrap());
    let illegal = with(0, Link { action, ..good.clone() });
    assert!(matches!(illegal, (Some(3), Cause::Invalid(Invalid::IllegalMove(_)))));
    let digest = game.held(0).position().digest();
    assert_eq!(with(0, Link { digest, ..good.clone() }), (Some(3), Invalid::WrongDigest.into()));
    assert_eq!(with(2, good), (Some(3), Invalid::NotSeated.into()));
}

#[test]
fn no_entry_can_be_dropped_or_moved() {
    let record = record_of(&played("Round 1"));
    let count = record["entries"].as_array().unwrap().len();
    for index in 0..count {
        assert!(fault(&edited(&record, |all| drop(all.remove(index)))).0.is_some());
        assert!(fault(&edited(&record, |all| all.swap(index, (index + 1) % count))).0.is_some());
    }
}

/// Every way to change one value in a tree, with the path to it.
fn changes(value: &Value, path: &str, found: &mut Vec<(String, Value)>) {
    let other = match value {
        Value::Null => json!(1),
        Value::Bool(flag) => json!(!flag),
        Value::Number(number) => json!(number.as_u64().unwrap() + 1),
        Value::String(text) => {
            json!(format!("{}{}", if text.starts_with('a') { 'b' } else { 'a' }, &text[1..]))
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                changes(item, &format!("{path}/{index}"), found);
            }
            items.split_last().map_or(json!([0]), |(_, rest)| json!(rest))
        }
        Value::Object(members) => {
            members.iter().for_each(|(key, item)| changes(item, &format!("{path}/{key}"), found));
            let mut members = members.clone();
            members.insert("note".to_owned(), json!("unsigned"));
            Value::Object(members)
        }
    };
    found.push((path.to_owned(), other));
}

#[test]
fn no_field_can_be_changed_or_added() {
    let record = record_of(&played("Round 1"));
    let mut found = Vec::new();
    changes(&record, "", &mut found);
    assert!(found.len() > 200);
    for (path, other) in found {
        let mut changed = record.clone();
        *changed.pointer_mut(&path).unwrap() = other;
        assert!(read(&changed).is_err(), "{path}");
        let is_skipped = path.ends_with("/signature");
        let quick = record::read(&changed.to_string(), Signatures::Covering);
        assert!(is_skipped || quick.is_err(), "{path}");
    }
}

#[test]
fn the_quick_check_needs_a_signature_on_or_after_each_move() {
    let mut game = Plan::new(GNAQUSH, 2).start();
    game.advance(4);
    let record = record_of(&game);
    let is_accepted = |ply| {
        let unsigned = edited(&record, |all| {
            let at = link(all, ply);
            all[at]["signature"] = json!("00".repeat(64));
        });
        record::read(&unsigned.to_string(), Signatures::Covering).is_ok()
    };
    assert_eq!([1, 2, 3, 4].map(is_accepted), [true, true, false, false]);
}

#[test]
fn the_quick_check_needs_a_signature_from_a_player_who_has_yet_to_move() {
    let mut game = Plan::new(GNAQUSH, 2).start();
    game.advance(1);
    let (record, mover) = (record_of(&game), game.held(0).player(Seat(0)).unwrap().key);
    for (at, entry) in record["entries"].as_array().unwrap().iter().enumerate() {
        let unsigned = edited(&record, |all| all[at]["signature"] = json!("00".repeat(64)));
        let is_covered = entry["author"] == json!(mover) && entry["body"]["link"].is_null();
        let quick = record::read(&unsigned.to_string(), Signatures::Covering);
        assert_eq!(quick.is_ok(), is_covered, "{entry}");
    }
}

#[test]
fn a_game_split_by_two_starts_still_has_a_record() {
    for label in ["a", "b", "c", "d"] {
        let plan = Plan::new(GNAQUSH, 3).terms(|offer, _| offer.label = Some(Label::lossy(label)));
        let mut game = plan.open();
        (1..3).for_each(|who| game.join(who, None).unwrap());
        game.crash(2);
        game.join(0, None).unwrap();
        let mut joins: Vec<_> = game.held(1).seated().map(|(_, it)| Some(it.join)).collect();
        joins.reverse();
        let second = game.sign(0, Body::Start(Start { joins }));
        game.slip(0, 1, &second);
        let read = record::read(&record::write(game.held(1), Chat::Keep), Signatures::All).unwrap();
        assert_eq!((read.starts(), read.start()), (2, game.held(1).start()));
    }
}

#[test]
fn what_is_not_a_record_is_refused_by_kind() {
    let code = |text: &str| record::read(text, Signatures::All).unwrap_err().cause.code();
    assert_eq!(code(""), "not_a_record");
    assert_eq!(code("} {"), "not_a_record");
    assert_eq!(code(&"[".repeat(100_000)), "not_a_record");
    assert_eq!(code(&"{\"a\":".repeat(100_000)), "not_a_record");
    assert_eq!(code(r#"{"format":"benben-record","version":2,"more":1}"#), "newer_version");
    assert_eq!(code(&" ".repeat(limits::RECORD_BYTES + 1)), "too_large");
}
