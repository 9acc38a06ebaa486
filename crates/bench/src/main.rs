//! Benben's benchmarks, each beside a floor or a peer that is measured in the same run.
//!
//! `scripts/bench` runs them, and `docs/performance.md` gives the figures.

mod bare;
mod busy;
mod catch_up;
mod club;
mod disk;
mod eye_of_ra;
mod gnaqush;
mod hub;
mod idle;
mod latency;
mod mailbox;
mod rally;
mod report;
mod script;
mod start;
mod stock;
mod usage;
mod verify;
mod visitor;

use std::process::ExitCode;

use clap::{Parser, ValueEnum};

use crate::report::Row;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Measure Benben beside its floors
#[derive(Debug, Parser)]
#[command(bin_name = "scripts/bench")]
struct Args {
    /// The benchmarks to run. By default it is all
    #[arg(value_name = "NAME")]
    benchmarks: Vec<Benchmark>,
    /// Fail if a target is missed
    #[arg(long)]
    check: bool,
    /// `cargo bench` passes this.
    #[arg(long, hide = true)]
    bench: bool,
    #[command(subcommand)]
    node: Option<bare::Node>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Benchmark {
    /// Random play in Eye of Ra
    EyeOfRa,
    /// Gnaqush perft
    Gnaqush,
    /// A move, from one client to the other
    Move,
    /// A move through a relay, and what a game posts
    Mailbox,
    /// A move in a long game, and with many games stored
    Growth,
    /// A move while `check`, `import` or `analyse` runs
    Busy,
    /// Checking records
    Verify,
    /// Adding up records
    Standings,
    /// Fetching a long game from a peer
    CatchUp,
    /// Starting a daemon with many games stored
    Start,
    /// A daemon that waits
    Idle,
    /// A hub under load
    Hub,
    /// A hub with 1,000 peers, and what it costs a newcomer
    LargeHub,
    /// The size of a store with many games, and of the program
    Disk,
}

impl Benchmark {
    fn run(self) -> Result<Vec<Row>> {
        match self {
            Self::EyeOfRa => eye_of_ra::run(),
            Self::Gnaqush => gnaqush::run(),
            Self::Move => latency::beside_floor(),
            Self::Mailbox => mailbox::run(),
            Self::Growth => latency::as_things_grow(),
            Self::Busy => busy::run(),
            Self::Verify => verify::run(),
            Self::Standings => verify::standings(),
            Self::CatchUp => catch_up::run(),
            Self::Start => start::run(),
            Self::Idle => idle::run(),
            Self::Hub => hub::run(),
            Self::LargeHub => hub::large(),
            Self::Disk => disk::run(),
        }
    }
}

fn main() -> ExitCode {
    run(Args::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(2)
    })
}

fn run(args: Args) -> Result<ExitCode> {
    if let Some(node) = args.node {
        return node.serve().map(|()| ExitCode::SUCCESS);
    }
    let chosen = match args.benchmarks.as_slice() {
        [] => Benchmark::value_variants(),
        named => named,
    };
    println!("{}", report::heading());
    let mut missed = 0;
    for benchmark in chosen {
        for row in benchmark.run()? {
            println!("{row}");
            missed += usize::from(row.is_missed());
        }
    }
    println!("\nTargets missed: {missed}");
    Ok(if args.check && missed > 0 { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
