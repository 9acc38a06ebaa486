//! Real `benben` processes in temporary homes, for the tests and the benchmarks.
//!
//! Every daemon listens on loopback only, with discovery off, and ends with its [`Player`].

#![allow(
    clippy::expect_used,
    clippy::panic,
    clippy::unwrap_used,
    reason = "a harness reports a fault by failing the test"
)]

mod games;
mod player;
mod relay;

use std::path::PathBuf;

pub use games::{choose_move, play_moves, play_out, start_game};
pub use player::{PATIENCE, Player};
pub use relay::{Connections, Relay, only_by_relay};

/// The `benben` under test: `BENBEN_BIN`, or else the one that was built with the tests.
pub fn binary() -> PathBuf {
    std::env::var_os("BENBEN_BIN").map(PathBuf::from).unwrap_or_else(|| {
        let test = std::env::current_exe().expect("the test has a path");
        let mut beside = test.ancestors().skip(1).take(2).map(|dir| dir.join("benben"));
        beside.find(|path| path.is_file()).expect("`cargo test --workspace` builds benben")
    })
}
