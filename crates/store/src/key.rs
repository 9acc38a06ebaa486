//! The key file.

use std::path::{Path, PathBuf};
use std::{fs, io};

pub use benben_formats::key::to_text;
use benben_platform::private;
use benben_protocol::Identity;
use zeroize::Zeroizing;

use crate::error::At;
use crate::{StoreError, files};

/// Reads a key, however it has been wrapped, quoted or capitalised.
pub fn from_text(text: &str) -> Result<Identity, StoreError> {
    benben_formats::key::from_text(text).ok_or(StoreError::BadKey)
}

/// The key in a file, if there is a file. Access for others is taken away.
pub fn load(path: &Path) -> Result<Option<Identity>, StoreError> {
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        read => Zeroizing::new(read.at(path)?),
    };
    private::restrict(path).at(path)?;
    from_text(&String::from_utf8_lossy(&bytes))
        .map(Some)
        .map_err(|_| StoreError::DamagedKey(path.to_owned()))
}

/// The key in a file, which is made if there is none. The caller holds the home's lock.
pub fn load_or_create(path: &Path) -> Result<Identity, StoreError> {
    if let Some(identity) = load(path)? {
        return Ok(identity);
    }
    let mut secret = Zeroizing::new([0; 32]);
    getrandom::fill(&mut *secret).map_err(io::Error::from).at(path)?;
    let identity = Identity::from_secret(&secret);
    install(path, &identity)?;
    Ok(identity)
}

/// Makes `identity` the key, and says where any other key went.
pub fn install(path: &Path, identity: &Identity) -> Result<Option<PathBuf>, StoreError> {
    if is_in(path, identity) {
        return Ok(None);
    }
    // The old key is copied and not moved, since a home with no key would make itself a new one.
    let aside = files::copy_aside(path, "replaced")?;
    files::write_privately(path, to_text(identity).as_bytes())?;
    Ok(aside)
}

pub(crate) fn is_in(path: &Path, identity: &Identity) -> bool {
    matches!(load(path), Ok(Some(held)) if held.key() == identity.key())
}
