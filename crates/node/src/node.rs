//! The node: it gives each input to the part that it concerns, and passes on what comes of it.

use std::collections::BTreeMap;

use benben_bots::Decision;
use benben_model::view::OpenGame;
use benben_model::{Event, Failure, GameView};
use benben_protocol::address::Route;
use benben_protocol::entry::{Body, Head, Verified};
use benben_protocol::mailbox::RelayUrl;
#[cfg(feature = "simulation")]
use benben_protocol::table::Table;
use benben_protocol::table::{Effect, Offence, Relay};
use benben_protocol::wire::{Listing, Request, Response};
use benben_protocol::{Blob, GameId, Identity, Millis, Now, PlayerKey, Ticket, Topic};

use crate::bans::Bans;
use crate::barrier::Scope;
use crate::challenges::{Challenges, DECLINED};
use crate::contacts::Contacts;
use crate::directory::AddressBook;
use crate::doctor::{Doctor, FLAPPING_ADVICE};
use crate::envelopes::Envelopes;
use crate::fetches::{Fetch, Fetches};
use crate::game::{Game, Subject};
use crate::games::{Games, News, not_held};
use crate::heartbeat::{Activity, Beat, Heartbeat};
use crate::held_envelopes::HeldEnvelopes;
use crate::hub::{Hub, Room};
use crate::jobs::Jobs;
use crate::knocks::{Knocks, Ruling, Standing};
use crate::led_reviews::{self, LedReviews};
use crate::listeners::Listeners;
use crate::lobby::{self, Lobby};
use crate::lookup::People;
use crate::mailbox::Mailbox;
use crate::members::Members;
use crate::notifications::Notifications;
use crate::outbox::{Outbox, UNKNOWN_GAME, refusal};
use crate::own_addresses::OwnAddresses;
use crate::peers::{Interest, Peers, Role};
use crate::profile::Profile;
use crate::recovery::Recovery;
use crate::requests::RequestKind;
use crate::secrets::Secrets;
use crate::service_clock::ServiceClock;
use crate::tournaments::{Hall, Tournaments};
use crate::waiting::{Condition, Waiting};
use crate::work::Done;
use crate::{
    Archive, Config, Input, NetworkCommand, NetworkEvent, Output, Priority, RequestId, Severity,
    Token,
};

const MAX_HUB_FETCHES: usize = 1024;
/// How often what has been kept for too long is dropped.
const EXPIRY_INTERVAL: Millis = Millis::seconds(6 * 3600);

/// Numbers for metrics.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    /// Games in memory.
    pub games: usize,
    /// Connected daemons.
    pub peers: usize,
    /// Peers dropped for what they sent, since the start.
    pub peers_dropped: u64,
}

/// All that a daemon decides.
pub struct Node<A> {
    pub(crate) me: Identity,
    pub(crate) config: Config,
    pub(crate) now: Now,
    /// How many ticks there have been.
    pub(crate) turn: u64,
    pub(crate) archive: A,
    pub(crate) out: Outbox,
    expire_at: Millis,

    bans: Bans,
    pub(crate) challenges: Challenges,
    pub(crate) contacts: Contacts,
    pub(crate) envelopes: Envelopes,
    pub(crate) fetches: Fetches,
    pub(crate) games: Games,
    pub(crate) heartbeat: Heartbeat,
    pub(crate) held_envelopes: HeldEnvelopes,
    hub: Option<(Hub, ServiceClock)>,
    pub(crate) jobs: Jobs,
    pub(crate) knocks: Knocks,
    pub(crate) led_reviews: LedReviews,
    pub(crate) listeners: Listeners,
    pub(crate) lobby: Lobby,
    pub(crate) mailbox: Mailbox,
    notifications: Notifications,
    pub(crate) own_addresses: OwnAddresses,
    pub(crate) peers: Peers,
    pub(crate) profile: Profile,
    pub(crate) recovery: Recovery,
    pub(crate) secrets: Secrets,
    pub(crate) tournaments: Tournaments,
    pub(crate) waiting: Waiting,
}

/// The interface.
impl<A: Archive> Node<A> {
    /// Opens what is stored. `seed` must be secret, and new at each start.
    pub fn start(
        me: Identity,
        config: Config,
        seed: &[u8; 32],
        mut archive: A,
        now: Now,
    ) -> Result<Self, Failure> {
        let hub = match config.quotas.clone() {
            Some(quotas) => {
                Some((Hub::load(quotas, &mut archive)?, ServiceClock::load(&mut archive, now)?))
            }
            None => None,
        };
        let mut node = Self {
            now,
            turn: 0,
            out: Outbox::default(),
            expire_at: now.steady,
            bans: Bans::default(),
            challenges: Challenges::default(),
            contacts: Contacts::default(),
            envelopes: Envelopes::default(),
            fetches: Fetches::default(),
            games: Games::load(me.clone(), &mut archive, now)?,
            heartbeat: Heartbeat::new(now.steady),
            held_envelopes: HeldEnvelopes::default(),
            jobs: Jobs::default(),
            knocks: Knocks::new(me.key()),
            led_reviews: LedReviews::default(),
            listeners: Listeners::default(),
            lobby: Lobby::new(hub.is_some()),
            mailbox: Mailbox::new(me.clone(), config.mailbox.clone(), seed),
            notifications: Notifications::new(config.notifies),
            own_addresses: OwnAddresses::load(&mut archive)?,
            peers: Peers::new(me.key(), &config),
            profile: Profile::new(&config),
            recovery: Recovery::default(),
            secrets: Secrets::new(seed),
            tournaments: Tournaments::default(),
            waiting: Waiting::default(),
            hub,
            archive,
            config,
            me,
        };
        if let Some((hub, clock)) = &mut node.hub {
            node.games.set_uptime(clock.uptime());
            node.games.iter().for_each(|game| hub.count(game));
        }
        for (_, failure) in node.games.unreadable() {
            node.out.log(Severity::Error, failure);
        }
        node.load_settings()?;
        node.games.review_home(&mut node.archive, &mut node.out);
        node.members().assign_hubs_to_live_games();
        node.expire();
        Ok(node)
    }

