//! The clients that follow events.

use std::sync::Arc;

use benben_api::call::{self, Response};
use benben_api::{Event, Failure};
use benben_protocol::GameId;
use benben_protocol::entry::{Body, Verified};
use tokio::sync::mpsc;

use super::Engine;
use crate::control::{failure_line, line};

pub(crate) type Lines = mpsc::Sender<Arc<str>>;

#[derive(Debug)]
struct Listener {
    /// The one game that it follows, if not all.
    game: Option<GameId>,
    lines: Lines,
}

impl Listener {
    fn follows(&self, game: Option<GameId>) -> bool {
        self.game.is_none() || game.is_none() || self.game == game
    }
}

#[derive(Debug, Default)]
pub(super) struct Listeners(Vec<Listener>);

impl Listeners {
    pub(super) fn any_follow(&self, game: Option<GameId>) -> bool {
        self.0.iter().any(|listener| listener.follows(game))
    }

    /// A listener that has gone or has fallen behind is dropped.
    pub(super) fn tell(&mut self, game: Option<GameId>, event: &Event) {
        if self.any_follow(game) {
            let text: Arc<str> = line(event).into();
            self.0.retain(|listener| {
                !listener.follows(game) || listener.lines.try_send(text.clone()).is_ok()
            });
        }
    }

    pub(super) fn forget_closed(&mut self) {
        self.0.retain(|listener| !listener.lines.is_closed());
    }
}

impl Engine {
    pub(super) fn add_listener(&mut self, call: &call::Events, lines: Lines) {
        self.prepare_for_client();
        match self.opening_events(call) {
            Ok((game, text)) => {
                let _ = lines.try_send(text.into());
                self.listeners.0.push(Listener { game, lines });
            }
            Err(failure) => drop(lines.try_send(failure_line(failure).into())),
        }
    }

    fn opening_events(&mut self, call: &call::Events) -> Result<(Option<GameId>, String), Failure> {
        let is_single = call.single || call.id.is_some();
        let only = is_single.then(|| self.find(call.id.as_deref(), &[])).transpose()?;
        let mut text = line(&Response::Ok(()));
        for id in only.map_or_else(|| self.games.ids(|game| game.is_live()), |id| vec![id]) {
            text += &line(&Event::Game(Box::new(self.view(id)?)));
        }
        Ok((only, text + &line(&Event::Ready)))
    }

    pub(super) fn show_change(&mut self, id: GameId) {
        if let Some(game) = self.games.get(id).filter(|_| self.listeners.any_follow(Some(id))) {
            self.listeners.tell(Some(id), &Event::Game(Box::new(game.view(self.now))));
        }
    }

    pub(super) fn show_chat(&mut self, id: GameId, entry: &Verified) {
        if matches!(entry.body, Body::Chat(_))
            && self.listeners.any_follow(Some(id))
            && let Some(chat) = self.games.get(id).and_then(|game| game.chat_line(entry))
        {
            self.listeners.tell(Some(id), &Event::Chat(Box::new(chat)));
        }
    }

    pub(super) fn notice(&mut self, id: GameId, message: String) {
        self.listeners.tell(Some(id), &Event::Notice { id: Some(id), message });
    }

    /// Tells the player once, and keeps the warning with the game.
    pub(super) fn warn(&mut self, id: GameId, message: String) {
        if self.games.note(id).is_some_and(|game| game.warn(message.clone())) {
            self.games.change(id);
            self.notice(id, message);
        }
    }
}
