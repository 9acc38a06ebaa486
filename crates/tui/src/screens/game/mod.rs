//! A game in the daemon: its waiting room, its board and its result.

mod chat;
mod commands;
mod panel;
mod room;

use std::time::Duration;

use benben_api::{GameView, call, game_title};
use benben_model::standing::why_cannot_move;
use benben_protocol::entry::Step;
use benben_protocol::{GameId, Status};
use ratatui::layout::Rect;

use super::{Command, Route, Screen};
use crate::action::{Action, Request};
use crate::boards::Stance;
use crate::canvas::Canvas;
use crate::dialog::Dialog;
use crate::keys::{Binding, bind};
use crate::playfield::Playfield;
use crate::state::{DaemonState, Update};
use crate::{chrome, theme};

pub(super) struct Game {
    id: GameId,
    /// The board and the number of seats that it is for, once the daemon has described the game.
    field: Option<(Playfield, usize)>,
    /// The last hint, and the ply that it is for.
    hint: Option<(u32, String)>,
}

/// A game with all that is needed to show it.
#[derive(Clone, Copy)]
struct GameContext<'a> {
    state: &'a DaemonState,
    view: &'a GameView,
    field: &'a Playfield,
}

impl Game {
    pub(super) fn new(id: GameId) -> Self {
        Self { id, field: None, hint: None }
    }

    fn context<'a>(&'a self, state: &'a DaemonState) -> Option<GameContext<'a>> {
        Some(GameContext { state, view: state.game(self.id)?, field: &self.field.as_ref()?.0 })
    }
}

impl GameContext<'_> {
    fn id(&self) -> Option<String> {
        Some(self.view.id.to_string())
    }

    fn has_begun(&self) -> bool {
        !matches!(self.view.position.status, Status::Open | Status::Cancelled)
    }

    /// Sends a move. With `ply` it stands only on the board that the player saw.
    fn play(&self, text: String, ply: Option<u32>) -> Action {
        let loses =
            self.field.position().needs_confirmation(&text) && why_cannot_move(self.view).is_none();
        let ply = if loses { Some(self.view.position.ply) } else { ply };
        let send =
            Action::send(call::Move { id: self.id(), text, ply, yes: loses, receipt: false });
        if loses {
            Dialog::confirm("Pass?", "Passing now loses the game.", "Pass, and lose", send).into()
        } else {
            send
        }
    }
}

/// A call about an offer that has been replaced is answered with the game that took its place.
fn follow(asked: GameId, answer: &GameView) -> Action {
    if answer.id == asked { Action::Nothing } else { Update::Replaced(asked, answer.id).into() }
}

impl Screen for Game {
    fn title(&self, state: &DaemonState) -> String {
        let Some(view) = state.game(self.id) else { return self.id.short() };
        let label = view.label.as_ref().map(|label| format!(" · {label}")).unwrap_or_default();
        format!("{} · {}{label}", game_title(view.game.as_str()), self.id.short())
    }

    fn keys(&self, state: &DaemonState) -> Vec<Binding> {
        let mut keys = match self.context(state) {
            Some(game) if game.has_begun() => commands::keys(game),
            Some(game) => room::keys(game),
            None => Vec::new(),
        };
        let next = state.waiting().find(|brief| brief.id != self.id);
        keys.extend(next.map(|brief| {
            bind('g', "next game that waits on you", Action::Replace(Route::Game(brief.id)))
        }));
        keys.push(bind('H', "home", Route::Home));
        keys
    }

    fn draw(&self, state: &DaemonState, canvas: &mut Canvas, area: Rect) {
        match self.context(state) {
            Some(game) if game.has_begun() => panel::draw(game, canvas, area),
            Some(game) => room::draw(game, canvas, area),
            None => chrome::message(
                canvas,
                chrome::page(area)[1],
                state,
                "Opening the game…",
                theme::QUIET,
            ),
        }
    }

    fn act(&mut self, state: &DaemonState, action: Action) -> Action {
        let Some(game) = self.context(state) else { return Action::Nothing };
        let (id, ply) = (self.id, game.view.position.ply);
        match action {
            Action::Play(text) => match game.field.check(&text) {
                Ok(notation) => game.play(notation, Some(ply)),
                Err(reason) => Action::refuse(reason),
            },
            // Typing may run ahead of the screen, so the daemon alone judges these.
            Action::PlayTyped(text) => game.play(text, None),
            Action::Board(gesture) => {
                self.field.as_mut().map(|(field, _)| field.act(gesture)).unwrap_or_default()
            }
            Action::Screen(Command::Transcript) => chat::transcript(game),
            Action::Screen(Command::Hint) => {
                let hinted = move |text| Command::Hinted { id, ply, text }.into();
                Action::inform("Thinking…").then(Request::new(call::Hint { id: game.id() }, hinted))
            }
            Action::Screen(Command::Hinted { id: of, ply: at, text }) if (of, at) == (id, ply) => {
                let words = format!("Hint: {text}");
                self.hint = Some((ply, text));
                self.sync(state);
                Action::inform(words)
            }
            _ => Action::Nothing,
        }
    }

    fn sync(&mut self, state: &DaemonState) {
        let Some(view) = state.game(self.id) else { return };
        // A waiting room may start with fewer seats than it offered.
        if self.field.as_ref().is_none_or(|&(_, seats)| seats != view.players.len()) {
            let field = view.setup().ok().and_then(|setup| Playfield::new(setup.start()).ok());
            self.field = field.map(|field| (field, view.players.len()));
        }
        let Some((field, _)) = &mut self.field else { return };
        let mut steps = view.steps();
        // A timeout is contested by moving on the board as it stood before.
        steps.pop_if(|last| view.contestable && matches!(last, Step::Leave(_)));
        let hint = self.hint.as_ref().filter(|(ply, _)| *ply == view.position.ply);
        let pointed = chat::recent(state, view).chain(hint.map(|(_, text)| text.as_str()));
        let pointed = pointed.collect::<Vec<_>>().join(" ");
        field.follow(&steps, |_| Stance {
            seat: view.my_seat,
            why_cannot_move: why_cannot_move(view),
            pointed,
            is_quiz: false,
        });
    }

    fn redirect(&self, state: &DaemonState) -> Option<Route> {
        state.replacement(self.id).map(Route::Game)
    }

    fn needs(&self) -> Action {
        let (game, id) = (self.id, Some(self.id.to_string()));
        let tickets = call::Tickets { id: id.clone() };
        let show = Request::new(call::Show { id: id.clone() }, move |view| {
            let is_open = view.position.status == Status::Open;
            let followed = follow(game, &view);
            let tickets = is_open.then(|| Action::fetch(tickets.clone(), Update::Tickets));
            Action::from(Update::Game(Box::new(view)))
                .then(tickets.unwrap_or_default())
                .then(followed)
        });
        Action::All(vec![
            show.in_background().into(),
            Action::fetch(call::Chat { id, ..Default::default() }, move |lines| {
                Update::Chat(game, lines)
            }),
        ])
    }

    fn listings(&self) -> Action {
        Action::fetch(call::Challenges {}, Update::Challenges)
    }

    /// When the running clock next shows another second.
    fn wake_in(&self, state: &DaemonState) -> Option<Duration> {
        let clocks = state.game(self.id)?.clocks.as_ref().filter(|clocks| !clocks.paused)?;
        let left = state.time_left(self.id, clocks.running?)?;
        Some(Duration::from_millis(left.0.checked_sub(1)? % 1000 + 1))
    }
}
