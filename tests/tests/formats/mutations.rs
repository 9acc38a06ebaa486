//! Seeded changes to valid inputs, through the checks that the fuzzer uses.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::decoders::DECODERS;

/// Bytes that mean something to a varint, to JSON or to UTF-8.
const TELLING: &[u8] = b"\0\x01\x02\x1b\x7f\x80\xfa\xfb\xfc\xfd\xff\"\\{}[],:@-09az \n";

fn mutate(bytes: &mut Vec<u8>, donor: &[u8], rng: &mut ChaCha8Rng) {
    let at = rng.random_range(0..=bytes.len());
    let end = bytes.len().min(at + 1);
    let byte = TELLING[rng.random_range(0..TELLING.len())];
    match rng.random_range(0..7) {
        0 => bytes.truncate(at),
        1 => bytes.insert(at, byte),
        2 => drop(bytes.drain(at..end)),
        3 => bytes[at..end].fill(byte),
        4 => {
            let piece = donor[rng.random_range(0..donor.len())..].iter().take(40);
            bytes.splice(at..at, piece.copied());
        }
        _ => bytes[at..end].iter_mut().for_each(|byte| *byte ^= 1 << rng.random_range(0..8)),
    }
}

fn exercise(name: &str, cases: usize) {
    let decoder = DECODERS.iter().find(|decoder| decoder.name == name).unwrap();
    let (seeds, mut rng) = ((decoder.seeds)(), ChaCha8Rng::seed_from_u64(0));
    assert!(seeds.iter().all(|seed| (decoder.check)(seed)));
    let mut accepted = 0;
    for case in 0..cases {
        let mut bytes = seeds[case % seeds.len()].clone();
        for _ in 0..rng.random_range(1..3) {
            mutate(&mut bytes, &seeds[rng.random_range(0..seeds.len())], &mut rng);
        }
        accepted += usize::from((decoder.check)(&bytes));
    }
    assert!(0 < accepted && accepted < cases, "{accepted} of {cases} were accepted");
}

macro_rules! tests {
    ($($name:ident: $cases:expr),*) => {$(
        #[test]
        fn $name() {
            exercise(stringify!($name), $cases);
        }
    )*};
}

tests!(entry: 4000, ticket: 4000, record: 1000, notation: 4000, request: 4000, wire: 4000, sync: 2000);
tests!(frame: 1000, letter: 2000);
