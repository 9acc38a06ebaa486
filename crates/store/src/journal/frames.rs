//! Reading a journal's frames from its file, past any damage.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use benben_formats::journal::{FRAME_HEAD_BYTES, Found, HEADER, MARK, read_frame};
use benben_platform::file;

use crate::StoreError;
use crate::error::At;

pub(crate) const FIRST_FRAME: u64 = HEADER.len() as u64;
const BUFFER_BYTES: usize = 256 * 1024;

/// What a reading found besides whole frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum JournalDamage {
    /// The file stops inside the frame that begins here, as after a crash.
    CutShort(u64),
    /// From within the frame that begins here there are only zeros, as after a power cut.
    ZeroFilled(u64),
    /// No interrupted write explains it.
    Corrupt,
}

/// A journal up to some length, which any thread can read while more is appended.
#[derive(Clone, Debug)]
pub(crate) struct Frames {
    /// Locked for each read, since Windows moves the cursor. `None` once the file is closed.
    file: Option<Arc<Mutex<File>>>,
    path: Arc<Path>,
    pub(super) end: u64,
}

impl Frames {
    pub(crate) fn open(path: &Path) -> Result<Self, StoreError> {
        Self::in_file(File::open(path).at(path)?, path)
    }

    /// `path` is only for messages.
    pub(crate) fn in_file(file: File, path: &Path) -> Result<Self, StoreError> {
        let end = file.metadata().at(path)?.len();
        Ok(Self { file: Some(Arc::new(Mutex::new(file))), path: path.into(), end })
    }

    pub(super) fn close(&mut self) {
        self.file = None;
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn end(&self) -> u64 {
        self.end
    }

    pub(crate) fn bytes_at(&self, offset: u64, length: usize) -> Result<Vec<u8>, StoreError> {
        let mut bytes = vec![0; length];
        self.with_file(|file| file::read_exact_at(file, &mut bytes, offset)).at(&self.path)?;
        Ok(bytes)
    }

    pub(crate) fn has_frame_at(&self, offset: u64) -> bool {
        self.bytes_at(offset, MARK.len()).is_ok_and(|bytes| bytes == MARK)
    }

    /// Gives each whole frame from `at` on to `visit`, with the offsets at which it starts and ends.
    pub(crate) fn read<E: From<StoreError>>(
        &self,
        mut at: u64,
        mut visit: impl FnMut(u64, u64, &[u8]) -> Result<(), E>,
    ) -> Result<Option<JournalDamage>, E> {
        let end = self.with_file(|file| file.metadata()).at(&self.path)?.len().min(self.end);
        let has_header = self.bytes_at(0, HEADER.len()).is_ok_and(|start| start == HEADER);
        let mut damage = (end < self.end || !has_header).then_some(JournalDamage::Corrupt);
        let mut reader = BufReader::with_capacity(BUFFER_BYTES, Cursor { frames: self, at, end });
        let mut payload = Vec::new();
        let mut zeros_from = None;
        while at < end {
            let found = read_frame(&mut reader, end - at, &mut payload).at(&self.path)?;
            let frame_end = at + FRAME_HEAD_BYTES + payload.len() as u64;
            match found {
                Found::Frame => visit(at, frame_end, &payload)?,
                Found::CutShort => return Ok(damage.or(Some(JournalDamage::CutShort(at)))),
                Found::BadHead | Found::BadPayload => {
                    if zeros_from.is_none() {
                        zeros_from = Some(self.start_of_final_zeros(end)?);
                    }
                    if zeros_from < Some(frame_end) {
                        return Ok(damage.or(Some(JournalDamage::ZeroFilled(at))));
                    }
                    damage = Some(JournalDamage::Corrupt);
                }
            }
            if found == Found::BadHead {
                // Its length cannot be trusted, so the next frame could begin at any byte.
                reader.seek_relative(1 - FRAME_HEAD_BYTES as i64).at(&self.path)?;
                at += 1;
            } else {
                at = frame_end;
            }
        }
        Ok(damage)
    }

    fn start_of_final_zeros(&self, mut end: u64) -> Result<u64, StoreError> {
        while end > 0 {
            let start = end.saturating_sub(BUFFER_BYTES as u64);
            let bytes = self.bytes_at(start, (end - start) as usize)?;
            if let Some(last) = bytes.iter().rposition(|&byte| byte != 0) {
                return Ok(start + last as u64 + 1);
            }
            end = start;
        }
        Ok(0)
    }

    fn with_file<T>(&self, work: impl FnOnce(&File) -> io::Result<T>) -> io::Result<T> {
        let file = self.file.as_ref().ok_or_else(super::closed)?;
        work(&file.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// One reader's place in a file that others read too.
struct Cursor<'a> {
    frames: &'a Frames,
    at: u64,
    end: u64,
}

impl Read for Cursor<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.end.saturating_sub(self.at).min(buffer.len() as u64) as usize;
        self.frames.with_file(|file| file::read_exact_at(file, &mut buffer[..length], self.at))?;
        self.at += length as u64;
        Ok(length)
    }
}

impl Seek for Cursor<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let at = match to {
            SeekFrom::Start(at) => Some(at),
            SeekFrom::Current(step) => self.at.checked_add_signed(step),
            SeekFrom::End(step) => self.end.checked_add_signed(step),
        };
        self.at = at.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.at)
    }
}

