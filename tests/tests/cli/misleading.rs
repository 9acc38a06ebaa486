//! Well-signed records that could give a false impression.

use std::collections::BTreeMap;

use benben_protocol::entry::{Body, Chat, Ready, Speech};
use benben_protocol::{Blob, Name};
use benben_rules::{Seat, Setup};
use benben_tests::Player;
use serde_json::{Value, json};

use crate::signed::{ANN, BOB, CY, FALSE_BOB, Game, SECRET, key, won_after_resigning};
use crate::support::{ask, ok, text, write};

fn holding(files: &[(&str, String)]) -> Player {
    let organiser = Player::new("Organiser");
    files.iter().for_each(|(name, record)| write(&organiser.file(name), record));
    organiser
}

fn report(organiser: &Player, arguments: &[&str]) -> String {
    let report = String::from_utf8(organiser.run(arguments).stdout).unwrap();
    report.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A record of every entry held, even those that no record should have.
fn with_every_entry(game: &Game) -> String {
    let mut record: Value = serde_json::from_str(&game.record()).unwrap();
    let entries: Vec<_> = game.ledger.entries().map(|entry| json!(**entry)).collect();
    record["summary"]["entries"] = json!(entries.len());
    record["entries"] = json!(entries);
    record.to_string()
}

#[test]
fn a_winner_who_had_resigned_is_said_to_have() {
    let organiser = holding(&[("game.json", won_after_resigning().record())]);
    let game = ok(&organiser, "verify game.json")[0].take();
    assert_eq!((&game["winners"], &game["resigning"]), (&json!([0, 1]), &json!([0])));
    for (arguments, words) in [
        (&["verify", "game.json"][..], "Bob won: Cy resigned. Ann had already resigned."),
        (&["verify", "game.json", "--csv", "-"], "Ann (had resigned) & Bob"),
        (&["export", "game.json", "--format", "sgf"], "south had already resigned"),
        (&["export", "game.json", "--format", "svg"], "south had already resigned"),
        (&["export", "game.json", "--format", "text"], "south had already resigned"),
    ] {
        let report = report(&organiser, arguments);
        assert!(report.contains(words), "{report}");
    }
}

#[test]
fn two_games_under_one_id_conflict_and_their_namesakes_are_named() {
    let offered = Game::offered(&Setup::standard("gnaqush", 2).unwrap(), |_| {});
    // Each record admits to both starts, and has Ann beat someone called Bob.
    let both = offered.seat(&[ANN, BOB]).0.seat(&[ANN, FALSE_BOB]).0;
    let beat = |bob| both.clone().start(&[ANN, bob]).resign(bob).sealed().record();
    let organiser = holding(&[("true", beat(BOB)), ("false", beat(FALSE_BOB))]);
    let (status, items) = ask(&organiser, "verify true false");
    assert_eq!((status, &items[0]["conflict"]), (1, &json!(true)));
    let report = report(&organiser, &["verify", "true", "false"]);
    let named = [BOB, FALSE_BOB].map(|bob| format!("Bob #{}", key(bob).fingerprint()));
    let (_, warning) = report.split_once("alike names").unwrap();
    assert!(named.iter().all(|name| warning.contains(name)), "{report}");
}

#[test]
fn a_key_that_is_given_twice_is_refused() {
    let setup = Setup::new("gnaqush", 2, [("leap", "on")]).unwrap();
    let kept = BTreeMap::from([(Seat(0), key(ANN))]);
    let record = Game::offered(&setup, |offer| offer.kept_for = kept).record();
    for (map, first) in [
        (r#""options":{"#, r#""leap":"super","#.to_owned()),
        (r#""options": {"#, r#""leap":"super","#.to_owned()),
        (r#""kept_for":{"#, format!(r#""0":"{}","#, key(BOB))),
    ] {
        let organiser = holding(&[("twice", record.replace(map, &format!("{map}{first}")))]);
        let (status, items) = ask(&organiser, "verify twice");
        assert!(
            status == 1 && text(&items[0]["error"]["message"]).contains("given twice"),
            "{items}"
        );
    }
}

#[test]
fn a_required_option_is_met_in_any_spelling() {
    for offered in ["2", "2,2"] {
        let setup = Setup::new("eye-of-ra", 3, [("handicap", offered)]).unwrap();
        let organiser = holding(&[("game", Game::offered(&setup, |_| {}).record())]);
        for (wanted, status) in [("2", 0), ("2,2", 0), ("2,1", 1), ("3", 1), ("2,2,2", 1)] {
            let line = format!("verify game --require option:handicap={wanted}");
            assert_eq!(ask(&organiser, &line).0, status, "{offered}: {line}");
        }
    }
}

#[test]
fn team_chat_and_the_readies_of_a_second_start_are_refused() {
    let game = Game::new("eye-of-ra", "Teams", &[ANN, BOB, CY]);
    let mut whispered = game.clone();
    let speech = Speech::Team { keys: BTreeMap::new(), text: Blob(vec![1]) };
    let chat = Chat { ply: 0, number: 0, name: Name::lossy("Ann"), speech };
    whispered.sign(ANN, Body::Chat(Box::new(chat)));
    let (mut restarted, start) = game.clone().seat(&[BOB, ANN, CY]);
    restarted.sign(ANN, Body::Ready(Ready { start, secret: SECRET }));
    for (game, kind) in [(whispered, "(chat)"), (restarted, "(ready)")] {
        let organiser = holding(&[("honest", game.record()), ("padded", with_every_entry(&game))]);
        let (_, items) = ask(&organiser, "verify honest padded");
        assert_eq!(
            (&items[0]["valid"], &items[1]["error"]["code"]),
            (&json!(true), &json!("invalid_entry"))
        );
        assert!(text(&items[1]["error"]["message"]).contains(kind), "{items}");
    }
}
