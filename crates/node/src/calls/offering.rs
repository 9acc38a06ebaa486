//! Offering a game or a successor, and giving out its tickets.

use benben_model::view::{GameBrief, Offered};
use benben_model::{Code, Failure, Remedy, call};
use benben_protocol::entry::Audience;
use benben_protocol::table::Refused;
use benben_protocol::wire::Listing;
use benben_protocol::{GameId, Millis, Status, Ticket};

use super::reply;
use crate::barrier::Scope;
use crate::draft::{Draft, Host};
use crate::game::Game;
use crate::mailbox::RELAY_TIME;
use crate::waiting::{Act, Condition, Joining, Next, Outcome, Step};
use crate::{Archive, Node, successors};

const HUB_TIMEOUT: Millis = Millis::seconds(4);
/// How long the others get to move to a game by themselves.
const START_TIMEOUT: Millis = Millis::seconds(5);

impl<A: Archive> Node<A> {
    pub(super) fn new_game(&mut self, call: &call::New, history: &[GameBrief]) -> Outcome {
        let host = self.host();
        let draft = Draft::of_call(call, host, |who| self.people().find(who, history))?;
        if let Some(key) = draft.invited().find(|&key| self.contacts.is_blocked(key)) {
            let message =
                format!("{} is blocked; `benben unblock` lifts that", self.people().label(key));
            return Err(Failure::new(Code::REFUSED, message).with_remedy(Remedy::Unblock));
        }
        let id = self.offer(draft)?;
        Ok(Next::AfterWrite(Scope::Game(id), Step::AwaitHubs(id)))
    }

    pub(super) fn tickets(&mut self, call: &call::Tickets) -> Outcome {
        let id = self.find(call.id.as_deref(), &[Game::is_seating])?;
        if !self.open(id)?.is_all_local() {
            self.members().assign_hubs(id);
        }
        if let Some(game) = self.games.get_mut(id).filter(|game| !game.is_over()) {
            self.mailbox.give_relays(game);
        }
        Ok(Next::AfterWrite(Scope::Game(id), Step::AwaitHubs(id)))
    }

    /// The tickets are given once the hubs hold the game, so that the host may go offline at once.
    pub(super) fn await_hubs(&self, id: GameId) -> Next {
        let timeout = if self.mailbox.is_ticket_ready(id) { HUB_TIMEOUT } else { RELAY_TIME };
        Next::Wait(Condition::HubsInStep(id), timeout, Step::GiveTickets(id))
    }

    pub(super) fn await_start(&self, id: GameId, then: Step) -> Next {
        Next::Wait(Condition::Begun(id), START_TIMEOUT, then)
    }

    pub(super) fn give_tickets(&mut self, id: GameId) -> Outcome {
        let (node, game) = self.load(id)?;
        let Some(access) = game.table().notes().access else {
            let message =
                "this game came from a file, so there is no ticket to give; export it instead";
            return Err(Failure::new(Code::REFUSED, message));
        };
        let [ticket, watch_ticket] = [access, access.to_watcher()]
            .map(|it| node.address_book().ticket(game, it).to_string());
        let warnings = game.warnings().chain(node.ticket_warnings(game));
        reply(Scope::Game(id), Offered { id, ticket, watch_ticket, warnings: warnings.collect() })
    }

    /// However many players ask for a rematch, and in whatever order, there is one.
    pub(super) fn rematch(&mut self, call: &call::Rematch) -> Outcome {
        let (old, me) = (self.find(call.id.as_deref(), &[Game::is_over])?, self.me.key());
        let ledger = self.open(old)?.ledger();
        ledger.verdict().ok_or(Refused::NotStarted)?;
        if ledger.status() != Status::Finished {
            let message = "that game is still being played; finish it first, or `resume` it";
            return Err(Failure::new(Code::REFUSED, message));
        }
        if !successors::is_at_table(ledger, me) {
            return Err(Refused::NotSeated.into());
        }
        match (self.own_rematch(old), self.offered_rematch(old)) {
            // The other daemon gives way by itself, unless it is of release 1.
            (Some(own), Some(_)) => Ok(self.await_start(own, Step::SettleRematch(old))),
            _ => self.settle_rematch(old),
        }
    }

    pub(super) fn settle_rematch(&mut self, old: GameId) -> Outcome {
        self.open(old)?;
        let own = self.own_rematch(old);
        let has_begun =
            own.and_then(|id| self.games.get(id)).is_some_and(|game| !game.is_seating());
        let id = match (own, self.offered_rematch(old)) {
            (_, Some(ticket)) if !has_begun => {
                return self.fetch(ticket, Joining { rematch_of: Some(old), ..Joining::default() });
            }
            (Some(own), _) => own,
            (None, _) => {
                let host = self.host();
                let draft = successors::rematch(self.open(old)?, host)?;
                let id = self.offer(draft)?;
                self.point_to_rematch(id);
                id
            }
        };
        Ok(Next::AfterWrite(Scope::Game(id), Step::AwaitHubs(id)))
    }

    pub(super) fn resume(&mut self, call: &call::Resume) -> Outcome {
        let (old, host) = (self.find(call.id.as_deref(), &[])?, self.host());
        let draft = successors::resumption(self.open(old)?, call, host)?;
        let id = self.offer(draft)?;
        self.announce_successor(old, Some(id));
        Ok(Next::AfterWrite(Scope::Game(id), Step::AwaitHubs(id)))
    }

