//! `benben life`

use std::path::PathBuf;

use benben_api::{Code, Failure, read_bytes};
use benben_rules::eye_of_ra::{Colour, Points};
use serde_json::json;

use crate::context::Context;
use crate::exit::Outcome;
use crate::render::{joined, paragraphs, wrapped};

const BOARD_FILE_BYTES: u64 = 16 * 1024 * 1024;

const EXAMPLES: &str = "\
Examples:
  benben life game.sgf
  benben life diagram.txt --json";

/// Find the stones on a Go board that can never be captured, by Benson's algorithm
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A 19x19 SGF file, or a diagram of X, O and . with north first (- for standard input)
    file: PathBuf,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let stones = benben_export::read_board(&read_bytes(&self.file, BOARD_FILE_BYTES)?);
        let stones = stones
            .map_err(|error| Failure::new(Code::BAD_FILE, error).about(self.file.display()))?;
        let [black, white] = [Colour::Black, Colour::White].map(|colour| {
            let alive = stones.life(colour, Points::EMPTY).stones;
            alive.iter().map(|point| point.to_string()).collect::<Vec<_>>()
        });
        let found =
            json!({ "board": stones.to_json(), "alive": { "black": black, "white": white } });
        context.out.result(&found, |_| {
            let board = benben_export::text_board(&stones.diagram(Points::ALL));
            paragraphs([
                board,
                joined([list("Black (X)", &black), list("White (O)", &white)], "\n"),
            ])
        })
    }
}

fn list(colour: &str, alive: &[String]) -> String {
    match alive {
        [] => format!("{colour} has no unconditionally alive stone."),
        _ => wrapped(&format!("{colour} is unconditionally alive at {}.", alive.join(" ")), ""),
    }
}
