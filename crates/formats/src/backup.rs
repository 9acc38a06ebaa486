//! A home as one tar file: its key, its config, its documents and its journal.

use std::io::{self, Read, Seek, Write};

use benben_protocol::Identity;
use zeroize::Zeroizing;

use crate::{journal, key};

/// The key is the first file, so it follows one tar header.
pub const KEY_OFFSET: u64 = 512;

const KEY_NAME: &str = "key";
const CONFIG_NAME: &str = "benben.toml";
/// The directory of a home that holds its documents, which is also their place in a backup.
pub const DOCUMENTS: &str = "documents";
const SMALL_FILE_BYTES: u64 = 1024 * 1024;

/// The name of the document that a file holds, if its name is one that a document's can be.
pub fn document_name(file_name: &str) -> Option<&str> {
    let is_plain = |name: &&str| name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-');
    file_name.strip_suffix(".json").filter(is_plain)
}

/// Where a document's file is, from the top of a home or a backup.
pub fn document_path(name: &str) -> String {
    format!("{DOCUMENTS}/{name}.json")
}

/// Writes a backup. `fill` writes the journal's frames.
pub fn write(
    output: impl Write + Seek,
    key: &[u8],
    config: Option<&[u8]>,
    documents: &[(String, String)],
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut archive = tar::Builder::new(output);
    append(&mut archive, KEY_NAME, key)?;
    if let Some(config) = config {
        append(&mut archive, CONFIG_NAME, config)?;
    }
    for (name, text) in documents {
        append(&mut archive, &document_path(name), text.as_bytes())?;
    }
    // It comes last, so that a backup which holds all of it is whole.
    let mut header = private_header();
    let mut frames = archive.append_writer(&mut header, journal::NAME)?;
    frames.write_all(journal::HEADER)?;
    fill(&mut frames)?;
    frames.finish()?;
    archive.into_inner()?.flush()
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

/// What a backup holds besides its journal.
#[derive(Debug)]
pub struct Parts {
    /// The key.
    pub identity: Identity,
    /// The config file, if the home had one.
    pub config: Option<Vec<u8>>,
    /// The name and the text of each document.
    pub documents: Vec<(String, String)>,
}

/// Why a backup was not read.
#[derive(Debug)]
pub enum ReadError {
    /// It is not a backup, or not all of one.
    Bad,
    /// A later release wrote it.
    Newer,
    /// Its journal could not be copied.
    Copy(io::Error),
}

/// Reads a backup, and copies its journal out unchecked.
pub fn read(input: impl Read, journal: &mut impl Write) -> Result<Parts, ReadError> {
    let mut archive = tar::Archive::new(input);
    let (mut identity, mut config, mut has_journal) = (None, None, false);
    let mut documents = Vec::new();
    for part in archive.entries().map_err(|_| ReadError::Bad)? {
        let mut part = part.map_err(|_| ReadError::Bad)?;
        match &*part.path_bytes().into_owned() {
            name if name == KEY_NAME.as_bytes() => {
                let text = Zeroizing::new(read_small(part).ok_or(ReadError::Bad)?);
                identity = key::from_text(&String::from_utf8_lossy(&text));
            }
            name if name == CONFIG_NAME.as_bytes() => {
                config = Some(read_small(part).ok_or(ReadError::Bad)?);
            }
            name if name == journal::NAME.as_bytes() => {
                let copied = io::copy(&mut part, journal).map_err(ReadError::Copy)?;
                if has_journal || copied != part.size() {
                    return Err(ReadError::Bad);
                }
                has_journal = true;
            }
            name if name.starts_with(b"journal-") => return Err(ReadError::Newer),
            path => {
                let file = str::from_utf8(path).ok().and_then(|path| path.split_once('/'));
                if let Some((DOCUMENTS, file)) = file
                    && let Some(name) = document_name(file)
                {
                    let text = read_small(part).ok_or(ReadError::Bad)?;
                    documents.push((name.to_owned(), String::from_utf8_lossy(&text).into_owned()));
                }
            }
        }
    }
    match identity {
        Some(identity) if has_journal => Ok(Parts { identity, config, documents }),
        _ => Err(ReadError::Bad),
    }
}

fn read_small(part: impl Read) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    part.take(SMALL_FILE_BYTES + 1).read_to_end(&mut bytes).ok()?;
    (bytes.len() as u64 <= SMALL_FILE_BYTES).then_some(bytes)
}

/// Whether a file begins as a backup does, whole or not.
pub fn is_tar(file: &[u8]) -> bool {
    let header = file.get(..KEY_OFFSET as usize).map(tar::Header::from_byte_slice);
    header.is_some_and(|header| header.as_gnu().is_some() || header.as_ustar().is_some())
}
