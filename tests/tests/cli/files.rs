//! Files of the wrong kind, and names that say the wrong thing.

use std::fs;

use benben_tests::Player;

use crate::support::{ask, hot_seat, ok, text, write};

#[test]
fn a_file_of_the_wrong_kind_is_refused_with_what_was_expected() {
    let ann = Player::new("Ann");
    write(&ann.file("game.sgf"), "(;GM[1];B[pd])");
    write(&ann.file("game.gz"), b"\x1f\x8b\x08\0\0\0\0\0\0\x03\xab\xae\x05\0");
    for (line, expected) in [
        ("verify game.sgf", "A record is the JSON"),
        ("import game.sgf", "A record is the JSON"),
        ("export game.sgf", "as Benben's own does"),
        ("replay eye-of-ra --moves game.sgf", "list of moves is expected"),
        ("verify game.gz", "compressed"),
        ("import game.gz", "compressed"),
        ("life game.gz", "compressed"),
    ] {
        let (status, reply) = ask(&ann, line);
        let message = text(&reply.get(0).unwrap_or(&reply)["error"]["message"]);
        assert!(status == 1 && message.contains(expected), "{line}: {message}");
    }
}

#[test]
fn a_file_whose_name_misleads_is_written_with_a_warning() {
    let ann = Player::new("Ann");
    hot_seat(&ann, &["gnaqush"], 1);
    for (line, warns) in [
        ("export -o game.JSON", false),
        ("export -o game", false),
        ("export -o game.html", true),
        ("export -o moves.txt", true),
        ("export -o list.txt --format text", false),
        ("verify game --csv sheet.xlsx", true),
        ("verify game --csv sheet.csv", false),
        ("replay gnaqush --svg board.png", true),
    ] {
        let output = ann.run(&Vec::from_iter(line.split(' ')));
        assert!(output.status.success(), "{line}: {output:?}");
        assert_eq!(output.stderr.starts_with(b"warning:"), warns, "{line}: {output:?}");
    }
}

#[test]
fn the_summary_has_a_byte_order_mark_only_on_request() {
    let zoe = Player::new("Zoë");
    hot_seat(&zoe, &["gnaqush"], 1);
    ok(&zoe, "export -o game.json");
    ok(&zoe, "verify game.json --csv plain.csv");
    ok(&zoe, "verify game.json --csv marked.csv --csv-bom");
    let read = |name| fs::read_to_string(zoe.file(name)).unwrap();
    assert!(read("plain.csv").starts_with("file,"));
    assert_eq!(read("marked.csv"), format!("\u{feff}{}", read("plain.csv")));
}

#[test]
fn a_leading_tilde_is_the_home_directory_in_every_kind_of_path() {
    let ann = Player::new("Ann");
    hot_seat(&ann, &["gnaqush"], 1);
    let user = ann.file("user");
    write(&user.join("board.sgf"), "(;B[pd])");
    write(&user.join("ticket"), text(&ok(&ann, "ticket")["watch_ticket"]));
    for line in [
        "export --output=~/game.json",
        "export ~/game.json --format text -o ~/moves.txt",
        "replay gnaqush --moves=~/moves.txt --svg=~/board.svg",
        "verify ~/game.json --csv=~/sheet.csv --merge=~/merged",
        "import ~/merged",
        "life ~/board.sgf",
        "watch ~/ticket",
        "key export --output=~/secret",
        "backup ~/backup.tar",
    ] {
        let variable = if cfg!(windows) { "USERPROFILE" } else { "HOME" };
        let output = ann.command().env(variable, &user).args(line.split(' ')).output().unwrap();
        assert!(output.status.success(), "{line}: {output:?}");
    }
    for name in ["board.svg", "sheet.csv", "secret", "backup.tar"] {
        assert!(user.join(name).is_file(), "{name}");
    }
    assert!(!ann.file("~").exists());
}
