//! The journal's bytes: a header, and then checksummed frames.

use std::io::{self, Read};

/// The version is in the name too, where a flipped bit cannot make a journal look newer.
pub const NAME: &str = "journal-1";
/// How a journal begins.
pub const HEADER: &[u8] = b"benben-journal 1\n";
/// The mark, the length, and a checksum each of the length and of the payload.
pub const FRAME_HEAD_BYTES: u64 = 16;
/// Starts each frame, so that reading can go on after a damaged one.
pub const MARK: [u8; 4] = [0xbe, 0x4e, 0xbe, 0x4e];

/// A payload with its head.
pub fn frame(payload: &[u8]) -> Vec<u8> {
    let length = (payload.len() as u32).to_le_bytes();
    [&MARK[..], &length, &checksum(&length), &checksum(payload), payload].concat()
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    crc32fast::hash(bytes).to_le_bytes()
}

/// What stands where a frame should.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Found {
    /// A whole frame.
    Frame,
    /// The start of one.
    CutShort,
    /// Something whose length cannot be trusted.
    BadHead,
    /// A frame whose payload has changed.
    BadPayload,
}

/// Reads one frame from the `left` bytes that remain. It leaves `payload` empty unless the head is
/// sound and the frame is all there.
pub fn read_frame(reader: &mut impl Read, left: u64, payload: &mut Vec<u8>) -> io::Result<Found> {
    payload.clear();
    let Some(room) = left.checked_sub(FRAME_HEAD_BYTES) else { return Ok(Found::CutShort) };
    let mut head = [[0; 4]; 4];
    reader.read_exact(head.as_flattened_mut())?;
    let [mark, length, length_sum, payload_sum] = head;
    if mark != MARK || checksum(&length) != length_sum {
        return Ok(Found::BadHead);
    }
    let length = u32::from_le_bytes(length);
    if u64::from(length) > room {
        return Ok(Found::CutShort);
    }
    payload.resize(length as usize, 0);
    reader.read_exact(payload)?;
    Ok(if checksum(payload) == payload_sum { Found::Frame } else { Found::BadPayload })
}
