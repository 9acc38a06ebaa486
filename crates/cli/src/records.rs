//! Finding the records among files and directories.

use std::path::{Path, PathBuf};

use benben_api::{Code, Failure, read_text};
use benben_protocol::record::{self, Signatures};
use benben_protocol::{Ledger, limits};
use walkdir::{DirEntry, WalkDir};

use crate::args::looks_like_id;
use crate::exit::usage;
use crate::files;
use crate::output::Output;
use crate::render::{counted, joined};

const NAMED_IN_A_NOTE: usize = 5;

/// A place where a record should be.
#[derive(Debug)]
pub(crate) struct Source {
    path: PathBuf,
    /// Why there is nothing to read there.
    fault: Option<Failure>,
}

impl Source {
    pub(crate) fn at(path: &Path) -> Self {
        Self { path: path.to_owned(), fault: None }
    }

    fn faulty(path: &Path, cause: impl std::fmt::Display) -> Self {
        Self { fault: Some(Failure::new(Code::BAD_FILE, cause)), ..Self::at(path) }
    }

    pub(crate) fn name(&self) -> String {
        self.path.to_string_lossy().into_owned()
    }

    pub(crate) fn read(&self) -> Result<String, Failure> {
        match &self.fault {
            Some(fault) => Err(fault.clone()),
            None => Ok(read_text(&self.path, limits::RECORD_BYTES as u64)?),
        }
    }
}

#[derive(Debug, clap::Args)]
pub(crate) struct GameOrFile {
    /// A game's id, or a record, which needs no daemon. Leave it out if only one game fits
    #[arg(value_name = "ID|FILE")]
    pub(crate) id: Option<String>,
}

impl GameOrFile {
    /// The game in the record, if a file was named.
    pub(crate) fn record(&self) -> Result<Option<Ledger>, Failure> {
        let is_file = |word: &&str| {
            !looks_like_id(word) && (word.contains(['.', '/', '-']) || Path::new(word).is_file())
        };
        let Some(path) = self.id.as_deref().filter(is_file) else { return Ok(None) };
        let ledger = record::read(&Source::at(Path::new(path)).read()?, Signatures::All);
        ledger.map(Some).map_err(|error| Failure::from(error).about(path))
    }
}

/// Every file that is named, and the records at any depth in every directory, sorted by name.
pub(crate) fn find(paths: &[PathBuf], out: Output) -> Vec<Source> {
    let (mut sources, mut skipped) = (Vec::new(), Vec::new());
    for path in paths {
        if files::is_stdio(path) || !path.is_dir() {
            sources.push(Source::at(path));
            continue;
        }
        let before = sources.len();
        let walk = WalkDir::new(path).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry)) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) if is_meant_as_record(entry.path()) => {
                    sources.push(Source::at(entry.path()))
                }
                Ok(entry) => skipped.push(files::shown(entry.path())),
                Err(error) => sources.push(Source::faulty(error.path().unwrap_or(path), &error)),
            }
        }
        if sources.len() == before {
            sources.push(Source::faulty(path, "this directory holds no records"));
        }
    }
    if !skipped.is_empty() {
        let names = joined(skipped.iter().take(NAMED_IN_A_NOTE), ", ");
        let more = if skipped.len() > NAMED_IN_A_NOTE { ", ..." } else { "" };
        out.note(format_args!(
            "Skipped {} with no record: {names}{more}",
            counted(skipped.len(), "file")
        ));
    }
    sources
}

/// Refuses to let anything but a record take a record's place.
pub(crate) fn ensure_no_record(path: &Path) -> Result<(), Failure> {
    if !holds_record(path) {
        return Ok(());
    }
    Err(usage(format!(
        "{} is a record, and would be overwritten; name another file",
        path.display()
    )))
}

/// Whether a file holds a record, damaged or not, under whatever name mail has given it.
fn holds_record(path: &Path) -> bool {
    path.is_file() && Source::at(path).read().is_ok_and(|text| text.contains("benben-record"))
}

fn is_meant_as_record(path: &Path) -> bool {
    let is_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    // Reading a pipe or a device could take for ever.
    (is_json && (path.is_file() || !path.exists())) || holds_record(path)
}

fn is_hidden(entry: &DirEntry) -> bool {
    entry.file_name().as_encoded_bytes().starts_with(b".")
}