    /// Takes an input. Several may be given before polling, and then share one write.
    pub fn handle(&mut self, now: Now, input: Input) {
        self.now = now;
        // First, so that nothing which came during a freeze or a sleep is taken for fresh.
        if let Some(beat) = self.heartbeat.take_due(now.steady) {
            self.handle_heartbeat(beat);
        }
        match input {
            Input::Call(client, call) => self.handle_call(client, *call),
            Input::ClientGone(client) => self.forget_client(client),
            Input::Tick => self.handle_time(),
            Input::Network(event) => self.handle_network(event),
            Input::Relay(event) => self.mailbox.handle_event(now, event),
            Input::Written(write, Ok(())) => {
                self.recovery.note_success();
                self.out.barrier().finish_write(write);
            }
            Input::Written(_, Err(failure)) => self.fail_write(failure),
            Input::JobDone(job, done) => {
                if let Some((id, head, done)) = self.jobs.finish(job, done) {
                    self.play_for_bot(id, head, done);
                }
            }
            Input::Stop => self.stop(),
        }
    }

    /// The next thing to do. A write comes before the work of showing it to clients, so a driver
    /// that completes it at once sends a move to its peers with nothing in between.
    pub fn poll(&mut self) -> Option<Output> {
        loop {
            self.save();
            let barrier = self.out.barrier();
            if let Some(output) = barrier.next_output().or_else(|| barrier.start_write()) {
                if matches!(output, Output::ClearRestored) {
                    self.games.end_marking();
                }
                return Some(output);
            }
            if !self.follow_up() && !self.out.barrier().has_unsorted() {
                self.heartbeat.schedule(self.activity(), self.now.steady);
                return None;
            }
        }
    }

    /// When [`Input::Tick`] is next due, by the steady clock. Ask once polling has given nothing.
    pub fn next_wake(&self) -> Option<Millis> {
        let wakes = [
            Some(self.expire_at),
            self.challenges.next_wake(),
            self.fetches.next_wake(),
            self.games.next_wake(),
            self.heartbeat.next_wake(),
            self.jobs.next_wake(),
            self.knocks.next_wake(),
            self.led_reviews.next_wake(),
            self.listeners.next_wake(),
            self.lobby.next_wake(),
            self.mailbox.next_wake(),
            self.notifications.next_wake(),
            self.recovery.next_wake(),
            self.waiting.next_wake(),
        ];
        wakes.into_iter().flatten().min()
    }

    /// Numbers for metrics.
    pub fn stats(&self) -> Stats {
        let peers = self.peers.connected().len();
        Stats { games: self.games.len(), peers, peers_dropped: self.bans.count() }
    }

    /// The archive, for the driver to write to.
    pub fn archive_mut(&mut self) -> &mut A {
        &mut self.archive
    }

    /// Gives the archive back.
    pub fn into_archive(self) -> A {
        self.archive
    }
}

/// What a simulator needs, to look inside and to set a scene.
#[cfg(feature = "simulation")]
impl<A: Archive> Node<A> {
    /// The archive.
    pub fn archive(&self) -> &A {
        &self.archive
    }

    /// A game's table, if it is in memory.
    pub fn table(&self, id: GameId) -> Option<&Table> {
        self.games.get(id).map(Game::table)
    }

    /// A game's table, if it is held at all. Poll afterwards, as after any input.
    pub fn table_mut(&mut self, now: Now, id: GameId) -> Option<&mut Table> {
        self.handle(now, Input::Tick);
        self.open(id).ok().map(Game::table_mut)
    }

    /// Takes in a game as if a file had brought it.
    pub fn insert_table(&mut self, table: Table) {
        self.games.insert(Game::new(table, Default::default()));
    }
}

/// Storing, and what follows from a change.
impl<A: Archive> Node<A> {
    /// Puts every change in the batch. Only then can the barrier tell what each output rests on.
    pub(crate) fn save(&mut self) {
        let running = self.running_time();
        let has_asked_time = self.games.save(&mut self.out, self.now, running);
        if let Some((_, clock)) = &mut self.hub {
            if has_asked_time {
                clock.note_question(self.now.steady);
            }
            // A game's timer is stored as a reading of these counters, which must not fall behind it.
            let is_wanted = self.out.barrier().has_batch() || clock.is_save_due();
            if is_wanted && clock.has_changed() && self.games.has_running_clock() {
                clock.save(&mut self.out, self.now);
            }
        }
        if let Some(failure) = self.out.take_spoiled() {
            self.fail_write(failure);
            return self.save();
        }
        debug_assert!(!self.games.is_dirty(), "an output could overtake its game's write");
        self.out.barrier().sort();
    }

