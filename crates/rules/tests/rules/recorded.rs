//! Perft counts and whole games in data files, so that any change to the rules shows in a diff.
//!
//! After a deliberate change, raise the game's version and run with `BLESS=1` to rewrite the games.

use std::fs;
use std::path::Path;

use benben_rules::{Position, Setup};

use crate::reference;
use crate::support::{Probe, after, setup};

/// The plain implementation is slow, so it checks only the counts up to this.
const REFERENCE_NODES: u64 = 50_000;

/// Each line of the file: a setup, the moves that lead to the position, and the counts by depth.
fn perft_cases() -> impl Iterator<Item = (Setup, &'static str, Vec<u64>)> {
    let lines = include_str!("data/perft.txt").lines();
    lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(|line| {
        let fields: Vec<_> = line.split('|').collect();
        let counts = fields[2].split_whitespace().map(|count| count.parse().unwrap()).collect();
        (setup(fields[0]), fields[1], counts)
    })
}

#[test]
fn perft_matches_the_recorded_counts() {
    assert!(perft_cases().count() >= 20);
    for (setup, moves, counts) in perft_cases() {
        let position = setup.start().then(moves);
        let found: Vec<_> = (1..=counts.len() as u8).map(|depth| position.perft(depth)).collect();
        assert_eq!(found, counts, "{:?} after {moves}", setup.options());
    }
}

#[test]
fn the_reference_finds_the_same_counts() {
    for (setup, moves, counts) in perft_cases() {
        for (depth, &count) in (1..).zip(&counts).filter(|(_, count)| **count <= REFERENCE_NODES) {
            assert_eq!(reference::perft(&setup, moves, depth), count, "{:?}", setup.options());
        }
    }
}

#[test]
fn recorded_games_replay_exactly() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/rules/data/playthroughs");
    let paths: Vec<_> = fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect();
    assert!(paths.len() >= 8);
    for path in paths {
        let recorded = fs::read_to_string(&path).unwrap();
        let replayed = transcript(&recorded);
        if std::env::var_os("BLESS").is_some() {
            fs::write(&path, replayed).unwrap();
        } else {
            let difference = recorded.lines().zip(replayed.lines()).find(|(old, new)| old != new);
            assert_eq!(difference, None, "{}", path.display());
            assert_eq!(recorded.lines().count(), replayed.lines().count(), "{}", path.display());
        }
    }
}

/// Plays the first word of each line after the setup, and writes the file that should result.
fn transcript(recorded: &str) -> String {
    let mut lines = recorded.lines().filter(|line| !line.starts_with('#'));
    let header = lines.next().unwrap();
    let mut position = setup(header).start();
    let mut text = format!("{header}\n# move, seat on turn, legal moves, digest afterwards\n");
    for mv in lines.filter_map(|line| line.split(' ').next()) {
        let (seat, count) = (position.to_move().unwrap(), position.perft(1));
        position = after(position, mv);
        text += &format!("{mv} {seat} {count} {:.8}\n", position.digest().to_string());
    }
    text + &ending(&position)
}

fn ending(position: &Position) -> String {
    let (winners, why) = (position.won_by(), position.ending().unwrap());
    format!("# winners {winners:?}: {why}\n# digest {}\n", position.digest())
}
