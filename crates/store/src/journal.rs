//! The append-only, checksummed file that every commit reaches first.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use crate::error::At;
use crate::{StoreError, files};

pub(crate) const HEADER: &[u8] = b"benben-journal 1\n";
/// Starts each frame, so that reading can go on after a damaged one.
const MARK: [u8; 4] = [0xbe, 0x4e, 0xbe, 0x4e];
/// The mark, the length, and a checksum each of the length and of the payload.
const FRAME_HEAD_BYTES: u64 = 16;

/// The version is in the name too, where a flipped bit cannot make a journal look newer.
pub(crate) const FILE_NAME: &str = "journal-1";
pub(crate) const FIRST_FRAME: u64 = HEADER.len() as u64;

#[derive(Debug)]
pub(crate) struct Journal {
    file: File,
    path: PathBuf,
    /// Where the next frame goes.
    pub(crate) end: u64,
}

/// What a reading found besides whole frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    /// The file stops inside the frame that begins here, as after a crash.
    TornTail(u64),
    Damage,
}

fn frame(payload: &[u8]) -> Vec<u8> {
    let length = (payload.len() as u32).to_le_bytes();
    [&MARK[..], &length, &checksum(&length), &checksum(payload), payload].concat()
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    crc32fast::hash(bytes).to_le_bytes()
}

impl Journal {
    pub(crate) fn open(path: &Path) -> Result<Self, StoreError> {
        if !path.exists() {
            files::write_privately(path, HEADER)?;
        }
        let file = File::options().read(true).write(true).open(path).at(path)?;
        Ok(Self { end: file.metadata().at(path)?.len(), file, path: path.to_owned() })
    }

    /// Replaces the journal at `path` with the frames that `fill` gives.
    pub(crate) fn create(
        path: &Path,
        fill: impl FnOnce(&mut dyn FnMut(&[u8]) -> io::Result<()>) -> io::Result<()>,
    ) -> Result<Self, StoreError> {
        files::replace(path, |file| {
            let mut file = BufWriter::new(file);
            file.write_all(HEADER)?;
            fill(&mut |payload| file.write_all(&frame(payload)))?;
            file.flush()
        })?;
        Self::open(path)
    }

    /// Whether the file starts as this version writes it.
    pub(crate) fn has_header(&self) -> bool {
        let mut start = [0; FIRST_FRAME as usize];
        self.file.read_exact_at(&mut start, 0).is_ok() && start == HEADER
    }

    /// Returns once the frame is on the disk itself. A failure leaves the journal as it was.
    pub(crate) fn append(&mut self, payload: &[u8]) -> Result<u64, StoreError> {
        let (at, frame) = (self.end, frame(payload));
        let written = self.file.write_all_at(&frame, at).and_then(|()| self.file.sync_data());
        if written.is_err() {
            // If this fails too, the next frame overwrites what was left.
            let _ = self.file.set_len(at);
        }
        written.at(&self.path)?;
        self.end += frame.len() as u64;
        Ok(at)
    }

    pub(crate) fn truncate(&mut self, end: u64) -> Result<(), StoreError> {
        self.end = end;
        self.file.set_len(end).and_then(|()| self.file.sync_data()).at(&self.path)
    }

    /// Gives each whole frame from `at` on to `visit`, with the offsets at which it starts and ends.
    pub(crate) fn read<E: From<StoreError>>(
        &self,
        mut at: u64,
        mut visit: impl FnMut(u64, u64, &[u8]) -> Result<(), E>,
    ) -> Result<Option<Flaw>, E> {
        let mut reader = BufReader::with_capacity(256 * 1024, &self.file);
        reader.seek(SeekFrom::Start(at)).at(&self.path)?;
        let (mut flaw, mut payload) = (None, Vec::new());
        while at < self.end {
            match read_frame(&mut reader, self.end - at, &mut payload).at(&self.path)? {
                Found::CutShort => return Ok(flaw.or(Some(Flaw::TornTail(at)))),
                Found::BadHead => {
                    reader.seek_relative(1 - FRAME_HEAD_BYTES as i64).at(&self.path)?;
                    (at, flaw) = (at + 1, Some(Flaw::Damage));
                }
                found @ (Found::Frame | Found::BadPayload) => {
                    let end = at + FRAME_HEAD_BYTES + payload.len() as u64;
                    match found {
                        Found::Frame => visit(at, end, &payload)?,
                        _ => flaw = Some(Flaw::Damage),
                    }
                    at = end;
                }
            }
        }
        Ok(flaw)
    }

    /// Whether nothing is wrong with the file but, at most, a last frame that is cut short.
    pub(crate) fn is_sound(&self) -> Result<bool, StoreError> {
        let flaw = self.read(FIRST_FRAME, |_, _, _| Ok::<_, StoreError>(()))?;
        Ok(self.has_header() && flaw != Some(Flaw::Damage))
    }
}

enum Found {
    Frame,
    CutShort,
    BadHead,
    BadPayload,
}

fn read_frame(reader: &mut impl Read, left: u64, payload: &mut Vec<u8>) -> io::Result<Found> {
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

#[cfg(test)]
mod tests {
    use super::*;

    fn contents(journal: &Journal) -> (Vec<Vec<u8>>, Option<Flaw>) {
        let mut payloads = Vec::new();
        let flaw = journal.read(FIRST_FRAME, |_, _, payload| {
            payloads.push(payload.to_vec());
            Ok::<_, StoreError>(())
        });
        (payloads, flaw.unwrap())
    }

    #[test]
    fn a_failed_write_loses_nothing_and_the_next_one_works() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join(FILE_NAME);
        let mut journal = Journal::open(&path).unwrap();
        journal.append(b"before").unwrap();

        // Part of the frame gets through, and neither the rest nor the clean-up does.
        journal.file.write_all_at(&frame(b"refused")[..20], journal.end).unwrap();
        let writable = std::mem::replace(&mut journal.file, File::open(&path).unwrap());
        assert!(journal.append(b"refused").unwrap_err().to_string().contains(FILE_NAME));
        let torn = Some(Flaw::TornTail(journal.end));
        assert_eq!(contents(&Journal::open(&path).unwrap()), (vec![b"before".to_vec()], torn));

        journal.file = writable;
        journal.append(b"after").unwrap();
        let whole = vec![b"before".to_vec(), b"after".to_vec()];
        assert_eq!(contents(&Journal::open(&path).unwrap()), (whole, None));
    }

    #[test]
    fn any_flipped_bit_is_damage_and_costs_one_frame() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join(FILE_NAME);
        let bytes = [HEADER, &frame(b"one"), &frame(b"two"), &frame(b"six")].concat();
        for bit in 8 * HEADER.len()..8 * bytes.len() {
            let mut bytes = bytes.clone();
            bytes[bit / 8] ^= 1 << (bit % 8);
            std::fs::write(&path, bytes).unwrap();
            let (payloads, flaw) = contents(&Journal::open(&path).unwrap());
            assert_eq!((payloads.len(), flaw), (2, Some(Flaw::Damage)), "bit {bit}");
        }
    }

    #[test]
    fn a_frame_that_a_peer_hid_in_a_payload_is_never_read() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join(FILE_NAME);
        let outer = frame(&[&frame(b"hidden")[..], b"tail"].concat());
        std::fs::write(&path, [HEADER, &outer[..outer.len() - 1]].concat()).unwrap();
        let torn = Some(Flaw::TornTail(FIRST_FRAME));
        assert_eq!(contents(&Journal::open(&path).unwrap()), (Vec::new(), torn));
    }
}