    /// Does one round of what changes call for, and says whether there was any.
    fn follow_up(&mut self) -> bool {
        let news = self.games.take_news();
        if !news.is_empty() {
            news.into_iter().for_each(|(id, news)| self.follow_game(id, news));
            return true;
        }
        if self.follow_mail() || self.resume_calls() || self.advance_led_reviews() {
            return true;
        }
        let retired = self.games.take_retired(&self.out);
        retired.iter().for_each(|&id| self.unload(id));
        if self.lobby.take_change() | self.challenges.take_change() {
            self.listeners.note_lobby_change();
        }
        self.listeners.handle_time(&mut self.out, self.now.steady);
        self.jobs.dispatch(&mut self.out, self.now.steady);
        !retired.is_empty()
    }

    fn advance_led_reviews(&mut self) -> bool {
        let Self { me, now, games, listeners, peers, out, .. } = self;
        let context = led_reviews::Context { me, now: *now, games, listeners, peers, out };
        self.led_reviews.handle_time(context)
    }

    fn follow_game(&mut self, id: GameId, News { has_changed, effects }: News) {
        if has_changed {
            self.show_change(id);
            self.update_contacts(id);
            self.update_listing(id);
            self.admit_those_who_knocked(id);
            self.update_predecessor(id);
            self.review_tournament_of(id);
        }
        for effect in effects {
            match effect {
                Effect::Store(entry) => self.follow_entry(id, &entry),
                Effect::Blame(peer, offence) => self.drop_peer(id, peer, &offence),
                Effect::SignedElsewhere => self.games.note_key_shared(&mut self.out),
                Effect::WithheldDropped => {
                    let message = "You had already moved here on another computer. That move \
                        stands, and the one made on this computer was dropped unsent.";
                    self.warn(id, Subject::Signing, message);
                }
                Effect::TimeLow(seat) => {
                    if let Some(game) = self.games.get(id) {
                        self.notifications.warn_of_time(
                            game,
                            seat,
                            &self.listeners,
                            &mut self.out,
                            self.now,
                        );
                    }
                }
                _ => {}
            }
        }
        let running = self.running_time();
        if let Some((hub, _)) = &mut self.hub
            && let Some(game) = self.games.get(id)
        {
            hub.count(game);
            if let Some(surplus) = hub.surplus(running) {
                self.delete_hosted(surplus);
            }
        }
    }

    fn show_change(&mut self, id: GameId) {
        let Some(game) = self.games.get(id).filter(|game| !game.is_hall()) else { return };
        if self.listeners.any_follow(Some(id)) {
            self.listeners.tell(Some(id), Event::Game(self.view(game)), &mut self.out);
        }
        self.jobs.think_for_bot(game, || self.secrets.number(), self.now);
        self.notifications.notify_if_due(game, &self.listeners, &mut self.out, self.now);
    }

    fn follow_entry(&mut self, id: GameId, entry: &Verified) {
        let Some(game) = self.games.get(id) else { return };
        match entry.body {
            Body::Chat(_) if self.listeners.any_follow(Some(id)) => {
                if let Some(line) = game.chat_line(entry) {
                    self.listeners.tell(Some(id), Event::Chat(Box::new(line)), &mut self.out);
                }
            }
            // The others take this node's hubs only once it has a seat, so it names them again.
            Body::Ready(_)
                if entry.author == self.me.key() && !game.table().notes().hubs.is_empty() =>
            {
                self.members().share_directory(id);
            }
            _ => {}
        }
    }

    fn drop_peer(&mut self, id: GameId, peer: PlayerKey, offence: &Offence) {
        let message = self.bans.ban((id, peer), offence, &self.contacts, &mut self.out);
        // A stranger's noise is of no interest to the players.
        if self.games.get(id).is_some_and(|game| game.contacts().contains_key(&peer)) {
            self.warn(id, Subject::Peer(peer), &message);
        }
    }

    /// Nothing that rested on the write has left, so memory goes back to what the archive has.
    fn fail_write(&mut self, failure: Failure) {
        let dropped = self.out.barrier().fail_write(&failure);
        self.games.end_marking();
        for scope in dropped.changed {
            match scope {
                Scope::Game(id) => {
                    self.unload(id);
                    self.games.reload_later(id);
                    if let Some((hub, _)) = &mut self.hub {
                        hub.uncount(id);
                    }
                }
                Scope::Settings => self.recovery.note_settings_dropped(),
                Scope::Nothing | Scope::Everything => {}
            }
        }
        self.recovery.reload_soon(self.now.steady);
        if self.recovery.are_settings_ahead() {
            let _ = self.load_settings();
        }
        self.fail_calls(dropped.calls, &failure);
        for request in dropped.requests {
            self.handle_response(request, None);
        }
        if self.recovery.note_failure(failure.clone()) {
            self.out.log(Severity::Error, &failure);
            self.listeners.notice(None, failure.to_string(), &mut self.out);
        }
    }

