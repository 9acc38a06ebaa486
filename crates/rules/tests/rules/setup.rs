//! Options, and what a wrong one says.

use benben_rules::{Seat, Setup, games};

use crate::support::{describe, setup, try_setup};

#[test]
fn a_wrong_setup_lists_what_is_right() {
    for (words, expected) in [
        ("chess 2", "the games are gnaqush, eye-of-ra"),
        ("gnaqush 5", "for 2 to 4 players, not 5"),
        ("eye-of-ra 258", "for 2 to 5 players, not 258"),
        ("gnaqush 2 sucktion=on", "its options are liberty, suction, leap, meek"),
        ("gnaqush 2 suction=yes", "it takes off, on, super"),
        ("gnaqush 2 nirvana=0", "it takes 1 to 5"),
        ("gnaqush 2 stall=201", "it takes 10 to 200"),
        ("gnaqush 2 leap=on leap=off", "set to both on and off"),
        ("gnaqush 2 corners=a1,d4", "a1, a8, h8, h1"),
        ("gnaqush 3 corners=a1,a8", "3 players need 3 corners"),
        ("gnaqush 3 corners=a1,h8,a8", "going clockwise"),
        ("gnaqush 2 corners=a1,a1", "each corner once"),
        ("eye-of-ra 3 faces=south,south", "a different face for each Black player"),
        ("eye-of-ra 2 faces=south,west,north,east,south", "a different face for each"),
        ("eye-of-ra 2 faces=up", "south, west, north, east"),
        ("eye-of-ra 4 handicap=1,2", "one for each Black player, 3 in all"),
        ("eye-of-ra 2 handicap=10", "0, 1, 2"),
        ("eye-of-ra 2 referee=white", "two or more Black players"),
    ] {
        let message = try_setup(words).unwrap_err().to_string();
        assert!(message.contains(expected), "{words}: {message}");
    }
}

#[test]
fn case_and_spaces_do_not_matter() {
    let typed = Setup::new(" Eye of Ra ", 3, [(" FACES", " North , east")]).unwrap();
    assert_eq!(describe(&typed), describe(&setup("eye-of-ra 3 faces=north,east")));
    assert_eq!(typed.parse_seat(" EAST"), Ok(Seat(1)));
    assert_eq!(typed.parse_seat("2"), Ok(Seat(2)));
    let wrong = typed.parse_seat("south").unwrap_err().to_string();
    assert!(wrong.ends_with("0 or north, 1 or east, 2 or white"), "{wrong}");
}

#[test]
fn every_recommendation_is_playable() {
    for about in games() {
        for advice in about.recommended {
            let setup = Setup::new(about.id, advice.players.into(), advice.options.iter().copied());
            assert!(setup.is_ok(), "{advice:?}: {setup:?}");
        }
    }
}