    /// Joins each challenge that takes the place of an open game which this computer waits in.
    pub(crate) fn follow_replacements(&mut self) {
        let is_due = |listing: &&Listing| {
            listing.follows.is_some()
                && self.games.get(listing.id).is_none()
                && !self.waiting.is_joining(listing.id)
                && self.games.iter().any(|old| successors::may_replace(listing, old))
        };
        let due = self.challenges.open(&self.contacts).filter(is_due);
        for ticket in Vec::from_iter(due.filter_map(|listing| listing.ticket.clone())) {
            let outcome = self.fetch(ticket, Joining { is_unasked: true, ..Joining::default() });
            self.proceed(None, outcome);
        }
    }

    /// Leaves the open games whose place a game has taken, now that this computer has joined it.
    /// Only a person's own choice makes a lower id give way.
    pub(super) fn give_way_to(&mut self, id: GameId, is_unasked: bool) {
        let Some(game) = self.games.get(id).filter(|game| game.table().takes_part()) else {
            return;
        };
        let (Some(follows), host) = (game.meta().follows, game.ledger().host()) else { return };
        let resumes = successors::is_resumption(game.ledger().offer());
        let is_made_again = |old: &Game| old.id() == follows && old.ledger().host() == host;
        let is_crossed = |old: &Game| {
            old.meta().follows == Some(follows)
                && (old.id() > id || !is_unasked)
                && successors::is_resumption(old.ledger().offer()) == resumes
        };
        let replaced = self.games.ids(|old| {
            let has_not_begun = old.id() != id && old.ledger().verdict().is_none();
            has_not_begun
                && old.meta().replaced_by.is_none()
                && (is_made_again(old) || is_crossed(old))
        });
        for old in replaced {
            self.replace(old, id);
            // An offer that was made again is cancelled by its host.
            if old != follows {
                self.act_unasked(old, Act::Leave);
            }
        }
    }

    /// From now on, the old id means the new game.
    pub(super) fn replace(&mut self, old: GameId, new: GameId) {
        if let Some(game) = self.games.get_mut(old) {
            game.meta_mut().replaced_by = Some(new);
        }
        // A player can go back to a game that they had left, and the two must not point at each other.
        if let Some(game) = self.games.get_mut(new) {
            game.meta_mut().replaced_by = None;
        }
        self.listeners.redirect(old, new);
    }

    /// Tells the game before what has become of one that follows it.
    pub(crate) fn update_predecessor(&mut self, id: GameId) {
        // Nothing changes once play has begun, so no move has the old game read from the archive.
        if self.games.get(id).is_some_and(|game| game.ledger().verdict().is_none()) {
            self.point_to_rematch(id);
        }
        self.settle_predecessor(id);
    }

    /// Has a finished game point to this rematch of it, for as long as this computer takes part.
    fn point_to_rematch(&mut self, id: GameId) {
        let Some(game) = self.games.get(id) else { return };
        let Some(old) = successors::rematch_of(game) else { return };
        let (host, replaced_by) = (game.ledger().host(), game.meta().replaced_by);
        let stands = game.table().takes_part() && !game.is_over() && replaced_by.is_none();
        let Ok(Some(old)) = self.try_open(old) else { return };
        if old.status() != Status::Finished || !successors::is_at_table(old.ledger(), host) {
            return;
        }
        if stands != (old.meta().rematch == Some(id)) {
            old.meta_mut().rematch = if stands { Some(id) } else { replaced_by };
        }
    }

    /// Once a game that this node offered has begun or been cancelled, says so in the one before.
    fn settle_predecessor(&mut self, id: GameId) {
        let Some(game) = self.games.get(id).filter(|it| it.is_hosted_here() && !it.is_seating())
        else {
            return;
        };
        let Some(old) = game.meta().follows.and_then(|old| self.games.get(old)) else { return };
        if old.meta().replaced_by == Some(id) {
            // Not before, since the guests would see it cancelled while they are moving over.
            if old.is_seating() {
                self.act_unasked(old.id(), Act::Leave);
            }
        } else if game.status() == Status::Cancelled && old.successor() == Some(id) {
            self.announce_successor(old.id(), game.meta().replaced_by);
        }
    }

    pub(super) fn host(&mut self) -> Host {
        Host { me: self.me.clone(), name: self.profile.name(), secret: self.secrets.secret() }
    }

    pub(super) fn offer(&mut self, draft: Draft) -> Result<GameId, Failure> {
        let game = draft.sign(self.now)?;
        let is_shared = !game.is_all_local();
        let id = self.insert_game(game)?;
        if is_shared {
            self.members().assign_hubs(id);
        }
        self.follow_replacements();
        Ok(id)
    }

    fn announce_successor(&mut self, old: GameId, successor: Option<GameId>) {
        let is_unfinished =
            |game: &Game| !game.is_over() && successors::is_at_table(game.ledger(), self.me.key());
        if self.games.get(old).is_some_and(is_unfinished) {
            let text = successors::announcement(successor);
            self.act_unasked(old, Act::Say(self.profile.name(), Audience::Table, text));
        }
    }

    fn act_unasked(&mut self, id: GameId, act: Act) {
        let outcome = self.act(id, act, Step::AwaitReceipts(id));
        self.proceed(None, outcome);
    }

    /// The unfinished rematch of a game that this computer has offered or joined.
    fn own_rematch(&self, old: GameId) -> Option<GameId> {
        let is_rematch = |game: &&Game| {
            successors::rematch_of(game) == Some(old)
                && game.meta().replaced_by.is_none()
                && game.table().takes_part()
                && !game.is_over()
        };
        self.games.live().find(is_rematch).map(Game::id)
    }

    /// The ticket to a rematch that another player of a game has offered. The lowest id is first.
    fn offered_rematch(&self, old: GameId) -> Option<Ticket> {
        let ledger = self.games.get(old)?.ledger();
        let mut challenges = self.challenges.open(&self.contacts);
        challenges
            .find(|it| it.follows == Some(old) && successors::is_at_table(ledger, it.host))?
            .ticket
            .clone()
    }
}
