//! The commands that need no daemon.

use benben_tests::Player;
use serde_json::json;

use crate::support::{ok, parsed, refused, text, utf16, with_input, write};

#[test]
fn replay_gives_a_position_and_starts_no_daemon() {
    let ann = Player::new("Ann");
    let position = ok(&ann, "replay gnaqush B2C3 g7-f6");
    assert_eq!(position["ply"], 2);
    assert_eq!(position["status"], "playing");
    assert_eq!(position["to_move"], 0);
    assert_eq!(position["winners"], json!([]));
    assert_eq!(position["board"]["c3"], json!([{ "seat": 0, "pips": 1 }]));
    assert_eq!(position["details"]["homes"], json!(["a1", "h8"]));
    assert_eq!(text(&position["digest"]).len(), 64);
    assert!(position["legal"].as_array().unwrap().contains(&json!("c3-d4")));
    assert_eq!(ok(&ann, "replay eye-of-ra k4 --players 3")["board"], json!({ "K4": "black" }));
    assert!(!ann.home().key_file().exists());
}

#[test]
fn an_illegal_move_is_named_with_its_ply() {
    let ann = Player::new("Ann");
    let error = refused(&ann, "replay gnaqush b2-c3 g7-f6 c2-c4", 1, "illegal_move");
    assert_eq!((&error["ply"], &error["reason"]), (&json!(3), &json!("empty_square")));
    write(&ann.file("moves.txt"), "b2-c3\n# a comment\nb2-c3\n");
    let error = refused(&ann, "replay gnaqush --moves moves.txt", 1, "illegal_move");
    assert_eq!(error["ply"], 2);
    assert!(text(&error["message"]).starts_with("line 3"), "{error}");
}

#[test]
fn a_move_list_reads_the_same_however_it_arrives() {
    let ann = Player::new("Ann");
    let typed = ok(&ann, "replay gnaqush b2-c3 g7-f6");
    let list = "1. b2-c3\r\n2. G7-F6 \r\n";
    write(&ann.file("moves.txt"), utf16(list));
    assert_eq!(ok(&ann, "replay gnaqush --moves moves.txt"), typed);
    let mut piped = ann.command();
    piped.args(["replay", "gnaqush", "--moves", "-", "--json"]);
    assert_eq!(parsed(&with_input(&mut piped, list.as_bytes())), (0, typed));
    refused(&ann, "replay gnaqush --moves nowhere.txt", 1, "bad_file");
}

#[test]
fn perft_counts_what_replay_lists() {
    let ann = Player::new("Ann");
    let legal = |moves: &str| ok(&ann, &format!("replay gnaqush {moves}"))["legal"].take();
    let firsts = legal("b2-c3");
    let count = |first| legal(&format!("b2-c3 {}", text(first))).as_array().unwrap().len();
    let nodes: usize = firsts.as_array().unwrap().iter().map(count).sum();
    assert_eq!(ok(&ann, "perft gnaqush --depth 2 b2-c3"), json!({ "nodes": nodes }));
    assert_eq!(ok(&ann, "perft gnaqush --depth 0"), json!({ "nodes": 1 }));
}

#[test]
fn life_finds_two_eyes_in_sgf_and_in_a_diagram() {
    let ann = Player::new("Ann");
    write(&ann.file("corner.sgf"), "(;SZ[19]AB[ab][bb][cb][db][ba][da]AW[jj])");
    let mut rows = vec![".".repeat(19); 19];
    rows[0].replace_range(..4, ".X.X");
    rows[1].replace_range(..4, "XXXX");
    rows[9].replace_range(9..10, "O");
    write(&ann.file("corner.txt"), rows.join("\r\n"));
    let found = ok(&ann, "life corner.sgf");
    assert_eq!(found["alive"]["black"].as_array().unwrap().len(), 6);
    assert_eq!(found["alive"]["white"], json!([]));
    assert_eq!(found["board"]["K10"], "white");
    assert_eq!(ok(&ann, "life corner.txt"), found);
    write(&ann.file("small.sgf"), "(;SZ[9];B[aa])");
    refused(&ann, "life small.sgf", 1, "bad_file");
}

#[test]
fn every_option_that_rules_lists_is_accepted() {
    let ann = Player::new("Ann");
    for about in ok(&ann, "rules").as_array().unwrap() {
        let game = text(&about["game"]);
        assert_eq!(&ok(&ann, &format!("rules {game}")), about);
        let page = ann.text(&["rules", game]);
        let options = about["options"].as_array().unwrap().iter().map(|option| {
            assert!(page.contains(text(&option["key"])));
            format!(" -o {}={}", text(&option["key"]), text(&option["default"]))
        });
        let spelled_out = format!("replay {game}{}", options.collect::<String>());
        assert_eq!(ok(&ann, &spelled_out), ok(&ann, &format!("replay {game}")));
    }
}

#[test]
fn the_default_configs_pass_the_check_and_a_typo_is_found() {
    let ann = Player::new("Ann");
    let file = ann.home().config_file();
    assert_eq!(ok(&ann, "config path")["file"], file.to_str().unwrap());
    for flags in [&["config", "default"][..], &["config", "default", "--hub"]] {
        write(&file, ann.text(flags));
        assert_eq!(ok(&ann, "config check")["valid"], true);
    }
    write(&file, "discovery = false\nlisen = []\n");
    let error = refused(&ann, "config check", 1, "bad_config");
    assert!(
        ["lisen", "line 2"].iter().all(|part| text(&error["message"]).contains(part)),
        "{error}"
    );
}
