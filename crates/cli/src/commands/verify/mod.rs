//! `benben verify`

mod merge;
mod report;
mod sheet;

use std::path::PathBuf;

use benben_api::{Failure, GameView};
use benben_protocol::entry::Verified;
use benben_protocol::record::Signatures;
use serde::Serialize;

use crate::context::Context;
use crate::exit::{Outcome, passed_if};
use crate::records::{self, Source};
use crate::require::{self, Requirements};
use crate::sheet::Sheet;

const EXAMPLES: &str = "\
Examples:
  benben verify game.json
  benben verify round-2/ --require proved --require sealed --csv round-2.csv
  benben verify ann.json bob.json --merge merged/";

/// Check records: signatures, chain, rules and result
///
/// It needs no daemon, key or network. Records of one game are merged, to see whether they
/// conflict. The status is 1 if any is invalid, lacks what is required, or conflicts.
#[derive(Debug, clap::Args)]
#[command(after_help = format!("{}\n\n{EXAMPLES}", require::HELP))]
pub(crate) struct Args {
    /// Records, directories of them, or - for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    requirements: Requirements,
    #[command(flatten)]
    sheet: Sheet,
    /// Write one record for each game into DIR, with the entries of all its valid files
    #[arg(long, value_name = "DIR", conflicts_with = "seals_only")]
    merge: Option<PathBuf>,
    /// Skip each signature that a later one by the same player covers. It is much faster
    #[arg(long)]
    seals_only: bool,
}

/// What was found in one file.
#[derive(Debug, Default, Serialize)]
struct Item {
    file: String,
    valid: bool,
    #[serde(flatten)]
    game: Option<GameView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Failure>,
    /// The first file with the same game.
    duplicate_of: Option<String>,
    /// Whether the files of this game tell different stories.
    conflict: bool,
    /// What all the files of this game say together, if there are several.
    #[serde(skip_serializing_if = "Option::is_none")]
    merged: Option<GameView>,
    #[serde(skip)]
    entries: Vec<Verified>,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        self.sheet.guard(context.out)?;
        let mut items = records::check_each(&self.files, context.out, |source| self.check(source));
        merge::compare(&mut items, self.merge.as_deref())?;
        self.sheet.write(context.out, || sheet::rows(&items))?;
        if !self.sheet.takes_stdout() {
            context.out.result(items.as_slice(), report::write)?;
        }
        let are_valid = items.iter().all(|item| item.valid);
        // The process is about to end, and one core would free every entry while the rest wait.
        std::mem::forget(items);
        passed_if(are_valid)
    }

    fn check(&self, source: &Source) -> Item {
        let signatures = if self.seals_only { Signatures::Covering } else { Signatures::All };
        let file = source.name();
        let ledger = match source.ledger(signatures) {
            Ok(ledger) => ledger,
            Err(failure) => return Item { file, error: Some(failure), ..Item::default() },
        };
        let game = GameView::of(&ledger);
        let error = self.requirements.check(&game).err();
        Item {
            file,
            valid: error.is_none(),
            game: Some(game),
            error,
            entries: ledger.entries().cloned().collect(),
            ..Item::default()
        }
    }
}
