//! The valid entries of one game, and the verdict on them.

pub(crate) mod chain;
mod fault;
pub(crate) mod head_node;
mod player;
mod quota;
mod reading;
pub(crate) mod signers;
mod start_state;
mod terms;
mod validity;
pub(crate) mod walk;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

pub(crate) use fault::Rejection;
pub use fault::{Invalid, OfferError};
pub use player::Player;
pub use reading::Status;
pub(crate) use start_state::StartState;
use terms::Terms;
use walk::Walk;

use crate::entry::{Action, Body, Head, Link, Proposal, Stance, Verified, Withdraw};
use crate::{EntryId, PlayerKey, limits};

/// An entry's place in the one order that all peers share. What an entry names comes before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct OrderKey {
    rank: u32,
    id: EntryId,
}

/// The ranks of the entries that come before play, and the first rank of play.
mod rank {
    pub(super) const OFFER: u32 = 0;
    pub(super) const JOIN: u32 = 1;
    pub(super) const START: u32 = 2;
    pub(super) const READY: u32 = 3;

    pub(super) fn in_play(depth: u32, is_link: bool) -> u32 {
        depth.saturating_mul(2).saturating_add(4 + u32::from(is_link))
    }
}

#[derive(Clone, Copy, Debug)]
struct Place {
    rank: u32,
    /// The state that a start, a ready or an entry of play belongs to.
    start_state: Option<usize>,
}

/// All the valid entries held for one offer. Equal sets give equal verdicts, in any order.
#[derive(Clone, Debug)]
pub struct Ledger {
    terms: Terms,
    places: BTreeMap<EntryId, Place>,
    ordered: BTreeMap<OrderKey, Verified>,
    joins: BTreeMap<EntryId, Player>,
    withdrawn: BTreeSet<Option<EntryId>>,
    start_states: Vec<StartState>,
    chats: Vec<Verified>,
    /// This daemon's keys. Their entries are never evicted, and their start is the one followed.
    own: BTreeSet<PlayerKey>,
    /// Whether one author has passed their quota at some head.
    crowded: bool,
    chosen: Option<usize>,
    walk: Option<Walk>,
}

/// What became of the entries offered to [`Ledger::extend`].
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Extension {
    /// The new entries, each after what it names.
    pub added: Vec<Verified>,
    /// The entries that name something not held.
    pub(crate) orphans: Vec<Verified>,
    /// The entries that can never be added.
    pub invalid: Vec<(Verified, Invalid)>,
    /// How many entries, old or new, went over a quota and were dropped.
    pub evicted: usize,
}

impl Ledger {
    /// A ledger that holds only an offer.
    pub fn new(offer: Verified) -> Result<Self, OfferError> {
        Terms::new(offer).map(Self::with_terms)
    }

    /// The ledger of these entries, in any order, as the holder of `own` sees it.
    pub fn from_entries(
        mut entries: Vec<Verified>,
        own: Option<PlayerKey>,
    ) -> Result<Self, OfferError> {
        let offer = entries.iter().position(|entry| entry.game.is_none());
        let mut ledger = Self::new(entries.remove(offer.ok_or(OfferError::NotAnOffer)?))?;
        ledger.own.extend(own);
        ledger.extend(entries);
        Ok(ledger)
    }

    fn with_terms(terms: Terms) -> Self {
        let mark = OrderKey { rank: rank::OFFER, id: terms.entry.id() };
        Self {
            places: BTreeMap::from([(mark.id, Place { rank: mark.rank, start_state: None })]),
            ordered: BTreeMap::from([(mark, terms.entry.clone())]),
            terms,
            joins: BTreeMap::new(),
            withdrawn: BTreeSet::new(),
            start_states: Vec::new(),
            chats: Vec::new(),
            own: BTreeSet::new(),
            crowded: false,
            chosen: None,
            walk: None,
        }
    }

    /// Adds what it can of `entries`, in any order, and brings the verdict up to date.
    pub fn extend(&mut self, entries: impl IntoIterator<Item = Verified>) -> Extension {
        let mut report = Extension::default();
        let mut waiting: Vec<_> = entries.into_iter().collect();
        loop {
            let added_before = report.added.len();
            for entry in std::mem::take(&mut waiting) {
                match self.insert(&entry) {
                    Ok(Some(_)) => report.added.push(entry),
                    Ok(None) => {}
                    Err(Rejection::Missing) => waiting.push(entry),
                    Err(Rejection::Invalid(fault)) => report.invalid.push((entry, fault)),
                }
            }
            if waiting.is_empty() || report.added.len() == added_before {
                break;
            }
        }
        report.orphans = waiting;
        if !report.added.is_empty() {
            self.recompute_verdict();
            report.evicted = self.evict_surplus();
            report.added.retain(|entry| report.evicted == 0 || self.holds(entry.id()));
        }
        report
    }

    pub(crate) fn add_own(&mut self, key: PlayerKey) {
        if self.own.insert(key) && self.start_states.len() > 1 {
            self.recompute_verdict();
        }
    }

