//! `export` and `import`.

use std::fs;

use benben_tests::Player;
use serde_json::json;

use crate::support::{ask, finish, hot_seat, ok, refused, text};

#[test]
fn every_format_reads_back_to_the_same_board() {
    let ann = Player::new("Ann");
    let id = hot_seat(&ann, &["eye-of-ra", "-o", "faces=north"], 8);
    ok(&ann, "chat well played");
    finish(&ann, &id);
    let game = ok(&ann, "show");
    for flags in ["-o game.json", "-o game.sgf", "-o game.svg --ply 3", "-o list --format text"] {
        ok(&ann, &format!("export {flags}"));
    }
    assert!(ann.text(&["export"]).contains("well played"));
    assert!(!ann.text(&["export", "--no-chat"]).contains("well played"));
    assert_eq!(ok(&ann, "export")["id"], id);
    ann.stop();
    assert_eq!(ok(&ann, "verify game.json")[0]["digest"], game["digest"]);
    assert_eq!(ok(&ann, "life game.sgf")["board"], game["board"]);
    assert_eq!(ok(&ann, "replay eye-of-ra --moves list")["digest"], game["digest"]);
    let picture = ok(&ann, "export game.json --format svg --ply 3");
    assert_eq!(text(&picture["text"]), fs::read_to_string(ann.file("game.svg")).unwrap());
    refused(&ann, "export game.json -o no/such/dir.json", 1, "bad_file");
    assert_eq!(ann.pid(), None);
}

#[test]
fn import_goes_on_past_a_bad_file_and_can_be_repeated() {
    let (ann, bob) = (Player::new("Ann"), Player::new("Bob"));
    let id = hot_seat(&ann, &["gnaqush"], 4);
    fs::write(bob.file("game.json"), ann.text(&["export"])).unwrap();
    fs::write(bob.file("bad.json"), "[]").unwrap();
    refused(&bob, "import bad.json", 1, "not_a_record");
    let (status, items) = ask(&bob, "import bad.json game.json");
    assert_eq!((status, &items[1]["id"]), (1, &json!(id)));
    assert_eq!(ok(&bob, "import game.json")[0]["added"], 0);
    assert_eq!(ok(&bob, "show")["ply"], 4);
}

/// These are the steps in the manual. The two daemons never run at the same time.
#[test]
fn a_game_is_played_by_file() {
    let (ann, bob) = (Player::new("Ann"), Player::new("Bob"));
    let send = |from: &Player, to: &Player| {
        fs::write(to.file("game.json"), from.text(&["export"])).unwrap();
        from.stop();
        ok(to, "import game.json");
    };
    let offered = ok(&ann, "new gnaqush");
    send(&ann, &bob);
    ok(&bob, &format!("join {}", text(&offered["ticket"])));
    send(&bob, &ann);
    send(&ann, &bob);
    send(&bob, &ann);
    ok(&ann, "move b2-c3");
    send(&ann, &bob);
    ok(&bob, "resign --yes");
    send(&bob, &ann);
    send(&ann, &bob);
    assert_eq!(ok(&bob, "show")["sealed_by"], json!([0, 1]));
}

#[test]
fn an_export_never_takes_the_place_of_a_key_a_backup_or_a_record() {
    let ann = Player::new("Ann");
    hot_seat(&ann, &["gnaqush"], 1);
    for line in ["backup b.tar", "key export --output k", "export -o r.json", "export -o r.json"] {
        ok(&ann, line);
    }
    for name in ["b.tar", "k", "r.json", "home/key", "home/store/journal-1"] {
        let before = std::fs::read(ann.file(name)).unwrap();
        assert!(!ann.run(&["export", "--format", "text", "-o", name]).status.success(), "{name}");
        assert!(std::fs::read(ann.file(name)).unwrap().starts_with(&before), "{name}");
    }
    assert!(ann.fails(&["import", "b.tar"])["message"].to_string().contains("benben restore"));
    assert!(!ann.run(&["export", "-o", "board.png"]).status.success());
    assert_eq!(ok(&ann, "chat dead end")[0]["text"], "dead end");
}
