//! Players who sign twice.

use benben_protocol::entry::{Body, Head, Seal};
use benben_protocol::table::Offence;
use benben_protocol::{EndedBy, Grade, Invalid, Ledger, Millis};
use benben_rules::{Seat, SeatSet};

use crate::game::{EYE, GNAQUSH, Plan, seats};

#[test]
fn a_fork_names_its_signer_and_never_moves_a_player_off_their_branch() {
    let mut game = Plan::new(GNAQUSH, 2).start();
    let links = game.forks(0, 2);
    game.slip(0, 1, &links[1]);
    game.play_any(1).unwrap();
    let head = game.verdict(1).head;
    game.slip(0, 1, &links[0]);
    assert_eq!((game.verdict(1).head, game.verdict(1).signed_twice), (head, seats(&[0])));
}

#[test]
fn a_fork_that_nobody_backs_goes_to_the_lowest_id() {
    let mut game = Plan::new(GNAQUSH, 2).start();
    let links = game.forks(0, 2);
    game.slip(0, 1, &links[1]);
    game.slip(0, 1, &links[0]);
    assert_eq!(game.verdict(1).head, Head::at(links[0].id()));
}

#[test]
fn a_fork_with_both_branches_backed_is_disputed() {
    let mut game = Plan::new(GNAQUSH, 3).start();
    let links = game.forks(0, 2);
    game.crash(0);
    game.strand(2, 1);
    game.slip(0, 1, &links[0]);
    game.play_any(1).unwrap();
    let seal = game.sign(2, Body::Seal(Seal { head: Head::at(links[1].id()), winners: None }));
    game.slip(2, 1, &links[1]);
    game.slip(2, 1, &seal);
    assert_eq!(game.result(1), Some((SeatSet::EMPTY, EndedBy::Dispute, Grade::Disputed)));
    assert_eq!(game.verdict(1).signed_twice, seats(&[0]));
}

#[test]
fn a_resignation_on_a_dropped_branch_is_repeated() {
    let mut game = Plan::new(GNAQUSH, 3).start();
    let links = game.forks(0, 2);
    game.crash(0);
    game.strand(2, 1);
    game.slip(0, 2, &links[0]);
    game.slip(0, 1, &links[1]);
    game.resign(2).unwrap();
    let seal = game.sign(2, Body::Seal(Seal { head: Head::at(links[1].id()), winners: None }));
    game.play_any(1).unwrap();
    // Having endorsed both branches, seat 2 backs neither.
    game.at(2, |table, now| table.import(now, vec![links[1].clone(), seal]));
    game.strand(2, 0);
    // A seal that it never signed has put it in doubt, so it gives the absent seat time to answer.
    game.wait(Millis::seconds(4));
    assert_eq!(game.count(1, "resign"), 2);
    assert_eq!(game.held(1).position().active(), seats(&[0, 1]));
}

#[test]
fn two_who_resigned_cannot_spoil_the_win_together() {
    let mut game = Plan::new(GNAQUSH, 3).start();
    let link = game.forks(0, 1).remove(0);
    let head = game.verdict(0).head;
    [0, 1].into_iter().for_each(|who| game.crash(who));
    for who in [0, 1] {
        let resignation = game.sign(who, Body::Resign(head));
        game.slip(who, 2, &resignation);
    }
    let seal = game.sign(1, Body::Seal(Seal { head: Head::at(link.id()), winners: None }));
    game.slip(0, 2, &link);
    game.slip(1, 2, &seal);
    assert_eq!(game.result(2), Some((seats(&[2]), EndedBy::Resignation, Grade::Proved)));
}

#[test]
fn a_teammate_who_sealed_the_win_cannot_then_time_the_other_out() {
    let mut game = Plan::new(EYE, 3).clock("30s/move").start();
    game.resign(2).unwrap();
    let vote = game.sign(1, Body::Late(game.verdict(0).head));
    game.slip(1, 0, &vote);
    assert_eq!(game.result(0), Some((seats(&[0, 1]), EndedBy::Resignation, Grade::Proved)));
}

#[test]
fn an_invalid_entry_is_blamed_on_its_sender_and_the_game_goes_on() {
    let mut game = Plan::new(GNAQUSH, 3).start();
    let link = game.forks(2, 1).remove(0);
    game.slip(2, 1, &link);
    let offence = Offence::Invalid(Invalid::OutOfTurn(Seat(0)));
    assert!(game.has_banned(1, 2, &offence) && game.log(1).len() == 1);
    game.advance(2);
}

#[test]
fn the_verdict_entry_by_entry_is_the_verdict_from_scratch() {
    let mut game = Plan::new(EYE, 3).clock("30s/move").start();
    let links = game.forks(0, 2);
    game.slip(0, 1, &links[1]);
    game.advance(4);
    game.slip(0, 1, &links[0]);
    game.wait(benben_protocol::Millis::seconds(70));
    assert!(game.result(1).is_some());

    let entries: Vec<_> = game.held(1).entries().cloned().collect();
    let mut stepwise = Ledger::new(entries[0].clone()).unwrap();
    for count in 1..=entries.len() {
        stepwise.extend([entries[count - 1].clone()]);
        let backwards = entries[..count].iter().rev().cloned().collect();
        let afresh = Ledger::from_entries(backwards, None).unwrap();
        assert_eq!(stepwise.verdict(), afresh.verdict());
        assert_eq!(stepwise.position().digest(), afresh.position().digest());
    }
    assert_eq!(stepwise.verdict(), Some(game.verdict(1)));
}
