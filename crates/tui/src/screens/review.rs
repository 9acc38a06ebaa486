//! Stepping through a game, and trying other moves from any point.

use benben_api::{Failure, GameView, call, game_title};
use benben_protocol::Status;
use benben_protocol::entry::Step;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::Rect;

use super::{Command, Screen};
use crate::action::Action;
use crate::boards::Stance;
use crate::canvas::Canvas;
use crate::dialog::{Dialog, Page};
use crate::keys::{self, Binding, bind};
use crate::move_list::MoveList;
use crate::playfield::{self, Played, Playfield};
use crate::roster::Roster;
use crate::state::DaemonState;
use crate::{chrome, offers, text, theme};

pub(super) struct Review {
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

    /// The moves on the board, unless a player has left on the way: an offer's opening cannot say so.
    fn opening(&self) -> Option<Vec<String>> {
        let moves = self.field.played().iter().map(|played| played.step.as_move());
        moves.map(|word| word.map(|word| word.to_string())).collect()
    }

    fn play_on(&self) -> Option<Binding> {
        let seat = self.field.position().to_move()?;
        let new = call::New {
            game: self.view.game.to_string(),
            players: Some(self.view.players.len()),
            options: self.view.options.clone().into_iter().collect(),
            seat: Some(seat.to_string()),
            opening: self.opening()?,
            ..call::New::default()
        };
        let question = "A new game starts from this position, with you on turn.";
        Some(bind('b', "play on against the computer", offers::level_menu(question, &new)))
    }

    fn verdict(&self) -> Vec<String> {
        let headline = match self.view.grade {
            None if self.view.position.status == Status::Playing => {
                "The game is unfinished.".to_owned()
            }
            _ => self.view.headline(),
        };
        [headline].into_iter().chain(self.view.basis()).collect()
    }

    fn place(&self) -> String {
        let count =
            |played: &[Played]| played.iter().filter_map(|played| played.step.as_move()).count();
        let (here, all) = (count(&self.played[..self.shown]), count(&self.played));
        match &self.tried {
            Some(_) => format!("Trying from move {here}"),
            None => format!("Move {here} of {all}"),
        }
    }
}

impl Screen for Review {
    fn title(&self, _: &DaemonState) -> String {
        format!("Review · {} · {}", game_title(self.view.game.as_str()), self.view.id.short())
    }

    fn keys(&self, state: &DaemonState) -> Vec<Binding> {
        let mut keys = match self.tried {
            Some(_) => self.field.keys([
                bind('u', "undo", Command::Undo).or(KeyCode::Backspace),
                bind('g', "the game", Command::Reset).or(KeyCode::Esc),
            ]),
            None => vec![
                keys::left_right("step", Command::Step),
                keys::enter("try a move", Command::Try),
                Binding::new(KeyCode::Home, "first", Command::Select(0)),
                Binding::new(KeyCode::End, "last", Command::Select(self.played.len())),
                playfield::type_key(),
                keys::up_down("step, or ten at a time with PgUp and PgDn", Command::Step),
            ],
        };
        keys.push(bind(
            'v',
            "the whole verdict",
            Dialog::Page(Page::new("Verdict", self.verdict())),
        ));
        keys.extend(self.play_on());
        keys.push(self.field.rules_key(state.look, offers::settings(&self.view)));
        keys
    }

    fn draw(&self, state: &DaemonState, canvas: &mut Canvas, area: Rect) {
        let (panes, board) = (self.field.draw(canvas, area), self.field.board.as_ref());
        let verdict = self.verdict();
        let mut left = panes.side;
        for (line, style) in verdict.iter().zip([theme::STRONG, theme::QUIET]) {
            left = canvas.paragraph(left, line, style);
        }
        let to_move = self.field.position().to_move();
        let left = Roster { view: &self.view, board, to_move, state: None }.draw(canvas, left);
        let left = canvas.skip(left);
        let left = canvas.lines(left, board.aside(left.width));
        let left = canvas.heading(left, &self.place());
        let list = match self.tried {
            Some(_) => {
                let played = self.field.played();
                MoveList {
                    view: &self.view,
                    board,
                    played,
                    shown: played.len(),
                    click: |_| Action::Nothing,
                }
            }
            None => MoveList {
                view: &self.view,
                board,
                played: &self.played,
                shown: self.shown,
                click: |shown| Command::Select(shown).into(),
            },
        };
        list.draw(canvas, left);
        let words = match (&self.tried, self.field.position().ending()) {
            (Some(_), Some(ending)) => format!("That ends the game: {ending}."),
            (Some(_), None) => board.prompt(),
            (None, _) => {
                "Step with the arrows. To try another move, click the board or press Enter."
                    .to_owned()
            }
        };
        chrome::message(canvas, panes.message, state, &words, theme::PLAIN);
    }

    fn act(&mut self, _: &DaemonState, action: Action) -> Action {
        match action {
            Action::Board(gesture) => return self.field.act(gesture),
            Action::Play(text) | Action::PlayTyped(text) => match self.field.check(&text) {
                Ok(notation) => {
                    self.tried.get_or_insert_default().extend(notation.parse().map(Step::Move))
                }
                Err(reason) => return Action::refuse(reason),
            },
            Action::Screen(Command::Step(by)) => {
                self.shown = text::stepped(self.shown, by, self.played.len() + 1);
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
}
