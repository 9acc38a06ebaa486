//! `standings`, on a heap of records and on one's own games.

use std::collections::BTreeMap;

use benben_api::GameView;
use benben_protocol::score::Ending;
use benben_rules::Setup;
use benben_tests::Player;
use serde_json::{Value, json};

use crate::signed::{ANN, BOB, CY, DI, FALSE_BOB, Game, Person, key, won_after_resigning};
use crate::support::{ask, finish, hot_seat, ok, text, write};

fn beat(winner: Person, loser: Person, label: &str) -> Game {
    Game::new("gnaqush", label, &[winner, loser]).play("b2-c3").resign(loser)
}

/// Ann is on turn, and out of time.
fn timed_out(witness: Option<Person>) -> Game {
    let offered = Game::offered(&Setup::standard("gnaqush", 2).unwrap(), |offer| {
        offer.clock = Some("1m/move".parse().unwrap());
        offer.witnesses.extend(witness.map(key));
    });
    offered.start(&[ANN, BOB]).call_late(witness.unwrap_or(BOB))
}

fn heap(games: &[(&str, &Game)]) -> Player {
    let organiser = Player::new("Organiser");
    for (name, game) in games {
        assert_eq!(GameView::of(&game.ledger).ending(), Ending::of(&game.ledger), "{name}");
        write(&organiser.file(&format!("heap/{name}.json")), game.record());
    }
    organiser
}

/// Each row as `name played won drawn lost points`.
fn table(standings: &Value, list: &str) -> Vec<String> {
    let row = |row: &Value| {
        let figures =
            ["played", "won", "drawn", "lost", "points"].map(|field| row[field].to_string());
        format!("{} {}", text(row.get("name").unwrap_or(&row["game"])), figures.join(" "))
    };
    standings[list].as_array().unwrap().iter().map(row).collect()
}

