//! Getting into a game, and out again before it starts.

use benben_api::{Code, Failure, GameView, call};
use benben_protocol::table::{Applicant, Refused};
use benben_protocol::{GameId, Millis, Status, Ticket};
use benben_rules::Seat;
use benben_store::Shelf;

use super::offering::guest;
use crate::engine::Engine;
use crate::engine::game::Game;
use crate::engine::lookup::Prefix;
use crate::engine::search::SEARCH_TIME;
use crate::engine::waiting::{Outcome, wait};

const CATCH_UP_PATIENCE: Millis = Millis::seconds(20);
const HOST_PATIENCE: Millis = Millis::seconds(3);

impl Engine {
    pub(super) fn join(&mut self, call: call::Join) -> Outcome<GameView> {
        let fetching = match Prefix::parse(&call.ticket) {
            Some(_) => self.fetch_by_id(call.ticket.clone())?,
            None => self.fetch(call.ticket.parse()?)?,
        };
        fetching.then(self, move |engine, id| match call.watch {
            true => engine.view(id).map(Into::into),
            false => engine.ask_for_seats(id, &call),
        })
    }

    fn fetch_by_id(&mut self, text: String) -> Outcome<GameId> {
        let refreshing = match self.find_listing(&text) {
            Ok(_) => ().into(),
            Err(_) => self.refresh_lobby()?,
        };
        refreshing.then(self, move |engine, ()| {
            let (listing, held) = (engine.find_listing(&text), engine.find(Some(&text), &[]));
            match (listing.map(|listing| listing.ticket), held) {
                (Ok(Some(ticket)), _) => engine.fetch(ticket),
                (_, Ok(id)) => Ok(id.into()),
                (Ok(None), Err(_)) => Err(Failure::new(
                    Code::NEEDS_KNOCK,
                    format!(
                        "that game is private; `benben knock {}` asks its host to let you in",
                        text.trim()
                    ),
                )),
                (Err(failure), Err(_)) => Err(failure),
            }
        })
    }

    /// Gets all that a ticket's daemons hold of its game.
    fn fetch(&mut self, ticket: Ticket) -> Outcome<GameId> {
        let id = ticket.game;
        if self.try_open(id)?.is_some() {
            self.take_ticket(&ticket)?;
            return self.catch_up(id, HOST_PATIENCE);
        }
        self.search(ticket.clone(), None);
        let is_over = move |engine: &Self| {
            engine.searches.get(&id).is_none_or(|search| search.failure.is_some())
        };
        wait(SEARCH_TIME, is_over, move |engine| {
            if engine.games.get(id).is_none() {
                return Err(engine
                    .write_failure
                    .clone()
                    .unwrap_or_else(|| engine.give_up_search(&ticket)));
            }
            engine.catch_up(id, CATCH_UP_PATIENCE)?.then(engine, |engine, id| {
                engine.doubt_if_seated(id);
                Ok(id.into())
            })
        })
    }

    /// A fresh ticket to a game that is held brings its addresses, its hubs, and maybe a seat.
    fn take_ticket(&mut self, ticket: &Ticket) -> Result<(), Failure> {
        let Some(game) = self.games.change(ticket.game) else { return Ok(()) };
        if !ticket.access.fits(game.table.ledger().offer()) {
            return Err(Failure::new(
                Code::BAD_TICKET,
                "the ticket does not fit its game; ask for a new one",
            ));
        }
        game.table.grant(ticket.access);
        ticket.hubs.iter().for_each(|hub| _ = game.table.add_hub(hub.key));
        game.extras.guide =
            Some(ticket.issuer.key).filter(|&key| key != self.me.key()).or(game.extras.guide);
        (game.extras.archived, game.is_unsaved) = (false, true);
        game.move_to(Shelf::Live, &mut self.batch);
        self.commit()?;
        self.learn_from_ticket(ticket);
        Ok(())
    }

