//! `benben replay`

use std::path::PathBuf;

use benben_api::PositionView;
use benben_protocol::Word;
use benben_protocol::entry::Step;
use benben_rules::Position;
use serde::Serialize;

use crate::context::Context;
use crate::exit::Outcome;
use crate::line::{Line, Reached};
use crate::render::{self, counted, joined, paragraphs, wrapped};
use crate::{files, paths};

const EXAMPLES: &str = "\
Examples:
  benben replay gnaqush
  benben replay eye-of-ra --players 3 K1 --json
  benben replay gnaqush --moves game.txt --svg board.svg";

/// Play moves through the rules, and show the position
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    line: Line,
    /// List the legal moves too. JSON always does
    #[arg(long)]
    legal: bool,
    /// Draw the position into a file too
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let Reached { position, steps, .. } = self.line.play()?;
        let moves: Vec<_> = steps.into_iter().filter_map(Step::as_move).collect();
        if let Some(path) = &self.svg {
            files::write(path, benben_export::svg(&position))?;
            paths::warn_of_ending(context.out, path, "svg", "SVG");
        }
        let replayed =
            Replayed { position: PositionView::of(&position, moves.len() as u32), moves };
        context.out.result(&replayed, |replayed| {
            let legal = if self.legal { replayed.position.legal.as_slice() } else { &[] };
            let news =
                format!("After {}, {}.", counted(replayed.moves.len(), "move"), state(&position));
            paragraphs([render::board(&position), news, wrapped(&joined(legal, " "), "")])
        })
    }
}

#[derive(Serialize)]
struct Replayed {
    #[serde(flatten)]
    position: PositionView,
    moves: Vec<Word>,
}

fn state(position: &Position) -> String {
    let winners = joined(position.winners().iter().map(|seat| position.seat_name(seat)), " and ");
    let ending = position.ending().unwrap_or_default();
    match position.to_move() {
        Some(seat) => format!("{} (seat {seat}) is to move", position.seat_name(seat)),
        None if winners.is_empty() => format!("the game is drawn: {ending}"),
        None => format!("{winners} won: {ending}"),
    }
}
