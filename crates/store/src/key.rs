//! The key file.

use std::path::{Path, PathBuf};
use std::{fs, io};

use benben_platform::private;
use benben_protocol::Identity;
use data_encoding::HEXLOWER;
use zeroize::Zeroizing;

use crate::error::At;
use crate::{StoreError, files, magic};

/// The label of the format, less the punctuation that mail may change.
const LABEL: &str = "benbensecretkeyv1";
const CHECKSUM_BYTES: usize = 4;

fn checksum(secret: &[u8]) -> String {
    HEXLOWER.encode(&blake3::hash(secret).as_bytes()[..CHECKSUM_BYTES])
}

/// A key as one line of text.
pub fn to_text(identity: &Identity) -> Zeroizing<String> {
    let secret = identity.secret_bytes();
    Zeroizing::new(format!(
        "{}1:{}:{}\n",
        magic::KEY,
        HEXLOWER.encode(&*secret),
        checksum(&*secret)
    ))
}

/// Reads a key, however it has been wrapped, quoted or capitalised.
pub fn from_text(text: &str) -> Result<Identity, StoreError> {
    let text =
        Zeroizing::new(text.replace(|c: char| !c.is_ascii_alphanumeric(), "").to_ascii_lowercase());
    let read = || {
        let (digits, rest) = text.split_once(LABEL)?.1.split_at_checked(64)?;
        let secret =
            Zeroizing::new(<[u8; 32]>::try_from(HEXLOWER.decode(digits.as_bytes()).ok()?).ok()?);
        rest.starts_with(&checksum(&*secret)).then(|| Identity::from_secret(&secret))
    };
    read().ok_or(StoreError::BadKey)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_survives_mail_but_not_a_wrong_digit() {
        let identity = Identity::from_secret(&[7; 32]);
        let text = to_text(&identity).to_uppercase();
        let mailed = format!("> {}\r\n> {}", &text[..40], &text[40..]);
        assert_eq!(from_text(&mailed).unwrap().key(), identity.key());
        assert!(from_text(&text.replacen("07", "08", 1)).is_err());
    }
}
