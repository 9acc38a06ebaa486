//! The append-only, checksummed file that every commit reaches first.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use crate::error::At;
use crate::{StoreError, files};

const HEADER: &[u8] = b"benben-journal 1\n";
/// Starts each frame, so that reading can go on after a damaged one.
const MARK: [u8; 4] = [0xbe, 0x4e, 0xbe, 0x4e];
const FRAME_HEAD_BYTES: u64 = 12;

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
    [
        &MARK[..],
        &(payload.len() as u32).to_le_bytes(),
        &crc32fast::hash(payload).to_le_bytes(),
        payload,
    ]
    .concat()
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
            let found = read_frame(&mut reader, self.end - at, &mut payload).at(&self.path)?;
            if found == Found::Frame {
                let end = at + FRAME_HEAD_BYTES + payload.len() as u64;
                visit(at, end, &payload)?;
                (at, flaw) = (end, flaw.map(|_| Flaw::Damage));
                continue;
            }
            flaw = flaw.or(Some(if found == Found::CutShort {
                Flaw::TornTail(at)
            } else {
                Flaw::Damage
            }));
            let position = reader.stream_position().at(&self.path)?;
            reader.seek_relative((at + 1) as i64 - position as i64).at(&self.path)?;
            at += reader.skip_until(MARK[0]).at(&self.path)?.max(1) as u64;
            if at + 1 >= self.end {
                break;
            }
            reader.seek_relative(-1).at(&self.path)?;
        }
        Ok(flaw)
    }
}

#[derive(PartialEq)]
enum Found {
    Frame,
    CutShort,
    Garbage,
}

fn read_frame(reader: &mut impl Read, left: u64, payload: &mut Vec<u8>) -> io::Result<Found> {
    let Some(room) = left.checked_sub(FRAME_HEAD_BYTES) else { return Ok(Found::CutShort) };
    let mut head = [[0; 4]; 3];
    reader.read_exact(head.as_flattened_mut())?;
    let [mark, length, checksum] = head;
    let length = u32::from_le_bytes(length);
    if mark != MARK {
        return Ok(Found::Garbage);
    }
    if u64::from(length) > room {
        return Ok(Found::CutShort);
    }
    payload.resize(length as usize, 0);
    reader.read_exact(payload)?;
    Ok(if crc32fast::hash(payload).to_le_bytes() == checksum {
        Found::Frame
    } else {
        Found::Garbage
    })
}
