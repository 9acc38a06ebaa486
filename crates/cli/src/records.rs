//! Finding the records among files and directories.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use benben_api::{Code, Failure, GameView, read_text};
use benben_event::document;
use benben_export::Study;
use benben_platform::path::expand_tilde;
use benben_protocol::record::{self, Cause, Signatures};
use benben_protocol::{Ledger, Name, PlayerKey, limits};
use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

use crate::args::looks_like_id;
use crate::exit::usage;
use crate::files;
use crate::output::Output;
use crate::render::{counted, joined};

pub(crate) const CONFLICT: &str = "it conflicts with another record of the same game";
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

    /// Reads the record, and checks it.
    pub(crate) fn ledger(&self, signatures: Signatures) -> Result<Ledger, Failure> {
        record::read(&self.read()?, signatures).map_err(|error| with_expectation(error.into()))
    }
}

#[derive(Debug, clap::Args)]
pub(crate) struct GameOrFile {
    /// A game's id, or a record, which needs no daemon. Leave it out if only one game fits
    #[arg(value_name = "ID|FILE")]
    pub(crate) id: Option<String>,
}

/// A game in a file.
pub(crate) enum GameFile {
    Record(Box<Ledger>),
    Sgf(Box<Study>),
}

impl GameOrFile {
    /// The game in the record or the SGF, if a file was named.
    pub(crate) fn file(&self) -> Result<Option<GameFile>, Failure> {
        let Some(word) = self.id.as_deref() else { return Ok(None) };
        let path = expand_tilde(word);
        if looks_like_id(word) || !(word.contains(['.', '/', '\\', '-']) || path.is_file()) {
            return Ok(None);
        }
        let text = Source::at(&path).read()?;
        let game = if Study::is_sgf(&text) {
            let study = Study::read(&text).map_err(|error| Failure::new(Code::BAD_FILE, error));
            study.map(|study| GameFile::Sgf(Box::new(study)))
        } else {
            let ledger = record::read(&text, Signatures::All);
            let ledger = ledger.map_err(|error| with_expectation(error.into()));
            ledger.map(|ledger| GameFile::Record(Box::new(ledger)))
        };
        game.map(Some).map_err(|failure| failure.about(word))
    }
}

/// Adds what a record is to the refusal of a file that is none.
pub(crate) fn with_expectation(mut failure: Failure) -> Failure {
    if failure.code.to_string() == Cause::NotARecord(String::new()).code() && failure.ply.is_none()
    {
        failure.message += ". A record is the JSON that `benben export` writes by default; SGF, \
                            SVG and lists of moves hold no signatures";
    }
    failure
}

/// Gives every file that is named, and every record in a directory, to `check`, on all cores.
pub(crate) fn check_each<T: Send>(
    paths: &[PathBuf],
    out: Output,
    check: impl Fn(&Source) -> T + Send + Sync,
) -> Vec<T> {
    let sources = find(paths, out);
    let bar = out.progress(sources.len() as u64, "records");
    let checked = sources.par_iter().with_max_len(1).map(check).inspect(|_| bar.inc(1)).collect();
    bar.finish_and_clear();
    checked
}

/// The players of a game, less the bots: those are shown as such, and have a new key in each game.
pub(crate) fn people(game: &GameView) -> impl Iterator<Item = (PlayerKey, &Name)> {
    let people = game.players.iter().filter(|seated| seated.bot.is_none());
    people.filter_map(|seated| seated.key.zip(seated.name.as_ref()))
}

/// The players of these games whose name looks like that of another key.
pub(crate) fn namesakes<'a>(games: impl IntoIterator<Item = &'a GameView>) -> BTreeSet<PlayerKey> {
    benben_model::namesakes(games.into_iter().flat_map(people))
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
    if is_event_document(path) {
        return false;
    }
    let is_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    // Reading a pipe or a device could take for ever.
    (is_json && (path.is_file() || !path.exists())) || holds_record(path)
}

/// An event's folder is also a heap of records.
fn is_event_document(path: &Path) -> bool {
    path.ends_with(document::FILE_NAME)
        && path.is_file()
        && Source::at(path).read().is_ok_and(|text| document::is_document(&text))
}

fn is_hidden(entry: &DirEntry) -> bool {
    entry.file_name().as_encoded_bytes().starts_with(b".")
}
