//! SGF, as the `sgf-parse` crate reads it.

use benben_export::{ExportError, read_board, sgf};
use benben_protocol::entry::{Proposal, Speech};
use benben_protocol::record::Chat;
use sgf_parse::go::{Move, Prop};
use sgf_parse::{SgfNode, SgfProp};

use crate::support::{Table, identity};

const NAMES: [&str; 3] = ["Ann", "Bo", "Cy"];

/// The nodes of a valid file, whose final board is the game's.
fn nodes(table: &Table, chat: Chat) -> Vec<SgfNode<Prop>> {
    let text = sgf(&table.ledger, chat).unwrap();
    assert_eq!(read_board(text.as_bytes()).unwrap().to_json(), table.ledger.position().board());
    let [root] = &sgf_parse::go::parse(&text).unwrap()[..] else { panic!("not one game: {text}") };
    root.validate().unwrap();
    assert!(root.main_variation().all(|node| node.children().count() <= 1));
    root.main_variation().cloned().collect()
}

fn moves(table: &Table) -> String {
    let spell = |node: &SgfNode<Prop>| {
        node.get_move().map(|mv| match mv {
            Prop::B(Move::Pass) | Prop::W(Move::Pass) => format!("{}[]", mv.identifier()),
            _ => mv.to_string(),
        })
    };
    nodes(table, Chat::Keep).iter().filter_map(spell).collect()
}

fn text(node: &SgfNode<Prop>, name: &str) -> String {
    match node.get_property(name) {
        Some(Prop::C(text)) => text.text.clone(),
        Some(Prop::PB(text) | Prop::PW(text) | Prop::RE(text)) => text.text.clone(),
        _ => String::new(),
    }
}

#[test]
fn openings_handicaps_and_whites_stones_are_all_moves() {
    let mut table = Table::after_opening("eye-of-ra 3 handicap=1,0", &NAMES, "A1 K4");
    table.play("D10 B1 A2 pass A19");
    assert_eq!(moves(&table), "B[as]B[jp]B[dj]W[bs]W[ar]B[]B[aa]");
    assert!(table.ledger.position().board().get("A1").is_none());
}

#[test]
fn what_was_taken_back_or_rightly_challenged_is_left_out() {
    let mut table = Table::new("eye-of-ra 3 referee=white", &NAMES);
    table.play("K10").say(2, Speech::Table("hm".parse().unwrap())).play("challenge K4");
    table.play_and_take_back("C10 ok").play("D10 challenge K3");
    assert_eq!(moves(&table), "B[jp]B[dj]W[jq]");
    let nodes = nodes(&table, Chat::Keep);
    assert_eq!(
        text(&nodes[0], "C"),
        "White challenges K10, which is illegal and is taken back.\nCy: hm"
    );
    assert!(text(&nodes[2], "C").contains("D10, which is legal"));
}

#[test]
fn names_and_chat_stay_text() {
    let (name, line) = ("碁 ]\\;B[aa](: é", "x];W[bb]C[ \\");
    let mut table = Table::new("eye-of-ra 3", &[name, "Bo", "Cy\\"]);
    table.play("K4").say(0, Speech::Table(line.parse().unwrap())).play("D10");
    assert_eq!(moves(&table), "B[jp]B[dj]");
    let kept = nodes(&table, Chat::Keep);
    assert_eq!(
        (text(&kept[0], "PB"), text(&kept[0], "PW")),
        (format!("{name} & Bo"), "Cy\\".into())
    );
    assert_eq!(text(&kept[1], "C"), format!("{name}: {line}"));
    assert_eq!(text(&nodes(&table, Chat::Omit)[1], "C"), "");
}

#[test]
fn watchers_are_heard_after_the_game_and_never_as_players() {
    let mut table = Table::new("eye-of-ra 2", &NAMES[..2]);
    table.play("K4").say(9, Speech::Watchers("try K5".parse().unwrap())).play("K3");
    assert_eq!(text(&nodes(&table, Chat::Keep)[1], "C"), "");
    let heard = format!("(watching) Ann #{}: try K5", identity(9).key().fingerprint());
    assert_eq!(text(&nodes(table.resign(0), Chat::Keep)[1], "C"), heard);
}

#[test]
fn the_result_is_in_the_root() {
    let table = || Table::new("eye-of-ra 2", &NAMES[..2]);
    let result = |table: &Table| text(&nodes(table, Chat::Keep)[0], "RE");
    let digest = table().ledger.position().digest();
    assert_eq!(result(&table()), "");
    assert_eq!(result(table().play("pass")), "W+");
    assert_eq!(result(table().play("K4").resign(1)), "B+R");
    assert_eq!(result(table().agree(Proposal::Draw, digest)), "0");
}

#[test]
fn gnaqush_has_no_sgf() {
    let table = Table::new("gnaqush 2", &NAMES[..2]);
    assert_eq!(sgf(&table.ledger, Chat::Keep), Err(ExportError::NotGo("Gnaqush")));
}