    /// Reads again all that a failed write has left out of memory.
    pub(crate) fn reload(&mut self) {
        let has_settings = !self.recovery.are_settings_ahead() || self.load_settings().is_ok();
        if !(self.games.reload(&mut self.archive, &self.out, self.now) && has_settings) {
            self.recovery.reload_soon(self.now.steady);
        }
    }

    fn load_settings(&mut self) -> Result<(), Failure> {
        self.profile.load(&mut self.archive)?;
        self.contacts.load(&mut self.archive, &mut self.out)?;
        self.challenges.load(&mut self.archive)?;
        self.envelopes.load(&mut self.archive)?;
        self.held_envelopes.load(&mut self.archive)?;
        self.mailbox.load(&mut self.archive)?;
        self.review_all_mail();
        self.peers.load_hubs(&mut self.archive, &mut self.out)?;
        self.want(Interest::Friends, self.contacts.to_dial());
        self.recovery.note_settings_loaded();
        Ok(())
    }

    fn unload(&mut self, id: GameId) {
        self.games.unload(id, &mut self.out);
        self.want(Interest::Game(id), BTreeMap::new());
        self.lobby.set_own(id, None, self.now.steady);
        self.jobs.forget_bot(id);
        self.led_reviews.forget(id);
        self.mailbox.forget(id);
        self.notifications.forget(id);
        self.tournaments.forget(id);
    }

    fn stop(&mut self) {
        self.mailbox.handle_stop();
        self.review_all_mail();
        for id in self.games.ids(|game| {
            game.unload_at().is_some() && !self.mailbox.is_posting_for(game.id(), self.now.steady)
        }) {
            self.games.retire(id, self.now);
        }
        if let Some((_, clock)) = &mut self.hub {
            clock.save(&mut self.out, self.now);
        }
    }
}

/// Time.
impl<A: Archive> Node<A> {
    fn handle_time(&mut self) {
        let now = self.now.steady;
        self.turn += 1;
        self.games.handle_time(self.now);
        self.with_lobby(Lobby::handle_time);
        self.notifications.handle_time(&mut self.out, now);
        let mut changed = self.knocks.handle_time(now);
        changed.append(&mut self.jobs.take_retries(now));
        changed.into_iter().for_each(|id| self.mark_changed(id));
        for fetch in self.fetches.handle_time(self.me.key(), &self.peers, &mut self.out, now) {
            self.end_fetch(&fetch, Err(self.explain_fetch(&fetch)));
        }
        for (id, key) in self.challenges.take_due(now) {
            self.members().start_sync(id, key);
        }
        if self.recovery.take_due(now) {
            self.reload();
        }
        if self.expire_at <= now {
            self.expire();
        }
    }

    fn activity(&self) -> Activity {
        Activity {
            is_timing: self.hub.is_some() && self.games.has_running_clock(),
            is_in_company: self.peers.connected().len() > 0
                || self.listeners.any_follow(None)
                || self.mailbox.is_in_use(),
        }
    }

    fn handle_heartbeat(&mut self, beat: Beat) {
        // With no room on the disk, marking the games would only put them out of memory again.
        if self.recovery.failure().is_none() {
            self.games.review_home(&mut self.archive, &mut self.out);
        }
        if let Some((_, clock)) = &mut self.hub {
            clock.note_heartbeat(beat.lateness);
            self.peers.own_hubs().into_iter().for_each(|hub| self.announce_to(hub));
        } else if self.listeners.any_follow(None) {
            self.with_lobby(|lobby, context| lobby.ask_hubs(Priority::Background, context));
        }
        if beat.follows_sleep() {
            self.mailbox.handle_wake(self.now.steady);
            self.members().handle_wake();
        }
    }

    fn expire(&mut self) {
        self.expire_at = self.now.steady + EXPIRY_INTERVAL;
        self.challenges.expire(&self.contacts, &mut self.out, self.now);
        self.envelopes.expire(&mut self.out, self.now);
        let running = self.running_time();
        self.held_envelopes.expire(&mut self.out, running);
        // Saving a game that has ended decides anew whether its result is still worth offering.
        for id in self.games.ids(Game::is_over) {
            self.games.get_mut(id);
        }
        if let Some((hub, clock)) = &mut self.hub {
            clock.save(&mut self.out, self.now);
            for id in hub.expired(clock.running(self.now.steady)) {
                self.delete_hosted(id);
            }
        }
    }

    pub(crate) fn running_time(&self) -> Millis {
        self.hub.as_ref().map_or(Millis::ZERO, |(_, clock)| clock.running(self.now.steady))
    }

