//! What is in an event's folder.

use std::path::{Path, PathBuf};

use benben_api::{Code, EntrantView, Failure, TournamentView, read_text};
use benben_event::document::{self, DocumentError};
use benben_event::{Place, Tournament};

use crate::files;
use crate::sheet::{self, Column};

/// A check compares them all, so they are part of the folder's format.
const COLUMNS: [Column<EntrantView>; 12] = [
    ("rank", |line| line.rank.to_string()),
    ("name", |line| line.name.clone()),
    ("points", |line| line.points.to_string()),
    ("tiebreak", |line| line.tiebreak.to_string()),
    ("played", |line| line.played.to_string()),
    ("won", |line| line.won.to_string()),
    ("drawn", |line| line.drawn.to_string()),
    ("lost", |line| line.lost.to_string()),
    ("byes", |line| line.byes.to_string()),
    ("forfeits", |line| line.forfeits.to_string()),
    ("withdrawn", |line| if line.withdrawn { "yes" } else { "no" }.to_owned()),
    ("key", |line| line.key.to_string()),
];

/// The table as a spreadsheet holds it, header first.
pub(super) fn table_rows(event: &TournamentView) -> Vec<Vec<String>> {
    let lines = event.standings.iter().map(|line| sheet::cells(&COLUMNS, Some(line)));
    [sheet::titles(&COLUMNS, "")].into_iter().chain(lines).collect()
}

pub(super) fn refusal(error: DocumentError) -> Failure {
    Failure::new(Code::BAD_EVENT, error)
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Folder<'a>(pub(super) &'a Path);

impl Folder<'_> {
    pub(super) fn document(self) -> PathBuf {
        self.0.join(document::FILE_NAME)
    }

    pub(super) fn table(self) -> PathBuf {
        self.0.join("standings.csv")
    }

    pub(super) fn games(self) -> PathBuf {
        self.0.join("games")
    }

    pub(super) fn record(self, Place { round, board }: Place) -> PathBuf {
        self.games().join(format!("round-{round:02}-board-{board:02}.json"))
    }

    /// Reads the document, and checks all that it can show by itself.
    pub(super) fn read(self) -> Result<Tournament, Failure> {
        let text = read_text(&self.document(), document::MAX_BYTES)?;
        document::read(&text).map_err(|error| refusal(error).about(files::shown(&self.document())))
    }

    /// Whether the folder's table, if it has one, is the event's. Only the cells count, so it may
    /// have been saved again.
    pub(super) fn has_table_of(self, event: &TournamentView) -> Result<bool, Failure> {
        if !self.table().exists() {
            return Ok(true);
        }
        let cells = |text: &str| {
            let mut reader = csv::ReaderBuilder::new();
            let reader =
                reader.has_headers(false).trim(csv::Trim::All).from_reader(text.as_bytes());
            reader.into_records().collect::<Result<Vec<_>, _>>().ok()
        };
        let expected = sheet::csv(&table_rows(event))?;
        Ok(cells(&read_text(&self.table(), document::MAX_BYTES)?) == cells(&expected))
    }
}
