//! The index's file of entries.
//!
//! sled writes a whole page again whenever a neighbour changes, so entries kept in it took five
//! times their size. Here each run of a game's entries is written once, and leads to the run before
//! it. sled holds only where a game's last run is.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use benben_platform::file;

const NAME: &str = "packs-1";
/// The length of a field, and a mark. No entry is so short, so the first release takes a value that
/// begins so for damage, and builds an index of its own.
const VALUE_HEAD: &[u8] = b"\x15\0\0\0pack1";

/// A clone is another handle on the same file.
#[derive(Clone, Debug)]
pub(crate) struct Packs(Arc<Mutex<Open>>);

#[derive(Debug)]
struct Open {
    file: File,
    end: u64,
}

/// Where a run lies. A run is the pointer to the one before it, and then its entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pointer {
    offset: u64,
    length: u32,
    checksum: u32,
}

impl Packs {
    pub(crate) fn open(index: &Path) -> io::Result<Self> {
        let mut options = File::options();
        let file = options.read(true).write(true).create(true).open(index.join(NAME))?;
        Ok(Self(Arc::new(Mutex::new(Open { end: file.metadata()?.len(), file }))))
    }

    pub(crate) fn append(&self, before: Pointer, entries: &[u8]) -> io::Result<Pointer> {
        let run = [&before.to_bytes(), entries].concat();
        let length = run.len().try_into().map_err(io::Error::other)?;
        let mut open = self.lock();
        let offset = open.end;
        file::write_all_at(&open.file, &run, offset)?;
        open.end += u64::from(length);
        Ok(Pointer { offset, length, checksum: crc32fast::hash(&run) })
    }

    /// The entries of a run and of all those before it, oldest first.
    pub(crate) fn read(&self, mut pointer: Pointer) -> io::Result<Vec<u8>> {
        let changed = || io::Error::new(ErrorKind::InvalidData, "its entries have changed");
        let (mut runs, mut end) = (Vec::new(), self.bytes());
        while pointer != Pointer::NONE {
            // Each run lies before the next, which bounds both the loop and what it allocates.
            if pointer.offset.saturating_add(pointer.length.into()) > end {
                return Err(changed());
            }
            let mut run = vec![0; pointer.length as usize];
            file::read_exact_at(&self.lock().file, &mut run, pointer.offset)?;
            if crc32fast::hash(&run) != pointer.checksum {
                return Err(changed());
            }
            let (before, _) = Pointer::split_off(&run).ok_or_else(changed)?;
            runs.push(run);
            end = pointer.offset;
            pointer = before;
        }
        Ok(Vec::from_iter(runs.iter().rev().map(|run| &run[Pointer::BYTES..])).concat())
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.lock().end
    }

    pub(crate) fn sync(&self) -> io::Result<()> {
        file::sync_data(&self.lock().file)
    }

    fn lock(&self) -> MutexGuard<'_, Open> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Pointer {
    const BYTES: usize = 16;
    /// What comes before a game's first run.
    pub(crate) const NONE: Self = Self { offset: 0, length: 0, checksum: 0 };

    /// `None` for a value that is entries, as the first release kept them in sled.
    pub(crate) fn in_value(value: &[u8]) -> Option<Self> {
        Self::split_off(value.strip_prefix(VALUE_HEAD)?).map(|(pointer, _)| pointer)
    }

    pub(crate) fn to_value(self) -> Vec<u8> {
        [VALUE_HEAD, &self.to_bytes()].concat()
    }

    fn split_off(bytes: &[u8]) -> Option<(Self, &[u8])> {
        let (offset, rest) = bytes.split_first_chunk()?;
        let (length, rest) = rest.split_first_chunk()?;
        let (checksum, rest) = rest.split_first_chunk()?;
        let (length, checksum) = (u32::from_le_bytes(*length), u32::from_le_bytes(*checksum));
        Some((Self { offset: u64::from_le_bytes(*offset), length, checksum }, rest))
    }

    fn to_bytes(self) -> Vec<u8> {
        let (length, checksum) = (self.length.to_le_bytes(), self.checksum.to_le_bytes());
        [&self.offset.to_le_bytes()[..], &length, &checksum].concat()
    }
}

#[cfg(test)]
mod tests {
    use benben_protocol::entry::Verified;

    use super::*;
    use crate::batch;

    const FROZEN_VALUE: &[u8] = b"\x15\0\0\0pack1\x13\0\0\0\0\0\0\0\x13\0\0\0\x89\xf2Q\x1d";
    const FROZEN_FILE: &[u8] =
        b"\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0one\0\0\0\0\0\0\0\0\x13\0\0\0\x8c\x96%_two";

    #[test]
    fn runs_and_pointers_keep_their_bytes() {
        let dir = tempfile::tempdir().unwrap();
        let packs = Packs::open(dir.path()).unwrap();
        let first = packs.append(Pointer::NONE, b"one").unwrap();
        assert_eq!(packs.append(first, b"two").unwrap().to_value(), FROZEN_VALUE);
        assert_eq!(std::fs::read(dir.path().join(NAME)).unwrap(), FROZEN_FILE);
        assert_eq!(packs.read(Pointer::in_value(FROZEN_VALUE).unwrap()).unwrap(), b"onetwo");
    }

    #[test]
    fn the_first_release_finds_one_field_in_a_pointer_and_no_entry() {
        let fields: Vec<_> = batch::fields(FROZEN_VALUE).collect();
        assert!(matches!(fields[..], [field] if Verified::from_own_store(field).is_err()));
    }
}
