//! `benben standings`

mod history;
mod ratings;
mod report;
mod rule;
mod table;

use std::collections::BTreeMap;
use std::path::PathBuf;

use benben_api::{Code, Failure, GameView, call};
use benben_model::Merged;
use benben_protocol::entry::Verified;
use benben_protocol::record::Signatures;
use benben_protocol::{GameId, Status};
use rayon::prelude::*;
use serde::Serialize;

use self::history::History;
use self::rule::{Counted, Rule};
use self::table::Row;
use crate::context::Context;
use crate::exit::{Outcome, passed_if};
use crate::output::Output;
use crate::records::{self, CONFLICT};
use crate::sheet::Sheet;
use crate::{files, require};

const EXAMPLES: &str = "\
Examples:
  benben standings
  benben standings season/
  benben standings season/ --require game=gnaqush --require no-bots --csv table.csv";

/// Add up records into a table of players, or show your own results
///
/// Each game counts once, however many copies there are, and only if all who did not win it have
/// sealed the result, or its witnesses have. The rest are listed with the reason. A win is 1 point
/// and a draw half. With files, it needs no daemon, key or network.
#[derive(Debug, clap::Args)]
#[command(after_help = format!("{}\n\n{EXAMPLES}", require::HELP))]
pub(crate) struct Args {
    /// Records, directories of them, or - for standard input. With none, your own games
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    rule: Rule,
    #[command(flatten)]
    sheet: Sheet,
}

#[derive(Debug, Serialize)]
struct Standings {
    /// Best first.
    players: Vec<Row>,
    /// How many games count.
    counted: usize,
    left_out: Vec<LeftOut>,
    #[serde(flatten)]
    history: Option<History>,
}

/// A file that does not count, or one of your own games.
#[derive(Debug, Serialize)]
struct LeftOut {
    file: Option<String>,
    id: Option<GameId>,
    code: Code,
    reason: String,
}

impl LeftOut {
    fn new(file: Option<String>, id: Option<GameId>, why: &Failure) -> Self {
        Self { file, id, code: why.code.clone(), reason: why.to_string() }
    }
}

/// One sound record.
struct Copy {
    file: String,
    game: GameView,
    entries: Vec<Verified>,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        self.sheet.guard(context.out)?;
        let standings = if self.files.is_empty() {
            self.of_own_games(context)?
        } else {
            self.of_files(context.out)
        };
        self.sheet.write(context.out, || report::rows(&standings))?;
        if self.sheet.takes_stdout() {
            context.out.note(report::left_out(&standings));
        } else {
            context.out.result(&standings, report::write)?;
        }
        // A heap may hold bad records, but a mistyped path would make a table that looks whole.
        passed_if(self.files.iter().all(|path| files::is_stdio(path) || path.exists()))
    }

    fn of_files(&self, out: Output) -> Standings {
        let (games, mut left_out) = read(&self.files, out);
        let judged: Vec<_> = games
            .into_par_iter()
            .map(|(id, mut copies)| {
                let verdict = merged(&mut copies).and_then(|game| self.rule.count(&game));
                (id, copies, verdict)
            })
            .collect();
        let mut counted = Vec::new();
        for (id, copies, verdict) in &judged {
            match verdict {
                Ok(game) => counted.push(game),
                Err(why) => left_out.extend(
                    copies.iter().map(|copy| LeftOut::new(Some(copy.file.clone()), Some(*id), why)),
                ),
            }
        }
        left_out.sort_by(|a, b| a.file.cmp(&b.file));
        let seen = judged.iter().flat_map(|(_, copies, _)| copies).map(|copy| &copy.game);
        let players = table::rows(&counted, &records::namesakes(seen));
        Standings { players, counted: counted.len(), left_out, history: None }
    }

    fn of_own_games(&self, context: &Context) -> Result<Standings, Failure> {
        let mut daemon = context.daemon()?;
        let me = daemon.call(call::Status {})?.key;
        let mut briefs = daemon.call(call::Games {})?;
        briefs.retain(|brief| {
            brief.status == Status::Finished && brief.players.iter().any(|it| it.key == Some(me))
        });
        briefs.sort_by_key(|brief| brief.id);
        let (mut games, mut counted, mut left_out) = (Vec::new(), Vec::new(), Vec::new());
        for brief in briefs {
            let game = daemon.call(call::Show { id: Some(brief.id.to_string()) })?;
            match self.rule.count(&game) {
                Ok(result) => counted.push(result),
                Err(why) => left_out.push(LeftOut::new(None, Some(game.id), &why)),
            }
            games.push(game);
        }
        let counted: Vec<&Counted> = counted.iter().collect();
        let players = table::rows(&counted, &records::namesakes(&games));
        let history = Some(History::of(me, &counted, &players));
        Ok(Standings { players, counted: counted.len(), left_out, history })
    }
}

/// The sound records by game, and the other files.
fn read(paths: &[PathBuf], out: Output) -> (BTreeMap<GameId, Vec<Copy>>, Vec<LeftOut>) {
    let files = records::check_each(paths, out, |source| match source.ledger(Signatures::All) {
        Ok(ledger) => Ok(Copy {
            file: source.name(),
            game: GameView::of(&ledger),
            entries: ledger.entries().cloned().collect(),
        }),
        Err(why) => Err(LeftOut::new(Some(source.name()), None, &why)),
    });
    let (mut games, mut unsound) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    for file in files {
        match file {
            Ok(copy) => games.entry(copy.game.id).or_default().push(copy),
            Err(left_out) => unsound.push(left_out),
        }
    }
    (games, unsound)
}

/// What the copies of a game say together, so that a seal in one completes another.
fn merged(copies: &mut [Copy]) -> Result<GameView, Failure> {
    if let [only] = copies {
        return Ok(only.game.clone());
    }
    let records = copies.iter_mut().map(|copy| (&copy.game, std::mem::take(&mut copy.entries)));
    let merged = Merged::of(records)?;
    if merged.has_conflict { Err(Failure::new(Code::CONFLICT, CONFLICT)) } else { Ok(merged.game) }
}
