//! A home as one tar file: its key, its journal, its config and its documents.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use benben_formats::backup::{self, KEY_OFFSET, Parts, ReadError};
use benben_formats::journal;
use benben_platform::{file, private};
use benben_protocol::Identity;

use crate::error::At;
use crate::incoming::{self, Incoming};
use crate::journal::{FIRST_FRAME, Frames, JournalDamage};
use crate::layout::Layout;
use crate::marks::Mark;
use crate::watermark::Watermark;
use crate::{StoreError, files, key};

/// Where the parts of a home are.
#[derive(Clone, Debug)]
pub struct Places {
    /// The key file.
    pub key: PathBuf,
    /// The store's directory.
    pub store: PathBuf,
    /// The config file.
    pub config: PathBuf,
}

/// Writes a backup that only its owner can read. The journal only grows, so a daemon may be running.
///
/// It marks the key as shared, if the home can be written.
pub fn write(home: &Places, output: &Path) -> Result<(), StoreError> {
    write_unless(home, output, &AtomicBool::new(false))
}

/// As [`write()`], but it gives up and leaves nothing once `stop` is set.
pub fn write_unless(home: &Places, output: &Path, stop: &AtomicBool) -> Result<(), StoreError> {
    let identity = key::load(&home.key)?.ok_or(io::ErrorKind::NotFound.into()).at(&home.key)?;
    let secret = key::to_text(&identity);
    let config =
        home.config.exists().then(|| fs::read(&home.config)).transpose().at(&home.config)?;
    let documents = read_documents(home)?;
    let layout = Layout::new(&incoming::current(&home.store)?);
    let check_stop =
        || if stop.load(Ordering::Relaxed) { Err(StoreError::Interrupted) } else { Ok(()) };

    files::replace(output, |file| {
        let blank = vec![0; secret.len()];
        backup::write(
            BufWriter::new(&mut *file),
            &blank,
            config.as_deref(),
            &documents,
            |frames| {
                let copied = read_journal(&layout, |payload| {
                    check_stop()?;
                    frames.write_all(&journal::frame(payload)).at(output)
                });
                copied.map_err(io::Error::other)
            },
        )
        .at(output)?;

        // Where a draft has a name, a kill leaves it behind. So the key goes in after the slow part.
        file::sync(file).at(output)?;
        check_stop()?;
        // A home on a failing disk, which can only be read, needs its backup most of all.
        let _ = Mark::KeyShared.set(&layout.dir);
        file::write_all_at(file, secret.as_bytes(), KEY_OFFSET).at(output)
    })
}

fn read_documents(home: &Places) -> Result<Vec<(String, String)>, StoreError> {
    let (dir, mut documents) = (home.store.with_file_name(backup::DOCUMENTS), Vec::new());
    if !dir.is_dir() {
        return Ok(documents);
    }
    for file in fs::read_dir(&dir).at(&dir)? {
        let path = file.at(&dir)?.path();
        if let Some(name) = path.file_name().and_then(|it| backup::document_name(it.to_str()?)) {
            let bytes = fs::read(&path).at(&path)?;
            documents.push((name.to_owned(), String::from_utf8_lossy(&bytes).into_owned()));
        }
    }
    Ok(documents)
}

/// Gives every frame to `visit`, and fails unless they are all that the store has committed.
fn read_journal(
    layout: &Layout,
    mut visit: impl FnMut(&[u8]) -> Result<(), StoreError>,
) -> Result<(), StoreError> {
    let damaged = StoreError::DamagedJournal(layout.journal.clone());
    if !layout.journal.exists() {
        return if layout.has_been_used() { Err(damaged) } else { Ok(()) };
    }
    // A running daemon raises the watermark with each commit, and lowers it when it compacts.
    let before = Watermark::read(&layout.dir);
    let frames = Frames::open(&layout.journal)?;
    let durable_bytes = before.min(Watermark::read(&layout.dir)).unwrap_or(0);
    let mut whole_bytes = FIRST_FRAME;
    let damage = frames.read(FIRST_FRAME, |_, end, payload| {
        whole_bytes = end;
        visit(payload)
    })?;
    if damage == Some(JournalDamage::Corrupt) || whole_bytes < durable_bytes {
        return Err(damaged);
    }
    Ok(())
}

/// Restores a backup, and says what was moved aside for it. The caller holds the home's lock.
pub fn restore(home: &Places, input: &Path) -> Result<Vec<PathBuf>, StoreError> {
    Backup::read(input, home)?.restore(home)
}

/// A backup that has been read and found whole.
#[derive(Debug)]
pub struct Backup {
    identity: Identity,
    config: Option<Vec<u8>>,
    documents: Vec<(String, String)>,
    /// It has no name, so it goes when this is dropped or the process dies.
    journal: File,
}

impl Backup {
    /// Reads and checks a backup. It borrows room on the disk of `home`, and changes nothing.
    pub fn read(input: &Path, home: &Places) -> Result<Self, StoreError> {
        let bad = || StoreError::BadBackup(input.to_owned());
        let file = File::open(input).at(input)?;
        let scratch = home.store.ancestors().skip(1).find(|dir| dir.is_dir());
        let scratch = scratch.unwrap_or(Path::new("."));
        let mut journal = tempfile::tempfile_in(scratch).at(scratch)?;
        let Parts { identity, config, documents } = match backup::read(file, &mut journal) {
            Ok(parts) => parts,
            Err(ReadError::Bad) => return Err(bad()),
            Err(ReadError::Newer) => return Err(StoreError::Newer(input.to_owned())),
            Err(ReadError::Copy(error)) => return Err(error).at(scratch),
        };
        let frames = Frames::in_file(journal.try_clone().at(scratch)?, input)?;
        match frames.read(FIRST_FRAME, |_, _, _| Ok::<_, StoreError>(()))? {
            // The first release could copy the journal in the middle of a commit.
            None | Some(JournalDamage::CutShort(_)) => {
                Ok(Self { identity, config, documents, journal })
            }
            Some(JournalDamage::ZeroFilled(_) | JournalDamage::Corrupt) => Err(bad()),
        }
    }

    /// Replaces the home's key and store, both or neither, and says where the old ones went.
    ///
    /// The caller holds the home's lock.
    pub fn restore(mut self, home: &Places) -> Result<Vec<PathBuf>, StoreError> {
        let incoming = Incoming::stage(&home.store, &self.identity, |dir| {
            let path = dir.join(journal::NAME);
            self.journal.rewind().at(&path)?;
            files::replace(&path, |copy| io::copy(&mut self.journal, copy).map(drop).at(&path))?;
            Mark::Restored.set(dir)?;
            Mark::KeyShared.set(dir)
        })?;
        let mut old_key = None;
        if !key::is_in(&home.key, &self.identity) {
            old_key = files::copy_aside(&home.key, "replaced")?;
        }
        // It replaces nothing, and goes first so that the restored home never runs without it.
        if let Some(config) = &self.config
            && !home.config.exists()
        {
            fs::create_dir_all(home.config.parent().unwrap_or(&home.config)).at(&home.config)?;
            files::write_privately(&home.config, config)?;
        }
        // Nor do these: what the home holds under the same name may be the later of the two.
        for (name, text) in &self.documents {
            let path = home.store.with_file_name(backup::document_path(name));
            if !path.exists() {
                private::create_dir_all(path.parent().unwrap_or(&path)).at(&path)?;
                files::write_privately(&path, text.as_bytes())?;
            }
        }
        let old_store = incoming.commit(&home.key)?;
        Ok(old_store.into_iter().chain(old_key).collect())
    }
}
