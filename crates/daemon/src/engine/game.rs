//! A game in memory: its table, and what the daemon has made of it so far.

use std::collections::{BTreeMap, BTreeSet};

use benben_api::view::{ChatLine, GameBrief};
use benben_api::{GameView, Seated, Waiting};
use benben_protocol::entry::{Body, Head, Verified};
use benben_protocol::table::{Refused, Table};
use benben_protocol::{Channel, GameId, Millis, Now, PlayerKey, Status, Topic};
use benben_store::{Batch, Shelf};

use super::attention::Need;
use super::knocks::Knock;
use crate::shelves::{self, Extras, SavedGame};

const MAX_WARNINGS: usize = 4;

#[derive(Debug)]
pub(super) struct Game {
    pub(super) table: Table,
    pub(super) extras: Extras,
    /// [`Shelf::Live`], or [`Shelf::Past`] for a game that is only being looked at.
    pub(super) shelf: Shelf,
    /// Whether the notes or extras have changed since they were stored.
    pub(super) is_unsaved: bool,
    /// When it leaves memory.
    pub(super) leaves_at: Option<Millis>,
    /// The daemons that it was last found to need, and whether each is a hub.
    pub(super) contacts: BTreeMap<PlayerKey, bool>,
    pub(super) knocks: BTreeMap<PlayerKey, Knock>,
    /// The head that a bot is thinking about.
    pub(super) thinking: Option<Head>,
    /// What the person here was last told that it needs.
    pub(super) need: Option<Need>,
    warnings: BTreeSet<String>,
}

impl Game {
    pub(super) fn new(table: Table, extras: Extras, shelf: Shelf) -> Self {
        Self {
            table,
            extras,
            shelf,
            is_unsaved: false,
            leaves_at: None,
            contacts: BTreeMap::new(),
            knocks: BTreeMap::new(),
            thinking: None,
            need: None,
            warnings: BTreeSet::new(),
        }
    }

    pub(super) fn id(&self) -> GameId {
        self.table.ledger().id()
    }

    pub(super) fn status(&self) -> Status {
        self.table.ledger().status()
    }

    pub(super) fn is_live(&self) -> bool {
        self.shelf == Shelf::Live
    }

    pub(super) fn is_over(&self) -> bool {
        matches!(self.status(), Status::Finished | Status::Cancelled)
    }

    /// Whether seats are still being given out.
    pub(super) fn is_seating(&self) -> bool {
        self.status() == Status::Open && self.table.ledger().start().is_none()
    }

    pub(super) fn is_hosted_here(&self) -> bool {
        self.table.is_local(self.table.ledger().host())
    }

    pub(super) fn has_applicant(&self, key: PlayerKey) -> bool {
        self.table.ledger().applicants().any(|player| player.key == key)
    }

    /// Whether it has started with every player at this computer.
    pub(super) fn is_all_local(&self) -> bool {
        let ledger = self.table.ledger();
        ledger.start().is_some()
            && ledger.seated().all(|(_, player)| self.table.is_local(player.key))
    }

    pub(super) fn has_peer(&self, key: PlayerKey) -> bool {
        self.table.peers().any(|peer| peer == key)
    }

    /// Its topic, unless it is archived or played by file.
    pub(super) fn topic(&self) -> Option<Topic> {
        self.table.channel().filter(|_| !self.extras.archived).map(Channel::topic)
    }

    pub(super) fn wake(&self) -> Option<Millis> {
        self.table.next_wake().into_iter().chain(self.leaves_at).min()
    }

    /// Says whether the warning is new.
    pub(super) fn warn(&mut self, warning: String) -> bool {
        self.warnings.len() < MAX_WARNINGS && self.warnings.insert(warning)
    }

    pub(super) fn warnings(&self) -> impl Iterator<Item = String> {
        self.warnings.iter().cloned()
    }

    pub(super) fn move_to(&mut self, shelf: Shelf, batch: &mut Batch) {
        if self.shelf != shelf {
            batch.delete(self.shelf, &self.id().0);
            (self.shelf, self.is_unsaved, self.leaves_at) = (shelf, true, None);
        }
    }

    pub(super) fn save(&mut self, batch: &mut Batch, now: Now) {
        let brief = (!self.is_live()).then(|| self.brief(now));
        let saved =
            SavedGame { notes: self.table.notes().clone(), extras: self.extras.clone(), brief };
        shelves::put(batch, self.shelf, &self.id().0, &saved);
        self.is_unsaved = false;
    }

    pub(super) fn view(&self, now: Now) -> GameView {
        let mut view = GameView::at(&self.table, now);
        if self.is_seating() {
            view.waiting.extend(self.knocks.iter().filter_map(|(&key, knock)| {
                let words = Some(knock.undecided_words()?.to_owned());
                Some(Waiting { key, name: knock.name.clone(), wish: None, words })
            }));
            let declined = |key: &PlayerKey| {
                format!("#{} declined the challenge. Leave to cancel the game.", key.fingerprint())
            };
            view.warnings.extend(self.extras.declined.iter().map(declined));
        }
        if self.table.check_caution() == Err(Refused::Doubtful) && !self.is_over() {
            view.warnings.push(format!("You cannot move yet: {}.", Refused::Doubtful));
        }
        view.warnings.extend(self.warnings());
        view.waiting_on_me &= !self.extras.archived;
        view
    }

    pub(super) fn brief(&self, now: Now) -> GameBrief {
        let brief = GameBrief::of(&self.view(now), self.extras.updated_ms);
        GameBrief { archived: self.extras.archived, ..brief }
    }

    /// What an entry says, if it is chat that someone here may read.
    pub(super) fn chat_line(&self, entry: &Verified) -> Option<ChatLine> {
        let Body::Chat(chat) = &entry.body else { return None };
        let (audience, text) = self.table.hear(entry, chat)?;
        let players = Seated::all(self.table.ledger());
        let seated =
            players.iter().find(|seated| seated.name.is_some() && seated.key == Some(entry.author));
        let unseated = || format!("{} #{}", chat.name, entry.author.fingerprint());
        Some(ChatLine {
            id: self.id(),
            entry: entry.id(),
            ply: chat.ply,
            key: entry.author,
            seat: seated.map(|seated| seated.seat),
            name: seated.map_or_else(unseated, |seated| seated.label(&players)),
            audience,
            text,
        })
    }
}
