//! Benson's algorithm against the definition: the stones that White cannot capture by any sequence
//! of moves, while Black only passes.

use std::collections::HashMap;

use benben_rules::Game;
use benben_rules::eye_of_ra::{Colour, Move, Point, Points, Stones};
use rand::RngExt;
use rand::seq::IteratorRandom;

use super::{game, start};
use crate::support::rng;

/// The south-west corner of the board, inside a White wall that has liberties to spare. A set of
/// points is a mask with eight bits to a row.
struct Corner {
    inside: u64,
    wall: u64,
    survivors: HashMap<(u64, u64), u64>,
}

fn spread(set: u64) -> u64 {
    const WEST_EDGE: u64 = 0x0101_0101_0101_0101;
    set | set << 1 | (set & !WEST_EDGE) >> 1 | set << 8 | set >> 8
}

fn bits(set: u64) -> impl Iterator<Item = u64> {
    (0..64).map(|index| 1 << index).filter(move |bit| set & bit != 0)
}

fn to_points(set: u64) -> Points {
    let index = |bit: u64| bit.trailing_zeros() as u8;
    bits(set).filter_map(|bit| Point::new(index(bit) % 8, index(bit) / 8)).collect()
}

/// The stones that are joined to a point beside `air`.
fn breathing(stones: u64, air: u64) -> u64 {
    let grow = |&found: &u64| Some(spread(found) & stones).filter(|&more| more != found);
    std::iter::successors(Some(spread(air) & stones), grow).last().unwrap()
}

impl Corner {
    fn new(columns: usize, rows: usize) -> Self {
        let inside = (0..rows).map(|row| ((1 << columns) - 1) << (8 * row)).sum();
        Self { inside, wall: spread(inside) & !inside, survivors: HashMap::new() }
    }

    fn is_legal(&self, black: u64, white: u64) -> bool {
        let empty = self.inside & !black & !white;
        breathing(black, empty) == black && breathing(white, empty | self.wall) == white
    }

    fn survivors(&mut self, black: u64, white: u64) -> u64 {
        if let Some(&known) = self.survivors.get(&(black, white)) {
            return known;
        }
        let (empty, mut safe) = (self.inside & !black & !white, black);
        for stone in bits(empty) {
            let left = breathing(black, empty & !stone);
            if safe != 0 && self.is_legal(left, white | stone) {
                safe &= self.survivors(left, white | stone);
            }
        }
        self.survivors.insert((black, white), safe);
        safe
    }

    /// Compares the two answers, for Black and with the colours swapped, and gives the answer.
    fn check(&mut self, black: u64, white: u64) -> u64 {
        let expected = self.survivors(black, white);
        for colour in [Colour::Black, Colour::White] {
            let mut stones = Stones::default();
            to_points(black).iter().for_each(|point| stones.set(point, Some(colour)));
            to_points(white | self.wall).iter().for_each(|point| stones.set(point, Some(!colour)));
            assert_eq!(
                stones.life(colour, Points::EMPTY).stones,
                to_points(expected),
                "{stones:?}"
            );
        }
        expected
    }
}

#[test]
fn every_arrangement_of_a_four_by_three_corner() {
    let (mut corner, mut living) = (Corner::new(4, 3), 0);
    let points: Vec<_> = bits(corner.inside).collect();
    for code in 0..3_usize.pow(12) {
        let mut sets = [0; 3];
        points.iter().zip(0..).for_each(|(bit, place)| sets[code / 3_usize.pow(place) % 3] |= bit);
        if corner.is_legal(sets[1], sets[2]) {
            living += usize::from(corner.check(sets[1], sets[2]) != 0);
        }
    }
    assert!(living > 500, "only {living} arrangements were alive");
}

#[test]
fn random_arrangements_of_a_six_by_four_corner() {
    let (mut rng, mut partly_living) = (rng(8), 0);
    for _ in 0..3000 {
        let (mut corner, mut sets) = (Corner::new(6, 4), [0; 3]);
        bits(corner.inside)
            .for_each(|bit| sets[[0, 0, 1, 1, 1, 1, 1, 2][rng.random_range(0..8)]] |= bit);
        if corner.is_legal(sets[1], sets[2]) {
            partly_living += usize::from(![0, sets[1]].contains(&corner.check(sets[1], sets[2])));
        }
    }
    assert!(partly_living > 100, "only {partly_living} had both living and dead stones");
}

#[test]
fn a_game_is_won_exactly_when_a_stone_in_the_eye_comes_alive() {
    let (mut rng, mut wins) = (rng(9), 0);
    for words in ["5", "5 eyes=outside", "3 bounds=lenient"].repeat(100) {
        let (mut game, mut is_alive) = (game(&start(words)).clone(), false);
        while game.to_move().is_some() {
            assert!(!is_alive, "{words} went on with {:?}", game.stones());
            let point = game.legal_points().iter().choose(&mut rng);
            game.play(point.map_or(Move::Pass, Move::Stone)).unwrap();
            let life = game.stones().life(Colour::Black, game.variant().barred());
            is_alive = life.stones.meets(Points::EYE);
        }
        assert_eq!(game.ending().unwrap().contains("lives"), is_alive, "{:?}", game.stones());
        wins += usize::from(is_alive);
    }
    assert!(wins > 200, "only {wins} games were won");
}

/// Rows from the north. `X` must be alive, and `x` must not.
#[track_caller]
fn assert_shape(picture: &str) {
    let rows: Vec<_> = picture.split_whitespace().rev().collect();
    let marked = |marks: &str| -> u64 {
        let row = |(y, row): (usize, &&str)| -> u64 {
            row.match_indices(|c| marks.contains(c)).map(|(x, _)| 1 << (8 * y + x)).sum()
        };
        rows.iter().enumerate().map(row).sum()
    };
    let mut corner = Corner::new(rows[0].len(), rows.len());
    assert!(corner.is_legal(marked("Xx"), marked("O")));
    assert_eq!(to_points(corner.check(marked("Xx"), marked("O"))), to_points(marked("X")));
}

#[test]
fn two_eyes_live_and_one_does_not() {
    assert_shape("XXXX .X.X");
    assert_shape("xxxx ...x");
}

#[test]
fn a_false_eye_is_no_eye() {
    assert_shape("xxxO .x.x");
}

#[test]
fn a_big_eye_counts_only_while_black_touches_all_of_it() {
    assert_shape("XXXXXX .X...X");
    assert_shape("xxxxx ..x.x ..xxx");
}

#[test]
fn two_chains_can_share_their_eyes() {
    assert_shape("XXO .XX X.X");
}

#[test]
fn dead_stones_inside_an_eye_do_not_spoil_it() {
    assert_shape("XXXXXX .XOO.X");
    assert_shape("XXXXX ..X.X O.XXX");
}

#[test]
fn an_eye_falls_with_the_chain_that_holds_it_up() {
    assert_shape("xxxOxO .x.x.x");
}
