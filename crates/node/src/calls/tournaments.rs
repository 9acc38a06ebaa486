//! Finding and showing events, and a player's part in one.

use benben_event::Charter;
use benben_model::call::{self, Call};
use benben_model::view::GameBrief;
use benben_model::{Code, Event, Failure, TournamentStatus, TournamentView};
use benben_protocol::{GameId, PlayerKey};

use super::reply;
use crate::barrier::Scope;
use crate::directory::AddressBook;
use crate::game::Game;
use crate::games::not_held;
use crate::tournaments::Hall;
use crate::waiting::{Act, Order, Outcome, Step};
use crate::{Archive, Node, lookup};

/// Whether a line in the list of games is an event's hall.
pub(super) fn is_hall(brief: &GameBrief) -> bool {
    brief.players.first().and_then(|seated| seated.key.as_ref()).is_some_and(Charter::is_mark)
}

/// Calls.
impl<A: Archive> Node<A> {
    /// Whether a call may mean an event that is no longer in memory.
    pub(super) fn needs_past_tournaments(&self, call: &Call) -> bool {
        match call {
            Call::Tournaments(_) => true,
            Call::Tournament(call::Tournament { id })
            | Call::ExportTournament(call::ExportTournament { id }) => {
                id.is_none() && !self.games.live().any(Game::is_hall)
            }
            _ => false,
        }
    }

    pub(super) fn list_tournaments(&mut self, history: &[GameBrief]) -> Outcome {
        let halls = history.iter().filter(|brief| is_hall(brief));
        let mut views =
            Vec::from_iter(halls.filter_map(|it| self.hall(it.id).ok().map(Hall::view)));
        views.sort_by_key(|view| view.status == TournamentStatus::Finished);
        reply(Scope::Everything, views)
    }

    pub(super) fn show_tournament(&mut self, id: GameId) -> Outcome {
        // A board's note rests on its game.
        reply(Scope::Everything, Box::new(self.hall(id)?.view()))
    }

    pub(super) fn export_tournament(&mut self, id: GameId) -> Outcome {
        reply(Scope::Game(id), benben_event::document::write(self.hall(id)?.tournament()))
    }

    pub(super) fn withdraw(&mut self, call: call::Withdraw) -> Outcome {
        let (id, me) = (self.find_tournament(call.id.as_deref(), &[])?, self.me.key());
        let hall = self.hall(id)?;
        let key = call.who.map_or(Ok(me), |who| hall.find(&who))?;
        if key != me || hall.game.is_hosted_here() {
            return self.order(id, Order::Withdraw(key));
        }
        if hall.game.is_over() || !hall.game.has_applicant(me) {
            let message = "you are not playing in that event, or it is over";
            return Err(Failure::new(Code::REFUSED, message));
        }
        self.act(id, Act::Leave, Step::ShowTournament(id))
    }

    /// The event with an id. With none, it is the only one that is going on, or else the latest.
    pub(super) fn find_tournament(
        &mut self,
        id: Option<&str>,
        history: &[GameBrief],
    ) -> Result<GameId, Failure> {
        let past = history.iter().find(|brief| is_hall(brief)).map(|brief| brief.id);
        let id = lookup::find_hall(id, past, &self.games, &mut self.archive)?;
        self.hall(id)?;
        self.attend(id);
        Ok(id)
    }

    pub(crate) fn hall(&mut self, id: GameId) -> Result<Hall<'_>, Failure> {
        if self.games.get(id).is_none() {
            self.open(id)?;
        }
        let Self { games, tournaments, me, own_addresses: own, peers, .. } = self;
        let game = games.get(id).ok_or_else(|| not_held(id))?;
        let followed = tournaments.follow(game.table())?;
        Ok(Hall { game, followed, games, book: AddressBook { me: me.key(), own, peers } })
    }

    /// The events that a new listener is told of.
    pub(super) fn live_tournaments(&mut self, only: Option<GameId>) -> Vec<TournamentView> {
        let is_wanted = |game: &Game| only.map_or(game.is_live(), |id| id == game.id());
        let ids = self.games.ids(|game| game.is_hall() && is_wanted(game));
        ids.into_iter().filter_map(|id| self.hall(id).ok().map(Hall::view)).collect()
    }
}

/// What follows from a change.
impl<A: Archive> Node<A> {
    /// Follows a change in a hall, or in a game that an event has scheduled.
    pub(crate) fn review_tournament_of(&mut self, game: GameId) {
        let is_hall = self.games.get(game).is_some_and(Game::is_hall);
        let Some(id) = is_hall.then_some(game).or_else(|| self.tournaments.of_game(game)) else {
            return;
        };
        let Ok(hall) = self.hall(id) else { return };
        let (host, is_live) = (hall.game.ledger().host(), hall.game.is_live());
        // What fails for now, as while a restarted node asks its peers, is tried at the next change.
        if host == self.me.key() {
            let _ = self.keep_tournament_up(id);
        } else if is_hall && is_live {
            let _ = self.review_own_boards(id, host);
        }
        let Ok(view) = self.hall(id).map(Hall::view) else { return };
        if self.tournaments.is_news(&view) && is_live {
            // The view may rest on the hall and on every board's game.
            self.listeners.tell_after_all(id, Event::Tournament(Box::new(view)), &mut self.out);
        }
    }

    /// Puts the game that waits for this player among their challenges, and takes out the others.
    fn review_own_boards(&mut self, id: GameId, organiser: PlayerKey) -> Option<()> {
        let hall = self.hall(id).ok()?;
        let me = hall.tournament().find(hall.book.me)?;
        let mine = || hall.tournament().boards().filter(|board| board.seats.contains(&me));
        let decided = Vec::from_iter(mine().filter(|it| it.decision.is_some()).map(|it| it.game));
        let due = mine().find(|board| board.decision.is_none()).and_then(|it| hall.challenge(it));
        for game in decided {
            self.challenges.withdraw(game, organiser, &mut self.out);
        }
        let listing = due?;
        if self.games.get(listing.id).is_none() && self.try_open(listing.id).ok()?.is_none() {
            self.answer_challenge(organiser, listing);
        }
        Some(())
    }
}
