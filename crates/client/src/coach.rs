//! Work that takes too long for a screen to wait for, and needs no node.
//!
//! A face has a thread or a worker answer each question in turn.

use std::collections::BTreeMap;

use benben_bots::analysis::{self, Judgement};
use benben_bots::puzzle::{self, Puzzle};
use benben_export::notes::Notes;
use benben_export::{Study, annotated_sgf};
use benben_model::{Code, Failure, GameView};
use benben_protocol::Word;
use benben_protocol::entry::Step;
use benben_protocol::record::{self, Chat, Signatures};
use benben_rules::{Position, Setup};
use serde::{Deserialize, Serialize};

use crate::Action;
use crate::screens::Command;

/// Something for the coach to work out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Question {
    /// What a move costs at the end of a line.
    Judge(Line, Word),
    /// Whether the last move of a try works, and what follows it.
    Check(PuzzleTry),
    /// A move that works next.
    Hint(PuzzleTry),
    /// The game in an SGF file.
    ReadSgf(String),
    /// A record or an SGF file, as SGF with these notes.
    WriteSgf(String, Notes),
}

/// What the coach has found.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[allow(missing_docs, reason = "they answer the questions, in the same order")]
pub enum Answer {
    Judged(Judgement),
    Checked(puzzle::Answer),
    Hinted(String),
    Read(Box<Study>),
    Written(String),
    Failed(Failure),
}

impl Question {
    /// Does the work.
    pub fn answer(&self) -> Answer {
        let answer = match self {
            Self::Judge(line, mv) => {
                let judged = line.end().and_then(|before| analysis::judge(&before, mv.as_str()));
                judged.map(Answer::Judged)
            }
            Self::Check(it) => {
                it.puzzle().and_then(|all| all.answer(&it.moves)).map(Answer::Checked)
            }
            Self::Hint(it) => it.puzzle().and_then(|all| all.hint(&it.moves)).map(Answer::Hinted),
            Self::ReadSgf(text) => {
                Some(Study::read(text).map_or_else(failed, |study| Answer::Read(Box::new(study))))
            }
            Self::WriteSgf(source, notes) => Some(write_sgf(source, notes)),
        };
        answer.unwrap_or_else(|| failed("this position cannot be analysed"))
    }

    /// Tells the screen in view of the answer.
    pub fn answered(self, answer: Answer) -> Action {
        Command::Coached(Box::new((self, answer))).into()
    }
}

fn write_sgf(source: &str, notes: &Notes) -> Answer {
    if Study::is_sgf(source) {
        let written = Study::read(source).and_then(|study| study.write(notes));
        return written.map_or_else(failed, Answer::Written);
    }
    match record::read(source, Signatures::Covering) {
        Ok(ledger) => {
            annotated_sgf(&ledger, Chat::Keep, notes).map_or_else(failed, Answer::Written)
        }
        Err(error) => Answer::Failed(error.into()),
    }
}

fn failed(why: impl std::fmt::Display) -> Answer {
    Answer::Failed(Failure::new(Code::REFUSED, why))
}

/// The way to a position, from the first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub(crate) game: Word,
    players: usize,
    options: BTreeMap<String, String>,
    pub(crate) steps: Vec<Step>,
}

impl Line {
    pub(crate) fn of(view: &GameView) -> Self {
        let (players, options) = (view.players.len(), view.options.clone());
        Self { game: view.game, players, options, steps: view.steps() }
    }

    /// The same line, cut after so many steps.
    pub(crate) fn up_to(&self, steps: usize) -> Self {
        let mut line = self.clone();
        line.steps.truncate(steps);
        line
    }

    /// How many of the steps are moves.
    pub(crate) fn plies(&self) -> usize {
        self.steps.iter().filter_map(|step| step.as_move()).count()
    }

    pub(crate) fn first(&self) -> Option<Position> {
        Some(Setup::new(self.game.as_str(), self.players, &self.options).ok()?.start())
    }

    pub(crate) fn end(&self) -> Option<Position> {
        let mut position = self.first()?;
        self.steps.iter().try_for_each(|step| step.apply(&mut position)).ok()?;
        Some(position)
    }
}

/// One of the built-in puzzles, and the moves of both sides so far.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PuzzleTry {
    pub(crate) game: String,
    /// Its place in the game's list.
    pub(crate) index: usize,
    pub(crate) moves: Vec<String>,
}

impl PuzzleTry {
    fn puzzle(&self) -> Option<&'static Puzzle> {
        puzzle::of(benben_rules::games().find(|about| about.id == self.game)?).get(self.index)
    }
}
