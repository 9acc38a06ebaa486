//! A game in memory: its table, and what the node has made of it.

use std::collections::BTreeMap;

use benben_event::Charter;
use benben_model::view::{ChatLine, GameBrief};
use benben_model::{Action, GameView, Seated, Signing};
use benben_protocol::entry::{Body, Verified};
use benben_protocol::table::{Delivery, Effect, Refused, Table};
use benben_protocol::{Channel, GameId, Ledger, Millis, Now, PlayerKey, Status, Topic};

use crate::barrier::Scope;
use crate::mailbox::MailStatus;
use crate::outbox::Outbox;
use crate::peers::Role;
use crate::schema::{GameMeta, SavedGame};
use crate::{Change, Keyspace, Priority, successors};

const MAX_WARNINGS: usize = 4;
/// A game's time of change is stored no more finely than this, to keep moves small on disk.
const UPDATE_GRAIN_MS: u64 = 60_000;
/// How long a game that has ended stays live, for the talk after it.
const KEEP_AFTER_END: Millis = Millis::seconds(600);
/// How long a result is offered to a player who never comes back for it.
const OFFER_RESULT: Millis = Millis::seconds(30 * 86_400);
/// How long a past game stays in memory once it has been asked for.
const PAST_GAME_CACHE: Millis = Millis::seconds(30);
/// How long a game's requests stay urgent after a call about it.
const ATTENTION: Millis = Millis::seconds(30);

const STALE: &str =
    "No other player or hub has been heard from yet, so there may be moves that are not shown.";
const WITHHELD: &str = "Your key is on another computer too. Your last move goes out once a player \
    or hub has shown that you did not move there first.";

/// What a warning is about. A later one on the same subject replaces it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Subject {
    Bot,
    Challenge(PlayerKey),
    Hub(PlayerKey),
    Hubs,
    Peer(PlayerKey),
    Signing,
}

#[derive(Debug)]
pub(crate) struct Game {
    table: Table,
    meta: GameMeta,
    /// [`Keyspace::Past`] for a game that is only being looked at.
    keyspace: Keyspace,
    stored_in: Option<Keyspace>,
    is_unsaved: bool,
    has_changed: bool,
    /// Whether no peer has answered since it was loaded, or since the computer woke.
    is_stale: bool,
    mail: MailStatus,
    unload_at: Option<Millis>,
    attended_until: Millis,
    warnings: BTreeMap<Subject, String>,
}

impl Game {
    /// A game that is new to this node.
    pub(crate) fn new(table: Table, meta: GameMeta) -> Self {
        Self {
            table,
            meta,
            keyspace: Keyspace::Live,
            stored_in: None,
            is_unsaved: true,
            has_changed: true,
            is_stale: false,
            mail: MailStatus::default(),
            unload_at: None,
            attended_until: Millis::ZERO,
            warnings: BTreeMap::new(),
        }
    }

    pub(crate) fn stored(table: Table, meta: GameMeta, keyspace: Keyspace) -> Self {
        let stored_in = Some(keyspace);
        Self { keyspace, stored_in, is_unsaved: false, is_stale: true, ..Self::new(table, meta) }
    }

    pub(crate) fn id(&self) -> GameId {
        self.ledger().id()
    }

    pub(crate) fn table(&self) -> &Table {
        &self.table
    }

    pub(crate) fn table_mut(&mut self) -> &mut Table {
        &mut self.table
    }

    pub(crate) fn ledger(&self) -> &Ledger {
        self.table.ledger()
    }

    pub(crate) fn meta(&self) -> &GameMeta {
        &self.meta
    }

    /// What is changed here is stored and shown.
    pub(crate) fn meta_mut(&mut self) -> &mut GameMeta {
        self.is_unsaved = true;
        self.has_changed = true;
        &mut self.meta
    }

    pub(crate) fn mail(&self) -> &MailStatus {
        &self.mail
    }

    pub(crate) fn set_mail(&mut self, mail: MailStatus) {
        self.has_changed |= !self.mail.looks_like(&mail);
        self.mail = mail;
    }

    /// Has clients shown the game again, for a change that its table knows nothing of.
    pub(crate) fn mark_changed(&mut self) {
        self.has_changed = true;
    }

    /// How far the game has come for this computer.
    pub(crate) fn status(&self) -> Status {
        if self.is_left_out() { Status::Cancelled } else { self.ledger().status() }
    }

    pub(crate) fn is_live(&self) -> bool {
        self.keyspace == Keyspace::Live
    }

