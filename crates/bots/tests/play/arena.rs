//! Seating and scoring.

use benben_bots::Decision;
use benben_bots::arena::{Entrant, Fault, Match, Outcome};
use benben_rules::{Seat, SeatSet};

use crate::setup;

#[test]
fn a_team_is_one_side_and_entrants_swap_sides() {
    let contest = Match::new(setup("eye-of-ra", 3, ""), 2, 0).unwrap();
    let seating = |game| [0, 1, 2].map(|seat| contest.entrant(game, Seat(seat)).0);
    assert_eq!([seating(0), seating(1)], [[0, 0, 1], [1, 1, 0]]);
    assert!(Match::new(setup("eye-of-ra", 3, ""), 3, 0).is_err());
}

#[test]
fn a_draw_splits_the_point() {
    let contest = Match::new(setup("gnaqush", 2, ""), 2, 0).unwrap();
    let [first, second] = [Seat(0), Seat(1)].map(SeatSet::only);
    let outcome = |(game, winners)| Outcome { game, winners, moves: Vec::new() };
    let outcomes: Vec<_> =
        (0..).zip([first, second, second, SeatSet::EMPTY]).map(outcome).collect();
    let report = contest.report(&outcomes);
    let standing = &report.entrants[0];
    assert_eq!((standing.wins, standing.draws, standing.losses), (2, 1, 1));
    assert_eq!((standing.win_rate.value, standing.score.value), (0.5, 0.625));
    assert_eq!(report.sides[1].overall.wins, 2);
}

#[test]
fn an_illegal_move_names_who_played_it() {
    let contest = Match::new(setup("eye-of-ra", 2, ""), 2, 0).unwrap();
    let fault = contest.play(0, |_| Ok::<_, ()>(Decision::Move("K4".to_owned())));
    assert!(matches!(fault, Err(Fault::Illegal { entrant: Entrant(1), ply: 2, .. })), "{fault:?}");
}
