//! A home as one tar file: its key, its journal and its config.

use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::error::At;
use crate::journal::{self, Journal};
use crate::{Store, StoreError, files, key};

const KEY: &str = "key";
const CONFIG: &str = "benben.toml";
const SMALL_FILE_BYTES: u64 = 1024 * 1024;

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
pub fn write(home: &Places, output: &Path) -> Result<(), StoreError> {
    key::load(&home.key)?.ok_or(io::Error::from(io::ErrorKind::NotFound)).at(&home.key)?;
    let parts = [
        (KEY, home.key.clone()),
        (CONFIG, home.config.clone()),
        // It comes last, so that a backup which holds all of it is whole.
        (journal::FILE_NAME, home.store.join(journal::FILE_NAME)),
    ];
    files::replace(output, |output| {
        let mut archive = tar::Builder::new(output);
        for (name, path) in parts.iter().filter(|(_, path)| path.exists()) {
            let file = File::open(path)?;
            append(&mut archive, name, file.metadata()?.len(), file)?;
        }
        if !home.store.join(journal::FILE_NAME).exists() {
            append(&mut archive, journal::FILE_NAME, journal::FIRST_FRAME, journal::HEADER)?;
        }
        archive.finish()
    })
}

fn append(
    archive: &mut tar::Builder<&mut File>,
    name: &str,
    size: u64,
    content: impl Read,
) -> io::Result<()> {
    let mut header = tar::Header::new_gnu();
    header.set_size(size);
    header.set_mode(0o600);
    archive.append_data(&mut header, name, content.take(size))
}

/// Restores a backup, and says what was moved aside for it. The caller holds the home's lock.
pub fn restore(home: &Places, input: &Path) -> Result<Vec<PathBuf>, StoreError> {
    let bad = |_| StoreError::BadBackup(input.to_owned());
    let staging =
        tempfile::tempdir_in(home.store.parent().unwrap_or(&home.store)).at(&home.store)?;
    fs::set_permissions(&staging, Permissions::from_mode(0o700)).at(&home.store)?;
    let staged_journal = staging.path().join(journal::FILE_NAME);
    let (mut identity, mut config, mut has_journal) = (None, None, false);
    for part in tar::Archive::new(File::open(input).at(input)?).entries().map_err(bad)? {
        let mut part = part.map_err(bad)?;
        let size = part.size();
        let mut text = String::new();
        match part.path().map_err(bad)?.to_str().map(str::to_owned).as_deref() {
            Some(KEY) => {
                part.take(SMALL_FILE_BYTES).read_to_string(&mut text).map_err(bad)?;
                identity = key::from_text(&text).ok();
            }
            Some(CONFIG) => {
                let mut bytes = Vec::new();
                part.take(SMALL_FILE_BYTES).read_to_end(&mut bytes).map_err(bad)?;
                config = Some(bytes);
            }
            Some(journal::FILE_NAME) => files::replace(&staged_journal, |file| {
                has_journal = io::copy(&mut part, file)? == size;
                Ok(())
            })?,
            Some(name) if name.starts_with("journal-") => {
                return Err(StoreError::Newer(input.to_owned()));
            }
            _ => {}
        }
    }
    let is_whole = has_journal && Journal::open(&staged_journal)?.is_sound()?;
    let identity =
        identity.filter(|_| is_whole).ok_or_else(|| StoreError::BadBackup(input.to_owned()))?;
    Store::doubt(staging.path())?;
    let mut aside = Vec::from_iter(files::set_aside(&home.store, "replaced")?);
    fs::rename(staging.keep(), &home.store).at(&home.store)?;
    aside.extend(key::install(&home.key, &identity)?);
    if let Some(config) = config.filter(|_| !home.config.exists()) {
        fs::create_dir_all(home.config.parent().unwrap_or(&home.config)).at(&home.config)?;
        files::write_privately(&home.config, &config)?;
    }
    Ok(aside)
}