    pub(crate) fn is_over(&self) -> bool {
        self.status().is_over()
    }

    /// Whether seats are still being given out.
    pub(crate) fn is_seating(&self) -> bool {
        self.ledger().status() == Status::Open && self.ledger().start().is_none()
    }

    pub(crate) fn is_hosted_here(&self) -> bool {
        self.table.is_local(self.ledger().host())
    }

    /// Whether it is no game, but an event's hall. A hub that only keeps one need not know that.
    pub(crate) fn is_hall(&self) -> bool {
        Charter::is_hall(self.ledger().offer()) && self.meta.hosted_for.is_none()
    }

    /// Whether this node is giving out its seats.
    pub(crate) fn is_offered_here(&self) -> bool {
        let is_current = self.is_live() && self.meta.replaced_by.is_none();
        is_current && self.is_seating() && self.is_hosted_here()
    }

    /// Whether the player wanted a seat, and has none and waits for none.
    pub(crate) fn is_left_out(&self) -> bool {
        let has_no_part = !(self.table.takes_part() || (self.is_live() && self.may_have_seat()));
        self.meta.wants_seat && (has_no_part || self.table.is_left_out())
    }

    /// A home that has yet to hear from its peers may have a seat that it does not know of, and
    /// would never learn of it if the game were put away.
    pub(crate) fn may_have_seat(&self) -> bool {
        self.is_seating() && self.table.may_sign().is_err()
    }

    pub(crate) fn has_applicant(&self, key: PlayerKey) -> bool {
        self.ledger().applicants().any(|player| player.key == key)
    }

    /// Whether it has started with every player at this computer.
    pub(crate) fn is_all_local(&self) -> bool {
        let is_local = |(_, player): (_, &benben_protocol::Player)| self.table.is_local(player.key);
        self.ledger().start().is_some() && self.ledger().seated().all(is_local)
    }

    pub(crate) fn has_peer(&self, key: PlayerKey) -> bool {
        self.table.peers().any(|peer| peer == key)
    }

    pub(crate) fn has_hub(&self, key: PlayerKey) -> bool {
        self.table.notes().hubs.contains(&key)
    }

    /// Whether a hub has said that it will not keep the game.
    pub(crate) fn is_refused_by(&self, hub: PlayerKey) -> bool {
        self.warnings.contains_key(&Subject::Hub(hub))
    }

    fn is_stale(&self) -> bool {
        self.is_stale && !self.mail.has_read && !self.is_over() && !self.contacts().is_empty()
    }

    /// What is due from the people here. Nothing is, in a game that has gone on elsewhere, unless
    /// they could still lose it on time.
    pub(crate) fn action(&self) -> Option<Action> {
        let action = Action::due_at(&self.table)?;
        let has_moved_on = self.successor().is_some() && !self.table.is_clock_running();
        (!self.meta.archived && !has_moved_on).then_some(action)
    }

    /// The game that is played instead of this one, which a rematch is not.
    pub(crate) fn successor(&self) -> Option<GameId> {
        self.meta.replaced_by.or_else(|| successors::resumed_as(self.ledger()))
    }

    /// Its topic, unless it is played by file or archived. One that was resumed is still served
    /// from the archive, since the players who were away have yet to hear of that.
    pub(crate) fn topic(&self) -> Option<Topic> {
        if self.meta.archived && successors::resumed_as(self.ledger()).is_none() {
            return None;
        }
        self.table.channel().map(Channel::topic)
    }

    /// The daemons to keep in step with.
    pub(crate) fn contacts(&self) -> BTreeMap<PlayerKey, Role> {
        if self.topic().is_none() || !self.is_live() {
            return BTreeMap::new();
        }
        let mut keys = self.table.members();
        // An event's players need to hear only from its organiser.
        if self.is_hall() && !self.is_hosted_here() {
            keys.retain(|&key| key == self.ledger().host() || self.has_hub(key));
        }
        if self.table.local_seats().next().is_none() {
            keys.extend(self.meta.ticket_issuer);
        }
        if self.is_seating() {
            keys.extend(&self.meta.invited);
        }
        let role = |key| if self.has_hub(key) { Role::Hub } else { Role::Player };
        keys.into_iter().map(|key| (key, role(key))).collect()
    }

    pub(crate) fn attend(&mut self, now: Millis) {
        self.attended_until = now + ATTENTION;
    }