    fn play_for_bot(&mut self, id: GameId, head: Head, done: Done) {
        let choice = match done {
            Done::Decided(Some(Decision::Move(text))) => Some(text),
            Done::Decided(Some(Decision::Resign)) => None,
            Done::Failed(failure) => {
                self.jobs.retry_bot_later(id, self.now.steady);
                return self.warn(id, Subject::Bot, &format!("A bot cannot think: {failure}."));
            }
            _ => return,
        };
        self.games.review_home(&mut self.archive, &mut self.out);
        let Some(game) = self.games.get_mut(id).filter(|game| game.is_live()) else { return };
        // After a refusal the head stays marked, or the bot would think about it for ever.
        match game.table_mut().play_for_bot(self.now, head, choice.as_deref()) {
            Ok(()) => {
                game.clear_warning(Subject::Bot);
                game.mark_changed();
            }
            Err(refused) => self.warn(id, Subject::Bot, &format!("A bot cannot move: {refused}.")),
        }
    }
}

/// The network's events.
impl<A: Archive> Node<A> {
    fn handle_network(&mut self, event: NetworkEvent) {
        let now = self.now.steady;
        if let Some((_, clock)) = &mut self.hub
            && event.is_sign_of_life()
        {
            clock.note_heard(now);
            self.games.set_uptime(clock.uptime());
        }
        match event {
            NetworkEvent::Connected(peer, route) => self.handle_connected(peer, route),
            NetworkEvent::Disconnected(peer) => self.handle_disconnected(peer),
            NetworkEvent::Unreachable(peer, why) => {
                if self.peers.handle_unreachable(peer, why) {
                    self.members().ask_after(peer);
                }
            }
            NetworkEvent::IsHub(peer, is_hub) => self.peers.handle_is_hub(peer, is_hub),
            NetworkEvent::Nearby(peer, is_nearby) => {
                if self.peers.handle_nearby(peer, is_nearby) {
                    self.announce_to(peer);
                }
            }
            NetworkEvent::Addresses(peer, addresses) => {
                self.peers.learn_addresses(peer, addresses, &mut self.out, now);
            }
            NetworkEvent::OwnAddresses(reach) => {
                self.own_addresses.replace(reach, &mut self.out);
                // The tickets in the listings hold those addresses.
                self.lobby.own_games().into_iter().for_each(|id| self.update_listing(id));
            }
            NetworkEvent::Gossip(token, from, topic, bytes) => {
                self.handle_gossip(token, from, topic, &bytes)
            }
            NetworkEvent::Request(token, from, bytes) => {
                let answer = if self.out.barrier().is_full() {
                    Some((Scope::Nothing, Response::Wait))
                } else {
                    Request::from_bytes(&bytes).ok().and_then(|request| self.answer(from, request))
                };
                let (scope, response) = answer.unwrap_or((Scope::Nothing, refusal(UNKNOWN_GAME)));
                self.out.send(scope, NetworkCommand::Respond(token, response.to_bytes()));
            }
            NetworkEvent::Response(request, bytes) => self.handle_response(request, bytes),
        }
    }

    fn handle_connected(&mut self, peer: PlayerKey, route: Route) {
        if !self.peers.handle_connected(peer, route) {
            return;
        }
        self.members().handle_connected(peer);
        self.led_reviews.handle_connected(self.now.steady);
        self.fetches.ask(self.me.key(), peer, &self.peers, &mut self.out);
        self.exchange_envelopes(peer);
        self.announce_to(peer);
        self.follow_replacements();
    }

    fn handle_disconnected(&mut self, peer: PlayerKey) {
        if self.peers.handle_disconnected(peer, self.now.steady) {
            let message = format!(
                "The connection to #{} keeps breaking. {FLAPPING_ADVICE}.",
                peer.fingerprint()
            );
            self.out.log(Severity::Warning, &message);
            self.listeners.notice(None, message, &mut self.out);
        }
        self.members().handle_disconnected(peer);
        self.led_reviews.handle_disconnected(peer);
        self.lobby.forget_peer(peer, self.now.steady);
        if let Some((_, clock)) = &mut self.hub
            && self.peers.connected().len() == 0
        {
            clock.note_alone();
        }
    }

    fn handle_gossip(&mut self, token: Token, from: PlayerKey, topic: Topic, bytes: &[u8]) {
        let id = if self.out.barrier().is_full() { None } else { self.games.on_topic(topic) };
        let (scope, relay) = match id.and_then(|id| self.games.get_mut(id)) {
            Some(game) => {
                (Scope::Game(game.id()), game.table_mut().handle_gossip(self.now, from, bytes))
            }
            None => (Scope::Nothing, Relay::Ignore),
        };
        self.out.send(scope, NetworkCommand::Judge(token, relay));
    }

