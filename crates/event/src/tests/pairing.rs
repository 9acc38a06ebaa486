//! What holds of every pairing, over seeded events of many sizes.

use super::Club;
use crate::{Board, EntrantId, Format, Round, Statement, Tournament};

fn everyone(event: &Tournament) -> Vec<EntrantId> {
    (0..event.entrants().len() as u8).map(EntrantId).collect()
}

fn meetings(rounds: &[Round], a: EntrantId, b: EntrantId) -> usize {
    let boards = rounds.iter().flat_map(|round| &round.boards);
    boards.filter(|board| board.seats.contains(&a) && board.seats.contains(&b)).count()
}

fn byes(rounds: &[Round], player: EntrantId) -> usize {
    rounds.iter().filter(|round| round.byes.contains(&player)).count()
}

fn pairs(players: &[EntrantId]) -> impl Iterator<Item = (EntrantId, EntrantId)> {
    (0..players.len()).flat_map(move |a| (0..a).map(move |b| (players[a], players[b])))
}

fn spread(counts: impl Iterator<Item = usize> + Clone) -> usize {
    counts.clone().max().unwrap() - counts.min().unwrap()
}

/// The most by which any player has had one seat more often than another.
fn seat_spread(event: &Tournament) -> usize {
    let had = |player, seat| event.boards().filter(|it| it.seats[seat] == player).count();
    let seats = 0..event.charter().table_size();
    let of = |player| spread(seats.clone().map(|seat| had(player, seat)));
    everyone(event).into_iter().map(of).max().unwrap()
}

fn has_repeat(before: &[Round], round: &Round) -> bool {
    let is_repeat = |board: &Board| pairs(&board.seats).any(|(a, b)| meetings(before, a, b) > 0);
    round.boards.iter().any(is_repeat)
}

/// Tries every way to seat `free` with no second meeting, and byes only for those with the fewest.
fn can_avoid_repeat(
    before: &[Round],
    size: usize,
    free: &[EntrantId],
    table: &[EntrantId],
) -> bool {
    let without = |index| [&free[..index], &free[index + 1..]].concat();
    if !(free.len() + table.len()).is_multiple_of(size) {
        let fewest = free.iter().map(|&player| byes(before, player)).min().unwrap();
        let mut due = (0..free.len()).filter(|&index| byes(before, free[index]) == fewest);
        return due.any(|index| can_avoid_repeat(before, size, &without(index), &[]));
    }
    match table.len() % size {
        0 => free.is_empty() || can_avoid_repeat(before, size, &free[1..], &free[..1]),
        _ => (0..free.len()).any(|index| {
            table.iter().all(|&seated| meetings(before, seated, free[index]) == 0)
                && can_avoid_repeat(
                    before,
                    size,
                    &without(index),
                    &[table, &[free[index]]].concat(),
                )
        }),
    }
}

#[test]
fn in_a_round_robin_each_pair_meets_once_and_seats_and_byes_are_even() {
    for players in (2..=17).chain([40]) {
        let event = Club::new(Format::RoundRobin, 2, players, None, players).play_out();
        let (all, rounds, is_odd) = (everyone(&event), event.rounds(), usize::from(players % 2));
        assert!(pairs(&all).all(|(a, b)| meetings(rounds, a, b) == 1), "{players}");
        assert!(all.iter().all(|&player| byes(rounds, player) == is_odd), "{players}");
        assert_eq!(seat_spread(&event), 1 - is_odd, "{players}");
    }
}

#[test]
fn a_second_cycle_swaps_the_seats() {
    let event = Club::new(Format::RoundRobin, 2, 6, Some(10), 1).play_out();
    let has = |seats: [_; 2]| event.boards().any(|board| board.seats == seats);
    assert!(pairs(&everyone(&event)).all(|(a, b)| has([a, b]) && has([b, a])));
}

