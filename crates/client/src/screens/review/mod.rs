//! Stepping through a game: its analysis, other moves from any point, and notes.

mod analysis;
mod notebook;

use benben_export::Study;
use benben_export::notes::{Notes, Place};
use benben_model::{Code, Failure, GameView, Showing, call, standing};
use benben_protocol::entry::Step;
use benben_protocol::{Status, Text, Word};
use benben_rules::Seat;

use super::game::status::Tone;
use super::{Command, stepped};
use crate::boards::Stance;
use crate::coach::{Answer, Line, Question};
use crate::practice::mistake::{self, Retry};
use crate::practice::{Attempt, Hint, Progress};
use crate::words::{percent, sentence};
use crate::{Action, Controls, Played, Playfield, State, Verb, offers};
pub use analysis::{Analysis, Costly, Curve};
pub use notebook::Edit;
use notebook::Notebook;

/// Where a game comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The node holds it.
    Node,
    /// A record, whose signatures have been checked.
    Record,
    /// An SGF file, and what there is to say of it.
    Unsigned(Vec<String>),
}

/// A game, move by move. [`Command::Step`] and [`Command::Select`] go through it.
pub struct Review {
    view: GameView,
    origin: Origin,
    /// The game as it was played.
    played: Vec<Played>,
    /// How many of its steps are on the board.
    shown: usize,
    mode: Mode,
    field: Playfield,
    /// Or why there is none.
    analysis: Result<Analysis, &'static str>,
    notebook: Notebook,
}

enum Mode {
    Reading,
    /// The moves that have been tried.
    Trying(Vec<Word>),
    /// Looking for a better move than the next.
    Retrying(Box<Retry>),
}

impl Review {
    pub(super) fn new(view: GameView, origin: Origin, notes: Notes) -> Result<Self, Failure> {
        let first = view.setup()?.start();
        let mut field = Playfield::new(first.clone())?;
        field.follow(&view.steps(), |_| Stance::default());
        let played = field.played().to_vec();
        let analysis = match standing::why_no_analysis(&view) {
            Some(why) if origin == Origin::Node => Err(why),
            _ => {
                let (line, viewer) = (Line::of(&view).up_to(played.len()), view.my_seat);
                Ok(Analysis::new(line, &played, &first, viewer.unwrap_or(Seat(0))))
            }
        };
        let (shown, mode, notebook) = (played.len(), Mode::Reading, Notebook::new(view.id, notes));
        let mut review = Self { view, origin, played, shown, mode, field, analysis, notebook };
        review.show("");
        Ok(review)
    }

    pub(super) fn unsigned(study: Study) -> Result<Self, Failure> {
        let setup = study.setup().map_err(|error| Failure::new(Code::BAD_FILE, error))?;
        let view = GameView::unsigned(study.id, &setup, &study.names, &study.steps)?;
        let mut verdict = vec!["Unsigned: anyone could have written this.".to_owned()];
        let result = study.result().map(Text::lossy);
        verdict.extend(result.map(|result| format!("The file gives the result as {result}.")));
        if study.cut_short > 0 {
            let count = study.cut_short;
            verdict.push(format!("Variations that stop at a move which is refused: {count}."));
        }
        Self::new(view, Origin::Unsigned(verdict), study.notes)
    }

    /// The game.
    pub fn view(&self) -> &GameView {
        &self.view
    }

    /// Where it comes from.
    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    /// The board.
    pub fn field(&self) -> &Playfield {
        &self.field
    }

    /// The analysis so far, or a sentence on why there is none.
    pub fn analysis(&self) -> Result<&Analysis, String> {
        self.analysis.as_ref().map_err(|why| sentence(why))
    }

    /// The comments and variations.
    pub fn notes(&self) -> &Notes {
        self.notebook.notes()
    }

    /// Whether the player has left the game's own moves.
    pub fn is_trying(&self) -> bool {
        !matches!(self.mode, Mode::Reading)
    }

    /// How the search for a better move stands, and what to say of it, if there is one.
    pub fn retry(&self) -> Option<(Progress, String)> {
        let Mode::Retrying(retry) = &self.mode else { return None };
        Some((retry.progress(), retry.remark().unwrap_or_else(|| retry.mistake().task())))
    }

    /// The game's own steps.
    pub fn played(&self) -> &[Played] {
        &self.played
    }

    /// How many of those are on the board.
    pub fn shown(&self) -> usize {
        self.shown
    }

    /// The steps to list: the game's, or those that are being tried.
    pub fn steps(&self) -> &[Played] {
        if self.is_trying() { self.field.played() } else { &self.played }
    }

