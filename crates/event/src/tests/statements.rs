//! What an organiser may state, and the table that comes of it.

use benben_protocol::Name;
use benben_protocol::score::Score::{Drawn, Lost, Won};

use super::{Club, entrant, organiser, player};
use crate::statement::Tip;
use crate::{Entrant, EntrantId, Fault, Format, Place, SignedStatement, Statement};

/// Each player's rank, points and tiebreak, by their number.
fn table(club: &Club) -> Vec<(u8, String, u32)> {
    let mut table = club.event.standings();
    table.sort_by_key(|line| line.entrant);
    table.iter().map(|it| (it.rank, it.points.to_string(), it.tiebreak_quarters)).collect()
}

#[test]
fn equal_points_are_parted_by_whom_they_were_won_against() {
    let mut club = Club::new(Format::RoundRobin, 2, 4, None, 1);
    while !club.event.is_finished() {
        club.start_round();
        for board in Vec::from_iter(club.event.undecided().cloned()) {
            let score = |own: EntrantId, other: EntrantId| match (own.0, other.0) {
                (0, 1 | 3) | (1, 2 | 3) | (2, 0) => Won,
                (1 | 3, 0) | (2 | 3, 1) | (0, 2) => Lost,
                _ => Drawn,
            };
            let [a, b] = board.seats[..] else { panic!("a table of two") };
            club.state(Statement::Result(board.place.board, vec![score(a, b), score(b, a)]))
                .unwrap();
        }
    }
    // The first beat players with 2 and ½ points, and the second players with 1½ and ½.
    let expected = [(1, "2", 10), (2, "2", 8), (3, "1.5", 9), (4, "0.5", 3)];
    assert_eq!(table(&club), expected.map(|(rank, points, tie)| (rank, points.to_owned(), tie)));
}

#[test]
fn a_bye_or_anothers_forfeit_is_a_win_at_a_table_of_two_and_a_draw_at_a_larger() {
    for (size, halves) in [(2, 2), (3, 1)] {
        let mut club = Club::new(Format::Swiss, size, size as u8 + 1, None, 1);
        club.start_round();
        let absent = club.event.undecided().next().unwrap().seats[1];
        club.state(Statement::Forfeit(vec![absent])).unwrap();
        for line in club.event.standings() {
            let expected = if line.entrant == absent { (0, 0, 1) } else { (halves, 1, 0) };
            assert_eq!((line.points.halves, line.byes, line.forfeits), expected);
        }
    }
}

#[test]
fn a_round_robin_keeps_its_schedule_when_a_player_withdraws() {
    let whole = Club::new(Format::RoundRobin, 2, 6, None, 1).play_out();
    let mut club = Club::new(Format::RoundRobin, 2, 6, None, 1);
    club.start_round();
    club.state(Statement::Withdrawal(EntrantId(2))).unwrap();
    club.finish_round();
    let event = club.play_out();
    for (round, planned) in event.rounds().iter().zip(whole.rounds()).skip(1) {
        let kept = planned.boards.iter().filter(|board| !board.seats.contains(&EntrantId(2)));
        assert!(round.boards.iter().map(|it| &it.seats).eq(kept.map(|it| &it.seats)));
        assert_eq!(round.byes.len(), 1);
    }
}

#[test]
fn an_organiser_cannot_choose_the_pairings_or_the_seats() {
    let mut club = Club::new(Format::Swiss, 2, 4, None, 1);
    let [enter, round] = &club.sign_round().unwrap().statements[..] else { panic!("two") };
    club.event.add(enter.clone()).unwrap();
    let Statement::Round(boards) = &round.says else { panic!("a round") };
    let mut changed = [(); 4].map(|()| boards.clone());
    changed[0][0].1.reverse();
    (changed[1][0].1[0], changed[1][1].1[0]) = (boards[1].1[0], boards[0].1[0]);
    changed[2].pop();
    changed[3][1].0 = boards[0].0;
    let faults = changed.map(|boards| club.state(Statement::Round(boards)).unwrap_err());
    assert_eq!(faults, [Fault::Pairing, Fault::Pairing, Fault::Pairing, Fault::GameTwice]);
    assert_eq!(club.event.add(round.clone()), Ok(()));
}

#[test]
fn a_statement_that_does_not_follow_is_refused_and_changes_nothing() {
    let mut club = Club::new(Format::RoundRobin, 2, 4, None, 1);
    club.state(Statement::Enter(vec![entrant(0)])).unwrap();
    let twice = Statement::Enter(vec![entrant(1), entrant(0)]);
    assert_eq!(club.state(twice), Err(Fault::EnteredTwice(entrant(0).name)));
    club.start_round();
    club.state(Statement::Result(1, vec![Won, Lost])).unwrap();
    let [done, playing] = [0, 1].map(|it| club.event.rounds()[0].boards[it].seats[0]);
    let (before, waiting) = (table(&club), Fault::Undecided(Place { round: 1, board: 2 }));
    for (says, fault) in [
        (Statement::Enter(vec![entrant(9)]), Fault::Closed),
        (Statement::Round(Vec::new()), waiting.clone()),
        (Statement::End, waiting),
        (Statement::Result(1, vec![Lost, Won]), Fault::NoSuchBoard),
        (Statement::Result(2, vec![Won]), Fault::NoSuchBoard),
        (Statement::Forfeit(vec![playing, done]), Fault::NotPlaying(entrant(done.0).name)),
        (Statement::Withdrawal(EntrantId(4)), Fault::NoSuchEntrant),
    ] {
        let statement = Tip(club.event.digest().0).sign(&organiser(), says);
        assert_eq!(club.event.add(statement), Err(fault));
        assert_eq!(table(&club), before);
    }
    let forfeit = Statement::Forfeit(vec![playing]);
    assert_eq!(club.event.sign(&player(done), forfeit.clone()), Err(Fault::Signature));
    club.state(forfeit).unwrap();
    club.state(Statement::End).unwrap();
    assert_eq!(club.sign_round().unwrap_err(), Fault::Finished);
}

#[test]
fn an_event_that_could_not_be_finished_is_refused_at_its_first_round() {
    let refusal = |format, players| Club::new(format, 2, players, None, 1).sign_round().err();
    assert_eq!(refusal(Format::RoundRobin, 41), Some(Fault::TooLong));
    assert_eq!(refusal(Format::Swiss, 1), Some(Fault::TooFew { have: 1, needed: 2 }));
    let mut club = Club::new(Format::Swiss, 2, 70, None, 1);
    assert_eq!((club.start_round().len(), club.event.check_entry()), (32, Err(Fault::Full)));
}

#[test]
fn the_longest_statements_fit_in_an_entry() {
    let name = Name::lossy(&"𓂀".repeat(32));
    let entrants = (0..64).map(|number| Entrant { name: name.clone(), ..entrant(number) });
    let club = Club::new(Format::Swiss, 2, 0, None, 1);
    let round = club.event.sign_round(&organiser(), entrants.collect(), club.secret).unwrap();
    let longest = round.statements.iter().map(SignedStatement::to_bytes).map(|it| it.len()).max();
    // An entry adds its keys, its signature and its author's name.
    assert!(longest.unwrap() + 300 < benben_protocol::limits::ENTRY_BYTES);
}
