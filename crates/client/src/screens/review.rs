//! Stepping through a game, and trying other moves from any point.

use benben_model::{Failure, GameView, Showing, call};
use benben_protocol::Status;
use benben_protocol::entry::Step;

use super::{Command, stepped};
use crate::boards::Stance;
use crate::{Action, Played, Playfield, offers};

/// A game, move by move. [`Command::Step`] and [`Command::Select`] go through it.
pub struct Review {
    view: GameView,
    /// The game as it was played.
    played: Vec<Played>,
    /// How many of its steps are on the board.
    shown: usize,
    /// The moves tried from there, once the player has begun to.
    tried: Option<Vec<Step>>,
    field: Playfield,
}

impl Review {
    pub(super) fn new(view: GameView) -> Result<Self, Failure> {
        let mut field = Playfield::new(view.setup()?.start())?;
        field.follow(&view.steps(), |_| Stance::default());
        let played = field.played().to_vec();
        let mut review = Self { view, shown: played.len(), played, tried: None, field };
        review.show();
        Ok(review)
    }

    /// The game.
    pub fn view(&self) -> &GameView {
        &self.view
    }

    /// The board.
    pub fn field(&self) -> &Playfield {
        &self.field
    }

    /// Whether the player has left the game's own moves.
    pub fn is_trying(&self) -> bool {
        self.tried.is_some()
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
        let headline = match self.view.grade {
            None if self.view.position.status == Status::Playing => {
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
        match &self.tried {
            Some(_) => format!("Trying from move {here}"),
            None => format!("Move {here} of {all}"),
        }
    }

    /// How the moves that are being tried end the game, if they do.
    pub fn tried_ending(&self) -> Option<String> {
        let ending = self.tried.as_ref().and(self.field.position().ending())?;
        Some(format!("That ends the game: {ending}."))
    }

    /// What is on the board.
    pub(crate) fn showing(&self) -> Showing {
        let tried = self.tried.iter().flatten().filter_map(|step| step.as_move()).collect();
        Showing { steps: self.shown as u32, tried, comment: None }
    }

    /// Puts that on the board, as far as it can be played.
    pub(crate) fn go_to(&mut self, showing: &Showing) {
        self.shown = self.played.len().min(showing.steps as usize);
        let tried = Vec::from_iter(showing.tried.iter().copied().map(Step::Move));
        self.tried = (!tried.is_empty()).then_some(tried);
        self.show();
    }

    pub(super) fn act(&mut self, action: Action) -> Action {
        match action {
            Action::Board(gesture) => return self.field.act(gesture),
            Action::Play(text) | Action::PlayTyped(text) => match self.field.check(&text) {
                Ok(notation) => {
                    self.tried.get_or_insert_default().extend(notation.parse().map(Step::Move))
                }
                Err(reason) => return Action::refuse(reason),
            },
            Action::Screen(Command::Step(by)) => {
                self.shown = stepped(self.shown, by, self.played.len() + 1);
            }
            Action::Screen(Command::Select(shown)) => self.shown = shown.min(self.played.len()),
            Action::Screen(Command::Try) => self.tried = Some(Vec::new()),
            Action::Screen(Command::Undo) if self.tried.as_mut().and_then(Vec::pop).is_some() => {}
            Action::Screen(Command::Undo | Command::Reset) => self.tried = None,
            _ => {}
        }
        self.show();
        Action::Nothing
    }

    fn show(&mut self) {
        let main = self.played.iter().take(self.shown).map(|played| played.step);
        let steps: Vec<_> = main.chain(self.tried.iter().flatten().copied()).collect();
        self.field.follow(&steps, |position| Stance {
            seat: position.to_move(),
            why_cannot_move: position
                .to_move()
                .is_none()
                .then(|| "the game is over here; step back first".to_owned()),
            ..Stance::default()
        });
    }
}
