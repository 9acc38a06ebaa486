//! Restarts, restored backups, catching up, and play with no network at all.

use benben_protocol::record::{self, Chat, Signatures};
use benben_protocol::table::{Applicant, Refused, Table};
use benben_protocol::{Contact, EndedBy, Grade, Millis, OfferRequest, Ticket};
use benben_rules::Seat;

use crate::game::{EYE, GNAQUSH, Game, Plan, TICKET, minutes, name, seats};

impl Game {
    /// Carries a record from one computer to another, and says how many entries were new.
    fn post(&mut self, from: usize, to: usize) -> usize {
        let text = record::write(self.held(from), Chat::Keep);
        let ledger = record::read(&text, Signatures::All).unwrap();
        self.at(to, |table, now| table.import(now, ledger.entries().cloned().collect()))
    }
}

#[test]
fn a_restarted_daemon_asks_before_it_signs_but_does_not_wait_long() {
    let mut game = Plan::new(GNAQUSH, 2).start();
    game.crash(1);
    game.reboot(0);
    assert_eq!(game.play_any(0), Err(Refused::Asking));
    game.wait(Millis::seconds(3));
    game.play_any(0).unwrap();
}

#[test]
fn an_old_backup_signs_nothing_until_it_has_caught_up() {
    let mut game = Plan::new(GNAQUSH, 2).start();
    let backup = game.held(0).entries().len();
    game.advance(4);
    game.sleep(1);
    game.restore(0, backup);
    game.wait(minutes(10));
    game.reboot(0);
    game.wait(minutes(10));
    assert_eq!(game.play_any(0), Err(Refused::Doubtful));
    game.revive(1);
    game.pause();
    game.play_any(0).unwrap();
    assert_eq!(game.verdict(1).ply, 5);
}

#[test]
fn a_player_can_vouch_for_a_restored_home() {
    let mut game = Plan::new(GNAQUSH, 2).start();
    game.crash(1);
    game.restore(0, usize::MAX);
    game.at(0, |table, _| table.trust());
    game.play_any(0).unwrap();
}

#[test]
fn a_host_restored_from_before_any_join_signs_no_second_start() {
    let mut game = Plan::new(GNAQUSH, 2).start();
    game.sleep(1);
    game.restore(0, 1);
    game.wait(minutes(1));
    assert_eq!(game.join(0, Some(1)), Err(Refused::Doubtful));
    game.revive(1);
    game.pause();
    game.advance(2);
    assert_eq!(game.held(1).starts(), 1);
}

#[test]
fn a_restored_home_finds_its_guests_again() {
    let mut game = Plan::new(GNAQUSH, 3).open();
    game.at(1, |table, now| table.join(now, Applicant::Guest(name(5)), None)).unwrap();
    game.join(0, None).unwrap();
    game.join(1, None).unwrap();
    game.restore(1, 1);
    game.pause();
    let local: Vec<_> = game.table(1).unwrap().local_seats().map(|(seat, _)| seat).collect();
    assert_eq!(local, [Seat(0), Seat(2)]);
    game.advance(3);
}

#[test]
fn a_latecomer_fetches_a_long_game_in_pages_from_any_peer() {
    let mut game = Plan::new(EYE, 2).extras(1).host();
    game.invite(1, 0, Some(TICKET)).unwrap();
    (0..2).for_each(|who| game.join(who, None).unwrap());
    game.advance(10);
    for _ in 0..120 {
        game.say(0, Default::default(), &"碁".repeat(500)).unwrap();
    }
    game.crash(0);

    let issuer = Contact { key: game.key(0), addresses: Vec::new() };
    let access = TICKET.to_watcher();
    let approach =
        OfferRequest::new(&Ticket { game: game.held(1).id(), access, issuer, hubs: vec![] });
    let (asker, question) = (game.key(2), approach.question(game.key(2)));
    let answer = game.at(1, |table, now| table.handle_question(now, asker, &question)).unwrap();
    assert!(answer.len() < benben_protocol::limits::PAGE_BYTES + 1024);
    assert_eq!(approach.offer(game.key(1), &answer).as_ref(), game.held(1).entries().next());

    game.invite(2, 1, Some(access)).unwrap();
    game.pause();
    assert!(game.held(2).entries().eq(game.held(1).entries()));
}

#[test]
fn a_question_is_answered_only_from_the_key_that_wrote_it() {
    let mut game = Plan::new(GNAQUSH, 2).extras(1).start();
    let issuer = Contact { key: game.key(0), addresses: Vec::new() };
    let ticket = Ticket { game: game.held(0).id(), access: TICKET, issuer, hubs: vec![] };
    let (thief, question) = (game.key(2), OfferRequest::new(&ticket).question(game.key(1)));
    assert_eq!(game.at(0, |table, now| table.handle_question(now, thief, &question)), None);
}

#[test]
fn a_whole_game_is_played_by_exchanging_records() {
    let mut game = Plan::new(GNAQUSH, 2).host();
    game.join(0, None).unwrap();
    game.invite(1, 0, None).unwrap();
    game.post(0, 1);
    game.join(1, None).unwrap();
    game.post(1, 0);
    let guest = game.key(1);
    game.at(0, |table, now| table.admit(now, guest, None)).unwrap();
    game.post(0, 1);
    game.post(1, 0);
    for who in [0, 1, 0, 1] {
        game.play_any(who).unwrap();
        assert_eq!([game.post(who, 1 - who), game.post(who, 1 - who)], [1, 0]);
    }
    game.reboot(1);
    game.resign(1).unwrap();
    game.post(1, 0);
    assert_eq!(game.result(0), Some((seats(&[0]), EndedBy::Resignation, Grade::Proved)));
    assert_eq!(game.verdict(0).sealed_by, seats(&[0, 1]));
    assert!(game.table(0).is_some_and(Table::is_settled));
}
