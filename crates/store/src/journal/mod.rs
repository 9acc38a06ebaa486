//! The append-only file that every commit reaches first.

mod frames;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

pub(crate) use benben_formats::journal::{FRAME_HEAD_BYTES, HEADER, frame};
use benben_platform::{file, private};

pub(crate) use self::frames::{FIRST_FRAME, Frames, JournalDamage};
use crate::error::At;
use crate::{StoreError, files};

/// Takes the payload of each frame in turn.
pub(crate) type Sink<'a> = &'a mut dyn FnMut(&[u8]) -> Result<(), StoreError>;

#[derive(Debug)]
pub(crate) struct Journal {
    /// `None` after a swap that left it unknown which file a restart would find.
    writer: Option<File>,
    frames: Frames,
}

impl Journal {
    pub(crate) fn open(path: &Path) -> Result<Self, StoreError> {
        let writer = File::options().read(true).write(true).open(path).at(path)?;
        Ok(Self { writer: Some(writer), frames: Frames::open(path)? })
    }

    pub(crate) fn open_or_create(path: &Path) -> Result<Self, StoreError> {
        if !path.exists() {
            files::write_privately(path, HEADER)?;
        }
        Self::open(path)
    }

    /// Writes a new journal of the frames that `fill` gives. A failure can leave a part of it.
    pub(crate) fn create(
        path: &Path,
        fill: impl FnOnce(Sink<'_>) -> Result<(), StoreError>,
    ) -> Result<Self, StoreError> {
        files::remove(path)?;
        let mut output = BufWriter::new(private::create_file(path).at(path)?);
        output.write_all(HEADER).at(path)?;
        fill(&mut |payload| output.write_all(&frame(payload)).at(path))?;
        output.flush().and_then(|()| file::sync(output.get_ref())).at(path)?;
        Self::open(path)
    }

    /// All that has been appended. A clone does not see what comes later.
    pub(crate) fn frames(&self) -> &Frames {
        &self.frames
    }

    /// Where the next frame goes.
    pub(crate) fn end(&self) -> u64 {
        self.frames.end
    }

    /// Returns once the frames are on the disk itself. A failure leaves the journal as it was.
    pub(crate) fn append(&mut self, frames: &[u8]) -> Result<(), StoreError> {
        let writer = self.writer()?;
        let written =
            file::write_all_at(writer, frames, self.end()).and_then(|()| file::sync_data(writer));
        if written.is_err() {
            // If this fails too, the next frame overwrites what was left.
            let _ = writer.set_len(self.end());
        }
        written.at(self.frames.path())?;
        self.frames.end += frames.len() as u64;
        Ok(())
    }

    /// Drops a torn write, and makes durable what a killed daemon may have only written.
    pub(crate) fn settle_at(&mut self, end: u64) -> Result<(), StoreError> {
        let writer = self.writer()?;
        if end < self.end() {
            writer.set_len(end).at(self.frames.path())?;
        }
        file::sync_data(writer).at(self.frames.path())?;
        self.frames.end = end;
        Ok(())
    }

    /// Leaves a gap where frames are known to have been, which reads as damage until it is repaired.
    pub(crate) fn skip_to(&mut self, end: u64) {
        self.frames.end = self.end().max(end);
    }

    /// False once the file has been deleted, or another has been put in its place.
    pub(crate) fn is_in_place(&self) -> bool {
        let Some(writer) = &self.writer else { return false };
        file::is_at(writer, self.frames.path())
            .unwrap_or_else(|error| error.kind() != io::ErrorKind::NotFound)
    }

    /// Puts `next` in this journal's place. After a failure this one is as it was, or else closed.
    pub(crate) fn swap_for(&mut self, next: Self) -> Result<(), StoreError> {
        let from = next.frames.path().to_owned();
        let to = self.frames.path().to_owned();
        let (was_in_place, end) = (self.is_in_place(), self.end());
        // Windows renames nothing over a file that is open.
        drop(next);
        if was_in_place {
            self.close();
        }
        let renamed = file::rename(&from, &to).at(&to);
        if renamed.is_ok() || !from.exists() {
            // If only the sync failed, a power cut could bring back either file, so it stays closed.
            self.close();
            renamed?;
            *self = Self::open(&to)?;
            return Ok(());
        }
        if was_in_place {
            *self = Self::open(&to)?;
            self.frames.end = end;
        }
        renamed
    }

    fn close(&mut self) {
        self.writer = None;
        self.frames.close();
    }

    fn writer(&self) -> Result<&File, StoreError> {
        self.writer.as_ref().ok_or_else(closed).at(self.frames.path())
    }
}

fn closed() -> io::Error {
    io::Error::other("it was closed after an error; `benben daemon restart` opens it again")
}

#[cfg(test)]
mod tests {
    use super::frames::tests::contents;
    use super::*;

    #[test]
    fn a_failed_write_loses_nothing_and_the_next_one_works() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("ours");
        let mut journal = Journal::open_or_create(&path).unwrap();
        journal.append(&frame(b"before")).unwrap();

        // Part of the frame gets through, and neither the rest nor the clean-up does.
        let refused = frame(b"refused");
        file::write_all_at(journal.writer().unwrap(), &refused[..20], journal.end()).unwrap();
        let writable = journal.writer.replace(File::open(&path).unwrap());
        assert!(journal.append(&refused).unwrap_err().to_string().contains("ours"));
        let torn = Some(JournalDamage::CutShort(journal.end()));
        assert_eq!(contents(&Frames::open(&path).unwrap()), (vec![b"before".to_vec()], torn));

        journal.writer = writable;
        journal.append(&frame(b"after")).unwrap();
        let whole = vec![b"before".to_vec(), b"after".to_vec()];
        assert_eq!(contents(&Frames::open(&path).unwrap()), (whole, None));
    }
}
