//! A home as one tar file: its key, its journal and its config.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use benben_platform::file;
use benben_protocol::Identity;
use zeroize::Zeroizing;

use crate::error::At;
use crate::incoming::{self, Incoming};
use crate::journal::{self, FIRST_FRAME, Frames, JournalDamage};
use crate::layout::{JOURNAL_NAME, Layout};
use crate::marks::Mark;
use crate::watermark::Watermark;
use crate::{StoreError, files, key};

const KEY_NAME: &str = "key";
const CONFIG_NAME: &str = "benben.toml";
const SMALL_FILE_BYTES: u64 = 1024 * 1024;
/// The key is the first file, so it follows one tar header.
const KEY_OFFSET: u64 = 512;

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
    let layout = Layout::new(&incoming::current(&home.store)?);
    let check_stop =
        || if stop.load(Ordering::Relaxed) { Err(StoreError::Interrupted) } else { Ok(()) };

    files::replace(output, |file| {
        let mut archive = tar::Builder::new(BufWriter::new(&mut *file));
        append(&mut archive, KEY_NAME, &vec![0; secret.len()]).at(output)?;
        if let Some(config) = &config {
            append(&mut archive, CONFIG_NAME, config).at(output)?;
        }
        // It comes last, so that a backup which holds all of it is whole.
        let mut header = private_header();
        let mut copy = archive.append_writer(&mut header, JOURNAL_NAME).at(output)?;
        copy.write_all(journal::HEADER).at(output)?;
        read_journal(&layout, |payload| {
            check_stop()?;
            copy.write_all(&journal::frame(payload)).at(output)
        })?;
        copy.finish().at(output)?;
        archive.into_inner().and_then(|mut rest| rest.flush()).at(output)?;

        // Where a draft has a name, a kill leaves it behind. So the key goes in after the slow part.
        file::sync(file).at(output)?;
        check_stop()?;
        // A home on a failing disk, which can only be read, needs its backup most of all.
        let _ = Mark::KeyShared.set(&layout.dir);
        file::write_all_at(file, secret.as_bytes(), KEY_OFFSET).at(output)
    })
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

fn private_header() -> tar::Header {
    let mut header = tar::Header::new_gnu();
    header.set_mode(0o600);
    header
}

fn append(archive: &mut tar::Builder<impl Write>, name: &str, content: &[u8]) -> io::Result<()> {
    let mut header = private_header();
    header.set_size(content.len() as u64);
    archive.append_data(&mut header, name, content)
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
    /// It has no name, so it goes when this is dropped or the process dies.
    journal: File,
}

impl Backup {
    /// Reads and checks a backup. It borrows room on the disk of `home`, and changes nothing.
    pub fn read(input: &Path, home: &Places) -> Result<Self, StoreError> {
        let bad = || StoreError::BadBackup(input.to_owned());
        let mut archive = tar::Archive::new(File::open(input).at(input)?);
        let scratch = home.store.ancestors().skip(1).find(|dir| dir.is_dir());
        let scratch = scratch.unwrap_or(Path::new("."));
        let (mut identity, mut config, mut journal) = (None, None, None);
        for part in archive.entries().map_err(|_| bad())? {
            let mut part = part.map_err(|_| bad())?;
            match &*part.path_bytes().into_owned() {
                name if name == KEY_NAME.as_bytes() => {
                    let text = Zeroizing::new(read_small(part).ok_or_else(bad)?);
                    identity = key::from_text(&String::from_utf8_lossy(&text)).ok();
                }
                name if name == CONFIG_NAME.as_bytes() => {
                    config = Some(read_small(part).ok_or_else(bad)?);
                }
                name if name == JOURNAL_NAME.as_bytes() => {
                    let mut copy = tempfile::tempfile_in(scratch).at(scratch)?;
                    if io::copy(&mut part, &mut copy).at(scratch)? != part.size() {
                        return Err(bad());
                    }
                    journal = Some(copy);
                }
                name if name.starts_with(b"journal-") => {
                    return Err(StoreError::Newer(input.to_owned()));
                }
                _ => {}
            }
        }
        let (identity, journal) = identity.zip(journal).ok_or_else(bad)?;
        let frames = Frames::in_file(journal.try_clone().at(scratch)?, input)?;
        match frames.read(FIRST_FRAME, |_, _, _| Ok::<_, StoreError>(()))? {
            // The first release could copy the journal in the middle of a commit.
            None | Some(JournalDamage::CutShort(_)) => Ok(Self { identity, config, journal }),
            Some(JournalDamage::ZeroFilled(_) | JournalDamage::Corrupt) => Err(bad()),
        }
    }

    /// Replaces the home's key and store, both or neither, and says where the old ones went.
    ///
    /// The caller holds the home's lock.
    pub fn restore(mut self, home: &Places) -> Result<Vec<PathBuf>, StoreError> {
        let incoming = Incoming::stage(&home.store, &self.identity, |dir| {
            let path = dir.join(JOURNAL_NAME);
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
        let old_store = incoming.commit(&home.key)?;
        Ok(old_store.into_iter().chain(old_key).collect())
    }
}

fn read_small(part: impl Read) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    part.take(SMALL_FILE_BYTES + 1).read_to_end(&mut bytes).ok()?;
    (bytes.len() as u64 <= SMALL_FILE_BYTES).then_some(bytes)
}
