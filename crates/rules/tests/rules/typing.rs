//! No text makes a parser panic, and what is accepted is a listed move.

use benben_rules::gnaqush::Gnaqush;
use benben_rules::{Position, Setup};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::{Probe, setup};
use crate::{eye_of_ra, gnaqush};

fn positions() -> [Position; 4] {
    [
        gnaqush::scene("2 suction=super leap=super", "c3=B1,A3,A2,B1 c4=B2 b2=A1"),
        gnaqush::scene("2", "h8=A1,B1,A2,A2 c3=A1").then("c3-c4"),
        eye_of_ra::start("2").then("K4"),
        eye_of_ra::start("3 referee=white").then("K9"),
    ]
}

fn text() -> impl Strategy<Value = String> {
    prop_oneof![
        any::<String>(),
        "[ a-tA-T0-9@\\-–é碁\\x00]{0,10}",
        "[b-d][2-4][- ]?[a-i][0-9](@[0-9]{1,3}(-[0-9]{1,3})?)?",
        "(ascend|pass|ok|challenge|[A-Z]) ?@?[0-9]{0,30}",
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_is_a_listed_move_or_is_refused(text in text()) {
        for before in positions() {
            let mut position = before.clone();
            let loses = position.needs_confirmation(&text);
            match position.play(&text) {
                Ok(spelling) => prop_assert!(before.legal_moves().contains(&spelling)),
                Err(_) => prop_assert!(position.digest() == before.digest() && !loses),
            }
        }
    }

    #[test]
    fn any_value_is_a_setup_or_is_named_in_the_error(
        key in "corners|stall|faces|handicap",
        value in "((a1|a8|h8|h1|south|north|[0-9]{1,6}|é| ),?){0,7}",
        players in 2_usize..=4,
    ) {
        let game = if matches!(key.as_str(), "corners" | "stall") { "gnaqush" } else { "eye-of-ra" };
        match Setup::new(game, players, [(&key, &value)]) {
            Ok(setup) => prop_assert!(!setup.start().legal_moves().is_empty()),
            Err(error) => prop_assert!(error.to_string().starts_with(&key)),
        }
    }

    #[test]
    fn any_scene_is_playable_or_is_refused(
        scene in "(([a-h][1-8]|turn|nirvana)=([A-Cé]?[0-4],?){0,7} ){0,4}",
    ) {
        let start = setup("gnaqush 2").start();
        if let Ok(game) = start.downcast::<Gnaqush>().unwrap().with_scene(&scene) {
            prop_assert!(Position::new(game).perft(2) > 0);
        }
    }
}
