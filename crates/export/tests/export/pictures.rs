//! Boards as SVG and as text.

use benben_export::{ExportError, game_svg, svg, text_board};

use crate::support::{Table, setup};

#[test]
fn a_picture_has_every_stone_at_the_ply_asked_for() {
    let mut table = Table::new("eye-of-ra 2", &["Ann", "Bo"]);
    table.play("A1 B1 K4 C1 K5").resign(1);
    let picture = |ply| game_svg(&table.ledger, ply);
    let stones = |ply| picture(ply).unwrap().matches("<circle").count();
    assert_eq!([Some(0), Some(2), None].map(stones), [0, 2, 5]);
    assert!(picture(None).unwrap().contains("Won by south: resignation (proved)"));
    assert!(picture(Some(2)).unwrap().contains("To move: south"));
    assert_eq!(picture(Some(6)), Err(ExportError::NoSuchPly { asked: 6, last: 5 }));
}

#[test]
fn a_picture_labels_every_piece() {
    let picture = svg(&setup("gnaqush 4").start());
    assert_eq!(
        ["A", "B", "C", "D"].map(|seat| picture.matches(&format!(">{seat}1<")).count()),
        [5; 4]
    );
}

#[test]
fn a_name_stays_text_in_a_picture() {
    let table = Table::new("gnaqush 2", &["</text><script>&lt;", "Bo"]);
    let picture = game_svg(&table.ledger, None).unwrap();
    assert!(
        picture.contains("&lt;/text&gt;&lt;script&gt;&amp;lt;") && !picture.contains("<script")
    );
}

#[test]
fn a_stack_widens_its_column() {
    let mut table = Table::new("gnaqush 3 liberty=true", &["Ann", "Bo", "Cy"]);
    let expected = "   a   b     c   d   e   f   g   h
8  ()  B1    B1  ##  ##  C1  C1  ()  8
7  B1  B1    .   ##  ##  .   C1  C1  7
6  B1  .     .   .   .   .   .   C1  6
5  ##  ##    .   .   .   .   ##  ##  5
4  ##  ##    .   .   .   .   ##  ##  4
3  A1  .     .   .   .   .   .   .   3
2  A1  .     .   ##  ##  .   .   .   2
1  ()  A1A1  A1  ##  ##  .   .   **  1
   a   b     c   d   e   f   g   h
Seat 0 (A): home a1, goal h1, 0 of 5 in Nirvana
";
    let board = text_board(&table.play("b2-b1").ledger.position().diagram());
    assert_eq!(&board[..expected.len()], expected);
}
