//! The mailbox's calls, and what passes between it and the other parts.

use benben_model::call::{self, Call};
use benben_model::view::Finding;
use benben_model::{Failure, IdPrefix, MailboxView, Remedy, Signing};
use benben_protocol::entry::Verified;
use benben_protocol::mailbox::{Envelope, Notice};
use benben_protocol::wire::{Request, Response};
use benben_protocol::{GameId, Millis, PlayerKey, Status, address};

use super::reply;
use crate::barrier::Scope;
use crate::fetches::Fetch;
use crate::game::Game;
use crate::held_envelopes::Digest;
use crate::mailbox::LEAVING_TIME;
use crate::outbox::refusal;
use crate::requests::RequestKind;
use crate::waiting::{Condition, Next, Outcome, Step};
use crate::{Archive, Node, Priority};

/// A clock that gives less than this for the first move is too fast for relays.
const SLOW_CLOCK: Millis = Millis::seconds(3600);
const NO_JUDGE: &str = "Relays cannot judge time. While they alone carry the game, nobody is timed \
    out unless a player runs `benben claim`, and that rests on their word alone.";
const TOO_FAST: &str = "This clock is too fast for relays, which can hold a move up for a minute. \
    It suits a direct connection or a hub.";
const NO_RELAY: &str = "No relay has kept the offer; `benben doctor` says why.";

/// Whether a game that relays carry is starting or ending, and its table will sign its part as soon
/// as its peers have had their chance to answer. Someone who only looks in must not miss that.
pub(super) fn is_about_to_sign(game: &Game) -> bool {
    game.mail().has_read
        && game.status() != Status::Playing
        && !game.table().is_settled()
        && Signing::of(game.table()) == Signing::AskingPeers
}

/// Calls.
impl<A: Archive> Node<A> {
    /// Whether letters or envelopes are still on their way out. After [`crate::Input::Stop`], a
    /// driver carries on for a few seconds while this holds.
    pub fn is_sending(&self) -> bool {
        self.mailbox.is_sending(self.now.steady)
            || self.games.live().any(is_about_to_sign)
            || self.out.is_asking_anyone(RequestKind::Deposit)
    }

    pub(super) fn set_mailbox(&mut self, call: &call::Mailbox) -> Outcome {
        if let Some(answer) = call.enabled {
            self.mailbox.set_consent(answer, &mut self.out)?;
            self.review_all_mail();
            return Ok(Next::AfterWrite(Scope::Settings, super::serve(call::Mailbox::default())));
        }
        let mut view = self.mailbox.view();
        if let Some(text) = &call.ticket {
            let ticket = text.parse().ok().or_else(|| self.find_listing(text).ok()?.ticket);
            view.needs_consent = view.enabled.is_none()
                && ticket.is_some_and(|ticket| self.mailbox.could_use(Some(&ticket)));
        }
        reply(Scope::Settings, view)
    }

    /// Whether a call must wait for the friends' boxes, where a challenge may lie.
    pub(super) fn awaits_boxes(&mut self, call: &Call) -> bool {
        let is_about_challenges = match call {
            Call::Join(call) => IdPrefix::parse(&call.ticket).is_some(),
            Call::Challenges(_) | Call::Decline(_) | Call::Rematch(_) => true,
            _ => false,
        };
        is_about_challenges && self.mailbox.look_if_stale(self.now.steady)
    }

    /// Holds a call that has signed until its entry has had its chance to leave.
    pub(super) fn await_leaving(&mut self, id: GameId, then: Step) -> Outcome {
        if self.holds(Condition::Left(id)) {
            return self.take_step(then);
        }
        self.open(id)?.table_mut().request_receipts();
        Ok(Next::Wait(Condition::Left(id), LEAVING_TIME, then))
    }

    /// Whether a game's tickets name all the relays that they will, and its challenges have left.
    pub(super) fn is_offer_posted(&self, game: &Game) -> bool {
        let is_challenging = self.mailbox.is_looking(self.now.steady)
            || self.out.is_asking_anyone(RequestKind::Deposit);
        self.mailbox.is_ticket_ready(game.id())
            && (game.meta().invited.is_empty() || !is_challenging)
    }

