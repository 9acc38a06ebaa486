//! The page's files: those in the program, or those in a directory that the config names.

use std::collections::HashMap;
use std::fs;
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use benben_api::{Code, Failure, Home};
use benben_platform::path::expand_tilde;
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use hyper::body::Bytes;

use super::WebSettings;

pub(super) const INDEX: &str = "index.html";
pub(super) const SITE: &str = "site.json";
/// A larger file in a directory is a debug build, which would take longer to compress than to send.
const MAX_COMPRESSED_BYTES: usize = 8 << 20;
const NO_PAGE: &str = "this daemon was built without the page. In Benben's source, \
    `cargo install --locked --path crates/cli --features web` adds it; then restart the daemon";

/// One file, ready to send.
#[derive(Clone)]
pub(super) struct Asset {
    pub(super) plain: Bytes,
    pub(super) gzipped: Option<Bytes>,
    /// Its `ETag`, which is weak since it stands for both encodings.
    pub(super) tag: String,
}

impl Asset {
    pub(super) fn new(plain: Vec<u8>, gzipped: Option<Bytes>) -> Self {
        let tag = format!("W/\"{:.32}\"", blake3::hash(&plain).to_hex());
        Self { plain: plain.into(), gzipped, tag }
    }

    fn from_gzipped(gzipped: &'static [u8]) -> io::Result<Self> {
        let mut plain = Vec::new();
        GzDecoder::new(gzipped).read_to_end(&mut plain)?;
        Ok(Self::new(plain, Some(gzipped.into())))
    }

    fn from_plain(plain: Vec<u8>) -> io::Result<Self> {
        if plain.len() > MAX_COMPRESSED_BYTES {
            return Ok(Self::new(plain, None));
        }
        let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
        encoder.write_all(&plain)?;
        Ok(Self::new(plain, Some(encoder.finish()?.into())))
    }
}

/// The time and the length of a file in a directory, by which a change is noticed.
type Stamp = Option<(SystemTime, u64)>;

/// Its methods block.
pub(super) struct Files {
    directory: Option<PathBuf>,
    cache: Mutex<HashMap<String, (Stamp, Asset)>>,
}

impl Files {
    pub(super) fn new(home: &Home, settings: &WebSettings) -> Self {
        let directory = settings.files.as_ref().map(|path| home.dir().join(expand_tilde(path)));
        Self { directory, cache: Mutex::default() }
    }

    /// The names of all the files, or why there is no page.
    pub(super) fn names(&self) -> Result<Vec<String>, Failure> {
        let Some(directory) = &self.directory else {
            return match benben_site::files() {
                [] => Err(Failure::new(Code::REFUSED, NO_PAGE)),
                files => Ok(files.iter().map(|file| file.name.to_owned()).collect()),
            };
        };
        let bad = |cause: &dyn std::fmt::Display| {
            let message = format!("`files` under `[web]` names {}: {cause}", directory.display());
            Failure::new(Code::BAD_CONFIG, message)
        };
        let entries = fs::read_dir(directory).map_err(|error| bad(&error))?.flatten();
        let names = entries.flat_map(|entry| entry.file_name().into_string());
        let names: Vec<_> =
            names.filter(|name| is_plain(name) && directory.join(name).is_file()).collect();
        if !names.iter().any(|name| name == INDEX) {
            return Err(bad(&"it has no index.html; `benben web --export` writes a page"));
        }
        Ok(names)
    }

    pub(super) fn get(&self, name: &str) -> io::Result<Asset> {
        if !is_plain(name) {
            return Err(io::ErrorKind::NotFound.into());
        }
        let Some(directory) = &self.directory else {
            let file = benben_site::files().iter().find(|file| file.name == name);
            let gzipped = file.ok_or(io::ErrorKind::NotFound)?.gzipped;
            return self.cached(name, None, || Asset::from_gzipped(gzipped));
        };
        let path = directory.join(name);
        let about = fs::metadata(&path)?;
        if !about.is_file() {
            return Err(io::ErrorKind::NotFound.into());
        }
        let stamp = Some((about.modified()?, about.len()));
        // Where names have no case, each spelling would be kept apart.
        self.cached(&name.to_ascii_lowercase(), stamp, || Asset::from_plain(fs::read(path)?))
    }

    /// The lock is held while a file is made ready, so that a whole class causes the work once.
    fn cached(
        &self,
        name: &str,
        stamp: Stamp,
        load: impl FnOnce() -> io::Result<Asset>,
    ) -> io::Result<Asset> {
        let mut cache = self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, asset)) = cache.get(name).filter(|(held, _)| *held == stamp) {
            return Ok(asset.clone());
        }
        let asset = load()?;
        cache.insert(name.to_owned(), (stamp, asset.clone()));
        Ok(asset)
    }
}

/// Whether a name can only mean a file that is beside the page, and is not hidden.
fn is_plain(name: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"._-".contains(&byte);
    !name.starts_with('.') && !name.ends_with('.') && name.bytes().all(is_allowed)
}
