//! `key`, `backup` and `restore`.

use std::fs;

use benben_tests::{Player, start_game};

use crate::support::{hot_seat, ok, refused, text, utf16, write};

fn is_private(player: &Player, name: &str) -> bool {
    benben_platform::private::is_private(&player.file(name)).unwrap()
}

#[test]
fn a_key_moves_by_mail_and_replaces_none_unasked() {
    let (ann, laptop) = (Player::new("Ann"), Player::new("Ann"));
    let key = ok(&ann, "key export --output ann.key")["key"].take();
    assert!(is_private(&ann, "ann.key"));
    refused(&ann, "key export --output ann.key", 1, "needs_confirmation");
    assert_eq!(ok(&ann, "name")["key"], key);

    let secret = ann.text(&["key", "export"]).to_uppercase();
    write(&laptop.file("mail"), utf16(&format!("> {}\r\n> {}", &secret[..50], &secret[50..])));
    write(&laptop.file("cut"), &secret[..70]);
    let own = ok(&laptop, "name")["key"].take();
    refused(&laptop, "key import mail", 1, "needs_confirmation");
    refused(&laptop, "key import cut --yes", 1, "bad_file");
    assert_eq!(ok(&laptop, "daemon status")["key"], own);

    let imported = ok(&laptop, "key import mail --yes");
    assert_eq!(ok(&laptop, "name")["key"], key);
    ok(&laptop, "key import mail");
    let back = laptop.json(&["key", "import", text(&imported["set_aside"][0]), "--yes"]);
    assert_eq!(back["key"], own);
}

#[test]
fn a_restored_home_will_not_sign_until_it_has_asked() {
    let (ann, bob) = (Player::new("Ann"), Player::new("Bob"));
    let id = start_game(&[&ann, &bob], &["gnaqush"]);
    ok(&ann, "backup old.tar");
    assert!(is_private(&ann, "old.tar"));
    ok(&ann, "move b2-c3");
    ok(&bob, "wait --ply 1");
    bob.stop();

    refused(&ann, "restore old.tar", 1, "needs_confirmation");
    let restored = ok(&ann, "restore old.tar --yes");
    assert!(fs::exists(text(&restored["set_aside"][0])).unwrap());
    assert_eq!(ok(&ann, "show")["ply"], 0);
    refused(&ann, "move b2-b3", 1, "unsafe_to_sign");
    ann.stop();
    bob.start();
    assert!(ann.wait_for(&id, |game| game.position.ply == 1).signed_twice.is_empty());
}

#[test]
fn a_bad_backup_changes_nothing() {
    let ann = Player::new("Ann");
    refused(&ann, "backup empty.tar", 1, "not_found");
    hot_seat(&ann, &["gnaqush"], 10);
    ok(&ann, "backup whole.tar");
    refused(&ann, "backup whole.tar", 1, "needs_confirmation");
    let whole = fs::read(ann.file("whole.tar")).unwrap();
    write(&ann.file("cut.tar"), &whole[..whole.len() / 2]);
    write(&ann.file("text.tar"), "not a backup");
    for name in ["cut.tar", "text.tar", "nowhere.tar"] {
        refused(&ann, &format!("restore {name} --yes"), 1, "bad_file");
    }
    assert_eq!(ok(&ann, "show")["ply"], 10);
    ok(&ann, "check");
}

#[test]
fn a_home_with_only_a_key_can_be_backed_up() {
    let (ann, laptop) = (Player::new("Ann"), Player::new("Ann"));
    let key = ok(&ann, "key export");
    ok(&ann, "backup home.tar");
    laptop.json(&["restore", ann.file("home.tar").to_str().unwrap()]);
    assert_eq!(ok(&laptop, "key export"), key);
}
