//! The formats that can never change, and the decoders that read them.
//!
//! `tests/samples/README.md` says how the samples are written.

#![allow(clippy::unwrap_used, reason = "a test's helper fails by panicking")]

#[path = "../../fuzz/decoders.rs"]
mod decoders;
mod event;
mod examples;
mod frozen;
mod home;
mod letters;
mod mail;
mod mutations;

use std::path::{Path, PathBuf};

fn sample_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("samples").join(name)
}

/// A frozen sample. One that is empty is written afresh, which fails the test so that it is seen.
fn sample(name: &str, write: impl FnOnce() -> Vec<u8>) -> Vec<u8> {
    let frozen = std::fs::read(sample_path(name)).unwrap();
    if frozen.is_empty() {
        std::fs::write(sample_path(name), write()).unwrap();
    }
    assert!(!frozen.is_empty(), "{name} has been written afresh; run the tests again");
    frozen
}

fn text_sample(name: &str, write: impl FnOnce() -> String) -> String {
    String::from_utf8(sample(name, || write().into())).unwrap()
}
