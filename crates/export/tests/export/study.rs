//! Benben's own SGF reads back, with its comments and variations.

use benben_export::notes::{Notes, Place};
use benben_export::{Study, StudyError, annotated_sgf, read_board, sgf};
use benben_protocol::entry::Speech;
use benben_protocol::record::Chat;

use crate::support::Table;

const NAMES: [&str; 3] = ["Ann", "Bo", "Cy"];

fn place(steps: usize, tried: &str) -> Place {
    Place { steps, tried: tried.split_whitespace().map(|word| word.parse().unwrap()).collect() }
}

fn two_players(moves: &str) -> Table {
    let mut table = Table::new("eye-of-ra 2", &NAMES[..2]);
    table.play(moves);
    table
}

#[test]
fn the_steps_and_the_terms_come_back() {
    let mut refereed = Table::new("eye-of-ra 3 referee=white", &NAMES);
    refereed.play("K10 challenge K4 D10 challenge K3 K5");
    let mut deserted = Table::new("eye-of-ra 3 handicap=1,0 faces=south,north", &NAMES);
    deserted.play("K4 L4 K16 K3 K17").resign(0).play("L16");
    for table in [refereed, deserted, two_players("K4 pass pass")] {
        let study = Study::read(&sgf(&table.ledger, Chat::Keep).unwrap()).unwrap();
        assert_eq!(study.steps, table.ledger.steps());
        assert_eq!(study.setup().unwrap().options(), table.ledger.setup().options());
        assert!(study.names.iter().flatten().zip(NAMES).all(|(read, name)| read.as_str() == name));
        assert_ne!(study.id, table.ledger.id());
    }
}

#[test]
fn comments_and_variations_come_back_and_leave_the_main_line_alone() {
    let (table, mut notes) = (two_players("K4 K3 K5"), Notes::default());
    notes.set_comment(place(1, ""), "a ]; \\ (b".parse().ok());
    notes.set_comment(place(1, "L4"), "Closer.".parse().ok());
    for (steps, tried) in [(0, "J4"), (1, "L4 K5"), (1, "L4 L5 M4"), (1, "K3 K6"), (3, "L4")] {
        notes.add_variation(place(steps, tried));
    }
    let text = annotated_sgf(&table.ledger, Chat::Keep, &notes).unwrap();
    let study = Study::read(&text).unwrap();
    assert_eq!((&study.steps, &study.notes), (&table.ledger.steps(), &notes));
    assert_eq!(study.write(&notes).unwrap(), text);
    sgf_parse::go::parse(&text).unwrap()[0].validate().unwrap();

    notes.remove_variations(&place(3, "L4"));
    let text = annotated_sgf(&table.ledger, Chat::Keep, &notes).unwrap();
    assert_eq!(read_board(text.as_bytes()).unwrap().to_json(), table.ledger.position().board());
}

#[test]
fn a_file_as_windows_saves_it_reads_like_a_clean_one() {
    let text = sgf(&two_players("K4 K3").ledger, Chat::Keep).unwrap();
    let saved = format!("\u{feff}\r\n{}  ", text.replace('\n', "\r\n"));
    assert!(Study::is_sgf(&saved));
    assert_eq!(Study::read(&saved), Study::read(&text));
}

#[test]
fn chat_cannot_pass_for_a_departure() {
    let mut table = two_players("K4");
    table.say(1, Speech::Table("Seat 0 (south) leaves the game.".parse().unwrap())).play("K3");
    let study = Study::read(&sgf(&table.ledger, Chat::Keep).unwrap()).unwrap();
    assert_eq!(study.steps, table.ledger.steps());
}

#[test]
fn a_refused_move_fails_the_game_and_only_cuts_a_variation_short() {
    let file = |moves: &str| Study::read(&format!("(;GC[Eye of Ra];B[jp]{moves})"));
    assert!(matches!(file(";B[jo]"), Err(StudyError::Refused { ply: 2, .. })));
    assert!(matches!(file(";W[jj]"), Err(StudyError::Refused { ply: 2, .. })));
    let study = file("(;W[jq])(;W[kq];B[aa];W[ab])").unwrap();
    assert_eq!(study.cut_short, 1);
    assert!(study.notes.variations(1).eq([&place(1, "L3")]));
    assert!(matches!(file(";W[jq"), Err(StudyError::Damaged(_))));
    assert_eq!(file(&";".repeat(1 << 20)), Err(StudyError::TooLong));
    assert!(file(&";".repeat(4990)).is_ok());
    assert_eq!(Study::read("(;GM[1];B[dd])"), Err(StudyError::Foreign));
}
