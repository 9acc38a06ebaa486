//! A costly move, and a try at a better one.

use benben_bots::analysis::Judgement;
use benben_protocol::entry::Step;
use benben_protocol::{GameId, Word};
use benben_rules::{About, Position, Seat};
use serde::{Deserialize, Serialize};

use super::{Attempt, DOCUMENTS, Exercise, Hint, Progress, Source};
use crate::boards::Stance;
use crate::coach::{Answer, Line, Question};
use crate::documents::FirstVersion;
use crate::words::percent;
use crate::{Action, Documents};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Mistake {
    before: Line,
    played: Word,
    loss: f32,
    better: Word,
}

impl Mistake {
    /// It is `None` if the move was no mistake.
    pub(crate) fn new(before: Line, played: Word, judgement: &Judgement) -> Option<Self> {
        let better = judgement.better.as_ref()?.parse().ok()?;
        judgement.is_mistake().then_some(Self { before, played, loss: judgement.loss, better })
    }

    pub(crate) fn task(&self) -> String {
        format!(
            "{} was played here, and cost {}. Find a better move.",
            self.played,
            percent(self.loss)
        )
    }
}

/// One game's mistakes, as they are kept.
#[derive(Serialize, Deserialize)]
struct Kept {
    version: FirstVersion,
    mistakes: Vec<Mistake>,
}

/// Keeps a player's mistakes in one game, to be offered as puzzles.
pub(crate) fn keep(game: GameId, mistakes: Vec<Mistake>) -> Action {
    let Some(first) = mistakes.first() else { return Action::Nothing };
    let name = format!("{}{game}", prefix(first.before.game.as_str()));
    Documents::keep(&name, &Kept { version: FirstVersion, mistakes })
}

fn prefix(game: &str) -> String {
    format!("{DOCUMENTS}mistakes-{game}-")
}

pub(super) fn exercises(about: &About, documents: &Documents) -> Vec<Exercise> {
    let (prefix, mut exercises) = (prefix(about.id), Vec::new());
    for (id, text) in documents.under(&prefix) {
        // One that cannot be read is made anew by the next review of its game.
        let (Ok(id), Ok(kept)) = (id.parse::<GameId>(), serde_json::from_str::<Kept>(text)) else {
            continue;
        };
        exercises.extend(kept.mistakes.into_iter().map(|mistake| Exercise {
            title: format!("Game {}, move {}", id.short(), mistake.before.plies() + 1),
            idea: "This position is from one of your own games.".to_owned(),
            task: mistake.task(),
            key: format!("mistake {} {}", id.short(), mistake.before.steps.len()),
            source: Source::Mistake(Box::new(mistake)),
        }));
    }
    exercises
}

pub(crate) struct Retry {
    mistake: Mistake,
    first: Position,
    learner: Seat,
    tried: Option<Word>,
    progress: Progress,
    outcome: Option<String>,
}

impl Retry {
    pub(crate) fn new(mistake: Mistake) -> Option<Self> {
        let (first, learner) = (mistake.before.first()?, mistake.before.end()?.to_move()?);
        Some(Self {
            mistake,
            first,
            learner,
            tried: None,
            progress: Progress::Trying,
            outcome: None,
        })
    }

    pub(crate) fn mistake(&self) -> &Mistake {
        &self.mistake
    }

    pub(crate) fn tried(&self) -> Option<Word> {
        self.tried
    }

    fn question(&self) -> Option<Question> {
        Some(Question::Judge(self.mistake.before.clone(), self.tried?))
    }

    fn judge(&mut self, tried: Word, judgement: &Judgement) {
        let Mistake { played, better, loss, .. } = self.mistake;
        let (progress, outcome) = if tried == better {
            (Progress::Done, format!("{tried} is the best move that was found."))
        } else if tried != played && judgement.mends(loss) {
            (Progress::Done, format!("{tried} is better than {played}. So is {better}."))
        } else {
            let reason = judgement.reason.as_deref().unwrap_or_default();
            (Progress::Missed, format!("{tried} costs {}. {reason}", percent(judgement.loss)))
        };
        (self.progress, self.outcome) = (progress, Some(outcome.trim_end().to_owned()));
    }
}

impl Attempt for Retry {
    fn first(&self) -> Position {
        self.first.clone()
    }

    fn steps(&self) -> Vec<Step> {
        self.mistake.before.steps.iter().copied().chain(self.tried.map(Step::Move)).collect()
    }

    fn progress(&self) -> Progress {
        self.progress
    }

    fn stance(&self) -> Stance {
        self.progress.stance(self.learner)
    }

    fn play(&mut self, mv: Word) -> Option<Question> {
        (self.tried, self.progress) = (Some(mv), Progress::Judging);
        self.question()
    }

    fn hear(&mut self, question: &Question, answer: &Answer) {
        match (self.tried, answer) {
            _ if self.question().as_ref() != Some(question) => {}
            (Some(tried), Answer::Judged(judgement)) => self.judge(tried, judgement),
            _ => (self.tried, self.progress) = (None, Progress::Trying),
        }
    }

    fn hint(&self) -> Hint {
        Hint::Move(self.mistake.better.to_string())
    }

    fn outcome(&self) -> Option<String> {
        self.outcome.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_frozen_sample_reads_back() {
        let sample = include_str!("../../../../tests/samples/documents/mistakes.json").trim();
        let kept: Kept = serde_json::from_str(sample).unwrap();
        assert_eq!(serde_json::to_string(&kept).unwrap(), sample);
        assert_eq!(Retry::new(kept.mistakes[0].clone()).unwrap().learner, Seat(1));
    }
}
