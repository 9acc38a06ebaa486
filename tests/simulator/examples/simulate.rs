//! Runs a range of seeds, and prints each failure and a tally of what happened.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;

use benben_simulator::{Tally, run, run_by_mail, run_with_two_computers};

const PROGRESS_EVERY: u64 = 5000;

fn main() -> ExitCode {
    let mut words = std::env::args().skip(1).peekable();
    let run = if words.next_if_eq("--mail").is_some() {
        run_by_mail
    } else if words.next_if_eq("--two-computers").is_some() {
        run_with_two_computers
    } else {
        run
    };
    let numbers: Result<Vec<u64>, _> = words.map(|word| word.parse()).collect();
    let (first, count) = match numbers.as_deref() {
        Ok(&[first]) => (first, 1),
        Ok(&[first, count]) => (first, count),
        _ => {
            eprintln!("usage: simulate [--mail | --two-computers] FIRST_SEED [COUNT]");
            return ExitCode::from(2);
        }
    };
    let (mut tally, mut failures) = (Tally::default(), 0);
    for (done, seed) in (1..).zip(first..first.saturating_add(count)) {
        match catch_unwind(AssertUnwindSafe(|| run(seed, &mut tally))) {
            Ok(Ok(())) => {}
            Ok(Err(failure)) => {
                println!("seed {seed}: {}", failure.violation);
                if count == 1 {
                    println!("{}", failure.scene);
                }
                failures += 1;
            }
            Err(_) => {
                println!("seed {seed}: panic: an assertion failed");
                failures += 1;
            }
        }
        if done % PROGRESS_EVERY == 0 {
            eprintln!("{done} seeds so far, {failures} failed");
        }
    }
    for (name, times) in &tally.0 {
        println!("{times:>9}  {name}");
    }
    println!("{count} seeds, {failures} failed");
    if failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
