//! Our rulings on slides, jumps, passes and notation, and the house rules on them.

use std::collections::HashMap;

use benben_rules::gnaqush::Gnaqush;
use benben_rules::{Game, Position};

use super::{game, moves, scene, square, stacks, start};
use crate::support::Probe;

#[test]
fn a_slide_goes_to_any_of_eight_neighbours() {
    assert_eq!(moves(&scene("4", "d4=A1"), "").len(), 8);
    let orthogonal = scene("4 steps=orthogonal", "d4=A1 e5=B1");
    assert_eq!(moves(&orthogonal, ""), ["d4-d3", "d4-c4", "d4-e4", "d4-d5"]);
    orthogonal.answers("d4-e5:diagonal d4-f6:diagonal");
}

#[test]
fn nothing_wraps_round_an_edge() {
    assert_eq!(moves(&scene("4", "h1=A1 a2=B1 h8=B1 a1=B1"), ""), ["h1-g1", "h1-g2", "h1-h2"]);
}

#[test]
fn cappers_stay_behind_unless_they_ride() {
    let stay = scene("2", "c3=B1,A2,B2");
    assert_eq!(stacks(&stay.then("c3-c4")), "c3=B1,B2 c4=A2");
    stay.answers("c3-c4@2-3:cappers_stay");
    let ride = scene("2 cappers=ride", "c3=B1,A2,B2");
    assert_eq!(stacks(&ride.then("c3-c4")), "c3=B1 c4=A2,B2");
    ride.answers("c3-c4@2:cappers_ride");
}

#[test]
fn only_opposed_pips_lock_but_from_anywhere_above() {
    scene("2", "c3=A1,A3,B1").answers("c3-c4@1:ok");
    scene("2", "c3=A1,B1,A3,B1").answers("c3-c4@1:locked c3-c4@3:ok");
}

#[test]
fn a_jump_goes_on_from_empty_squares_only() {
    let pieces = "a1=A1 b2=A1 d4=B1 e6=B1 c2=B1";
    let position = scene("4", pieces);
    position.answers("a1-c3:ok a1-e5:ok a1-e7:ok a1-a3:ok e6-e7:not_yours b2-b4:nothing_to_jump a1-a1:same_square");
    let route = game(&position).route(square("a1"), square("e7"));
    assert_eq!(route, ["a1", "c3", "e5", "e7"].map(square));
    assert_eq!(game(&position).route(square("a1"), square("h8")), []);
    scene("4", &format!("{pieces} c3=C1")).answers("a1-c3:ok a1-e5:out_of_reach");
    scene("4 jumps=single", pieces).answers("a1-c3:ok a1-e5:single_jump");
}

#[test]
fn two_routes_are_one_move() {
    let position = scene("4", "c3=A1 c4=B1 d5=B1 d3=B1 e4=B1");
    assert_eq!(moves(&position, "c3-e5"), ["c3-e5"]);
}

#[test]
fn nothing_enters_or_jumps_a_blocker() {
    let position = scene("2", "c2=A1");
    assert_eq!(position.reason("c2-d2"), "d2 is a blocker, which nothing may enter");
    assert_eq!(scene("2", "a3=A1").reason("a3-c5"), "b4 is a blocker, which nothing may jump over");
}

#[test]
fn a_pass_is_for_a_player_with_no_other_move() {
    start("2").answers("pass:must_move");
    let stuck = scene("2", "c3=A1,B2");
    assert_eq!(stuck.legal_moves(), ["pass"]);
    assert_eq!(stuck.then("pass").mover(), Some(1));
}

#[test]
fn a_move_may_be_typed_in_many_ways_and_has_one_spelling() {
    for typed in ["b2-c3", "B2C3", " b2 c3 ", "b2-c3@1", "b2 – c3 @ 1-1"] {
        assert_eq!(start("2").play(typed).unwrap(), "b2-c3");
    }
    let stack = scene("2 suction=on", "c3=A1,B1,A2,A1,B1");
    assert_eq!(stack.clone().play("c3-c4").unwrap(), "c3-c4@3-4");
    assert_eq!(stack.clone().play("c3-c4@3-3").unwrap(), "c3-c4@3");
    stack.answers("c3-c4@6:no_such_level c3-c4@0:no_such_level c3-c4@4-3:unreadable");
    start("2").answers("c3-c4:empty_square g7-f6:not_yours b2-i9:unreadable b2:unreadable");
}

#[test]
fn digests_are_equal_exactly_when_positions_are() {
    let mut level = vec![game(&scene("2 suction=on", "c3=A2,B1 d4=B2,A1")).clone()];
    for _ in 0..3 {
        level = level.iter().flat_map(successors).collect();
    }
    let (mut by_digest, mut by_state) = (HashMap::new(), HashMap::new());
    for game in &level {
        let (digest, state) = (Position::new(game.clone()).digest(), format!("{game:?}"));
        assert_eq!(*by_digest.entry(digest).or_insert(game), game);
        assert_eq!(*by_state.entry(state).or_insert(digest), digest);
    }
    assert!(by_digest.len() < level.len(), "no two orders of moves met");
}

fn successors(game: &Gnaqush) -> Vec<Gnaqush> {
    let mut moves = Vec::new();
    game.legal_moves(&mut moves);
    let after = |mv| {
        let mut next = game.clone();
        next.play(mv).unwrap();
        next
    };
    moves.into_iter().map(after).collect()
}

#[test]
fn perft_allocates_nothing_for_each_move() {
    let position = scene("2 suction=super leap=super", "h8=A1,B1,A2 g7=B1,A3,A3,B1 a1=B3 f6=A1");
    let mut nodes = 0;
    let allocations = allocation_counter::measure(|| nodes = position.perft(4)).count_total;
    // The one list of moves doubles a few times.
    assert!(nodes > 50_000 && allocations <= 8, "{allocations} allocations for {nodes} nodes");
}
