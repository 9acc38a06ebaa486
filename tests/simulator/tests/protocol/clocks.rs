//! Time controls, and who may call whom late.

use benben_protocol::entry::{Body, Link};
use benben_protocol::table::{ProposalRequest, Refused, Table};
use benben_protocol::{EndedBy, Grade, Invalid, Millis};
use benben_rules::{Seat, SeatSet};

use crate::game::{EYE, GNAQUSH, Game, Plan, minutes, seats};

const DAY_MILLIS: i64 = 86_400_000;

fn pair(clock: &str) -> Game {
    Plan::new(GNAQUSH, 2).clock(clock).start()
}

fn timeout(winners: &[u8], grade: Grade) -> Option<(SeatSet, EndedBy, Grade)> {
    Some((seats(winners), EndedBy::Timeout, grade))
}

impl Game {
    fn seconds_left(&self, who: usize) -> Vec<u64> {
        let (left, _) = self.table(who).unwrap().clocks(self.now(who));
        left.iter().map(|left| (left.0 + 500) / 1000).collect()
    }

    fn idle(&mut self, seconds: u64) {
        self.wait(Millis::seconds(seconds));
    }
}

#[test]
fn with_no_clock_nobody_is_ever_late() {
    let mut game = Plan::new(GNAQUSH, 2).start();
    game.wait(minutes(24 * 60));
    assert_eq!(game.at(1, Table::claim), Err(Invalid::NoClock.into()));
    game.advance(1);
}

#[test]
fn a_warning_comes_before_the_limit_and_the_vote_after_the_grace() {
    let mut game = pair("30s/move");
    game.enable_notifications(0);
    game.reboot(0);
    let warnings =
        |game: &Game| game.notifications(0).iter().filter(|it| it.event == "time").count();
    game.idle(22);
    assert_eq!(warnings(&game), 0);
    assert_eq!(game.at(1, Table::claim), Err(Refused::NotLate));
    game.idle(8);
    assert_eq!(warnings(&game), 1);
    assert_eq!(game.result(1), None);
    game.idle(3);
    // The late player's own daemon agrees, and its seal raises the grade.
    assert_eq!(game.result(1), timeout(&[1], Grade::Attested));
    assert_eq!(game.play(0, "c1-c3"), Err(Refused::Over));
}

#[test]
fn a_bank_shrinks_with_thought_and_grows_with_each_move() {
    let mut game = pair("60s+5s");
    game.idle(20);
    game.advance(2);
    assert_eq!(game.seconds_left(1), [44, 65]);
    game.idle(43);
    assert_eq!(game.result(1), None);
    game.idle(5);
    assert_eq!(game.result(1), timeout(&[1], Grade::Attested));
}

#[test]
fn a_mover_who_declares_too_little_is_charged_what_was_seen() {
    let mut game = pair("60s+0s");
    game.idle(50);
    let link = game.forks(0, 1).remove(0);
    assert!(matches!(link.body, Body::Link(Link { spent_ms: Millis::ZERO, .. })));
    game.slip(0, 1, &link);
    assert!((10..16).contains(&game.seconds_left(1)[0]), "{:?}", game.seconds_left(1));
}

#[test]
fn a_pause_stops_the_clock_until_the_next_move() {
    let mut game = pair("30s/move");
    game.propose(0, ProposalRequest::Pause).unwrap();
    game.answer(1, true);
    game.wait(minutes(60));
    game.advance(1);
    game.idle(35);
    assert_eq!(game.result(0), timeout(&[0], Grade::Attested));
}

#[test]
fn a_laptop_that_slept_through_a_move_does_not_call_it_late() {
    let mut game = pair("30s/move");
    game.sleep(1);
    game.play_any(0).unwrap();
    game.wait(minutes(60));
    game.revive(1);
    game.idle(20);
    assert_eq!((game.count(0, "late"), game.verdict(1).ply), (0, 1));
}

#[test]
fn the_clock_starts_only_when_the_move_arrives() {
    let mut game = pair("30s/move");
    game.strand(0, 1);
    game.play_any(0).unwrap();
    game.wait(minutes(60));
    game.strand(0, 0);
    game.idle(29);
    assert_eq!(game.count(0, "late"), 0);
    game.idle(5);
    assert_eq!(game.result(0), timeout(&[0], Grade::Attested));
}

