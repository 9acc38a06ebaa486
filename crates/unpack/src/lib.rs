//! A tiny wasm module that unpacks the page's own as it downloads.
//!
//! On plain http a browser takes nothing better than gzip, and LZMA saves over a quarter of that.
//!
//! This crate is internal: any of it may change in any release.

use lzma_rust2::{Action, LzmaStream, Status};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen::prelude::*;

const MAX_MEMORY_KB: u32 = 64 * 1024;
const STEP_BYTES: usize = 64 * 1024;

/// Takes an `.lzma` file a piece at a time.
#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
pub struct Unpacker {
    stream: LzmaStream,
    unpacked: Vec<u8>,
}

#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
impl Unpacker {
    /// One that has been given nothing yet.
    pub fn start() -> Self {
        Self { stream: LzmaStream::new_mem_limit(MAX_MEMORY_KB, None), unpacked: Vec::new() }
    }

    /// Takes the next piece. Damage is reported by [`Self::finish`].
    pub fn push(&mut self, piece: &[u8]) {
        self.process(piece, Action::Run);
    }

    /// All that was packed, unless the file was damaged or cut short.
    pub fn finish(mut self) -> Option<Vec<u8>> {
        if self.process(&[], Action::Finish)? != Status::StreamEnd {
            return None;
        }
        benben_columns::join(self.unpacked)
    }
}

impl Unpacker {
    /// Goes on until the stream wants more input. Once it has failed, it always does.
    fn process(&mut self, mut input: &[u8], action: Action) -> Option<Status> {
        let mut output = vec![0; STEP_BYTES];
        loop {
            let step = self.stream.process(input, &mut output, action).ok()?;
            self.unpacked.extend_from_slice(&output[..step.bytes_produced]);
            input = &input[step.bytes_consumed..];
            if step.bytes_consumed == 0 && step.bytes_produced == 0 {
                return Some(step.status);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use lzma_rust2::{LzmaOptions, LzmaWriter};

    use super::*;

    fn plain_and_packed() -> (Vec<u8>, Vec<u8>) {
        let plain = include_bytes!("lib.rs").repeat(100);
        let mut writer =
            LzmaWriter::new_use_header(Vec::new(), &LzmaOptions::with_preset(0), None).unwrap();
        writer.write_all(&plain).unwrap();
        (plain, writer.finish().unwrap())
    }

    fn unpack(packed: &[u8], piece_bytes: usize) -> Option<Vec<u8>> {
        let mut unpacker = Unpacker::start();
        packed.chunks(piece_bytes).for_each(|piece| unpacker.push(piece));
        unpacker.finish()
    }

    #[test]
    fn pieces_of_any_size_give_the_whole() {
        let (plain, packed) = plain_and_packed();
        for piece_bytes in [1, 13, 500, packed.len()] {
            assert!(unpack(&packed, piece_bytes).as_ref() == Some(&plain), "{piece_bytes}");
        }
    }

    #[test]
    fn a_download_that_is_cut_short_or_is_something_else_gives_nothing() {
        let (_, packed) = plain_and_packed();
        assert_eq!(unpack(&packed[..packed.len() / 2], 500), None);
        assert_eq!(unpack(b"<!doctype html><title>Sign in to the Wi-Fi</title>", 500), None);
    }
}
