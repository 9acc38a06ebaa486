//! Tactics in Gnaqush.

use benben_bots::{Decision, Level};
use benben_rules::Position;
use benben_rules::gnaqush::Gnaqush;

use crate::{decision, setup};

fn assert_plays(levels: &[Level], scene: &str, expected: &str) {
    let start = setup("gnaqush", 2, "").start();
    let position = Position::new(start.downcast::<Gnaqush>().unwrap().with_scene(scene).unwrap());
    for &level in levels {
        for seed in 0..4 {
            let expected = Decision::Move(expected.to_owned());
            assert_eq!(decision(&position, level, seed), expected, "{level} in {scene}");
        }
    }
}

#[test]
fn takes_a_win() {
    let scene = "d4=A3 e5=B1 g7=B1 nirvana=4,0";
    assert_plays(&[Level::Easy, Level::Normal, Level::Hard], scene, "d4-h8");
}

#[test]
fn locks_a_rival_who_is_about_to_win() {
    let scene = "c3=A3 c2=A1 b2=B3,A1 nirvana=0,4";
    assert_plays(&[Level::Normal, Level::Hard], scene, "c3-b2");
}

#[test]
fn leaves_home_so_that_its_last_piece_can_ascend() {
    let start = setup("gnaqush", 2, "nirvana=1").start();
    let scene = start.downcast::<Gnaqush>().unwrap().with_scene("a1=A1 h8=A3 d4=A1 f6=B1");
    let mut position = Position::new(scene.unwrap());
    let Decision::Move(text) = decision(&position, Level::Easy, 0) else { panic!("resigned") };
    position.play(&text).unwrap();
    assert_eq!(position.winners().bits(), 1, "{text}");
}