    fn catch_up(&mut self, id: GameId, patience: Millis) -> Outcome<GameId> {
        let is_done = move |engine: &Self| {
            engine
                .games
                .get(id)
                .is_none_or(|game| game.table.has_caught_up() || game.contacts.is_empty())
        };
        wait(patience, is_done, move |_| Ok(id))
    }

    /// A game that was not held, and has this key in it, was played from another home.
    fn doubt_if_seated(&mut self, id: GameId) {
        let Some(game) =
            self.games.touch(id).filter(|game| game.table.local_seats().next().is_some())
        else {
            return;
        };
        game.table.doubt();
        for peer in game.table.peers().collect::<Vec<_>>() {
            game.table.handle_connected(self.now, peer);
        }
    }

    fn ask_for_seats(&mut self, id: GameId, call: &call::Join) -> Outcome<GameView> {
        let wish = self.parse_seat(id, call.seat.as_deref())?;
        let mut applicants = vec![(Applicant::Me(self.name.clone()), wish)];
        for name in &call.guests {
            applicants.push((guest(name)?, None));
        }
        self.forget_challenge(id);
        let joining = self.act(id, move |table, now| {
            applicants
                .into_iter()
                .try_for_each(|(applicant, wish)| table.join(now, applicant, wish))
        });
        joining.inspect_err(|_| self.drop_unless_involved(id))?.then(self, move |engine, ()| {
            engine.bring_hubs(id);
            engine.open(id)?.table.hurry();
            let has_heard = move |engine: &Self| engine.has_heard_from_host(id);
            wait(HOST_PATIENCE, has_heard, move |engine| engine.confirm_join(id, wish))
        })
    }

    fn confirm_join(&mut self, id: GameId, wish: Option<Seat>) -> Result<GameView, Failure> {
        let me = self.me.key();
        let game = self.open(id)?;
        let is_seated = game.table.ledger().seat_of(me).is_some();
        let refused = match game.status() {
            Status::Cancelled => Refused::Cancelled,
            _ if is_seated || (game.is_seating() && game.has_applicant(me)) => {
                return self.view(id);
            }
            _ => wish.map_or(Refused::Full, Refused::SeatTaken),
        };
        self.drop_unless_involved(id);
        Err(refused.into())
    }

    /// Someone who could not get a seat has not asked to watch.
    fn drop_unless_involved(&mut self, id: GameId) {
        let me = self.me.key();
        let is_involved = |game: &Game| {
            game.is_seating()
                || game.is_hosted_here()
                || game.table.my_seat().is_some()
                || game.table.ledger().offer().witnesses.contains(&me)
        };
        if !self.games.get(id).is_none_or(is_involved) {
            let _ = self.set_archived(id, true);
        }
    }

    /// Joining in turn gives seats in turn only if each join has arrived before the next is made.
    fn has_heard_from_host(&self, id: GameId) -> bool {
        let Some(game) = self.games.get(id) else { return true };
        let host = game.table.ledger().host();
        let is_heard = match game.status() {
            Status::Open if game.is_seating() => {
                game.table.is_in_step_with(host) || !game.has_peer(host)
            }
            Status::Open => false,
            _ => true,
        };
        is_heard && self.hubs_are_in_step(id)
    }

    pub(super) fn leave(&mut self, call: call::Leave) -> Outcome<GameView> {
        let id = self.find(call.id.as_deref(), &[|game| game.status() == Status::Open])?;
        self.act_and_show(id, |table, now| table.leave(now))?.then(self, move |engine, view| {
            // With no seat to wait for, the game is followed only until its host has heard.
            let game = engine.open(id)?;
            if !game.is_over() && game.table.is_in_step_with(game.table.ledger().host()) {
                engine.set_archived(id, true)?;
            }
            Ok(view.into())
        })
    }

    pub(super) fn parse_seat(
        &mut self,
        id: GameId,
        text: Option<&str>,
    ) -> Result<Option<Seat>, Failure> {
        let setup = self.open(id)?.table.ledger().setup();
        Ok(text.map(|text| setup.parse_seat(text)).transpose()?)
    }
}