    /// Starts a game against the computer from the position on the board, if one can.
    pub fn play_on(&self) -> Option<Action> {
        let seat = self.field.position().to_move()?;
        // An offer's opening cannot say that a player left.
        let moves = self.field.played().iter().map(|played| played.step.as_move());
        let new = call::New {
            game: self.view.game.to_string(),
            players: Some(self.view.players.len()),
            options: self.view.options.clone().into_iter().collect(),
            seat: Some(seat.to_string()),
            opening: moves.map(|word| word.map(|word| word.to_string())).collect::<Option<_>>()?,
            ..call::New::default()
        };
        let question = "A new game starts from this position, with you on turn.";
        Some(offers::level_menu(question, &new).into())
    }

    /// The result, and then what it rests on.
    pub fn verdict(&self) -> Vec<String> {
        let headline = match (&self.origin, self.view.grade) {
            (Origin::Unsigned(verdict), _) => return verdict.clone(),
            (_, None) if self.view.position.status == Status::Playing => {
                "The game is unfinished.".to_owned()
            }
            _ => self.view.headline(),
        };
        [headline].into_iter().chain(self.view.basis()).collect()
    }

    /// Where in the game the board is.
    pub fn place(&self) -> String {
        let count =
            |played: &[Played]| played.iter().filter_map(|played| played.step.as_move()).count();
        let (here, all) = (count(&self.played[..self.shown]), count(&self.played));
        if self.is_trying() {
            format!("Trying from move {here}")
        } else {
            format!("Move {here} of {all}")
        }
    }

    /// How the moves that are being tried end the game, if they do.
    pub fn tried_ending(&self) -> Option<String> {
        let ending = self.field.position().ending()?;
        self.is_trying().then(|| format!("That ends the game: {ending}."))
    }

    /// Each side's chances on the board, in words.
    pub fn chances(&self) -> Option<String> {
        let chances = self.analysis.as_ref().ok()?.chances(self.shown);
        let sides: Vec<_> = chances
            .map(|(seats, chance)| format!("{} {}", self.view.names(seats), percent(chance)))
            .collect();
        (!sides.is_empty() && !self.is_trying()).then(|| sides.join(" · "))
    }

    /// What there is to say of the position: a comment, what the last move cost, and variations.
    pub fn remarks(&self) -> Vec<(String, Tone)> {
        if matches!(self.mode, Mode::Retrying(_)) {
            return Vec::new();
        }
        let place = self.here();
        let comment = self.notes().comment(&place).map(|text| (format!("“{text}”"), Tone::Accent));
        let cost = self.cost().map(|words| (words, Tone::Warning));
        let variations = self.notebook.variations(&place).map(|words| (words, Tone::Quiet));
        [comment, cost, variations].into_iter().flatten().collect()
    }

    /// All that can be done now, apart from stepping and moving.
    pub fn controls(&self) -> Controls {
        let mut controls = Controls::default();
        let costliest = self.analysis.as_ref().map(Analysis::costliest).unwrap_or_default();
        let mut worst = costliest.iter().map(|costly| costly.steps);
        match &self.mode {
            Mode::Retrying(retry) => {
                let steps = self.shown + 1;
                match retry.progress() {
                    Progress::Trying => controls.add(Verb::Hint, Command::Hint),
                    Progress::Missed => controls.add(Verb::TryAgain, Command::Retry(steps)),
                    Progress::Judging | Progress::Done => {}
                }
                let place = costliest.iter().position(|costly| costly.steps == steps);
                if let Some(next) = worst.nth(place.map_or(0, |place| place + 1)) {
                    controls.add(Verb::NextMistake, Command::Retry(next));
                }
                return controls;
            }
            Mode::Reading => {
                if let Some(steps) = self.cost().map(|_| self.shown).or(worst.next()) {
                    controls.add(Verb::FindBetter, Command::Retry(steps));
                }
            }
            Mode::Trying(_) => {}
        }
        self.notebook.add_controls(&self.here(), &mut controls);
        controls
    }

    /// What is on the board.
    pub(crate) fn showing(&self) -> Showing {
        let place = self.here();
        let comment = self.notes().comment(&place).map(|comment| Text::lossy(comment.as_str()));
        Showing { steps: self.shown as u32, tried: place.tried, comment }
    }

    /// Puts that on the board, as far as it can be played.
    pub(crate) fn go_to(&mut self, showing: &Showing) {
        self.shown = self.played.len().min(showing.steps as usize);
        let tried = showing.tried.clone();
        self.mode = if tried.is_empty() { Mode::Reading } else { Mode::Trying(tried) };
        self.show("");
    }

    pub(super) fn needs(&self) -> Action {
        self.notebook.fetch().then(self.analyse_on())
    }

