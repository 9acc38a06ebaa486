//! A game in the node: its waiting room, its board and its result.

pub mod chat;
mod play;
pub mod room;
pub mod roster;
pub mod status;

use benben_model::standing::why_cannot_move;
use benben_model::view::OpenGame;
use benben_model::{GameView, call, game_title};
use benben_protocol::entry::Step;
use benben_protocol::{GameId, Millis, Status};

use super::{Command, Route, tournament};
use crate::boards::Stance;
use crate::{Action, Controls, Dialog, Playfield, Request, State, Update, Verb};

/// The screen of one game.
pub struct Game {
    id: GameId,
    /// The board and the number of seats that it is for, once the node has described the game.
    field: Option<(Playfield, usize)>,
    /// The last hint, and the ply that it is for.
    hint: Option<(u32, String)>,
}

/// A game with all that is needed to show it.
#[derive(Clone, Copy)]
pub struct GameContext<'a> {
    /// What the node has said.
    pub state: &'a State,
    /// The game.
    pub view: &'a GameView,
    /// Its board.
    pub field: &'a Playfield,
}

impl GameContext<'_> {
    /// Whether there is a board to show, and not a waiting room.
    pub fn has_begun(&self) -> bool {
        !matches!(self.view.position.status, Status::Open | Status::Cancelled)
    }

    /// Whether a move can still be made.
    pub fn is_in_play(&self) -> bool {
        self.view.position.to_move.is_some() || self.view.contestable
    }

    /// All that can be done now.
    pub fn controls(&self) -> Controls {
        let mut controls =
            if self.has_begun() { play::controls(*self) } else { room::controls(*self) };
        if let Some(next) = self.state.waiting().find(|brief| brief.id != self.view.id) {
            controls.add(Verb::NextWaiting, Action::Replace(Route::Game(next.id)));
        }
        if let Some(event) = tournament::of_game(self.state, self.view.id) {
            controls.add(Verb::OpenTournament, Action::Replace(Route::Tournament(event.id)));
        }
        controls
    }

    fn id(&self) -> Option<String> {
        Some(self.view.id.to_string())
    }

    /// The game in which play has gone on, if the node holds it.
    fn successor(&self) -> Option<GameId> {
        let next = self.view.successor?;
        self.state.briefs.iter().any(|brief| brief.id == next).then_some(next)
    }

    /// The challenge that follows on from this game.
    fn rematch(&self) -> Option<&OpenGame> {
        self.state.challenges.iter().find(|offer| offer.follows == Some(self.view.id))
    }

    /// The name of another player whose time has run out.
    fn late(&self) -> Option<String> {
        let view = self.view;
        let seat = view.position.to_move.filter(|&seat| !view.my_seats.contains(seat))?;
        let is_late =
            self.state.time_left(view.id, seat)? == Millis::ZERO && view.my_seat.is_some();
        is_late.then(|| view.name(seat))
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

impl Game {
    pub(super) fn new(id: GameId) -> Self {
        Self { id, field: None, hint: None }
    }

    /// Which game it is.
    pub fn id(&self) -> GameId {
        self.id
    }

    /// The game, once the node has described it.
    pub fn context<'a>(&'a self, state: &'a State) -> Option<GameContext<'a>> {
        Some(GameContext { state, view: state.game(self.id)?, field: self.field()? })
    }

    pub(super) fn field(&self) -> Option<&Playfield> {
        self.field.as_ref().map(|(field, _)| field)
    }

    pub(super) fn title(&self, state: &State) -> String {
        let Some(view) = state.game(self.id) else { return self.id.short() };
        let label = view.label.as_ref().map(|label| format!(" · {label}")).unwrap_or_default();
        format!("{} · {}{label}", game_title(view.game.as_str()), self.id.short())
    }

    pub(super) fn act(&mut self, state: &State, action: Action) -> Action {
        let Some(game) = self.context(state) else { return Action::Nothing };
        let (id, ply) = (self.id, game.view.position.ply);
        match action {
            Action::Play(text) => match game.field.check(&text) {
                Ok(notation) => game.play(notation, Some(ply)),
                Err(reason) => Action::refuse(reason),
            },
            // Typing may run ahead of the screen, so the node alone judges these.
            Action::PlayTyped(text) => game.play(text, None),
            Action::Board(gesture) => {
                self.field.as_mut().map(|(field, _)| field.act(gesture)).unwrap_or_default()
            }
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

    pub(super) fn sync(&mut self, state: &State) {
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

    pub(super) fn needs(&self) -> Action {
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

    /// When the running clock next shows another second.
    pub(super) fn wake_in(&self, state: &State) -> Option<Millis> {
        let clocks = state.game(self.id)?.clocks.as_ref().filter(|clocks| !clocks.paused)?;
        let left = state.time_left(self.id, clocks.running?)?;
        Some(Millis(left.0.checked_sub(1)? % 1000 + 1))
    }
}
