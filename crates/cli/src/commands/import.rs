//! `benben import`

use std::path::PathBuf;

use benben_api::view::Imported;
use benben_api::{Failure, call};
use serde::Serialize;

use crate::context::Context;
use crate::exit::{Outcome, passed_if};
use crate::records;
use crate::render::{counted, joined, mark};

const EXAMPLES: &str = "\
Examples:
  benben import game.json
  benben import records/";

/// Add the entries in records to your games
///
/// Importing a record again changes nothing. Exchanging records is enough to play with no network.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Records, directories of them, or - for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let sources = records::find(&self.files, context.out);
        let mut daemon = context.daemon()?;
        let bar = context.out.progress(sources.len() as u64, "records");
        let import = |source: &records::Source| {
            let imported = source.read().and_then(|record| daemon.call(call::Import { record }));
            let imported = imported.map_err(records::with_expectation);
            Item {
                file: source.name(),
                result: imported.map_or_else(|error| Fate::Refused { error }, Fate::Imported),
            }
        };
        let items: Vec<_> = bar.wrap_iter(sources.iter()).map(import).collect();
        bar.finish_and_clear();
        if let [Item { result: Fate::Refused { error }, .. }] = &items[..] {
            return Err(error.clone().into());
        }
        context.out.result(&items, |items| joined(items.iter().map(Item::line), "\n"))?;
        passed_if(items.iter().all(|item| matches!(item.result, Fate::Imported(_))))
    }
}

#[derive(Serialize)]
struct Item {
    file: String,
    #[serde(flatten)]
    result: Fate,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Fate {
    Imported(Imported),
    Refused { error: Failure },
}

impl Item {
    fn line(&self) -> String {
        let (is_good, news) = match &self.result {
            Fate::Refused { error } => (false, error.to_string()),
            Fate::Imported(Imported { id, added, status }) => {
                let added = counted(*added, "new entry");
                (true, format!("{added} for game {}, which is {status}", id.short()))
            }
        };
        format!("{}  {}: {news}", mark(is_good), benben_protocol::printable(&self.file))
    }
}
