//! Finding an open game, and getting into it.

use benben_model::view::{Knocked, OpenGame};
use benben_model::{Code, Failure, IdPrefix, Remedy, call};
use benben_protocol::mailbox::RelayUrl;
use benben_protocol::table::{Applicant, Refused};
use benben_protocol::wire::Listing;
use benben_protocol::{GameId, Millis, Status, Ticket};

use super::reply;
use crate::barrier::Scope;
use crate::draft::guest;
use crate::fetches::{misfit, sources};
use crate::games::not_held;
use crate::peers::Interest;
use crate::waiting::{Act, Condition, Entering, FOR_EVER, Joining, Next, Outcome, Step};
use crate::{Archive, Node, Priority, lookup, successors};

/// How long catching up may go with no entry coming.
const CATCH_UP_TIMEOUT: Millis = Millis::seconds(20);
const HOST_TIMEOUT: Millis = Millis::seconds(3);
const DIAL_TIMEOUT: Millis = Millis::seconds(2);
const LOBBY_TIMEOUT: Millis = Millis::seconds(10);
const KNOCK_TIMEOUT: Millis = Millis::seconds(12);
const KNOCK_PAUSE: Millis = Millis(500);
const ENTER_TIMEOUT: Millis = Millis::seconds(300);

impl<A: Archive> Node<A> {
    /// Brings the lobby up to date, after giving hubs that are being dialled time to connect.
    pub(super) fn refresh_lobby(&self, then: Step) -> Next {
        Next::Wait(Condition::HubsDialled, DIAL_TIMEOUT, Step::AskHubs(Box::new(then)))
    }

    pub(super) fn ask_hubs(&mut self, then: Step) -> Next {
        self.with_lobby(|lobby, context| lobby.ask_hubs(Priority::Urgent, context));
        Next::Wait(Condition::LobbyFetched, LOBBY_TIMEOUT, then)
    }

    pub(super) fn list_lobby(&self) -> Outcome {
        let is_shown =
            |it: &&Listing| it.host != self.me.key() && !self.contacts.is_blocked(it.host);
        reply(
            Scope::Nothing,
            Vec::from_iter(self.lobby.heard().filter(is_shown).map(OpenGame::from)),
        )
    }

    pub(super) fn join(&mut self, call: call::Join) -> Outcome {
        let text = call.ticket.clone();
        if IdPrefix::parse(&text).is_none() {
            self.fetch(text.parse()?, call.into())
        } else if self.find_listing(&text).is_ok() {
            self.find_open_game(&text, call.into())
        } else {
            Ok(self.refresh_lobby(Step::FindOpenGame(text, call.into())))
        }
    }

    pub(super) fn find_open_game(&mut self, id: &str, joining: Joining) -> Outcome {
        match (self.find_listing(id).map(|listing| listing.ticket), self.find(Some(id), &[])) {
            (Ok(Some(ticket)), _) => self.fetch(ticket, joining),
            (_, Ok(id)) => self.ask_for_seats(id, joining),
            (Ok(None), Err(_)) => {
                let way_in = format!("`benben knock {}` asks its host to let you in", id.trim());
                let failure =
                    Failure::new(Code::NEEDS_KNOCK, format!("that game is private; {way_in}"));
                Err(failure.with_remedy(Remedy::Knock))
            }
            (Err(failure), Err(_)) => Err(failure),
        }
    }

