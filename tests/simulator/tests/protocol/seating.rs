//! From the offer to the first move.

use std::collections::BTreeSet;

use benben_protocol::entry::{Body, Join, Opening, Seating, Secret, Start, Step};
use benben_protocol::table::{Applicant, Refused, Table};
use benben_protocol::{EndedBy, Grade, Invalid, Label, Status};
use benben_rules::Seat;

use crate::game::{EYE, GNAQUSH, Plan, TICKET, name, seats};

#[test]
fn wishes_come_first_and_then_the_order_of_joining() {
    let mut game = Plan::new(GNAQUSH, 3).extras(1).open();
    game.join(2, None).unwrap();
    game.join(1, Some(0)).unwrap();
    assert_eq!(game.join(0, Some(0)), Err(Refused::SeatTaken(Seat(0))));
    game.join(0, None).unwrap();
    assert_eq!([0, 1, 2].map(|who| game.seat(who)), [Some(2), Some(0), Some(1)]);
    assert_eq!(game.held(3).status(), Status::Playing);
    assert_eq!(game.join(3, None), Err(Refused::Started));
}

#[test]
fn the_host_need_not_play_nor_stay() {
    let mut game = Plan::new(GNAQUSH, 2).extras(1).open();
    game.join(1, None).unwrap();
    game.join(2, None).unwrap();
    assert_eq!(game.play_any(0), Err(Refused::NotSeated));
    game.crash(0);
    game.advance(4);
    assert_eq!(game.verdict(2).ply, 4);
}

#[test]
fn a_kept_seat_goes_only_to_its_key() {
    let plan = Plan::new(GNAQUSH, 2).extras(1);
    let mut game =
        plan.terms(|offer, world| offer.kept_for = [(Seat(0), world.key(2))].into()).open();
    game.join(0, None).unwrap();
    assert_eq!(game.join(1, Some(0)), Err(Refused::SeatTaken(Seat(0))));
    assert_eq!(game.join(1, None), Err(Refused::Full));

    let commitment = Secret([1; 32]).commitment();
    let join = Join { name: name(2), wish: None, bot: None, agent: None, commitment, pass: None };
    let impostor = game.sign(1, Body::Join(Box::new(join)));
    let host = game.held(0).applicants().next().unwrap().join;
    let start = game.sign(0, Body::Start(Start { joins: vec![Some(impostor.id()), Some(host)] }));
    let report = game.held(2).clone().extend([impostor, start]);
    assert!(matches!(report.invalid[..], [(_, Invalid::BadSeating(_))]));

    game.join(2, None).unwrap();
    assert_eq!([game.seat(2), game.seat(0)], [Some(0), Some(1)]);
}

#[test]
fn a_watchers_ticket_takes_no_seat() {
    let mut game = Plan::new(GNAQUSH, 2).host();
    game.invite(1, 0, Some(TICKET.to_watcher())).unwrap();
    assert_eq!(game.join(1, None), Err(Refused::WatcherTicket));
    game.at(1, |table, _| table.grant(TICKET));
    assert_eq!(game.join(1, None), Ok(()));
}

#[test]
fn of_two_who_race_for_one_seat_one_is_turned_away_and_may_ask_again() {
    let mut game = Plan::new(GNAQUSH, 3).open();
    game.strand(2, 1);
    game.join(1, Some(0)).unwrap();
    game.join(2, Some(0)).unwrap();
    game.strand(2, 0);
    game.pause();
    assert_eq!(game.held(2).applicants().count(), 1);
    game.join(2, None).unwrap();
    game.join(0, None).unwrap();
    assert_eq!([1, 2, 0].map(|who| game.seat(who)), [Some(0), Some(1), Some(2)]);
}