    pub(crate) fn priority(&self, now: Millis) -> Priority {
        if now < self.attended_until || self.table.is_clock_running() {
            Priority::Urgent
        } else {
            Priority::Background
        }
    }

    /// What peers said before a sleep, or before the game was archived, is out of date.
    pub(crate) fn ask_afresh(&mut self, now: Now) {
        self.is_stale = true;
        self.has_changed = true;
        self.table.handle_wake(now);
    }

    /// Says whether the warning is new.
    pub(crate) fn warn(&mut self, subject: Subject, warning: &str) -> bool {
        let is_new = match self.warnings.get(&subject) {
            Some(old) => old != warning,
            None => self.warnings.len() < MAX_WARNINGS || !matches!(subject, Subject::Peer(_)),
        };
        if is_new {
            self.warnings.insert(subject, warning.to_owned());
            self.has_changed = true;
        }
        is_new
    }

    pub(crate) fn clear_warning(&mut self, subject: Subject) {
        self.has_changed |= self.warnings.remove(&subject).is_some();
    }

    pub(crate) fn warnings(&self) -> impl Iterator<Item = String> {
        self.warnings.values().cloned()
    }

    pub(crate) fn set_archived(&mut self, archived: bool, now: Now) {
        let was_archived = std::mem::replace(&mut self.meta_mut().archived, archived);
        if archived {
            for peer in Vec::from_iter(self.table.peers()) {
                self.table.handle_disconnected(peer);
            }
            self.move_to(Keyspace::Past);
        } else {
            self.meta.wants_seat &= !self.is_left_out();
            self.move_to(Keyspace::Live);
            if was_archived {
                self.ask_afresh(now);
            }
        }
    }

    pub(crate) fn move_to(&mut self, keyspace: Keyspace) {
        if self.keyspace != keyspace {
            self.keyspace = keyspace;
            self.unload_at = None;
            self.meta_mut();
        }
    }

    /// Starts the talk after the game again, for which its players stay in touch.
    pub(crate) fn keep_live(&mut self) {
        self.move_to(Keyspace::Live);
        self.unload_at = None;
    }

    pub(crate) fn unload_at(&self) -> Option<Millis> {
        self.unload_at
    }

    pub(crate) fn next_wake(&self) -> Option<Millis> {
        self.table.next_wake().into_iter().chain(self.unload_at).min()
    }

    /// Puts what has changed in the batch. It gives the table's other effects, and whether a client
    /// would see a difference. `running` is how long a hub has run.
    pub(crate) fn save(
        &mut self,
        out: &mut Outbox,
        now: Now,
        running: Millis,
    ) -> (Vec<Effect>, bool) {
        let scope = Scope::Game(self.id());
        let mut effects = self.table.take_effects();
        for effect in &effects {
            match effect {
                Effect::Store(entry) => {
                    out.change(scope, Change::AddEntry(entry.clone()));
                    self.note_entry(entry, now, running);
                }
                Effect::Rewrite => self.rewrite(out),
                Effect::Remember => self.is_unsaved = true,
                Effect::Changed => self.has_changed = true,
                _ => {}
            }
        }
        effects.retain(|it| !matches!(it, Effect::Rewrite | Effect::Remember | Effect::Changed));
        if self.is_stale && self.table.has_caught_up() {
            self.is_stale = false;
            self.has_changed = true;
        }
        if std::mem::take(&mut self.is_unsaved) {
            self.save_meta(out, now);
        }
        self.schedule_unload(now);
        (effects, std::mem::take(&mut self.has_changed))
    }

    fn note_entry(&mut self, entry: &Verified, now: Now, running: Millis) {
        let before = std::mem::replace(&mut self.meta.updated_ms, now.wall);
        self.is_unsaved |= before.0 / UPDATE_GRAIN_MS != now.wall.0 / UPDATE_GRAIN_MS;
        if self.meta.hosted_for.is_some() {
            self.meta.touched_ms = running;
            self.meta.bytes += entry.to_bytes().len() as u64;
        }
        if self.meta.archived {
            self.is_unsaved = true;
        } else {
            self.move_to(Keyspace::Live);
        }
    }

    fn rewrite(&mut self, out: &mut Outbox) {
        let scope = Scope::Game(self.id());
        out.change(scope, Change::Forget(self.id()));
        for entry in self.table.ledger().entries() {
            out.change(scope, Change::AddEntry(entry.clone()));
        }
        if self.meta.hosted_for.is_some() {
            self.meta.bytes = self.ledger().entries().map(|it| it.to_bytes().len() as u64).sum();
        }
    }

