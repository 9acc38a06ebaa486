//! The quick batch of seeds in which relays carry the game.

use benben_simulator::{Tally, run_by_mail};

const SEEDS: u64 = 40;

/// A batch that stopped trying one of these would pass for the wrong reason.
const EXPECTED: &str = "2 players; 3 players; 5 players; relay loses; relay delays; relay repeats; \
    relay forgets; relay drops; relay limits; relay dies; crash; clock jump; failed write; \
    sleep or freeze; ended by rules, proved; ended by resignation, proved";

#[test]
fn every_promise_holds_through_relays_that_fail() {
    let mut tally = Tally::default();
    for seed in 0..SEEDS {
        if let Err(failure) = run_by_mail(seed, &mut tally) {
            panic!("seed {seed}: {}\n{}", failure.violation, failure.scene);
        }
    }
    for name in EXPECTED.split("; ") {
        assert!(tally.0.contains_key(name), "no seed had {name}");
    }
}
