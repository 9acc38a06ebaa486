//! `web.json` in the home: what the daemon was asked to serve, and where it did.

use std::io::{self, Write};
use std::path::Path;

use benben_api::{TextFault, read_text};
use serde::{Deserialize, Serialize};

pub(super) const FILE_NAME: &str = "web.json";
const VERSION: u32 = 1;
const MAX_BYTES: u64 = 4096;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Saved {
    version: u32,
    /// Set while the owner's page is to be served.
    pub(super) secret: Option<Secret>,
    pub(super) serves_guests: bool,
    /// The ports outlast a stop, since a browser files what it stores under the port.
    pub(super) own_port: Option<u16>,
    pub(super) guest_port: Option<u16>,
}

impl Saved {
    /// A file that cannot be read asks for nothing, and does not keep the games from starting.
    pub(super) fn load(path: &Path) -> Self {
        let cause = match read_text(path, MAX_BYTES).map(|text| serde_json::from_str::<Self>(&text))
        {
            Ok(Ok(saved)) if saved.version == VERSION => return saved,
            Ok(Ok(_)) => Some("a later Benben wrote it".to_owned()),
            Ok(Err(error)) => Some(error.to_string()),
            Err(error) if matches!(error.fault, TextFault::Missing) => None,
            Err(error) => Some(error.to_string()),
        };
        if let Some(cause) = cause {
            tracing::warn!("{FILE_NAME} is ignored, and `benben web` writes it anew: {cause}");
        }
        Self {
            version: VERSION,
            secret: None,
            serves_guests: false,
            own_port: None,
            guest_port: None,
        }
    }

    pub(super) fn store(&self, path: &Path) -> io::Result<()> {
        let text = serde_json::to_string(self)? + "\n";
        benben_platform::file::replace(path, |file| file.write_all(text.as_bytes()))
    }
}

/// What the owner's page must say before it may call.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(super) struct Secret(blake3::Hash);

impl Secret {
    pub(super) fn new() -> io::Result<Self> {
        let mut bytes = [0; blake3::OUT_LEN];
        getrandom::fill(&mut bytes)?;
        Ok(Self(bytes.into()))
    }

    /// The comparison takes the same time however much of a guess is right.
    pub(super) fn is(&self, guess: &str) -> bool {
        blake3::Hash::from_hex(guess).is_ok_and(|guess| guess == self.0)
    }
}

impl TryFrom<String> for Secret {
    type Error = blake3::HexError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse().map(Self)
    }
}

impl From<Secret> for String {
    fn from(secret: Secret) -> Self {
        secret.0.to_string()
    }
}
