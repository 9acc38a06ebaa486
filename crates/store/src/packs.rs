//! The index's file for long runs of entries.
//!
//! sled writes a whole page again whenever a neighbour changes, so games kept in it took five times
//! their size. Here each is written once, and sled holds only where it is.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use benben_platform::file;

use crate::batch;

const NAME: &str = "packs-1";
/// The length of the field that a pointer is, and then its mark. No entry is so short, so the first
/// release takes it for damage, and builds an index of its own.
const POINTER_HEAD: &[u8] = b"\x15\0\0\0pack1";

/// A clone is another handle on the same file.
#[derive(Clone, Debug)]
pub(crate) struct Packs(Arc<Mutex<File>>);

/// Where a run of entries lies.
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
        Ok(Self(Arc::new(Mutex::new(file))))
    }

    pub(crate) fn append(&self, bytes: &[u8]) -> io::Result<Pointer> {
        let length = bytes.len().try_into().map_err(io::Error::other)?;
        let file = self.lock();
        let offset = file.metadata()?.len();
        file::write_all_at(&file, bytes, offset)?;
        Ok(Pointer { offset, length, checksum: crc32fast::hash(bytes) })
    }

    pub(crate) fn read(&self, pointer: Pointer) -> io::Result<Vec<u8>> {
        let changed = || io::Error::new(ErrorKind::InvalidData, "a packed game has changed");
        let file = self.lock();
        // A damaged pointer must not decide how much is allocated.
        if pointer.offset.saturating_add(pointer.length.into()) > file.metadata()?.len() {
            return Err(changed());
        }
        let mut bytes = vec![0; pointer.length as usize];
        file::read_exact_at(&file, &mut bytes, pointer.offset)?;
        if crc32fast::hash(&bytes) != pointer.checksum {
            return Err(changed());
        }
        Ok(bytes)
    }

    pub(crate) fn sync(&self) -> io::Result<()> {
        file::sync_data(&self.lock())
    }

    /// Windows moves the file's cursor at each read.
    fn lock(&self) -> MutexGuard<'_, File> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Pointer {
    /// `None` for a value that is the entries themselves.
    pub(crate) fn parse(value: &[u8]) -> Option<Self> {
        let (offset, rest) = value.strip_prefix(POINTER_HEAD)?.split_first_chunk()?;
        let (length, checksum) = rest.split_first_chunk()?;
        Some(Self {
            offset: u64::from_le_bytes(*offset),
            length: u32::from_le_bytes(*length),
            checksum: u32::from_le_bytes(checksum.try_into().ok()?),
        })
    }

    pub(crate) fn to_bytes(self) -> Vec<u8> {
        let (length, checksum) = (self.length.to_le_bytes(), self.checksum.to_le_bytes());
        let bytes = [POINTER_HEAD, &self.offset.to_le_bytes(), &length, &checksum].concat();
        debug_assert_eq!(batch::fields(&bytes).count(), 1);
        bytes
    }
}

#[cfg(test)]
mod tests {
    use benben_protocol::entry::Verified;

    use super::*;

    const FROZEN: &[u8] = b"\x15\0\0\0pack1\x01\x02\0\0\0\0\0\0\x03\0\0\0\x04\0\0\0";

    #[test]
    fn a_pointer_keeps_its_bytes_and_is_never_taken_for_an_entry() {
        let pointer = Pointer { offset: 0x0201, length: 3, checksum: 4 };
        assert_eq!((&pointer.to_bytes()[..], Pointer::parse(FROZEN)), (FROZEN, Some(pointer)));
        assert!(Verified::from_own_store(batch::fields(FROZEN).next().unwrap()).is_err());
    }
}
