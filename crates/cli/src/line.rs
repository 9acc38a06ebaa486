//! A position that is given on the command line, as a game and the moves that lead to it.

use std::path::PathBuf;

use benben_api::{Failure, read_text};
use benben_export::MoveList;
use benben_protocol::entry::Step;
use benben_rules::{Position, Refusal, Setup};

use crate::args::{GameName, SetupFlags};

const MOVE_LIST_BYTES: u64 = 4 * 1024 * 1024;
const QUOTED_CHARS: usize = 40;

#[derive(Debug, clap::Args)]
pub(crate) struct Line {
    /// The game
    #[arg(value_parser = GameName)]
    pub(crate) game: String,
    #[command(flatten)]
    pub(crate) setup: SetupFlags,
    /// The moves, from the first
    #[arg(value_name = "MOVE")]
    pub(crate) typed: Vec<String>,
    /// Read the moves from a file, or from standard input for -
    #[arg(long = "moves", value_name = "FILE", conflicts_with = "typed")]
    pub(crate) file: Option<PathBuf>,
}

/// Where a line leads.
#[derive(Debug)]
pub(crate) struct Reached {
    pub(crate) setup: Setup,
    pub(crate) steps: Vec<Step>,
    pub(crate) position: Position,
}

impl Line {
    pub(crate) fn play(&self) -> Result<Reached, Failure> {
        let Some(file) = &self.file else { return self.play_typed() };
        let text = read_text(file, MOVE_LIST_BYTES)?;
        let list = MoveList::new(&text);
        let setup = self.setup_for(list)?;
        let mut position = setup.start();
        let steps = list.steps(&mut position).map_err(|error| {
            let is_no_list = error.ply == 1 && error.refusal.code == "unreadable";
            let mut failure = illegal(error.refusal, error.ply, &error.text)
                .about(format_args!("line {}", error.line));
            if is_no_list {
                failure.message += ". A plain list of moves is expected, as `benben export \
                                    --format text` writes, and not SGF or a record";
            }
            failure
        })?;
        Ok(Reached { setup, steps, position })
    }

    fn play_typed(&self) -> Result<Reached, Failure> {
        let setup = self.setup.of(&self.game)?;
        let (mut position, mut steps) = (setup.start(), Vec::new());
        for (text, ply) in self.typed.iter().zip(1..) {
            let notation = position.play(text).map_err(|refusal| illegal(refusal, ply, text))?;
            steps.extend(notation.parse().map(Step::Move));
        }
        Ok(Reached { setup, steps, position })
    }

    /// An exported list names its players and options. They hold unless flags say otherwise.
    fn setup_for(&self, list: MoveList<'_>) -> Result<Setup, Failure> {
        let has_flags = self.setup.players.is_some() || !self.setup.options.is_empty();
        if !has_flags
            && let Some(stated) = list.setup().transpose()?
            && stated.about().id == self.game
        {
            return Ok(stated);
        }
        Ok(self.setup.of(&self.game)?)
    }
}

fn illegal(refusal: Refusal, ply: usize, text: &str) -> Failure {
    let text: String = text.chars().take(QUOTED_CHARS).collect();
    Failure::from(refusal).about(format_args!("ply {ply} ({text})")).at_ply(ply as u32)
}
