//! What a stranger's check catches, even when the organiser signs the lie.

use benben_protocol::Ledger;
use benben_protocol::entry::{Offer, Secret};
use benben_protocol::score::Score::{Lost, Won};
use benben_protocol::score::Uncounted;
use benben_protocol::table::{Applicant, Table};
use benben_rules::Seat;

use super::{Club, NOW, entrant, organiser, player};
use crate::check::{Discrepancy, discrepancies};
use crate::document::{self, DocumentError};
use crate::{Fault, Format, Place, Statement};

const FIRST: Place = Place { round: 1, board: 1 };

/// Plays an offer's game, which `loser` resigns if there is one.
fn play((offer, secret): (Offer, Secret), loser: Option<Seat>) -> Ledger {
    let host = Table::host(organiser(), offer.clone(), secret, NOW).unwrap();
    let (first, access) = (host.ledger().entries().next().unwrap().clone(), host.notes().access);
    let mut tables = Vec::new();
    for key in offer.kept_for.values() {
        let number = (0..).find(|&number| entrant(number).key == *key).unwrap();
        let me = player(crate::EntrantId(number));
        let mut table = Table::open(me, first.clone(), access, NOW).unwrap();
        table.join(NOW, Applicant::Me(entrant(number).name), None).unwrap();
        tables.push(table);
    }
    tables.push(host);
    exchange(&mut tables);
    if let Some(loser) = loser {
        tables[loser.index()].resign(NOW, None).unwrap();
        exchange(&mut tables);
    }
    tables[0].ledger().clone()
}

fn exchange(tables: &mut [Table]) {
    loop {
        let all = Vec::from_iter(tables.iter().flat_map(|it| it.ledger().entries().cloned()));
        if tables.iter_mut().map(|table| table.import(NOW, all.clone())).sum::<usize>() == 0 {
            return;
        }
    }
}

/// A match of three games, in which the first and the last have the same seats.
fn club(seed: u8) -> Club {
    Club::new(Format::RoundRobin, 2, 2, Some(3), seed)
}

/// Plays a round honestly. Seat 0 wins.
fn play_round(club: &mut Club) -> Ledger {
    let game = play(club.start_round().remove(0), Some(Seat(1)));
    club.state(Statement::Result(1, vec![Won, Lost])).unwrap();
    game
}

/// Starts a round that names `game` in place of the right one, and states its result.
fn schedule(club: &mut Club, game: &Ledger) -> Result<(), Fault> {
    for mut says in club.sign_round()?.statements.into_iter().map(|it| it.says) {
        if let Statement::Round(boards) = &mut says {
            boards[0].0 = game.id();
        }
        club.state(says)?;
    }
    club.state(Statement::Result(1, vec![Won, Lost]))
}

#[test]
fn an_honest_event_agrees_with_its_records_and_a_dropped_one_is_missed() {
    let mut club = club(1);
    let games = [(); 3].map(|()| play_round(&mut club));
    let event = document::read(&document::write(&club.event)).unwrap();
    assert!(event.is_finished() && event.standings() == club.event.standings());
    assert_eq!(discrepancies(&event, &games), []);
    assert_eq!(discrepancies(&event, &games[1..]), [Discrepancy::Dropped(FIRST, games[0].id())]);
}

#[test]
fn a_game_from_another_event_or_on_other_terms_cannot_be_swapped_in() {
    let (offer, secret) = club(1).sign_round().unwrap().games.remove(0);
    let swapped_seats = (0..).map(Seat).zip(offer.kept_for.values().rev().copied()).collect();
    let elsewhere = club(2).sign_round().unwrap().games.remove(0).0;
    for changed in [
        Offer { label: elsewhere.label, ..offer.clone() },
        Offer { kept_for: swapped_seats, ..offer.clone() },
        Offer { hints: true, ..offer.clone() },
        Offer { witnesses: vec![organiser().key()], ..offer.clone() },
    ] {
        let (mut club, game) = (club(1), play((changed, secret), Some(Seat(1))));
        schedule(&mut club, &game).unwrap();
        assert_eq!(discrepancies(&club.event, &[game]), [Discrepancy::Swapped(FIRST)]);
    }
}

#[test]
fn a_game_counts_once_and_a_second_try_at_a_board_shows() {
    let mut club = club(1);
    let (offer, _) = club.sign_round().unwrap().games.remove(0);
    let [first, second] = [(); 2].map(|()| play_round(&mut club));
    assert_eq!(schedule(&mut club, &first), Err(Fault::GameTwice));

    let secret = Secret([77; 32]);
    let again = play((offer.with_secret(secret), secret), Some(Seat(0)));
    let stranger = play_round(&mut self::club(2));
    let expected = [Discrepancy::Replayed(FIRST, again.id()), Discrepancy::Stranger(stranger.id())];
    assert_eq!(discrepancies(&club.event, &[first, second, again, stranger]), expected);
}

#[test]
fn a_result_must_be_the_certain_one_in_the_record() {
    let unfinished = Discrepancy::Uncertain(FIRST, Uncounted::Unfinished);
    for (loser, expected) in [(Some(Seat(0)), Discrepancy::WrongResult(FIRST)), (None, unfinished)]
    {
        let mut club = club(1);
        let game = play(club.start_round().remove(0), loser);
        club.state(Statement::Result(1, vec![Won, Lost])).unwrap();
        assert_eq!(discrepancies(&club.event, &[game]), [expected]);
    }
}

#[test]
fn a_forfeit_needs_no_record_but_one_can_speak_against_it() {
    let mut club = club(1);
    let game = play(club.start_round().remove(0), Some(Seat(1)));
    let winner = club.event.undecided().next().unwrap().seats[0];
    club.state(Statement::Forfeit(vec![winner])).unwrap();
    assert_eq!(discrepancies(&club.event, &[]), []);
    assert_eq!(discrepancies(&club.event, &[game]), [Discrepancy::Overruled(FIRST)]);
}

#[test]
fn no_line_of_a_document_can_be_changed_moved_or_dropped() {
    let text = document::write(&Club::new(Format::Swiss, 2, 4, None, 1).play_out());
    let lines = Vec::from_iter(text.lines());
    let result = lines.iter().position(|line| line.contains("\"result\"")).unwrap();
    let (mut dropped, mut moved) = (lines.clone(), lines.clone());
    dropped.remove(result);
    moved.swap(result, result + 1);
    for changed in [dropped.join("\n"), moved.join("\n"), text.replacen("\"P0\"", "\"Q0\"", 1)] {
        let error = document::read(&changed).unwrap_err();
        assert!(matches!(error, DocumentError::Statement(_, Fault::Signature)), "{error}");
    }
    let error = |from, to| document::read(&text.replacen(from, to, 1)).unwrap_err();
    assert!(matches!(error("Cup", "Cap"), DocumentError::Entry(_)));
    assert!(matches!(error("\"version\": 1", "\"version\": 2, \"more\": 0"), DocumentError::Newer));
}
