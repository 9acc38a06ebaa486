//! The quick batch of seeds.

use benben_simulator::{Tally, run, run_with_two_computers};

const SEEDS: u64 = 1000;
const TWO_COMPUTER_SEEDS: u64 = 30;
/// Seeds with a rare turn: a rematch that gives way while it is being joined (two), a withheld move
/// with only a watcher in touch, and a restored home that asks again for the seat that it has.
const RARE_SEEDS: [u64; 5] = [17_600, 35_716, 19_055, 30_003, 98_853];

/// A batch that stopped trying one of these would pass for the wrong reason.
const EXPECTED: &str = "2 players; 3 players; 4 players; 5 players; bad weather; partition; crash; \
    reboot; sleep or freeze; clock jump; restore; failed write; slow link; other computer; \
    joined by ticket; joined from the lobby; joined by knocking; joined by challenge; rematch; \
    months; clocks: move while offline; clocks: hub stopped; clocks: hub killed; \
    clocks: hub frozen; clocks: hub cut off; clocks: takeback; clocks: time not declared; \
    clocks: mover stays away; clocks: mover sits there; \
    early fork; late fork; illegal move; move out of turn; \
    replay from another game; false timeout vote; stale consents; two starts; withheld seal; \
    withheld reveal; flood of links; flood of seals; flood of joins; flood of orphans; claim; \
    takeback proposed; sealed by its winners; ended by rules, proved; ended by agreement, proved; \
    ended by resignation, proved; ended by timeout, attested; ended by timeout, claimed; \
    ended by dispute, disputed";

#[test]
fn every_promise_holds_through_every_fault_and_cheat() {
    let mut tally = Tally::default();
    for seed in (0..SEEDS).chain(RARE_SEEDS) {
        if let Err(failure) = run(seed, &mut tally) {
            panic!("seed {seed}: {}\n{}", failure.violation, failure.scene);
        }
    }
    for name in EXPECTED.split("; ") {
        assert!(tally.0.contains_key(name), "no seed had {name}");
    }
}

#[test]
fn every_promise_holds_for_a_player_with_two_computers() {
    let mut tally = Tally::default();
    for seed in 0..TWO_COMPUTER_SEEDS {
        if let Err(failure) = run_with_two_computers(seed, &mut tally) {
            panic!("seed {seed}: {}\n{}", failure.violation, failure.scene);
        }
    }
    assert!(tally.0.contains_key("withheld move"));
}

#[test]
fn a_seed_replays_its_run() {
    let batch = || {
        let mut tally = Tally::default();
        let results: Vec<_> = (0..30).map(|seed| run(seed, &mut tally)).collect();
        (results, tally)
    };
    assert_eq!(batch(), batch());
}