    /// The response to a peer's request, and what it may show.
    fn answer(&mut self, from: PlayerKey, request: Request) -> Option<(Scope, Response)> {
        let now = self.now;
        Some(match request {
            Request::Sync(topic, question) => {
                let game = self.open_topic(topic)?;
                let answer = game.table_mut().handle_question(now, from, &question.0)?;
                let id = game.id();
                self.led_reviews.handle_question(id, from, now.steady);
                (Scope::Game(id), Response::Private(Blob(answer)))
            }
            Request::Advice(topic, advice) => {
                let is_read =
                    self.open_topic(topic)?.table_mut().handle_advice(now, from, &advice.0);
                is_read.then_some((Scope::Nothing, Response::Done))?
            }
            Request::Directory(topic, theirs) => {
                let id = self.open_topic(topic)?.id();
                self.take_directory(id, from, &theirs)?;
                (
                    Scope::Game(id),
                    Response::Private(self.address_book().directory(self.games.get(id)?)?),
                )
            }
            Request::Lobby => (Scope::Everything, self.lobby.answer_lobby(from, &self.peers)),
            Request::LobbyPage { after, with_hearsay } => {
                (Scope::Everything, self.lobby.answer_page(from, after, with_hearsay, &self.peers))
            }
            Request::Announce(listings) => {
                let response = self.with_lobby(|lobby, context| {
                    lobby.answer_announcement(from, listings, context)
                });
                (Scope::Everything, response)
            }
            Request::Knock { game, name, commitment } => {
                self.games.get(game).filter(|game| game.is_offered_here())?;
                let half = self.secrets.secret();
                (
                    Scope::Nothing,
                    self.knocks.answer_knock((game, from), name, commitment, half, now.steady),
                )
            }
            Request::Knocking(id, half) => {
                let standing = self.knocks.take_half((id, from), half, now.steady)?;
                (Scope::Game(id), self.answer_knocking(id, standing)?)
            }
            Request::Challenge(listing) => (Scope::Settings, self.answer_challenge(from, *listing)),
            Request::Decline(id) => {
                self.take_decline(id, from);
                (Scope::Everything, Response::Done)
            }
            Request::Envelope(envelope) => {
                (Scope::Everything, self.answer_envelope(from, *envelope))
            }
            Request::Slide(topic, slide) => {
                (Scope::Nothing, self.answer_slide(from, topic, &slide)?)
            }
            Request::Keep(ticket) => (Scope::Nothing, self.answer_keep(from, *ticket)),
            _ => return None,
        })
    }

    fn answer_slide(&mut self, from: PlayerKey, topic: Topic, slide: &Blob) -> Option<Response> {
        let game = self.games.open_topic(&mut self.archive, &self.out, topic, self.now)?;
        let id = game.id();
        let answer = self.led_reviews.answer(game, (self.me.key(), from), slide, self.now.steady);
        answer.map_err(|offence| self.drop_peer(id, from, &offence)).ok()
    }

    fn handle_response(&mut self, request: RequestId, bytes: Option<Vec<u8>>) {
        let Some((from, kind)) = self.out.finish_request(request) else { return };
        match (kind, bytes.and_then(|bytes| Response::from_bytes(&bytes).ok())) {
            (RequestKind::Sync(id), response) => {
                self.members().take_sync_answer(id, from, response)
            }
            (RequestKind::Fetch(id), Some(response)) => {
                if let Some((fetch, offer)) = self.fetches.take_answer(id, from, &response) {
                    let opened =
                        offer.and_then(|offer| self.open_fetched(&fetch, offer, Some(from)));
                    self.end_fetch(&fetch, opened);
                }
            }
            (RequestKind::Directory(id), Some(Response::Private(theirs))) => {
                self.take_directory(id, from, &theirs);
            }
            (RequestKind::Keep(id), Some(Response::Refused(why))) => {
                let message =
                    format!("Hub #{} does not keep this game: {why}.", from.fingerprint());
                self.warn(id, Subject::Hub(from), &message);
            }
            (RequestKind::Deliver(digest), Some(Response::Done)) => {
                self.held_envelopes.release(from, digest, &mut self.out);
            }
            (RequestKind::Slide(id), response) => {
                self.led_reviews.take_answer((id, from), response, self.now.steady)
            }
            (RequestKind::Knock(id), response) => {
                self.knocks.take_answer(id, response, &mut self.out)
            }
            (RequestKind::Challenge(id), response) => {
                self.take_challenge_answer(id, from, response)
            }
            (RequestKind::Announce | RequestKind::Lobby | RequestKind::LobbyPage, response) => {
                self.with_lobby(|lobby, context| {
                    lobby.take_response((from, kind), response, context)
                });
            }
            _ => {}
        }
    }
}

/// A game's peers.
impl<A: Archive> Node<A> {
    pub(crate) fn want(&mut self, interest: Interest, wanted: BTreeMap<PlayerKey, Role>) {
        self.peers.want(interest, wanted, &mut self.archive, &mut self.out);
    }

    /// Follows a change in who has a part in a game.
    pub(crate) fn update_contacts(&mut self, id: GameId) {
        for key in self.members().update(id) {
            self.send_decline(id, key);
        }
    }

    /// Gives `None` unless the sender has shown that it holds the ticket.
    fn take_directory(&mut self, id: GameId, from: PlayerKey, theirs: &Blob) -> Option<()> {
        let directory = self.members().open_directory(id, from, theirs)?;
        // First, since only the addresses of those who are wanted are kept.
        self.update_contacts(id);
        self.members().learn_from_directory(id, from, &directory);
        Some(())
    }

