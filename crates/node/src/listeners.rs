//! The clients that follow events.

use std::collections::BTreeMap;

use benben_model::Event;
use benben_protocol::{GameId, Millis};

use crate::barrier::Scope;
use crate::game::{Game, Subject};
use crate::outbox::Outbox;
use crate::{ClientId, Output};

/// A client makes calls on each change of the lobby, and any peer can change it.
const LOBBY_PAUSE: Millis = Millis(250);

#[derive(Debug, Default)]
pub(crate) struct Listeners {
    /// The one game that each follows, if not all.
    clients: BTreeMap<ClientId, Option<GameId>>,
    is_lobby_untold: bool,
    lobby_pause_until: Millis,
}

impl Listeners {
    pub(crate) fn add(&mut self, client: ClientId, game: Option<GameId>) {
        self.clients.insert(client, game);
    }

    pub(crate) fn remove(&mut self, client: ClientId) {
        self.clients.remove(&client);
    }

    /// Those who followed a game follow the one that has replaced it.
    pub(crate) fn redirect(&mut self, old: GameId, new: GameId) {
        for game in self.clients.values_mut().filter(|game| **game == Some(old)) {
            *game = Some(new);
        }
    }

    pub(crate) fn any_follow(&self, game: Option<GameId>) -> bool {
        self.following(game).next().is_some()
    }

    /// Tells those who follow a game, or everyone.
    pub(crate) fn tell(&self, game: Option<GameId>, event: Event, out: &mut Outbox) {
        let clients: Vec<_> = self.following(game).collect();
        if !clients.is_empty() {
            out.emit(game.map_or(Scope::Settings, Scope::Game), Output::Event(clients, event));
        }
    }

    /// Tells those who follow a game of something that may rest on other games too.
    pub(crate) fn tell_after_all(&self, game: GameId, event: Event, out: &mut Outbox) {
        if self.any_follow(Some(game)) {
            out.emit(Scope::Everything, Output::Event(self.following(Some(game)).collect(), event));
        }
    }

    pub(crate) fn notice(&self, id: Option<GameId>, message: String, out: &mut Outbox) {
        self.tell(id, Event::Notice { id, message }, out);
    }

    /// Tells the player once, and keeps the warning with the game.
    pub(crate) fn warn(&self, game: &mut Game, subject: Subject, message: &str, out: &mut Outbox) {
        if game.warn(subject, message) {
            self.notice(Some(game.id()), message.to_owned(), out);
        }
    }

    pub(crate) fn note_lobby_change(&mut self) {
        self.is_lobby_untold = !self.clients.is_empty();
    }

    pub(crate) fn next_wake(&self) -> Option<Millis> {
        self.is_lobby_untold.then_some(self.lobby_pause_until)
    }

    pub(crate) fn handle_time(&mut self, out: &mut Outbox, now: Millis) {
        if self.is_lobby_untold && self.lobby_pause_until <= now {
            self.is_lobby_untold = false;
            self.lobby_pause_until = now + LOBBY_PAUSE;
            self.tell(None, Event::Lobby, out);
        }
    }

    fn following(&self, game: Option<GameId>) -> impl Iterator<Item = ClientId> {
        let fits = move |only: Option<GameId>| only.is_none() || game.is_none() || only == game;
        self.clients.iter().filter(move |(_, only)| fits(**only)).map(|(&client, _)| client)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::commit;

    #[test]
    fn a_storm_in_the_lobby_is_four_events_a_second_and_the_last_change_is_told() {
        let (mut listeners, mut out) = (Listeners::default(), Outbox::default());
        listeners.add(ClientId(1), None);
        for now in (0..1000).map(Millis) {
            listeners.note_lobby_change();
            listeners.handle_time(&mut out, now);
        }
        assert_eq!(commit(&mut out, &mut Default::default()).len(), 4);
        assert_eq!(listeners.next_wake(), Some(Millis(1000)));
    }

    #[test]
    fn a_listener_goes_with_its_game() {
        let (mut listeners, [old, new]) = (Listeners::default(), [1, 2].map(|it| GameId([it; 32])));
        listeners.add(ClientId(1), Some(old));
        listeners.redirect(old, new);
        assert!(listeners.any_follow(Some(new)) && !listeners.any_follow(Some(old)));
    }
}
