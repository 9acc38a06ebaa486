//! What every game must do, with every set of options, under seeded random play.

use std::collections::BTreeSet;

use benben_rules::{Digest, Position, Seat, Setup, Token, games};
use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};
use serde_json::Value;

use crate::support::{Rng, after, describe, every_setup, rng};

/// Past every game's own limit: Gnaqush has at most 57 ascensions, each within 800 turns.
const LONGEST_GAME: usize = 50_000;
/// One position in this many has all its moves tried.
const AUDITS_IN: u32 = 24;

#[test]
fn every_game_keeps_the_contract_with_every_set_of_options() {
    for about in games() {
        let mut rng = rng(1);
        let setups = every_setup(about, &mut rng);
        assert!(setups.len() >= 28, "{} has only {} setups", about.id, setups.len());
        let mut vocabulary = vec!["pass".to_owned(), "ok".to_owned(), "ascend@1".to_owned()];
        // A game with few sets of options plays each several times.
        for setup in setups.iter().cycle().take(setups.len().max(200)) {
            play_out(setup, &mut vocabulary, &mut rng);
        }
    }
}

#[test]
fn every_option_is_in_the_digest() {
    for about in games() {
        let setups = every_setup(about, &mut rng(2));
        let digests: BTreeSet<_> = setups.iter().map(|setup| setup.start().digest()).collect();
        assert_eq!(digests.len(), setups.len(), "{}", about.id);
    }
}

/// `vocabulary` gathers moves that were legal somewhere, to be tried where they are not.
fn play_out(setup: &Setup, vocabulary: &mut Vec<String>, rng: &mut Rng) {
    let (mut position, mut steps) = (setup.start(), Vec::new());
    let context = describe(setup);
    while let Some(mover) = position.to_move() {
        assert!(steps.len() < LONGEST_GAME, "{context} does not end");
        assert!(position.active().contains(mover), "{context}");
        if rng.random_ratio(1, 500) {
            let seat = position.active().iter().choose(rng).unwrap();
            position.leave(seat);
            assert!(!position.active().contains(seat), "{context}");
            steps.push(format!("leave:{seat}"));
            continue;
        }
        let legal = position.legal_moves();
        let mv = legal.choose(rng).unwrap_or_else(|| panic!("{context} is stuck")).clone();
        let before = rng.random_ratio(1, AUDITS_IN).then(|| position.clone());
        assert_eq!(position.play(&mv).as_ref(), Ok(&mv), "{context}");
        if let Some(before) = before {
            audit(&before, &legal, vocabulary, &context, rng);
            check_conservation(&before, &mv, &position);
            vocabulary.push(mv.clone());
        }
        steps.push(mv);
    }
    check_finished(&position, &setup.start().legal_moves(), &context);
    let replayed = after(crate::support::setup(&context).start(), &steps.join(" "));
    assert_eq!(shown(&replayed), shown(&position), "{context}");
}

fn audit(position: &Position, legal: &[String], others: &[String], context: &str, rng: &mut Rng) {
    assert_eq!((position.winners().len(), position.ending()), (0, None), "{context}");
    assert_eq!(legal.iter().collect::<BTreeSet<_>>().len(), legal.len(), "{context}");
    assert_eq!(position.perft(1), legal.len() as u64, "{context}");
    for mv in legal {
        // These are the bytes that a player signs, and the protocol takes no others.
        assert!(mv.len() <= 32 && mv.bytes().all(|byte| byte.is_ascii_graphic()), "{mv:?}");
        let typed =
            format!(" {}\t", if rng.random() { mv.to_uppercase() } else { mv.to_lowercase() });
        assert_eq!(position.clone().play(&typed).as_ref(), Ok(mv), "{context}");
    }
    let mut refuser = position.clone();
    for mv in others[..3].iter().chain(others.sample(rng, 20)).filter(|mv| !legal.contains(mv)) {
        match position.clone().play(mv) {
            Ok(spelling) => assert!(legal.contains(&spelling), "{context} takes unlisted {mv}"),
            Err(refusal) => {
                assert!(refusal.message.split(' ').count() >= 4, "{refusal:?} is no sentence");
                assert_eq!(refuser.play(mv), Err(refusal));
            }
        }
    }
    assert_eq!(format!("{refuser:?}"), format!("{position:?}"), "{context}");
}

fn check_finished(position: &Position, moves: &[String], context: &str) {
    assert!(position.ending().is_some() && position.legal_moves().is_empty(), "{context}");
    assert!(position.active().covers(position.winners()), "{context}");
    let sides: BTreeSet<_> = position.winners().iter().map(|seat| position.side(seat)).collect();
    assert!(sides.len() <= 1, "{context}");

    let mut later = position.clone();
    for mv in moves.iter().take(8) {
        assert_eq!(later.play(mv).unwrap_err().code, "game_over", "{context}");
    }
    later.leave(Seat(0));
    assert_eq!(shown(&later), shown(position), "{context}");

    let json = serde_json::to_string(&position.digest()).unwrap();
    assert_eq!(serde_json::from_str::<Digest>(&json).unwrap(), position.digest());
}

/// Pieces leave the board only for Nirvana. A stone adds one of its colour and may take others.
fn check_conservation(before: &Position, mv: &str, after: &Position) {
    let count = |position: &Position, is_counted: &dyn Fn(Token) -> bool| {
        let cells = position.diagram().cells.into_iter().flatten();
        cells.flat_map(|cell| cell.tokens).filter(|&token| is_counted(token)).count() as i64
    };
    match after.about().id {
        "gnaqush" => {
            for owner in after.active().iter() {
                let is_owned = |token| matches!(token, Token::Piece { seat, .. } if seat == owner);
                let in_nirvana = after.details()["nirvana"][owner.index()].as_i64().unwrap();
                assert_eq!(count(after, &is_owned) + in_nirvana, 5);
            }
        }
        "eye-of-ra" => {
            let gain = |colour| count(after, &|t| t == colour) - count(before, &|t| t == colour);
            let (black, white) = (gain(Token::Black), gain(Token::White));
            match (mv, before.seat_name(before.to_move().unwrap())) {
                ("pass" | "ok", _) => assert_eq!((black, white), (0, 0)),
                ("challenge", _) => assert!(matches!((black, white), (0, 0) | (-1, 0..))),
                (_, "white") => assert!(white == 1 && black <= 0),
                _ => assert!(black == 1 && white <= 0),
            }
        }
        other => panic!("say here what {other} conserves"),
    }
}

fn shown(position: &Position) -> (Digest, Value, Value, Option<String>) {
    (position.digest(), position.board(), position.details(), position.ending())
}