#[test]
fn a_changed_system_clock_changes_nothing() {
    for (who, reboots) in [(0, false), (0, true), (1, false), (1, true)] {
        let mut game = pair("1h/move");
        game.jump_clock(who, 400 * DAY_MILLIS);
        if reboots {
            game.reboot(who);
        }
        game.wait(minutes(58));
        assert_eq!(game.count(1, "late"), 0, "{who} {reboots}");
        game.wait(minutes(4));
        assert_eq!(game.result(1), timeout(&[1], Grade::Attested), "{who} {reboots}");
    }
}

#[test]
fn with_nobody_to_ask_only_a_player_can_claim() {
    let mut game = pair("30s/move");
    game.strand(1, 1);
    game.wait(minutes(60));
    assert_eq!(game.count(1, "late"), 0);
    game.at(1, Table::claim).unwrap();
    assert_eq!(game.result(1), timeout(&[1], Grade::Claimed));
}

#[test]
fn a_days_limit_runs_out_in_a_day_on_a_laptop_open_for_twenty_minutes() {
    for (has_hub, is_shut_down) in [(false, false), (false, true), (true, false), (true, true)] {
        let mut game = Plan::new(GNAQUSH, 2).extras(1).clock("1d/move").start();
        if has_hub {
            game.use_hub(2);
            game.crash(0);
        }
        game.wait(minutes(10));
        for (away, votes) in [(23 * 60, 0), (60, 1)] {
            game.sleep(1);
            game.wait(minutes(away));
            if is_shut_down {
                game.reboot(1)
            } else {
                game.revive(1)
            }
            game.wait(minutes(5));
            assert_eq!(game.count(1, "late"), votes, "{has_hub} {is_shut_down}");
        }
    }
}

#[test]
fn a_false_claim_is_contested_and_the_game_is_finished_on_the_board() {
    let mut game = pair("1h/move");
    let vote = game.sign(1, Body::Late(game.verdict(0).head));
    game.slip(1, 0, &vote);
    assert_eq!(game.result(0), timeout(&[1], Grade::Claimed));
    assert!(!game.verdict(0).sealed_by.contains(Seat(0)));
    assert!(game.table(0).unwrap().contestable().is_some());

    game.play_any(0).unwrap();
    assert_eq!(game.result(0), Some((SeatSet::EMPTY, EndedBy::Dispute, Grade::Disputed)));
    game.advance(2);
    assert_eq!(game.result(0), None);
    game.resign(1).unwrap();
    assert_eq!(game.result(0), Some((seats(&[0]), EndedBy::Resignation, Grade::Proved)));
}

#[test]
fn two_sides_attest_a_timeout_and_play_on() {
    let mut game = Plan::new(EYE, 3).clock("30s/move").start();
    game.idle(35);
    let timeout = game.verdict(2).departures[0].timeout.unwrap();
    assert_eq!((timeout.voters, timeout.grade()), (seats(&[1, 2]), Grade::Attested));
    game.advance(2);
}

#[test]
fn one_judges_vote_does_not_stop_a_move_that_another_accepts() {
    let mut game = Plan::new(GNAQUSH, 3).clock("30s/move").start();
    game.strand(1, 1);
    game.play_any(0).unwrap();
    game.idle(31);
    game.at(1, Table::claim).unwrap();
    game.sleep(2);
    game.strand(1, 0);
    game.pause();
    assert_eq!(game.play_any(1), Err(Refused::AwaitingJudge));
    game.revive(2);
    game.pause();
    game.play_any(1).unwrap();
    assert_eq!(game.verdict(0).departures, []);
}

#[test]
fn a_witness_seals_every_head_and_alone_judges_time() {
    let mut game = Plan::new(GNAQUSH, 2).extras(1).witness(2).clock("30s/move").start();
    game.use_hub(2);
    game.advance(2);
    assert_eq!(game.count(0, "seal"), 3);
    game.crash(0);
    assert_eq!(game.at(1, Table::claim), Err(Invalid::NotJudge.into()));
    game.idle(35);
    assert_eq!(game.result(1), timeout(&[1], Grade::Attested));
    assert_eq!(game.held(1).sealing_witnesses(), [game.key(2)]);
}