    /// What a host should know of who can use a ticket, and of relays and clocks.
    pub(super) fn ticket_warnings(&self, game: &Game) -> Vec<String> {
        if game.mail().ticket_relays.is_empty() {
            let Some(warning) = self.doctor().ticket_warning(game) else { return Vec::new() };
            return vec![match &game.mail().view {
                Some(view) if view.needs_consent => format!("{warning} {}.", MailboxView::SETTING),
                Some(_) => format!("{NO_RELAY} {warning}"),
                None => warning.to_owned(),
            }];
        }
        let Some(clock) = game.ledger().offer().clock else { return Vec::new() };
        let too_fast = (clock.initial() < SLOW_CLOCK).then_some(TOO_FAST);
        too_fast.into_iter().chain([NO_JUDGE]).map(str::to_owned).collect()
    }

    /// Adds the relays' findings. With one that works, a closed router keeps nobody out.
    pub(super) fn add_mailbox_findings(&self, findings: &mut Vec<Finding>) {
        let ours = self.mailbox.findings();
        if ours.iter().any(|it| it.ok && it.code == "relay")
            && let Some(internet) = findings.iter_mut().find(|it| !it.ok && it.code == "internet")
        {
            *internet =
                Finding::good("internet", "Players on the internet can reach you through relays.");
        }
        findings.extend(ours);
    }
}

/// Letters.
impl<A: Archive> Node<A> {
    pub(crate) fn review_all_mail(&mut self) {
        for id in self.games.ids(Game::is_live) {
            self.games.get_mut(id);
        }
    }

    /// Does one round of the mailbox's work, and says whether anything may have come of it.
    pub(crate) fn follow_mail(&mut self) -> bool {
        let mut due = self.games.take_saved();
        due.append(&mut self.mailbox.take_due(self.now.steady));
        let mut has_reviewed = false;
        for id in due {
            if let Some(offer) = self.mailbox.found_offer(id) {
                self.take_found_offer(offer);
                has_reviewed = true;
            }
            has_reviewed |= self.review_mail(id);
            self.review_invitations(id);
        }
        // The barrier must know of every entry before a letter can carry it. What a review has
        // changed needs no second one.
        self.save();
        self.games.take_saved();
        let envelopes = self.mailbox.advance(&self.envelopes, &mut self.out, self.now);
        let has_opened = self.open_envelopes(envelopes);
        has_reviewed || has_opened || self.mailbox.has_news()
    }

    fn review_mail(&mut self, id: GameId) -> bool {
        if !self.games.get(id).is_some_and(|game| self.mailbox.concerns(game)) {
            return false;
        }
        let Some(game) = self.games.get_mut(id) else { return false };
        let own = self.own_addresses.direct(address::PER_PEER);
        let found = self.mailbox.review(game, &own, &mut self.out, self.now);
        if !found.is_empty() {
            self.update_contacts(id);
        }
        for (daemon, addresses) in found {
            self.peers.learn_addresses(daemon, addresses, &mut self.out, self.now.steady);
        }
        true
    }

    fn take_found_offer(&mut self, offer: Verified) {
        if let Some((fetch, offer)) = self.fetches.take_offer(offer) {
            let opened = offer.and_then(|offer| self.open_fetched(&fetch, offer, None));
            self.end_fetch(&fetch, opened);
        }
    }

    /// Why a fetch has found nothing, directly or at the ticket's relays.
    pub(crate) fn explain_fetch(&self, fetch: &Fetch) -> Failure {
        let (failure, ticket) = (self.doctor().explain(fetch), fetch.ticket());
        let Some(why) = self.mailbox.explain_search(ticket) else { return failure };
        let mut explained = Failure::new(failure.code.clone(), format!("{failure}. {why}"));
        let could_help =
            self.mailbox.consent() != Some(true) && self.mailbox.could_use(Some(ticket));
        explained.remedy = failure.remedy.or(could_help.then_some(Remedy::Mailbox));
        explained
    }
}

/// Envelopes.
impl<A: Archive> Node<A> {
    /// Seals a challenge for each who is invited and away, once its ticket leads somewhere.
    fn review_invitations(&mut self, id: GameId) {
        let Some(game) = self.games.get(id).filter(|game| game.is_hosted_here()) else { return };
        let is_awaited =
            |key: &PlayerKey| game.meta().invited.contains(key) && !game.has_applicant(*key);
        let challenged = Vec::from_iter(self.envelopes.challenged(id));
        for &key in challenged.iter().filter(|key| !is_awaited(key)) {
            self.envelopes.forget(id, key, &mut self.out);
        }
        let is_held =
            !game.table().notes().hubs.is_empty() || !game.mail().ticket_relays.is_empty();
        if !(game.is_offered_here() && is_held && self.mailbox.is_ticket_ready(id)) {
            return;
        }
        let is_due = |key: &PlayerKey| {
            is_awaited(key) && !challenged.contains(key) && !self.peers.is_connected(*key)
        };
        let notice = |key| (key, Notice::Challenge(Box::new(self.address_book().listing(game))));
        for (key, notice) in
            Vec::from_iter(game.meta().invited.iter().copied().filter(is_due).map(notice))
        {
            self.send_notice(key, notice);
        }
    }

