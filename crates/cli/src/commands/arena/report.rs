//! The result of a match.

use benben_bots::arena::{Report, Standing};
use benben_rules::Setup;
use console::style;
use serde::Serialize;

use crate::render::{counted, paragraphs, table};

#[derive(Serialize)]
pub(super) struct Summary<'a> {
    pub(super) game: &'a str,
    pub(super) seed: u64,
    /// In the order of the report's entrants.
    pub(super) names: Vec<&'a str>,
    pub(super) slowest_move_ms: Vec<u64>,
    #[serde(flatten)]
    pub(super) report: Report,
}

impl Summary<'_> {
    pub(super) fn describe(&self, setup: &Setup) -> String {
        let Report { games, entrants, sides, moves, .. } = &self.report;
        let mut terms = vec![
            style(setup.about().title).bold().to_string(),
            format!("{} players", setup.players()),
        ];
        terms.extend(setup.settings());
        terms.extend([counted(*games, "game"), format!("seed {}", self.seed)]);
        let is_contest = entrants.len() > 1;
        let mut rows = Vec::new();
        let contestants = if is_contest { self.names.as_slice() } else { &[] };
        for (index, name) in contestants.iter().enumerate() {
            rows.push(row((*name).to_owned(), &entrants[index]));
            rows.extend(
                sides
                    .iter()
                    .map(|side| row(format!("  as {}", side.name), &side.by_entrant[index])),
            );
        }
        rows.extend(sides.iter().map(|side| row(side.name.clone(), &side.overall)));
        let slowest = self.names.iter().zip(&self.slowest_move_ms);
        let slowest: Vec<_> = slowest.map(|(name, time)| format!("{name} {time} ms")).collect();
        paragraphs([
            terms.join(", "),
            table(["", "WON", "DRAWN", "LOST", "WIN RATE", "SCORE"], rows),
            format!(
                "Brackets hold 95% Wilson intervals. The score shares a draw between the sides.\n\
                 Games had {} to {} moves, and the median is {}.\nSlowest move: {}.",
                moves.min,
                moves.max,
                moves.median,
                slowest.join(", ")
            ),
        ])
    }
}

fn row(name: String, standing: &Standing) -> [String; 6] {
    let Standing { wins, draws, losses, win_rate, score, .. } = standing;
    [
        name,
        wins.to_string(),
        draws.to_string(),
        losses.to_string(),
        win_rate.to_string(),
        score.to_string(),
    ]
}
