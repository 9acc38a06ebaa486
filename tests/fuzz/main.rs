//! Fuzzes the decoder that `DECODER` names, starting from the frozen samples in `CORPUS`.

#![no_main]

mod decoders;

use std::path::PathBuf;
use std::sync::LazyLock;

use decoders::{DECODERS, Decoder};

static CHOSEN: LazyLock<&Decoder> = LazyLock::new(|| {
    let name = std::env::var("DECODER").expect("DECODER is set");
    DECODERS.iter().find(|decoder| decoder.name == name).expect("DECODER names a decoder")
});

fn sow() {
    let corpus = PathBuf::from(std::env::var_os("CORPUS").expect("CORPUS is set"));
    for (number, seed) in (CHOSEN.seeds)().iter().enumerate() {
        std::fs::write(corpus.join(format!("seed-{number}")), seed).expect("CORPUS is a directory");
    }
}

libfuzzer_sys::fuzz_target!(init: sow(), |bytes: &[u8]| {
    (CHOSEN.check)(bytes);
});