    /// `from` is the peer that gave the offer, unless a relay did.
    pub(crate) fn open_fetched(
        &mut self,
        fetch: &Fetch,
        offer: Verified,
        from: Option<PlayerKey>,
    ) -> Result<(), Failure> {
        let (ticket, now) = (fetch.ticket(), self.now);
        if self.try_open(ticket.game)?.is_none() {
            self.insert_game(fetch.open(&self.me, offer, now)?)?;
        }
        let game = self.open(ticket.game)?;
        game.meta_mut().roster.learn(&RelayUrl::all_in(ticket));
        if let Some(from) = from {
            game.table_mut().handle_connected(now, from);
        }
        self.update_contacts(ticket.game);
        self.members().learn_from_ticket(ticket);
        Ok(())
    }

    pub(crate) fn end_fetch(&mut self, fetch: &Fetch, result: Result<(), Failure>) {
        let id = fetch.ticket().game;
        self.want(Interest::Fetch(id), BTreeMap::new());
        if let Err(failure) = result {
            self.mailbox.end_search(id);
            self.fail_calls(self.waiting.waiting_for(Condition::Fetched(id)), &failure);
        }
    }
}

/// Getting into games: the lobby, knocks, challenges, and a hub's part.
impl<A: Archive> Node<A> {
    fn update_listing(&mut self, id: GameId) {
        let listing = match self.games.get(id) {
            Some(game) if game.is_hall() => self.hall(id).ok().and_then(Hall::lobby_listing),
            game => game.and_then(|game| self.address_book().lobby_listing(game)),
        };
        self.lobby.set_own(id, listing, self.now.steady);
    }

    pub(crate) fn announce_to(&mut self, peer: PlayerKey) {
        self.with_lobby(|lobby, context| lobby.announce_to(peer, context));
    }

    fn answer_knocking(&mut self, id: GameId, standing: Standing) -> Option<Response> {
        if let Standing::New(message) = &standing {
            self.mark_changed(id);
            self.notifications.tell_of_knock(
                self.games.get(id)?,
                message,
                &mut self.out,
                self.now.steady,
            );
            self.listeners.notice(Some(id), message.clone(), &mut self.out);
        }
        let game = self.games.get(id)?;
        Some(match standing {
            Standing::Admitted => Response::Ticket(Box::new(
                self.address_book().ticket(game, game.table().notes().access?),
            )),
            Standing::Refused => refusal("you were turned away"),
            _ if game.is_seating() => Response::Wait,
            _ => refusal("the game is no longer open"),
        })
    }

    /// The host of a waiting room, having let someone in, is not asked again when they join.
    fn admit_those_who_knocked(&mut self, id: GameId) {
        for (key, seat) in self.knocks.admitted(id) {
            if let Some(game) = self.games.get_mut(id)
                && game.ledger().offer().waiting_room
                && game.has_applicant(key)
            {
                self.knocks.rule(id, key, Ruling::Seated);
                // If the seat has gone meanwhile, they stay in the waiting room.
                let _ = game.table_mut().admit(self.now, key, seat);
            }
        }
    }

    pub(crate) fn answer_challenge(&mut self, from: PlayerKey, listing: Listing) -> Response {
        if let Some(response) = self.challenges.answer_again(listing.id) {
            return response;
        }
        let is_sound =
            listing.host == from && listing.ticket.is_some() && lobby::is_sound(&listing);
        if !is_sound || self.hub.is_some() {
            return refusal("that is not a challenge that it can take");
        }
        let (id, offer) = (listing.id, self.describe_challenge(&listing));
        let has_joined = self.games.get(id).is_some_and(|game| game.table().takes_part());
        if has_joined || !self.challenges.receive(listing, &self.contacts, &mut self.out, self.now)
        {
            return Response::Wait;
        }
        self.follow_replacements();
        if !self.waiting.is_joining(id) {
            self.notifications.tell_of_challenge(&offer, &mut self.out, self.now.steady);
            self.listeners.tell(None, Event::Challenge(Box::new(offer)), &mut self.out);
        }
        Response::Done
    }

    /// A friend goes by the name that they were given here. A challenge always has a ticket, so
    /// only the lobby can show that its game is public.
    pub(crate) fn describe_challenge(&self, listing: &Listing) -> OpenGame {
        let name = self.contacts.name(listing.host).unwrap_or(&listing.name).clone();
        let public =
            self.lobby.heard().any(|other| other.id == listing.id && other.ticket.is_some());
        OpenGame { name, public, ..listing.into() }
    }

    fn take_challenge_answer(&mut self, id: GameId, from: PlayerKey, response: Option<Response>) {
        match response {
            Some(Response::Refused(why)) if why.as_str() == DECLINED => self.take_decline(id, from),
            Some(Response::Done) => {
                if let Some(game) = self.games.get_mut(id) {
                    game.clear_warning(Subject::Challenge(from));
                }
            }
            other => {
                self.challenges.put_off(id, from, self.now.steady);
                // If they have just gone, an envelope is due.
                self.games.get_mut(id);
                if let Some(Response::Refused(why)) = other {
                    let who = self.people().label(from);
                    let message = format!("The daemon of {who} did not take the challenge: {why}.");
                    self.warn(id, Subject::Challenge(from), &message);
                }
            }
        }
    }

