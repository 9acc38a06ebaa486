//! `benben event check`

use std::path::PathBuf;

use benben_api::view::Finding;
use benben_api::{Failure, TournamentView};
use benben_event::{Tournament, check};
use benben_protocol::Ledger;
use benben_protocol::record::Signatures;
use serde::Serialize;

use super::folder::Folder;
use crate::context::Context;
use crate::exit::{Outcome, passed_if};
use crate::output::Output;
use crate::records::{self, Source};
use crate::render::tournament::{self, Rounds};
use crate::render::{counted, lists, paragraphs};

const UNFINISHED: &str = "The event is not over, or its last statements have been dropped.";

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// What `benben event export` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Let an event pass that is still going on
    #[arg(long)]
    unfinished: bool,
}

#[derive(Serialize)]
struct Report {
    ok: bool,
    findings: Vec<Finding>,
    event: TournamentView,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Outcome {
        // The document itself stands for its folder.
        let parent = if self.folder.is_file() { self.folder.parent() } else { None };
        let folder = Folder(parent.unwrap_or(&self.folder));
        let tournament = folder.read()?;
        let event = TournamentView::of(&tournament, &[]);

        let rounds = counted(tournament.rounds().len(), "round");
        let signed =
            format!("The organiser signed {rounds}, with the pairings that the format gives.");
        let mut findings = vec![Finding::good("pairings", signed)];
        findings.extend(check_games(&tournament, folder, context.out));
        findings.push(check_table(&event, folder)?);
        if !tournament.is_finished() {
            let advice = "Ask for a later export, or add --unfinished.";
            let bad = Finding::bad("unfinished", UNFINISHED, advice);
            findings.push(if self.unfinished {
                Finding::good("unfinished", UNFINISHED)
            } else {
                bad
            });
        }
        let report = Report { ok: findings.iter().all(|it| it.ok), findings, event };
        context.out.result(&report, |Report { findings, event, .. }| {
            paragraphs([tournament::whole(event, Rounds::All), lists::findings(findings)])
        })?;
        passed_if(report.ok)
    }
}

fn check_games(tournament: &Tournament, folder: Folder, out: Output) -> Vec<Finding> {
    let directory = Vec::from_iter(Some(folder.games()).filter(|games| games.exists()));
    let read =
        |source: &Source| source.ledger(Signatures::All).map_err(|it| it.about(source.name()));
    let (mut games, mut findings) = (Vec::<Ledger>::new(), Vec::new());
    for ledger in records::check_each(&directory, out, read) {
        match ledger {
            // Copies of a game are taken together, so that one can contradict another.
            Ok(copy) => match games.iter_mut().find(|game| game.id() == copy.id()) {
                Some(game) => drop(game.extend(copy.entries().cloned())),
                None => games.push(copy),
            },
            Err(failure) => findings.push(fault("bad_record", failure)),
        }
    }
    for discrepancy in check::discrepancies(tournament, &games) {
        findings.push(Finding {
            ok: discrepancy.may_be_honest(),
            ..fault(discrepancy.code(), discrepancy)
        });
    }
    if findings.iter().all(|finding| finding.ok) {
        let records = counted(games.len(), "record");
        let message = format!("Each result is that of the game that was scheduled, in {records}.");
        findings.push(Finding::good("games", message));
    }
    findings
}

fn check_table(event: &TournamentView, folder: Folder) -> Result<Finding, Failure> {
    Ok(if folder.has_table_of(event)? {
        Finding::good("table", "The table follows from what the organiser stated.")
    } else {
        fault("table", "standings.csv is not the table that follows, which is the one shown here.")
    })
}

fn fault(code: &str, what: impl ToString) -> Finding {
    Finding { ok: false, ..Finding::good(code, what.to_string()) }
}
