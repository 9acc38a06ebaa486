//! `benben event export`

use std::fs;
use std::path::PathBuf;

use benben_api::{Code, Failure, TournamentView, call};
use benben_event::{Board, Decision, Tournament, document};
use benben_protocol::Status;
use benben_protocol::record::{self, Signatures};
use serde_json::json;

use super::EventFlag;
use super::folder::{self, Folder};
use crate::context::Context;
use crate::exit::{Outcome, usage};
use crate::render::counted;
use crate::{files, sheet};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The folder to make, or one that holds an earlier export of the event
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    event: EventFlag,
    /// Keep what was said in the games
    #[arg(long)]
    chat: bool,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Outcome {
        let folder = Folder(&self.folder);
        let text = context.call(call::ExportTournament { id: self.event.id.clone() })?;
        let tournament = document::read(&text).map_err(folder::refusal)?;
        prepare(folder, &tournament)?;
        files::write(&folder.document(), text)?;
        let rows = folder::table_rows(&TournamentView::of(&tournament, &[]));
        files::write(&folder.table(), sheet::csv(&rows)?)?;

        let (mut written, mut missing) = (0, 0);
        for board in tournament.boards() {
            if let Some(record) = self.record(context, board)? {
                fs::create_dir_all(folder.games()).map_err(files::unwritable(&folder.games()))?;
                files::write(&folder.record(board.place), record)?;
                written += 1;
            } else if matches!(board.decision, Some(Decision::Played(_))) {
                missing += 1;
            }
        }
        if missing > 0 {
            context.out.warn(format_args!(
                "this computer lacks {}, which a check needs; the organiser's holds them all",
                counted(missing, "game")
            ));
        }
        let (id, name) = (tournament.charter().id(), files::shown(&self.folder));
        let result = json!({ "id": id, "folder": name, "games": written, "missing": missing });
        context.out.result(&result, |_| {
            let games = counted(written, "game");
            format!("Wrote the event and {games} to {name}. `benben event check` checks it.")
        })
    }

    /// A board's record, if its game is held and has begun. That includes a game that was forfeited
    /// later, so that a reader can see how it stood.
    fn record(&self, context: &Context, board: &Board) -> Result<Option<String>, Failure> {
        let export = call::Export { id: Some(board.game.to_string()), no_chat: !self.chat };
        let text = match context.call(export) {
            Err(failure) if failure.code == Code::NOT_FOUND => return Ok(None),
            text => text?,
        };
        let status = record::read(&text, Signatures::Covering)?.status();
        Ok(matches!(status, Status::Playing | Status::Finished).then_some(text))
    }
}

/// Makes the folder, and refuses one in which something else could be overwritten.
fn prepare(folder: Folder, tournament: &Tournament) -> Result<(), Failure> {
    fs::create_dir_all(folder.0).map_err(files::unwritable(folder.0))?;
    let is_taken = [folder.document(), folder.table(), folder.games()].iter().any(|it| it.exists());
    let is_earlier = |held: Tournament| {
        held.charter().id() == tournament.charter().id()
            && tournament.statements().starts_with(held.statements())
    };
    if is_taken && !folder.read().is_ok_and(is_earlier) {
        let name = files::shown(folder.0);
        return Err(usage(format!(
            "{name} holds no earlier export of this event; name a new folder"
        )));
    }
    Ok(())
}
