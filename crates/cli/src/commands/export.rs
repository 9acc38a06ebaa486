//! `benben export`

use std::path::PathBuf;

use benben_api::{Code, Failure, call};
use benben_export::notes::Notes;
use benben_model::documents::{self, DocumentCall};
use benben_protocol::record::{self, Chat, Signatures};
use benben_protocol::{GameId, Ledger};
use clap::ValueEnum;
use serde_json::json;

use crate::context::Context;
use crate::exit::{Outcome, usage};
use crate::records::{self, GameFile, GameOrFile};
use crate::{files, paths};

const EXAMPLES: &str = "\
Examples:
  benben export 3f9a --output game.json
  benben export 3f9a --format sgf --no-chat > game.sgf
  benben export game.json --output move-40.svg --ply 40";

/// Write a game as a signed record, SGF, SVG or a list of moves
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    subject: GameOrFile,
    /// What to write [default: sgf or svg if the file ends so, and otherwise record]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// Write to a file, and not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Leave out what was said
    #[arg(long)]
    no_chat: bool,
    /// For sgf, leave out the comments and variations that you saved in `review`
    #[arg(long)]
    no_notes: bool,
    /// For svg, draw the position after N moves
    #[arg(long, value_name = "N")]
    ply: Option<usize>,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let format = self.format()?;
        if self.ply.is_some() && format != Format::Svg {
            return Err(usage("--ply chooses a position to draw; add --format svg").into());
        }
        let (id, text) = match self.game(context)? {
            GameFile::Record(ledger) => (ledger.id(), self.write(&ledger, format, context)?),
            GameFile::Sgf(study) if format == Format::Sgf => {
                let notes = self.notes(study.id, context)?;
                let written = study.write(notes.as_ref().unwrap_or(&study.notes));
                (study.id, written.map_err(|error| Failure::new(Code::BAD_FILE, error))?)
            }
            GameFile::Sgf(_) => {
                return Err(usage("SGF holds no signatures, and can be written only as SGF").into());
            }
        };
        match self.output.as_deref().filter(|path| !files::is_stdio(path)) {
            Some(path) => {
                if format != Format::Record {
                    records::ensure_no_record(path)?;
                }
                files::write(path, text)?;
                if self.format.is_none() && format == Format::Record {
                    let contents = "a record as JSON, since no --format was given";
                    paths::warn_of_ending(context.out, path, "json", contents);
                }
                let written = json!({ "id": id, "file": path.to_string_lossy() });
                context.out.result(&written, |_| format!("Wrote {}.", files::shown(path)))
            }
            // A record is one JSON value already.
            None if format == Format::Record => {
                context.out.line(text.trim_end())?;
                Ok(())
            }
            None => context.out.document(&text),
        }
    }

    fn format(&self) -> Result<Format, Failure> {
        let extension = self.output.as_ref().and_then(|path| path.extension()?.to_str());
        let extension = extension.unwrap_or_default().to_lowercase();
        match self.format.or(Format::from_str(&extension, false).ok()) {
            Some(format) => Ok(format),
            None if ["gif", "jpeg", "jpg", "pdf", "png"].contains(&extension.as_str()) => {
                Err(usage("a picture is written as SVG; name a file that ends in .svg"))
            }
            None => Ok(Format::Record),
        }
    }

    fn game(&self, context: &Context) -> Result<GameFile, Failure> {
        if let Some(game) = self.subject.file()? {
            return Ok(game);
        }
        let text =
            context.call(call::Export { id: self.subject.id.clone(), no_chat: self.no_chat })?;
        Ok(GameFile::Record(Box::new(record::read(&text, Signatures::Covering)?)))
    }

    fn write(&self, ledger: &Ledger, format: Format, context: &Context) -> Result<String, Failure> {
        let chat = if self.no_chat { Chat::Omit } else { Chat::Keep };
        let text = match format {
            Format::Record => Ok(record::write(ledger, chat)),
            Format::Sgf => {
                let notes = self.notes(ledger.id(), context)?.unwrap_or_default();
                benben_export::annotated_sgf(ledger, chat, &notes)
            }
            Format::Svg => benben_export::game_svg(ledger, self.ply),
            Format::Text => Ok(benben_export::move_list(ledger)),
        };
        text.map_err(|error| Failure::new(Code::REFUSED, error))
    }

    /// A record needs no home, and without one it has no notes.
    fn notes(&self, id: GameId, context: &Context) -> Result<Option<Notes>, Failure> {
        let (false, Ok(home)) = (self.no_notes, context.home()) else { return Ok(None) };
        let name = Notes::document(id);
        let found = benben_api::documents::serve(&home, &DocumentCall::Read(name.clone()))?;
        let saved = found.into_iter().find(|(found, _)| *found == name);
        saved.map(|(_, text)| documents::parse(&name, &text)).transpose()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Format {
    /// Every signed entry, as JSON that `verify` checks and `import` reads
    Record,
    /// Eye of Ra, for Go programs
    Sgf,
    /// A picture of the board
    Svg,
    /// The moves, for `replay --moves`
    Text,
}