/// Each file that was left out, as `name code`.
fn left_out(standings: &Value) -> Vec<String> {
    let line = |item: &Value| {
        assert!(!text(&item["reason"]).is_empty());
        let name = std::path::Path::new(text(&item["file"])).file_stem().unwrap();
        format!("{} {}", name.display(), text(&item["code"]))
    };
    standings["left_out"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn each_game_counts_once_and_its_copies_complete_each_other() {
    let first = beat(ANN, BOB, "1");
    let organiser = heap(&[
        ("early", &Game::new("gnaqush", "1", &[ANN, BOB])),
        ("anns", &first.clone().sealed_by(&[ANN])),
        ("bobs", &first.sealed_by(&[BOB])),
        ("second", &beat(ANN, CY, "2").sealed()),
        ("drawn", &Game::new("gnaqush", "3", &[BOB, CY]).draw().sealed()),
        ("fourth", &beat(CY, BOB, "4").sealed()),
    ]);
    let standings = ok(&organiser, "standings heap heap/second.json");
    assert_eq!(
        table(&standings, "players"),
        ["Ann 2 2 0 0 2", "Cy 3 1 1 1 1.5", "Bob 3 0 1 2 0.5"]
    );
    assert_eq!((&standings["counted"], &standings["left_out"]), (&json!(4), &json!([])));
    assert_eq!(standings["players"][0]["key"], json!(key(ANN)));
    let rating = |place: usize| standings["players"][place]["rating"].as_i64().unwrap();
    assert!(rating(0) > 1500 && rating(2) < 1500 && rating(1) > rating(2), "{standings}");
    let reordered = "standings heap/second.json heap/fourth.json heap/drawn.json heap/bobs.json";
    assert_eq!(ok(&organiser, reordered), standings);
    assert!(!organiser.home().key_file().exists());
}

#[test]
fn only_a_result_that_is_certain_against_its_losers_counts() {
    let forked = Game::new("gnaqush", "fork", &[ANN, BOB]);
    let contested = {
        let mut game = timed_out(None);
        let moved =
            Game::offered(game.ledger.setup(), |offer| *offer = game.ledger.offer().clone());
        game.ledger.extend(moved.start(&[ANN, BOB]).play("b2-c3").ledger.entries().cloned());
        game
    };
    let organiser = heap(&[
        ("a", &beat(ANN, BOB, "sealed by the loser").sealed_by(&[BOB])),
        ("b", &timed_out(Some(DI)).sealed_by(&[DI])),
        ("c", &beat(ANN, BOB, "sealed by the winner").sealed_by(&[ANN])),
        ("d", &Game::new("gnaqush", "half a draw", &[ANN, BOB]).draw().sealed_by(&[ANN])),
        ("e", &Game::new("gnaqush", "unfinished", &[ANN, BOB])),
        ("f", &contested),
        ("g", &forked.clone().play("b2-c3").resign(BOB).sealed()),
        ("h", &forked.play("c1-c2 g7-f6").resign(ANN).sealed()),
    ]);
    let forged = beat(CY, ANN, "forged").sealed().record().replace("b2-c3", "a3-a4");
    write(&organiser.file("heap/i.json"), forged);
    let standings = ok(&organiser, "standings heap");
    assert_eq!((&standings["counted"], &standings["players"][0]["won"]), (&json!(2), &json!(1)));
    let reasons = [
        "c unsealed",
        "d unsealed",
        "e unfinished",
        "f disputed",
        "g conflict",
        "h conflict",
        "i bad_signature",
    ];
    assert_eq!(left_out(&standings), reasons);
    assert!(text(&standings["left_out"][0]["reason"]).contains("against Bob"));

    assert_eq!(left_out(&ok(&organiser, "standings heap --unsealed")), reasons[2..]);
    let strict = ok(&organiser, "standings heap --require proved");
    assert_eq!((&strict["counted"], &*left_out(&strict)[0]), (&json!(1), "b requirement_failed"));
    let (status, mistyped) = ask(&organiser, "standings heap/a.json hepa");
    assert_eq!((status, left_out(&mistyped)), (1, vec!["hepa bad_file".to_owned()]));
}

#[test]
fn a_team_wins_together_and_whoever_resigned_has_lost() {
    let organiser = heap(&[("teams", &won_after_resigning())]);
    let standings = ok(&organiser, "standings heap");
    assert_eq!(table(&standings, "players"), ["Bob 1 1 0 0 1", "Ann 1 0 0 1 0", "Cy 1 0 0 1 0"]);

    let four = Game::new("gnaqush", "four", &[ANN, BOB, CY, DI]).resign(ANN).draw().sealed();
    let standings = ok(&heap(&[("four", &four)]), "standings heap");
    let ranks: Vec<_> = (0..4).map(|place| standings["players"][place]["rank"].clone()).collect();
    assert_eq!(ranks, [1, 1, 1, 4]);
    let rows = table(&standings, "players");
    assert!(rows[..3].iter().all(|row| row.ends_with("1 0 1 0 0.5")) && rows[3] == "Ann 1 0 0 1 0");
}

#[test]
fn two_keys_with_one_name_stay_apart_and_are_flagged_in_every_form() {
    let organiser = heap(&[
        ("true", &beat(BOB, ANN, "1").sealed()),
        ("false", &beat((9, "=1+1"), FALSE_BOB, "2").sealed()),
    ]);
    let report = organiser.text(&["standings", "heap", "--csv", "table.csv"]);
    for bob in [BOB, FALSE_BOB] {
        assert!(report.contains(&format!("#{} !", key(bob).fingerprint())), "{report}");
    }
    let mut sheet = csv::Reader::from_path(organiser.file("table.csv")).unwrap();
    let rows: Vec<BTreeMap<String, String>> = sheet.deserialize().map(Result::unwrap).collect();
    let mut rows: Vec<_> = rows
        .iter()
        .map(|row| ["name", "points", "shares_name"].map(|column| &*row[column]).join(" "))
        .collect();
    rows.sort();
    assert_eq!(rows, ["'=1+1 1 false", "Ann 0 false", "Bob 0 true", "Bob 1 true"]);
}

#[test]
fn with_no_file_it_gives_your_own_results_by_game_and_by_opponent() {
    let ann = Player::new("Ann");
    assert!(ann.text(&["standings"]).contains("no finished games"));
    finish(&ann, &hot_seat(&ann, &["gnaqush"], 2));
    for _ in 0..2 {
        let offered = ok(&ann, "new eye-of-ra --bot easy --seat 0");
        ann.wait_for(text(&offered["id"]), |game| game.position.to_move.is_some());
        finish(&ann, text(&offered["id"]));
    }
    hot_seat(&ann, &["gnaqush"], 0);
    let own = ok(&ann, "standings");
    assert_eq!(table(&own, "by_game"), ["eye-of-ra 2 0 0 2 0", "gnaqush 1 0 0 1 0"]);
    assert_eq!(table(&own, "by_opponent"), ["easy bot 2 0 0 2 0", "Guest 1 0 0 1 0"]);
    assert_eq!(own["left_out"], json!([]));
    let sheet = ann.text(&["standings", "--require", "no-bots", "--csv", "-"]);
    assert_eq!(sheet.lines().nth(1), Some("gnaqush,,,,1,0,0,1,0"));
}