    /// Gets all that a ticket's daemons hold of its game, and then joins.
    pub(super) fn fetch(&mut self, ticket: Ticket, joining: Joining) -> Outcome {
        let (id, me, now) = (ticket.game, self.me.key(), self.now);
        let Some(game) = self.try_open(id)? else {
            self.want(Interest::Fetch(id), sources(&ticket));
            self.members().learn_from_ticket(&ticket);
            self.peers.redial(&mut self.out);
            self.mailbox.search(&ticket);
            self.fetches.start(ticket, None, now.steady);
            for peer in self.peers.connected() {
                self.fetches.ask(me, peer, &self.peers, &mut self.out);
            }
            return Ok(Next::Wait(Condition::Fetched(id), FOR_EVER, Step::CatchUp(id, 0, joining)));
        };
        // A fresh ticket to a game that is held brings its addresses, its hubs, and maybe a seat.
        if !ticket.access.fits(game.ledger().offer()) {
            return Err(misfit());
        }
        game.table_mut().grant(ticket.access);
        game.meta_mut().roster.learn(&RelayUrl::all_in(&ticket));
        for hub in &ticket.hubs {
            game.table_mut().add_hub(hub.key);
        }
        if ticket.issuer.key != me {
            game.meta_mut().ticket_issuer = Some(ticket.issuer.key);
        }
        game.set_archived(false, now);
        game.attend(now.steady);
        let held = game.ledger().entries().len();
        self.update_contacts(id);
        self.members().learn_from_ticket(&ticket);
        Ok(Next::Wait(Condition::CaughtUp(id), HOST_TIMEOUT, Step::CatchUp(id, held, joining)))
    }

    /// However slow the link, this goes on for as long as entries come.
    pub(super) fn catch_up(&mut self, id: GameId, held: usize, joining: Joining) -> Outcome {
        let Some(game) = self.games.get_mut(id) else {
            return Err(self.recovery.failure().cloned().unwrap_or_else(|| not_held(id)));
        };
        game.attend(self.now.steady);
        let now_held = game.ledger().entries().len();
        if now_held == held || self.holds(Condition::CaughtUp(id)) {
            return self.ask_for_seats(id, joining);
        }
        Ok(Next::Wait(
            Condition::CaughtUp(id),
            CATCH_UP_TIMEOUT,
            Step::CatchUp(id, now_held, joining),
        ))
    }

    pub(super) fn ask_for_seats(&mut self, id: GameId, joining: Joining) -> Outcome {
        let now = self.now;
        let challenge = self.challenges.open(&self.contacts).find(|it| it.id == id).cloned();
        // The challenge may have been withdrawn during the fetch.
        let follows = challenge.as_ref().and_then(|listing| listing.follows).or(joining.rematch_of);
        let game = self.open(id)?;
        if game.is_left_out() {
            game.set_archived(false, now);
        }
        if joining.watch {
            return self.show(id);
        }
        if game.is_hall() && self.hall(id)?.is_signed_up()? {
            return self.show(id);
        }
        let game = self.open(id)?;
        if follows.is_some() {
            game.meta_mut().follows = follows;
        }
        // Its host has given way to another's rematch meanwhile.
        if let Some(old) = joining.rematch_of
            && game.status() == Status::Cancelled
        {
            self.challenges.forget(id, &mut self.out);
            return self.settle_rematch(old);
        }
        let mut applicants = Vec::new();
        if !joining.is_unasked {
            let wish = self.parse_seat(id, joining.seat.as_deref())?;
            applicants.push((Applicant::Me(self.profile.name()), wish));
        } else if let Some(listing) = challenge
            // Only now, since a third game may have taken the old one's place during the fetch.
            && let Some(old) = self.games.iter().find(|old| successors::may_replace(&listing, old))
            && let Some(new) = self.games.get(id)
        {
            let movers = successors::movers(old, new, self.me.key());
            applicants.extend(movers.into_iter().map(|applicant| (applicant, None)));
        }
        for name in &joining.guests {
            applicants.push((guest(name)?, None));
        }
        // If nobody can move over unasked, the challenge stays for the player to answer.
        if !applicants.is_empty() {
            self.challenges.forget(id, &mut self.out);
        }
        self.act(id, Act::Join(applicants), Step::AwaitHost(id, joining))
    }

    pub(super) fn await_host(&mut self, id: GameId, joining: Joining) -> Outcome {
        self.members().assign_hubs(id);
        self.open(id)?.table_mut().request_receipts();
        self.give_way_to(id, joining.is_unasked);
        self.follow_replacements();
        Ok(Next::Wait(Condition::HeardFromHost(id), HOST_TIMEOUT, Step::ConfirmJoin(id, joining)))
    }

