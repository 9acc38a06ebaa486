//! `benben verify`

mod merge;
mod report;
mod require;
mod sheet;

use std::path::{Path, PathBuf};

use benben_api::{Code, Failure, GameView};
use benben_protocol::entry::Verified;
use benben_protocol::record::Signatures;
use rayon::prelude::*;
use serde::Serialize;

use self::require::Requirement;
use crate::context::Context;
use crate::exit::{Outcome, passed_if, usage};
use crate::records::{self, Source};
use crate::{files, paths};

const EXAMPLES: &str = "\
Checks for --require:
  finished             The game has ended
  proved, attested, claimed
                       Its result has that grade or a better one
  sealed               Every player sealed the result
  witnessed            A witness sealed the result
  witness=KEY          That witness did
  player=KEY           That key has a seat
  seat:SEAT=KEY        That key has that seat
  host=KEY             That key made the offer
  game=GAME, players=N, clock=SPEC, label=TEXT, option:KEY=VALUE
  no-bots, no-hints, no-opening

Examples:
  benben verify game.json
  benben verify round-2/ --require proved --require sealed --csv round-2.csv
  benben verify ann.json bob.json --merge merged/";

/// Check records: signatures, chain, rules and result
///
/// It needs no daemon, key or network. Records of one game are merged, to see whether they
/// conflict. The status is 1 if any is invalid, lacks what is required, or conflicts.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Records, directories of them, or - for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Ask more of every record than that it is valid. It can be repeated
    #[arg(long = "require", value_name = "CHECK")]
    requirements: Vec<Requirement>,
    /// Write a summary for a spreadsheet, with one row for each file (- for standard output)
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Begin the summary with a byte order mark, which Excel needs to read names that are not ASCII
    #[arg(long, requires = "csv")]
    csv_bom: bool,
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
        self.guard_csv(context)?;
        let sources = records::find(&self.files, context.out);
        let bar = context.out.progress(sources.len() as u64, "records");
        let checked = sources.par_iter().with_max_len(1).map(|source| self.check(source));
        let mut items: Vec<_> = checked.inspect(|_| bar.inc(1)).collect();
        bar.finish_and_clear();
        merge::compare(&mut items, self.merge.as_deref())?;
        if let Some(path) = &self.csv {
            self.write_csv(context, path, &items)?;
        }
        if !self.csv.as_deref().is_some_and(files::is_stdio) {
            context.out.result(items.as_slice(), report::write)?;
        }
        passed_if(items.iter().all(|item| item.valid && !item.conflict))
    }

    fn write_csv(&self, context: &Context, path: &Path, items: &[Item]) -> Outcome {
        let mark = if self.csv_bom { "\u{feff}" } else { "" };
        let text = format!("{mark}{}", sheet::write(items)?);
        if files::is_stdio(path) {
            return context.out.document(&text);
        }
        files::write(path, text)?;
        paths::warn_of_ending(context.out, path, "csv", "CSV");
        Ok(())
    }

    /// `--csv *.json` names a record as the place for the summary.
    fn guard_csv(&self, context: &Context) -> Result<(), Failure> {
        match self.csv.as_deref() {
            Some(path) if files::is_stdio(path) && context.out.is_json() => {
                Err(usage("--json needs standard output; give --csv a file"))
            }
            Some(path) => records::ensure_no_record(path),
            None => Ok(()),
        }
    }

    fn check(&self, source: &Source) -> Item {
        let signatures = if self.seals_only { Signatures::Covering } else { Signatures::All };
        let file = source.name();
        let ledger = match source.ledger(signatures) {
            Ok(ledger) => ledger,
            Err(failure) => return Item { file, error: Some(failure), ..Item::default() },
        };
        let game = GameView::of(&ledger);
        let unmet: Vec<_> =
            self.requirements.iter().filter_map(|wanted| wanted.shortfall(&game)).collect();
        Item {
            file,
            valid: unmet.is_empty(),
            game: Some(game),
            error: (!unmet.is_empty()).then(|| Failure::new(Code::REQUIREMENT, unmet.join("; "))),
            entries: ledger.entries().cloned().collect(),
            ..Item::default()
        }
    }
}
