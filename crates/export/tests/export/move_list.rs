//! Move lists, as exported and as typed.

use benben_export::{MoveList, ReplayError, move_list};
use proptest::prelude::*;

use crate::support::{Table, seeded, setup};

fn replay(words: &str, text: &str) -> Result<String, ReplayError> {
    MoveList::new(text).replay(&mut setup(words).start()).map(|moves| moves.join(" "))
}

#[test]
fn an_exported_list_replays_to_the_same_position() {
    let mut table = Table::new("gnaqush 3 liberty=true stall=10", &["a1-a2", "} b2-c3", "Cy"]);
    table.play("b2-b1").play_and_take_back("b7-c6").resign(1).play("g7-f6 b1-b2@2").resign(2);
    let text = move_list(&table.ledger);
    assert!(text.ends_with("\nb2-b1\nleave 1\ng7-f6\nb1-b2@2\nleave 2\n"), "{text}");

    let list = MoveList::new(&text);
    let mut position = list.setup().unwrap().unwrap().start();
    assert_eq!(list.replay(&mut position).unwrap().len(), 3);
    assert_eq!(position.digest(), table.ledger.position().digest());
}

#[test]
fn a_typed_list_reads_like_a_clean_one() {
    for text in [
        "b2-c3 g7-f6 c3-d4",
        "\u{feff}# a game\r\n1. B2-C3 {good}\r\n1... g7f6 // quiet\r\n\r\n2.c3 d4\r\n",
        "1) b2 c3, 2) g7 - f6; 3) c3-d4 @1",
        "1 b2-c3\r2 g7-\nf6\r3 c3-d4",
        r#"["b2-c3", "g7-f6", "c3-d4"]"#,
    ] {
        assert_eq!(replay("gnaqush 2", text).unwrap(), "b2-c3 g7-f6 c3-d4", "{text:?}");
        assert!(MoveList::new(text).setup().is_none());
    }
    let text = "1: k4 D 10 2: PASS\nLeave West K5 3 K3";
    assert_eq!(replay("eye-of-ra 3", text).unwrap(), "K4 D10 pass K5 K3");
}

#[test]
fn an_error_names_the_move_its_line_and_the_reason() {
    for (text, expected) in [
        ("# x\nK4\n\n2. K10 K5", (2, 4, "K10", "in_eye")),
        ("K4 K3 banana K5", (3, 1, "banana", "unreadable")),
        ("pass\nK4 K5", (2, 2, "K4", "game_over")),
        ("K4 leave 7", (2, 1, "leave 7", "unknown_seat")),
        ("leave", (1, 1, "leave", "unknown_seat")),
    ] {
        let error = replay("eye-of-ra 2", text).unwrap_err();
        assert_eq!((error.ply, error.line, &*error.text, &*error.refusal.code), expected);
    }
    let shown = replay("eye-of-ra 2", &"\u{1b}[2J".repeat(9999)).unwrap_err().to_string();
    assert!(shown.len() < 200 && !shown.contains('\u{1b}'), "{shown}");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_text_replays_or_is_refused_on_one_of_its_lines(
        text in "(# benben replay |gnaqush |--players |-o |leave|b2|c3|K4|[-0-9@=.{}#é \n]){0,16}",
    ) {
        let list = MoveList::new(&text);
        let setup = list.setup().and_then(Result::ok).unwrap_or_else(|| setup("gnaqush 2"));
        if let Err(error) = list.replay(&mut setup.start()) {
            prop_assert!((1..=text.lines().count()).contains(&error.line));
        }
    }
}