    pub(super) fn confirm_join(&mut self, id: GameId, joining: Joining) -> Outcome {
        if self.open(id)?.status() == Status::Cancelled {
            self.follow_lost_seat(id, joining)
        } else if joining.rematch_of.is_some() {
            self.give_tickets(id)
        } else {
            self.show(id)
        }
    }

    /// A join has come to nothing. That is a refusal only if no other game takes this one's place.
    fn follow_lost_seat(&mut self, id: GameId, joining: Joining) -> Outcome {
        let wish = self.parse_seat(id, joining.seat.as_deref())?;
        let (node, game) = self.load(id)?;
        if let Some(new) = game.meta().replaced_by {
            let then = Step::ConfirmJoin(new, Joining { seat: None, ..joining });
            Ok(Next::Wait(Condition::HeardFromHost(new), HOST_TIMEOUT, then))
        } else if !node.holds(Condition::MovedOver) {
            Ok(Next::Wait(Condition::MovedOver, FOR_EVER, Step::ConfirmJoin(id, joining)))
        } else if game.ledger().status() != Status::Cancelled {
            Err(wish.map_or(Refused::Full, Refused::SeatTaken).into())
        } else if let Some(old) = joining.rematch_of {
            self.settle_rematch(old)
        } else {
            Err(Refused::Cancelled.into())
        }
    }

    pub(super) fn enter(&mut self, call: call::Enter) -> Outcome {
        let call::Enter { id, seat, watch, guests, timeout_ms } = call;
        let until = self.now.steady + timeout_ms.unwrap_or(ENTER_TIMEOUT);
        let joining = Joining { seat, watch, guests, ..Joining::default() };
        self.knock(&id.clone(), Some(Entering { id, until, joining }))
    }

    pub(super) fn knock(&mut self, id: &str, entering: Option<Entering>) -> Outcome {
        let Listing { id, host, ticket, .. } = self.find_listing(id)?;
        match (ticket, entering) {
            (Some(ticket), Some(entering)) => self.fetch(ticket, entering.joining),
            (Some(ticket), None) => reply(
                Scope::Nothing,
                Knocked { words: String::new(), ticket: Some(ticket.to_string()) },
            ),
            (None, entering) => {
                let (name, half) = (self.profile.name(), self.secrets.secret());
                self.knocks.knock((id, host), name, half, &mut self.out, self.now.steady);
                Ok(Next::Wait(
                    Condition::KnockAnswered(id),
                    KNOCK_TIMEOUT,
                    Step::ReadKnock(id, entering),
                ))
            }
        }
    }

    pub(super) fn read_knock(&mut self, id: GameId, entering: Option<Entering>) -> Outcome {
        let knocked = self.knocks.outcome(id)?;
        let Some(entering) = entering else { return reply(Scope::Nothing, knocked) };
        if let Some(ticket) = knocked.ticket {
            self.fetch(ticket.parse()?, entering.joining)
        } else if self.now.steady < entering.until {
            Ok(Next::Wait(Condition::Never, KNOCK_PAUSE, Step::Knock(entering)))
        } else {
            let message = "the host has not answered; ask them to run `benben admit`";
            Err(Failure::new(Code::TIMEOUT, message))
        }
    }

    /// A challenge, or a game in the lobby.
    pub(super) fn find_listing(&self, id: &str) -> Result<Listing, Failure> {
        let listings = self.challenges.open(&self.contacts).chain(self.lobby.heard());
        lookup::find_listing(id, listings, "`benben lobby`").map_err(|failure| {
            if failure.code == Code::NOT_FOUND && self.lobby.is_cut() {
                let cut = "A hub could not give its whole list, so ask the host for a ticket";
                return Failure::new(Code::NOT_FOUND, format!("{failure}. {cut}"));
            }
            failure
        })
    }
}
