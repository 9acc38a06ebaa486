//! A game in the daemon: its waiting room, its board and its result.

mod chat;
mod commands;
mod panel;
mod room;

use std::time::Duration;

use benben_api::{GameView, call, titled};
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
use crate::world::{News, World};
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
struct Live<'a> {
    world: &'a World,
    view: &'a GameView,
    field: &'a Playfield,
}

impl Game {
    pub(super) fn new(id: GameId) -> Self {
        Self { id, field: None, hint: None }
    }

    fn live<'a>(&'a self, world: &'a World) -> Option<Live<'a>> {
        Some(Live { world, view: world.game(self.id)?, field: &self.field.as_ref()?.0 })
    }
}

impl Live<'_> {
    fn id(&self) -> Option<String> {
        Some(self.view.id.to_string())
    }

    fn has_begun(&self) -> bool {
        !matches!(self.view.position.status, Status::Open | Status::Cancelled)
    }

    /// Sends a move. With `ply` it stands only on the board that the player saw.
    fn play(&self, text: String, ply: Option<u32>) -> Action {
        let loses = self.field.position().needs_confirmation(&text) && barred(self.view).is_none();
        let ply = if loses { Some(self.view.position.ply) } else { ply };
        let send =
            Action::send(call::Move { id: self.id(), text, ply, yes: loses, receipt: false });
        match loses {
            true => Dialog::confirm("Pass?", "Passing now loses the game.", "Pass, and lose", send)
                .into(),
            false => send,
        }
    }
}

/// Why the person here may not move now, if they may not.
fn barred(view: &GameView) -> Option<String> {
    match view.position.to_move {
        _ if view.contestable => None,
        None => Some("the game is over".to_owned()),
        Some(seat) if view.my_seats.contains(seat) => None,
        Some(_) if view.my_seats.is_empty() => Some("you are watching this game".to_owned()),
        Some(seat) => Some(format!("it is not your turn: {} is to move", view.name(seat))),
    }
}

impl Screen for Game {
    fn title(&self, world: &World) -> String {
        let Some(view) = world.game(self.id) else { return self.id.short() };
        let label = view.label.as_ref().map(|label| format!(" · {label}")).unwrap_or_default();
        format!("{} · {}{label}", titled(view.game.as_str()), self.id.short())
    }

    fn keys(&self, world: &World) -> Vec<Binding> {
        let mut keys = match self.live(world) {
            Some(live) if live.has_begun() => commands::keys(live),
            Some(live) => room::keys(live),
            None => Vec::new(),
        };
        let next = world.waiting().find(|brief| brief.id != self.id);
        keys.extend(next.map(|brief| {
            bind('g', "next game that waits on you", Action::Replace(Route::Game(brief.id)))
        }));
        keys.push(bind('H', "home", Route::Home));
        keys
    }

    fn draw(&self, world: &World, canvas: &mut Canvas, area: Rect) {
        match self.live(world) {
            Some(live) if live.has_begun() => panel::draw(live, canvas, area),
            Some(live) => room::draw(live, canvas, area),
            None => chrome::message(
                canvas,
                chrome::page(area)[1],
                world,
                "Opening the game…",
                theme::QUIET,
            ),
        }
    }

    fn act(&mut self, world: &World, action: Action) -> Action {
        let Some(live) = self.live(world) else { return Action::Nothing };
        let ply = live.view.position.ply;
        match action {
            Action::Play(text) => match live.field.check(&text) {
                Ok(notation) => live.play(notation, Some(ply)),
                Err(reason) => Action::refuse(reason),
            },
            // Typing may run ahead of the screen, so the daemon alone judges these.
            Action::PlayTyped(text) => live.play(text, None),
            Action::Board(gesture) => {
                self.field.as_mut().map(|(field, _)| field.act(gesture)).unwrap_or_default()
            }
            Action::Screen(Command::Transcript) => chat::transcript(live),
            Action::Screen(Command::Hint) => {
                let hinted = move |text| Command::Hinted { ply, text }.into();
                Action::inform("Thinking…").then(Request::new(call::Hint { id: live.id() }, hinted))
            }
            Action::Screen(Command::Hinted { ply: asked, text }) if asked == ply => {
                let words = format!("Hint: {text}");
                self.hint = Some((ply, text));
                self.sync(world);
                Action::inform(words)
            }
            _ => Action::Nothing,
        }
    }

    fn sync(&mut self, world: &World) {
        let Some(view) = world.game(self.id) else { return };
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
        let pointed = chat::recent(world, view).chain(hint.map(|(_, text)| text.as_str()));
        let pointed = pointed.collect::<Vec<_>>().join(" ");
        field.follow(&steps, |_| Stance {
            seat: view.my_seat,
            barred: barred(view),
            pointed,
            is_quiz: false,
        });
    }

    fn needs(&self) -> Action {
        let (game, id) = (self.id, Some(self.id.to_string()));
        let tickets = call::Tickets { id: id.clone() };
        let show = Request::new(call::Show { id: id.clone() }, move |view| {
            let is_open = view.position.status == Status::Open;
            let tickets = is_open.then(|| Action::fetch(tickets.clone(), News::Tickets));
            Action::from(News::Game(Box::new(view))).then(tickets.unwrap_or_default())
        });
        Action::All(vec![
            show.in_background().into(),
            Action::fetch(call::Chat { id, ..Default::default() }, move |lines| {
                News::Chat(game, lines)
            }),
            Action::fetch(call::Challenges {}, News::Challenges),
        ])
    }

    /// When the running clock next shows another second.
    fn wake_in(&self, world: &World) -> Option<Duration> {
        let clocks = world.game(self.id)?.clocks.as_ref().filter(|clocks| !clocks.paused)?;
        let left = world.time_left(self.id, clocks.running?)?;
        Some(Duration::from_millis(left.0.checked_sub(1)? % 1000 + 1))
    }
}