    /// Adds one entry and gives its place, or `None` if it is held. The verdict is stale until
    /// [`Self::settle`].
    pub(crate) fn insert(&mut self, entry: &Verified) -> Result<Option<OrderKey>, Rejection> {
        if self.holds(entry.id()) {
            return Ok(None);
        }
        if entry.game != Some(self.id()) {
            return Err(Invalid::OtherGame.into());
        }
        if !names(&entry.body).all(|id| self.holds(id)) {
            return Err(Rejection::Missing);
        }
        let place = match entry.body.head() {
            Some(head) => self.insert_in_play(entry, head)?,
            None => self.insert_outside_play(entry)?,
        };
        let mark = OrderKey { rank: place.rank, id: entry.id() };
        self.places.insert(mark.id, place);
        self.ordered.insert(mark, entry.clone());
        Ok(Some(mark))
    }

    fn insert_in_play(&mut self, entry: &Verified, head: Head) -> Result<Place, Rejection> {
        let index = self.start_of(head.entry).ok_or(Invalid::WrongKind)?;
        let chain = self.start_states[index].chain.as_mut().ok_or(Rejection::Missing)?;
        let at = chain.add(entry, head)?;
        let alike = quota::count_alike(&chain[at].entries, entry.author, &entry.body);
        self.crowded |= alike > limits::ENTRIES_PER_HEAD;
        let rank = rank::in_play(chain[at].depth, matches!(entry.body, Body::Link(_)));
        Ok(Place { rank, start_state: Some(index) })
    }

    fn insert_outside_play(&mut self, entry: &Verified) -> Result<Place, Invalid> {
        let by_host = entry.author == self.terms.host();
        let player = |id| self.joins.get(&id).ok_or(Invalid::WrongKind);
        let (rank, start_state) = match &entry.body {
            Body::Join(join) => {
                self.joins.insert(entry.id(), Player::new(&self.terms, entry, join)?);
                (rank::JOIN, None)
            }
            &Body::Withdraw(Withdraw { join }) => {
                let joiner = join.map(player).transpose()?.map(|player| player.key);
                if !by_host && joiner != Some(entry.author) {
                    return Err(Invalid::NotHost);
                }
                self.withdrawn.insert(join);
                (rank::START, None)
            }
            Body::Start(_) if !by_host => return Err(Invalid::NotHost),
            Body::Start(start) => {
                let seat = |join: &Option<EntryId>| Ok(join.map(player).transpose()?.cloned());
                let players = start.joins.iter().map(seat).collect::<Result<_, Invalid>>()?;
                // A game nearly always has one start, and a hub has many games.
                self.start_states.reserve_exact(1);
                self.start_states.push(StartState::new(&self.terms, entry.id(), players)?);
                (rank::START, Some(self.start_states.len() - 1))
            }
            Body::Ready(ready) => {
                let index = self
                    .start_states
                    .iter()
                    .position(|start_state| start_state.start == ready.start);
                let start_state = &mut self.start_states[index.ok_or(Invalid::WrongKind)?];
                start_state.add_ready(&self.terms, entry.author, ready.secret)?;
                (rank::READY, index)
            }
            Body::Chat(chat) => {
                self.chats.push(entry.clone());
                (rank::in_play(chat.ply, false), None)
            }
            _ => return Err(Invalid::OtherGame),
        };
        Ok(Place { rank, start_state })
    }

    /// Picks the start to follow, and walks from it.
    pub(crate) fn recompute_verdict(&mut self) {
        let chosen = self.starts_by_preference().first().copied();
        let earlier = if self.chosen == chosen { self.walk.take() } else { None };
        self.chosen = chosen;
        let chain = self.chosen.and_then(|index| self.start_states[index].chain.as_mut());
        self.walk = chain.map(|chain| walk::walk(chain, earlier));
    }

    /// The start that this daemon is bound to, then those under way, then those that anyone has
    /// accepted, then by id. A record holds the readies of one start, so its reader picks the same.
    fn starts_by_preference(&self) -> Vec<usize> {
        let mut indexes: Vec<_> = (0..self.start_states.len()).collect();
        indexes.sort_by_key(|&index| {
            let start_state = &self.start_states[index];
            let is_mine = self.own.iter().any(|key| start_state.secrets.contains_key(key));
            (
                !is_mine,
                start_state.chain.is_none(),
                start_state.secrets.is_empty(),
                start_state.start,
            )
        });
        indexes
    }

    fn start_of(&self, id: EntryId) -> Option<usize> {
        self.places.get(&id)?.start_state
    }

    fn get(&self, id: EntryId) -> Option<&Verified> {
        self.ordered.get(&OrderKey { rank: self.places.get(&id)?.rank, id })
    }
}

const _: () = assert!(limits::WITNESSES <= 8, "Signers has 8 bits for witnesses");

/// The entries that must be held before this one.
pub(crate) fn names(body: &Body) -> impl Iterator<Item = EntryId> {
    let mut others: Vec<EntryId> = Vec::new();
    match body {
        Body::Withdraw(withdraw) => others.extend(withdraw.join),
        Body::Start(start) => others.extend(start.joins.iter().flatten()),
        Body::Ready(ready) => others.push(ready.start),
        Body::Consent(Stance { proposal: Proposal::Takeback(target), .. })
        | Body::Decline(Stance { proposal: Proposal::Takeback(target), .. }) => {
            others.push(target.entry)
        }
        Body::Link(Link { action: Action::Agreed { consents, .. }, .. }) => others.extend(consents),
        _ => {}
    }
    body.head().map(|head| head.entry).into_iter().chain(others)
}
