//! `analyse`, on each kind of subject.

use benben_tests::{Player, start_game};
use serde_json::json;

use crate::support::{ok, refused, text, write};

#[test]
fn a_game_its_record_its_sgf_and_its_moves_get_the_same_analysis() {
    let (ann, stranger) = (Player::new("Ann"), Player::new("Stranger"));
    let id = text(&ok(&ann, "new eye-of-ra --guest Bo")["id"]).to_owned();
    ann.wait_for(&id, |game| game.position.to_move.is_some());
    for mv in ["K4", "K3", "pass"] {
        ok(&ann, &format!("move {id} {mv} --yes"));
    }
    let report = ok(&ann, &format!("analyse {id}"));
    let pass = &report["moves"][2];
    assert_eq!(json!([pass["ply"], pass["seat"], pass["move"]]), json!([3, 0, "pass"]));
    assert_eq!((&pass["chances"], &report["mistakes"][0]), (&json!([0.0, 1.0]), &json!(3)));
    ok(&stranger, &format!("analyse eye-of-ra K4 K3 {}", text(&pass["better"])));

    for name in ["game.json", "game.sgf"] {
        ann.json(&["export", &id, "--output", stranger.file(name).to_str().unwrap()]);
        assert_eq!(ok(&stranger, &format!("analyse {name}")), report);
    }
    write(&stranger.file("moves.txt"), "\u{feff}k4\r\n K3 \r\nPass\r\n");
    assert_eq!(ok(&stranger, "analyse eye-of-ra --moves moves.txt"), report);
    assert!(stranger.text(&["analyse", "game.json"]).contains("3. pass cost"));
    refused(&stranger, "analyse eye-of-ra", 2, "usage");
    assert!(stranger.pid().is_none());
}

#[test]
fn a_game_without_hints_is_analysed_only_once_it_is_over() {
    let (ann, bo) = (Player::new("Ann"), Player::new("Bo"));
    let id = start_game(&[&ann, &bo], &["gnaqush"]);
    ok(&ann, &format!("move {id} b2-c3"));
    assert!(text(&ann.fails(&["analyse", &id])["message"]).contains("without hints"));
    ok(&ann, "resign --yes");
    assert_eq!(ok(&ann, &format!("analyse {id}"))["moves"][0]["move"], "b2-c3");
}

#[test]
fn settings_with_a_forced_result_are_warned_of_and_the_recommended_ones_are_not() {
    let ann = Player::new("Ann");
    let warning = |line: &str| {
        let output = ann.run(&line.split(' ').collect::<Vec<_>>());
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stderr).unwrap()
    };
    assert!(warning("new gnaqush").contains("force a draw"));
    assert!(warning("new eye-of-ra --players 5").contains("force a win"));
    assert!(!warning("new eye-of-ra --players 5 --recommended").contains("force"));
    let offered = ok(&ann, "new eye-of-ra --players 5 --recommended -o turns=30");
    let options = ann.game(text(&offered["id"])).options;
    assert_eq!([&options["eyes"], &options["turns"]], ["outside", "30"]);
}