    fn save_meta(&mut self, out: &mut Outbox, now: Now) {
        let (id, scope) = (self.id(), Scope::Game(self.id()));
        let before = self.stored_in.replace(self.keyspace);
        if let Some(before) = before.filter(|&before| before != self.keyspace) {
            out.delete(scope, before, &id.0);
        }
        let mut brief = None;
        if !self.is_live() {
            brief = serde_json::value::to_raw_value(&self.brief(now)).ok();
            if let Some(channel) = self.table.channel() {
                out.put(scope, Keyspace::Topics, &channel.topic().0, &id);
            }
        }
        let saved = SavedGame { notes: self.table.notes().clone(), meta: self.meta.clone(), brief };
        out.put(scope, self.keyspace, &id.0, &saved);
    }

    fn schedule_unload(&mut self, now: Now) {
        let stay = if !self.is_live() {
            Some(PAST_GAME_CACHE)
        } else if !self.is_done_with(now) {
            None
        } else if self.topic().is_none() || self.is_left_out() {
            Some(Millis::ZERO)
        } else {
            Some(KEEP_AFTER_END)
        };
        self.unload_at = stay.map(|stay| self.unload_at.unwrap_or(now.steady + stay));
    }

    fn is_done_with(&self, now: Now) -> bool {
        if !self.is_over() {
            return false;
        }
        // Someone who took back their join must stay until the host can know of it.
        let must_tell = self.is_seating() && self.table.is_left_out() && self.topic().is_some();
        let mut tellers = self.table.notes().hubs.iter().copied().chain([self.ledger().host()]);
        let has_gone = self.is_left_out()
            && (!must_tell || tellers.any(|key| self.table.is_in_step_with(key)));
        ((has_gone || self.table.is_settled()) && !self.mail.is_owing)
            || now.wall - self.meta.updated_ms > OFFER_RESULT
    }

    pub(crate) fn view(&self, now: Now) -> GameView {
        let mut view = GameView::at(&self.table, now);
        view.my_action = self.action();
        view.waiting_on_me = view.my_action.is_some();
        view.successor = self.successor().or(self.meta.rematch);
        view.stale = self.is_stale();
        view.mailbox.clone_from(&self.mail.view);
        if let Some(mailbox) = &mut view.mailbox {
            match view.delivery {
                Some(Delivery::Delivered) | None => mailbox.held_by.clear(),
                Some(_) if mailbox.held_by.is_empty() => {}
                Some(_) => view.delivery = Some(Delivery::AtHub),
            }
        }
        view.left_out = self.is_left_out();
        if view.left_out {
            view.position.status = Status::Cancelled;
            view.position.to_move = None;
            view.position.legal.clear();
        }
        if self.is_seating() {
            let declined = |key: &PlayerKey| {
                format!("#{} declined the challenge. Leave to cancel the game.", key.fingerprint())
            };
            view.warnings.extend(self.meta.declined.iter().map(declined));
        }
        if view.signing == Signing::NeedsTrust && !self.is_over() {
            view.warnings.push(format!("You cannot move yet: {}.", Refused::Doubtful));
        }
        if self.table.is_withholding() {
            view.warnings.push(WITHHELD.to_owned());
        } else if view.stale && !view.waiting_on_me {
            view.warnings.push(STALE.to_owned());
        }
        view.warnings.extend(self.warnings());
        view
    }

    pub(crate) fn brief(&self, now: Now) -> GameBrief {
        let brief = GameBrief::of(&self.view(now), self.meta.updated_ms);
        GameBrief { archived: self.meta.archived, ..brief }
    }

    /// What an entry says, if it is chat that someone here may read.
    pub(crate) fn chat_line(&self, entry: &Verified) -> Option<ChatLine> {
        let Body::Chat(chat) = &entry.body else { return None };
        let (audience, text) = self.table.read_chat(entry, chat)?;
        let players = Seated::all(self.ledger());
        let seated = players.iter().find(|it| it.name.is_some() && it.key == Some(entry.author));
        let name = match seated {
            Some(seated) => seated.label(&players),
            None => format!("{} #{}", chat.name, entry.author.fingerprint()),
        };
        let (id, key, seat) = (self.id(), entry.author, seated.map(|seated| seated.seat));
        Some(ChatLine { id, entry: entry.id(), ply: chat.ply, key, seat, name, audience, text })
    }
}
