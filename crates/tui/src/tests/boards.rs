//! Making moves on each board, and what it shows.

use benben_rules::eye_of_ra::{Point, Points};
use insta::assert_snapshot;
use ratatui::crossterm::event::MouseButton::Left;
use ratatui::crossterm::event::MouseEventKind::{Down, Moved, Up};

use super::rig::{CLIMB, PILE, Rig, WIN, game, said};

/// Where a square is drawn at 80x24.
fn square(name: &str) -> (u16, u16) {
    let &[file, rank] = name.as_bytes() else { panic!("{name}") };
    (5 + 5 * u16::from(file - b'a'), 3 + 2 * u16::from(b'8' - rank))
}

#[test]
fn gnaqush_shows_a_tall_stack_and_its_locks() {
    assert_snapshot!(Rig::at(&game("gnaqush 2", 0, PILE)).press("→").screen());
}

#[test]
fn gnaqush_shows_four_homes_and_goals() {
    assert_snapshot!(Rig::at(&game("gnaqush 4", 0, "")).screen());
}

#[test]
fn a_chain_of_jumps_shows_its_route_before_and_after() {
    let opening = "b2-c3 g7-f6 c1-b2 f6-e5";
    let mut rig = Rig::at(&game("gnaqush 2", 0, opening));
    rig.mouse(Down(Left), square("b2")).mouse(Moved, square("f6")).sees("Jump b2 → d4 → f6.");
    assert_eq!(rig.press("\n").call("move")["text"], "b2-f6");
    rig.update(&game("gnaqush 2", 0, &format!("{opening} b2-f6")));
    let (x, y) = square("d4");
    assert_eq!(rig.find("( 1 )"), (x - 2, y));
}

#[test]
fn a_piece_can_be_dragged() {
    let mut rig = Rig::at(&game("gnaqush 2", 0, ""));
    rig.mouse(Down(Left), square("b1")).mouse(Up(Left), square("b3"));
    let call = rig.call("move");
    assert_eq!((&call["text"], &call["ply"]), (&"b1-b3".into(), &0.into()));
}

#[test]
fn suction_is_offered_but_not_chosen_for_the_player() {
    let moves = "b2-c3 g7-f6 c3-d4 f6-e5 d4-e5 h7-g7";
    let mut rig = Rig::at(&game("gnaqush 2 suction=on", 0, moves));
    rig.mouse(Down(Left), square("e5")).mouse(Down(Left), square("f5"));
    assert_snapshot!(rig.screen());
    assert_eq!(rig.press("\n").call("move")["text"], "e5-f5@2");
    rig.mouse(Down(Left), square("f5")).click("sucking up");
    assert_eq!(rig.call("move")["text"], "e5-f5@1-2");
}

#[test]
fn an_illegal_choice_gets_the_reason_from_the_rules_and_sends_nothing() {
    let mut rig = Rig::at(&game("gnaqush 2", 0, ""));
    rig.mouse(Down(Left), square("g7")).sees("You have no piece on g7.");
    rig.mouse(Down(Left), square("c1")).mouse(Down(Left), square("d1")).sees("d1 is a blocker");
    rig.mouse(Down(Left), square("b1")).sees("may not cap your own piece on b1");
    assert!(rig.calls().is_empty());

    let mut rig = Rig::at(&game("eye-of-ra 2", 1, "K4"));
    rig.press("↑↑↑↑↑\n").sees("! K9 is in the Eye, where White may not play.");
    assert!(rig.calls().is_empty());
}

#[test]
fn eye_of_ra_shows_the_pyramid_and_what_black_lacks() {
    assert_snapshot!(
        Rig::at(&game("eye-of-ra 2", 0, &CLIMB.replace(" K7 M8", ""))).press("↑↑↑↑↑").screen()
    );
}

#[test]
fn white_sees_its_height_and_the_faces_that_are_left() {
    assert_snapshot!(Rig::at(&game("eye-of-ra 5", 4, "K4 D10 K16 Q10 L3 C11")).screen());
}

#[test]
fn the_winning_group_shows_even_with_marks_off() {
    let mut rig = Rig::at(&game("eye-of-ra 2", 0, "K4"));
    assert_snapshot!(rig.press("m←").update(&game("eye-of-ra 2", 0, WIN)).screen());
}

#[test]
fn each_shape_is_named() {
    let mut rig = Rig::at(&game("eye-of-ra 2", 0, "K4 H4"));
    rig.press("↑").sees("a stretch from K4").press("→").sees("a diagonal from K4");
    rig.press("↑").sees("a small knight from K4").press("←").sees("a one-space jump from K4");
    rig.press("←←↓").sees("in contact with H4");
}

#[test]
fn marks_can_be_turned_off() {
    let mut rig = Rig::at(&game("eye-of-ra 2", 0, "K1 J1 A1 L1"));
    rig.sees("●!").press("m←").lacks("●!");
}

#[test]
fn a_click_lands_on_its_point_at_every_size() {
    for (width, height) in [(80, 24), (100, 30), (120, 40), (180, 62)] {
        let mut rig = Rig::at(&game("eye-of-ra 2", 0, ""));
        rig.resize(width, height);
        let (west, top) = rig.find("A ");
        let step = (rig.find("T ").0 - west) / 18;
        let rows = if height < 40 { 1 } else { step / 2 };
        for point in Points::up_to_line(2).iter().filter(|point| point.row() + 1 == point.line()) {
            let x = west + step * u16::from(point.column());
            let y = top + 1 + rows * u16::from(Point::SIDE - 1 - point.row());
            assert_eq!(rig.mouse(Down(Left), (x, y)).call("move")["text"], point.to_string());
        }
    }
}

#[test]
fn a_point_named_in_chat_is_marked_for_a_round() {
    let view = game("eye-of-ra 3", 0, "K4 D10 A1 A10");
    let mut rig = Rig::at(&view);
    assert_eq!(rig.press("↑↑.go\n").call("chat")["text"], "K6 go");
    rig.press("↓↓").act(said(&view, 1, "team", "try k6, I think")).sees("<+>").sees("[team] Bo");
    rig.update(&game("eye-of-ra 3", 0, "K4 D10 A1 A10 K3 C10 B1 A11")).lacks("<+>");
}

#[test]
fn a_referee_is_not_told_whether_a_stone_was_legal() {
    let screen = |stone| {
        let mut view = game("eye-of-ra 3 referee=white", 2, &format!("K4 ok D10 ok pass {stone}"));
        view.hints = true;
        let mut rig = Rig::at(&view);
        rig.lacks("hint").lacks("+").press("↑↑").lacks("from K4");
        assert_eq!(rig.press("x").call("move")["text"], "challenge");
        let words = |line: &str| line.chars().skip(43).collect::<String>().replace(stone, "");
        rig.screen().replace(stone, "").lines().map(words).collect::<Vec<_>>()
    };
    assert_eq!(screen("L6"), screen("N6"));
}