#[test]
fn a_waiting_room_starts_with_those_whom_the_host_admits() {
    let mut game = Plan::new(EYE, 5).terms(|offer, _| offer.waiting_room = true).open();
    (0..4).for_each(|who| game.join(who, None).unwrap());
    let keys = [0, 1, 2, 3].map(|who| game.key(who));
    assert!(matches!(game.at(0, Table::start), Err(Refused::CannotStart(_))));
    assert_eq!(game.at(1, |table, now| table.admit(now, keys[1], None)), Err(Refused::NotHost));

    game.at(0, |table, now| table.admit(now, keys[1], None)).unwrap();
    game.at(0, |table, now| table.admit(now, keys[2], Some(Seat(0)))).unwrap();
    game.at(0, |table, now| table.turn_away(now, keys[3])).unwrap();
    game.reboot(0);
    game.pause();
    assert_eq!(game.held(1).status(), Status::Open);
    game.at(0, Table::start).unwrap();
    assert_eq!(game.held(1).setup().players(), 3);
    assert_eq!([0, 1, 2, 3].map(|who| game.seat(who)), [Some(1), Some(2), Some(0), None]);
    game.advance(4);
}

#[test]
fn a_draw_gives_every_order_and_all_agree_on_it() {
    let mut orders = BTreeSet::new();
    for round in 0..40 {
        let plan = Plan::new(GNAQUSH, 3).terms(|offer, _| {
            (offer.seating, offer.label) =
                (Seating::Random, Some(Label::lossy(&round.to_string())));
        });
        let game = plan.start();
        assert!(game.held(1).seated().eq(game.held(2).seated()));
        orders.insert([0, 1, 2].map(|who| game.seat(who)));
    }
    assert_eq!(orders.len(), 6);
}

#[test]
fn a_withheld_secret_holds_up_the_game_for_all_to_see() {
    let mut game = Plan::new(GNAQUSH, 2).terms(|offer, _| offer.seating = Seating::Random).open();
    assert_eq!(game.join(1, Some(0)), Err(Refused::SeatsAreDrawn));
    game.join(1, None).unwrap();
    game.crash(1);
    game.join(0, None).unwrap();
    assert_eq!([0, 1].map(|who| game.held(0).is_ready(game.key(who))), [true, false]);
    assert_eq!(game.play_any(0), Err(Refused::NotStarted));
    game.at(0, Table::leave).unwrap();
    game.revive(1);
    game.pause();
    assert_eq!([0, 1].map(|who| game.held(who).status()), [Status::Cancelled; 2]);
}

#[test]
fn leaving_frees_a_seat_and_the_host_can_cancel() {
    let mut game = Plan::new(GNAQUSH, 3).open();
    game.join(1, Some(0)).unwrap();
    game.at(1, Table::leave).unwrap();
    game.join(2, Some(0)).unwrap();
    game.at(0, Table::leave).unwrap();
    assert_eq!(game.join(1, None), Err(Refused::Cancelled));
    assert_eq!(Plan::new(GNAQUSH, 2).start().at(1, Table::leave), Err(Refused::TooLateToLeave));
}

#[test]
fn three_resume_when_two_black_players_go_home() {
    let mut old = Plan::new(EYE, 5).start();
    old.advance(9);
    let mut steps = old.held(0).steps();
    steps.push(Step::Leave(Seat(1)));
    let opening = Opening { continues: Some(old.held(0).id()), steps };

    // Seat 1 is given up, and a bot takes over seat 2.
    let plan = Plan::new(EYE, 5).terms(|offer, world| {
        offer.kept_for = [0, 3, 4].map(|who| (Seat(who), world.key(who.into()))).into();
        offer.opening = Some(opening);
    });
    let mut game = plan.open();
    [0, 3, 4].into_iter().for_each(|who| game.join(who, None).unwrap());
    let bot = Applicant::Bot(name(5), "easy".parse().unwrap());
    game.at(3, |table, now| table.join(now, bot, None)).unwrap();
    game.pause();
    // The bot is on turn, and moves by itself.
    assert_eq!(game.held(4).moves()[..9], old.held(4).moves());
    assert_eq!(game.held(4).position().active(), seats(&[0, 2, 3, 4]));
    game.advance(4);
    game.resign(4).unwrap();
    assert_eq!(game.result(0), Some((seats(&[0, 2, 3]), EndedBy::Resignation, Grade::Proved)));
    assert_eq!(game.verdict(0).ply, 14);
}
