//! `benben perft`

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;

use crate::context::Context;
use crate::exit::Outcome;
use crate::line::Line;
use crate::render::table;

const EXAMPLES: &str = "\
Examples:
  benben perft gnaqush --depth 4
  benben perft eye-of-ra --players 5 --depth 2 --divide";

/// Count the move sequences of one length, to compare implementations of the rules
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    line: Line,
    /// The number of moves in each sequence
    #[arg(long, value_name = "D")]
    depth: u8,
    /// Give the count for each first move too
    #[arg(long)]
    divide: bool,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let position = self.line.play()?.position;
        let firsts = if self.depth == 0 { Vec::new() } else { position.legal_moves() };
        let bar = context.out.progress(firsts.len() as u64, "first moves");
        let count_after = |first: String| {
            let mut next = position.clone();
            let nodes = next.play(&first).map(|_| next.perft(self.depth - 1));
            bar.inc(1);
            nodes.map(|nodes| (first, nodes))
        };
        let by_move: BTreeMap<_, _> =
            firsts.into_par_iter().map(count_after).collect::<Result<_, _>>()?;
        bar.finish_and_clear();
        let nodes = if self.depth == 0 { 1 } else { by_move.values().sum() };
        context.out.result(&Count { nodes, by_move: self.divide.then_some(by_move) }, |count| {
            let Some(by_move) = &count.by_move else { return nodes.to_string() };
            let rows = by_move.iter().map(|(first, nodes)| [first.clone(), nodes.to_string()]);
            table([""; 2], rows.chain([["total".to_owned(), nodes.to_string()]]))
        })
    }
}

#[derive(Serialize)]
struct Count {
    nodes: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    by_move: Option<BTreeMap<String, u64>>,
}