    pub(super) fn act(&mut self, state: &State, action: Action) -> Action {
        let (mut next, last) = (Action::Nothing, self.played.len());
        match action {
            Action::Board(gesture) => return self.field.act(gesture),
            Action::Play(text) | Action::PlayTyped(text) => match self.field.check_word(&text) {
                Ok(mv) => next = self.play(mv),
                Err(reason) => return Action::refuse(reason),
            },
            Action::Screen(Command::Step(by)) => self.read(stepped(self.shown, by, last + 1)),
            Action::Screen(Command::Select(shown)) => self.read(shown.min(last)),
            Action::Screen(Command::Try) => self.mode = Mode::Trying(Vec::new()),
            Action::Screen(Command::Retry(steps)) => self.begin_retry(steps),
            Action::Screen(Command::Undo) => self.undo(),
            Action::Screen(Command::Reset) => self.return_to_the_game(),
            Action::Screen(Command::Hint) => return self.hint(),
            Action::Screen(Command::Coached(both)) => return self.hear(both.0, both.1),
            Action::Screen(Command::Note(edit)) => {
                let place = self.here();
                return self.notebook.edit(&state.documents, place, edit);
            }
            Action::Screen(Command::DocumentsRead) => {
                let read = self.notebook.take_in(&state.documents);
                return read.map_or_else(Action::from, |()| Action::Nothing);
            }
            _ => {}
        }
        self.show("");
        next
    }

    fn here(&self) -> Place {
        let tried = match &self.mode {
            Mode::Reading => Vec::new(),
            Mode::Trying(tried) => tried.clone(),
            Mode::Retrying(retry) => retry.tried().into_iter().collect(),
        };
        Place { steps: self.shown, tried }
    }

    /// What the last move on the board cost, if it was a mistake. It keeps the better one back.
    fn cost(&self) -> Option<String> {
        let judgement = self.analysis.as_ref().ok()?.after(self.shown)?;
        if self.is_trying() || !judgement.is_mistake() {
            return None;
        }
        let last = &self.played[self.shown - 1];
        let (name, mv) = (self.view.name(last.seat), last.name(&self.view));
        let cost = format!("{mv} cost {name} {}.", percent(judgement.loss));
        Some(judgement.reason.iter().fold(cost, |cost, reason| format!("{cost} {reason}")))
    }

    fn read(&mut self, shown: usize) {
        (self.shown, self.mode) = (shown, Mode::Reading);
    }

    fn play(&mut self, mv: Word) -> Action {
        match &mut self.mode {
            Mode::Reading => self.mode = Mode::Trying(vec![mv]),
            Mode::Trying(tried) => tried.push(mv),
            Mode::Retrying(retry) => return consult(retry.play(mv)),
        }
        Action::Nothing
    }

    fn begin_retry(&mut self, steps: usize) {
        let mistake = self.analysis.as_ref().ok().and_then(|analysis| analysis.mistake(steps));
        if let Some(retry) = mistake.and_then(Retry::new) {
            (self.shown, self.mode) = (steps - 1, Mode::Retrying(Box::new(retry)));
        }
    }

    fn undo(&mut self) {
        match &mut self.mode {
            Mode::Trying(tried) if !tried.is_empty() => drop(tried.pop()),
            Mode::Retrying(retry) if retry.tried().is_some() => self.begin_retry(self.shown + 1),
            _ => self.return_to_the_game(),
        }
    }

    fn return_to_the_game(&mut self) {
        self.read(self.shown + usize::from(matches!(self.mode, Mode::Retrying(_))));
    }

    fn hint(&mut self) -> Action {
        let Mode::Retrying(retry) = &self.mode else { return Action::Nothing };
        let Hint::Move(hint) = retry.hint() else { return Action::Nothing };
        self.show(&hint);
        Action::inform(format!("Try {hint}, which is marked on the board."))
    }

    /// An answer that comes twice asks for nothing more, so only one question is ever open.
    fn hear(&mut self, question: Question, answer: Answer) -> Action {
        if let Mode::Retrying(retry) = &mut self.mode
            && retry.progress() == Progress::Judging
        {
            retry.hear(&question, &answer);
            self.show("");
        }
        match (&mut self.analysis, answer) {
            (_, Answer::Failed(failure)) => failure.into(),
            (Ok(analysis), Answer::Judged(judgement)) if analysis.question() == Some(question) => {
                analysis.add(judgement);
                if analysis.question().is_some() || !self.view.position.status.is_over() {
                    return self.analyse_on();
                }
                mistake::keep(self.view.id, analysis.mistakes_of(self.view.my_seats))
            }
            _ => Action::Nothing,
        }
    }

    fn analyse_on(&self) -> Action {
        consult(self.analysis.as_ref().ok().and_then(Analysis::question))
    }

    fn show(&mut self, hint: &str) {
        let main = self.played.iter().take(self.shown).map(|played| played.step);
        let steps: Vec<_> = main.chain(self.here().tried.into_iter().map(Step::Move)).collect();
        self.field.follow(&steps, |position| match &self.mode {
            Mode::Retrying(retry) => retry.stance().pointing_at(hint),
            _ => Stance {
                seat: position.to_move(),
                why_cannot_move: (position.to_move().is_none())
                    .then(|| "the game is over here; step back first".to_owned()),
                ..Stance::default()
            },
        });
    }
}

fn consult(question: Option<Question>) -> Action {
    question.map(Action::from).unwrap_or_default()
}