    /// Calls a challenge off by envelope too, if it came that way or the other side is away.
    pub(crate) fn send_decline(&mut self, id: GameId, to: PlayerKey) {
        if !self.peers.is_connected(to) || self.envelopes.challenged(id).any(|key| key == to) {
            self.send_notice(to, Notice::Decline(id));
        }
    }

    fn send_notice(&mut self, to: PlayerKey, notice: Notice) {
        let (hubs, has_box) = (self.peers.own_hubs(), self.mailbox.has_box(to));
        if hubs.is_empty() && !has_box {
            return;
        }
        let Some(envelope) = self.envelopes.send(&self.me, to, notice, &mut self.out, self.now)
        else {
            return;
        };
        for hub in hubs.into_iter().filter(|&hub| self.peers.is_connected(hub)) {
            let request = Request::Envelope(Box::new(envelope.clone()));
            self.out.ask(hub, RequestKind::Deposit, Priority::Urgent, &request);
        }
        if has_box {
            self.mailbox.look(self.now.steady);
        }
    }

    /// Gives a peer that has connected what waits for it, and a hub what it should hold.
    pub(crate) fn exchange_envelopes(&mut self, peer: PlayerKey) {
        for envelope in self.held_envelopes.waiting_for(peer) {
            let kind = RequestKind::Deliver(Digest::of(envelope));
            self.out.ask(
                peer,
                kind,
                Priority::Urgent,
                &Request::Envelope(Box::new(envelope.clone())),
            );
        }
        if self.envelopes.outgoing().next().is_some() && self.peers.own_hubs().contains(&peer) {
            for envelope in self.envelopes.outgoing() {
                let request = Request::Envelope(Box::new(envelope.clone()));
                self.out.ask(peer, RequestKind::Deposit, Priority::Background, &request);
            }
        }
    }

    pub(crate) fn answer_envelope(&mut self, from: PlayerKey, envelope: Envelope) -> Response {
        if envelope.to == self.me.key() {
            return if self.open_envelope(&envelope) { Response::Done } else { Response::Wait };
        }
        let Some(quotas) = &self.config.quotas else {
            return refusal("it is not running as a hub");
        };
        if envelope.from != from || !(quotas.allowed.is_empty() || quotas.allowed.contains(&from)) {
            return refusal("it holds envelopes only for its own users");
        }
        let running = self.running_time();
        if !self.held_envelopes.hold(envelope.clone(), &mut self.out, running) {
            return Response::Wait;
        }
        if self.peers.is_connected(envelope.to) {
            let (to, kind) = (envelope.to, RequestKind::Deliver(Digest::of(&envelope)));
            self.out.ask(to, kind, Priority::Urgent, &Request::Envelope(Box::new(envelope)));
        }
        Response::Done
    }

    /// Withdrawals go first, so that a challenge that is already off is never shown.
    fn open_envelopes(&mut self, mut envelopes: Vec<Envelope>) -> bool {
        envelopes
            .sort_by_cached_key(|it| !matches!(it.open(&self.me), Some((Notice::Decline(_), _))));
        for envelope in &envelopes {
            self.open_envelope(envelope);
        }
        !envelopes.is_empty()
    }

    /// Acts on an envelope. It is false if there is no room for it yet.
    fn open_envelope(&mut self, envelope: &Envelope) -> bool {
        let from = envelope.from;
        let Some(notice) = self.envelopes.open(&self.me, envelope, self.now) else { return true };
        if self.contacts.is_blocked(from) {
            return true;
        }
        let is_decline = matches!(notice, Notice::Decline(_));
        match notice {
            Notice::Decline(id) => self.take_decline(id, from),
            Notice::Challenge(listing) => {
                let game = self.try_open(listing.id).ok().flatten();
                let has_joined = game.is_some_and(|game| game.table().takes_part());
                if !has_joined && self.answer_challenge(from, *listing) == Response::Wait {
                    return false;
                }
            }
        }
        self.envelopes.mark(envelope.slot, is_decline, &mut self.out, self.now);
        true
    }
}