#[cfg(test)]
pub(super) mod tests {
    use std::io::Write;

    use benben_formats::journal::frame;

    use super::*;

    pub(in crate::journal) fn contents(frames: &Frames) -> (Vec<Vec<u8>>, Option<JournalDamage>) {
        let mut payloads = Vec::new();
        let damage = frames.read(FIRST_FRAME, |_, _, payload| {
            payloads.push(payload.to_vec());
            Ok::<_, StoreError>(())
        });
        (payloads, damage.unwrap())
    }

    fn read(bytes: &[u8]) -> (Vec<Vec<u8>>, Option<JournalDamage>) {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(bytes).unwrap();
        contents(&Frames::in_file(file, Path::new("journal")).unwrap())
    }

    #[test]
    fn the_header_is_the_magic_and_a_version() {
        assert_eq!(HEADER.strip_prefix(crate::magic::JOURNAL.as_bytes()), Some(&b"1\n"[..]));
    }

    #[test]
    fn any_flipped_bit_is_damage_and_costs_one_frame() {
        let bytes = [HEADER, &frame(b"one"), &frame(b"two"), &frame(b"six")].concat();
        for bit in 8 * HEADER.len()..8 * bytes.len() {
            let mut bytes = bytes.clone();
            bytes[bit / 8] ^= 1 << (bit % 8);
            let (payloads, damage) = read(&bytes);
            assert_eq!((payloads.len(), damage), (2, Some(JournalDamage::Corrupt)), "bit {bit}");
        }
    }

    #[test]
    fn zeros_from_anywhere_in_the_last_frame_are_a_torn_write() {
        let whole = [HEADER, &frame(b"one")].concat();
        let last = frame(b"two");
        for written in 0..last.len() {
            let mut bytes = [&whole, &last[..written]].concat();
            bytes.resize(whole.len() + last.len() + written % 2 * BUFFER_BYTES, 0);
            let torn = Some(JournalDamage::ZeroFilled(whole.len() as u64));
            assert_eq!(read(&bytes), (vec![b"one".to_vec()], torn), "{written}");
        }
    }

    #[test]
    fn zeros_before_a_whole_frame_are_damage() {
        let bytes = [HEADER, &[0; 40], &frame(b"one"), &[0; 40]].concat();
        assert_eq!(read(&bytes), (vec![b"one".to_vec()], Some(JournalDamage::Corrupt)));
    }

    #[test]
    fn a_frame_that_a_peer_hid_in_a_payload_is_never_read() {
        let outer = frame(&[&frame(b"hidden")[..], b"tail"].concat());
        let torn = Some(JournalDamage::CutShort(FIRST_FRAME));
        assert_eq!(read(&[HEADER, &outer[..outer.len() - 1]].concat()), (Vec::new(), torn));
    }
}