#[test]
fn at_larger_tables_a_round_robin_goes_on_until_all_have_met() {
    for (size, players) in (3..=5).flat_map(|size| (size..=13).map(move |it| (size, it as u8))) {
        let event = Club::new(Format::RoundRobin, size, players, None, players).play_out();
        let (all, rounds) = (everyone(&event), event.rounds());
        let case = format!("{players} players, {size} to a table, {} rounds", rounds.len());
        assert!(pairs(&all).all(|(a, b)| meetings(rounds, a, b) > 0), "{case}");
        assert!(spread(all.iter().map(|&player| byes(rounds, player))) <= 1, "{case}");
        println!("{case} spread {}", seat_spread(&event));
        assert!(rounds.len() <= usize::from(players), "{case}");
    }
}

#[test]
fn in_a_swiss_nobody_meets_twice_or_has_two_byes_where_that_can_be_avoided() {
    let (mut avoided, mut forced) = (0, 0);
    for seed in 0..150 {
        let size = [2, 2, 2, 3, 4][usize::from(seed % 5)];
        let players = size as u8 + 1 + seed / 5 % 8;
        let mut club = Club::new(Format::Swiss, size, players, Some(players), seed);
        while !club.event.is_finished() {
            club.start_round();
            let mut active = everyone(&club.event);
            active.retain(|&player| !club.event.has_withdrawn(player));
            let (round, before) = club.event.rounds().split_last().unwrap();

            let mut placed = Vec::from_iter(round.boards.iter().flat_map(|it| it.seats.clone()));
            let fewest = placed.iter().map(|&player| byes(before, player)).min().unwrap();
            assert!(round.byes.iter().all(|&player| byes(before, player) <= fewest), "seed {seed}");
            placed.extend(&round.byes);
            placed.sort();
            assert!(placed == active && round.byes.len() < size, "seed {seed}");
            if has_repeat(before, round) {
                assert!(!can_avoid_repeat(before, size, &active, &[]), "seed {seed}");
                forced += 1;
            } else {
                avoided += 1;
            }

            match club.roll(8) {
                0 if active.len() > size => {
                    let leaver = active[club.roll(active.len())];
                    club.state(Statement::Withdrawal(leaver)).unwrap();
                }
                1 if active.len() < 11 => club.players += 1,
                _ => {}
            }
            club.finish_round();
        }
    }
    assert!(avoided > 300 && forced > 300, "{avoided} and {forced}");
}

/// While each has met fewer than half the others, a pairing with no repeat is known to exist.
#[test]
fn a_large_swiss_has_no_repeat_and_shares_the_seats() {
    for (players, rounds) in [(16, 7), (23, 9), (33, 9), (48, 12), (63, 9), (64, 15)] {
        let event = Club::new(Format::Swiss, 2, players, Some(rounds), players).play_out();
        let all = everyone(&event);
        assert!(pairs(&all).all(|(a, b)| meetings(event.rounds(), a, b) <= 1), "{players}");
        assert!(all.iter().all(|&player| byes(event.rounds(), player) <= 1), "{players}");
        println!("{players} spread {}", seat_spread(&event));
    }
}

#[test]
fn a_swiss_pairs_winners_with_winners_until_one_has_won_every_game() {
    use benben_protocol::score::Score::{Lost, Won};
    let mut club = Club::new(Format::Swiss, 2, 16, None, 1);
    while !club.event.is_finished() {
        club.start_round();
        let table = club.event.standings();
        let points = |player| table.iter().find(|line| line.entrant == player).unwrap().points;
        for board in Vec::from_iter(club.event.undecided().cloned()) {
            assert_eq!(points(board.seats[0]), points(board.seats[1]), "{}", board.place);
            let scores = if board.seats[0] < board.seats[1] { [Won, Lost] } else { [Lost, Won] };
            club.state(Statement::Result(board.place.board, scores.into())).unwrap();
        }
    }
    let table = club.event.standings();
    assert_eq!((table[0].entrant, table[0].won, table[1].won), (EntrantId(0), 4, 3));
}