    /// Either side can call a challenge off.
    pub(crate) fn take_decline(&mut self, id: GameId, from: PlayerKey) {
        if self.challenges.withdraw(id, from, &mut self.out) {
            return;
        }
        let Some(game) = self.games.get_mut(id).filter(|game| game.meta().invited.contains(&from))
        else {
            return;
        };
        game.meta_mut().invited.remove(&from);
        game.meta_mut().declined.insert(from);
        let message = format!("{} declined the challenge.", self.people().label(from));
        self.listeners.notice(Some(id), message, &mut self.out);
    }

    fn answer_keep(&mut self, from: PlayerKey, ticket: Ticket) -> Response {
        let Some((hub, _)) = &self.hub else { return refusal("it is not running as a hub") };
        let coming = self.fetches.count(from);
        if self.fetches.contains(ticket.game) || self.games.get(ticket.game).is_some() {
            return Response::Done;
        }
        match hub.room_for(from, coming, self.running_time()) {
            Room::No(why) => return refusal(&why),
            _ if coming.1 >= MAX_HUB_FETCHES => return Response::Wait,
            Room::InPlaceOf(id) => self.delete_hosted(id),
            Room::Yes => {}
        }
        self.fetches.start(ticket, Some(from), self.now.steady);
        self.fetches.ask(self.me.key(), from, &self.peers, &mut self.out);
        Response::Done
    }

    fn delete_hosted(&mut self, id: GameId) {
        self.unload(id);
        if let Some((hub, _)) = &mut self.hub {
            hub.delete(id, &mut self.out);
        }
    }
}

/// What every kind of input needs.
impl<A: Archive> Node<A> {
    pub(crate) fn try_open(&mut self, id: GameId) -> Result<Option<&mut Game>, Failure> {
        self.games.open(&mut self.archive, &self.out, id, self.now)
    }

    pub(crate) fn open(&mut self, id: GameId) -> Result<&mut Game, Failure> {
        self.try_open(id)?.ok_or_else(|| not_held(id))
    }

    /// Like [`Self::open`], so that the rest of the node can be read beside the game.
    pub(crate) fn load(&mut self, id: GameId) -> Result<(&Self, &Game), Failure> {
        self.open(id)?;
        Ok((self, self.games.get(id).ok_or_else(|| not_held(id))?))
    }

    fn open_topic(&mut self, topic: Topic) -> Option<&mut Game> {
        self.games.open_topic(&mut self.archive, &self.out, topic, self.now)
    }

    /// Takes in a game that is new to this node.
    pub(crate) fn insert_game(&mut self, mut game: Game) -> Result<GameId, Failure> {
        if self.hub.is_none() {
            self.games.check_room()?;
        }
        game.attend(self.now.steady);
        let id = game.id();
        self.games.insert(game);
        Ok(id)
    }

    pub(crate) fn mark_changed(&mut self, id: GameId) {
        if let Some(game) = self.games.get_mut(id) {
            game.mark_changed();
        }
    }

    fn warn(&mut self, id: GameId, subject: Subject, message: &str) {
        if let Some(game) = self.games.get_mut(id) {
            self.listeners.warn(game, subject, message, &mut self.out);
        }
    }

    pub(crate) fn view(&self, game: &Game) -> Box<GameView> {
        let mut view = Box::new(game.view(self.now));
        view.may_lead = LedReviews::may_lead(game, self.me.key());
        view.led_review = self.led_reviews.view(game, self.me.key());
        if game.is_seating() {
            view.waiting.extend(self.knocks.undecided(game.id()));
        }
        let mut contacts = self.peers.wanted_for(Interest::Game(game.id()));
        if contacts
            .any(|(key, _)| self.peers.get(key).is_some_and(|it| it.is_flapping(self.now.steady)))
        {
            view.warnings.push(format!("A connection keeps breaking. {FLAPPING_ADVICE}."));
        }
        // Otherwise a full disk would look like an opponent who does not move.
        if self.recovery.failure().is_some() {
            view.warnings
                .push("This computer cannot store new moves. `benben doctor` says why.".to_owned());
        }
        view
    }

    pub(crate) fn with_lobby<T>(
        &mut self,
        action: impl FnOnce(&mut Lobby, &mut lobby::Context) -> T,
    ) -> T {
        let Self { lobby, peers, out, now, .. } = self;
        action(lobby, &mut lobby::Context { peers, out, now: now.steady })
    }

    pub(crate) fn members(&mut self) -> Members<'_, A> {
        let Self { me, now, own_addresses, listeners, games, peers, archive, out, .. } = self;
        Members {
            me: me.key(),
            now: *now,
            own: own_addresses,
            listeners,
            games,
            peers,
            archive,
            out,
        }
    }

    pub(crate) fn address_book(&self) -> AddressBook<'_> {
        AddressBook { me: self.me.key(), own: &self.own_addresses, peers: &self.peers }
    }

    pub(crate) fn people(&self) -> People<'_> {
        let Self { contacts, games, challenges, lobby, peers, .. } = self;
        People { me: self.me.key(), contacts, games, challenges, lobby, peers }
    }

    pub(crate) fn doctor(&self) -> Doctor<'_> {
        Doctor {
            own: &self.own_addresses,
            peers: &self.peers,
            contacts: &self.contacts,
            has_discovery: self.config.discovery,
            is_hub: self.hub.is_some(),
            now: self.now.steady,
        }
    }
}
