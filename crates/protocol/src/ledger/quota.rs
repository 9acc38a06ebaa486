//! What is dropped when an author signs more than honest play needs.
//!
//! Every choice here sorts by what all peers agree on, and never by order of arrival.

use std::collections::{BTreeMap, BTreeSet};

use super::chain::Chain;
use super::head_node::NodeId;
use super::walk::{self, Walk};
use super::{Ledger, OrderKey, names};
use crate::entry::{Body, Verified};
use crate::{EntryId, PlayerKey, limits};

/// Counts what each owner has used.
struct Tally<K>(BTreeMap<K, usize>);

impl<K: Ord> Tally<K> {
    fn new() -> Self {
        Self(BTreeMap::new())
    }

    fn admit(&mut self, owner: K, quota: usize) -> bool {
        let used = self.0.entry(owner).or_default();
        *used += 1;
        *used <= quota
    }
}

/// How many of `entries` an author has signed that are of the same kind as `body`.
pub(super) fn count_alike(entries: &[Verified], author: PlayerKey, body: &Body) -> usize {
    entries
        .iter()
        .filter(|other| other.author == author && other.body.kind() == body.kind())
        .count()
}

impl Ledger {
    /// Whether an author has used up a quota that is theirs alone, so that `body` is one too many.
    /// An honest daemon never signs such an entry.
    pub(crate) fn is_beyond_quota(&self, author: PlayerKey, body: &Body) -> bool {
        match body {
            Body::Join(_) => {
                self.joins().filter(|player| player.key == author).count() >= limits::JOINS_PER_KEY
            }
            Body::Start(_) => self.starts() >= limits::STARTS,
            Body::Chat(_) => count_alike(&self.chats, author, body) >= self.chat_quota(author),
            _ => body.head().zip(self.play()).is_some_and(|(head, (chain, _))| {
                let is_full =
                    |at| count_alike(&chain[at].entries, author, body) >= limits::ENTRIES_PER_HEAD;
                chain.find(head).is_some_and(is_full)
            }),
        }
    }

    /// Whether an author is a watcher, and the watchers together have said all that is kept.
    pub(crate) fn is_watcher_chat_full(&self, author: PlayerKey) -> bool {
        let by_watchers = self.chats.iter().filter(|entry| self.is_watcher(entry.author));
        self.is_watcher(author) && by_watchers.count() >= limits::CHATS
    }

    fn is_watcher(&self, key: PlayerKey) -> bool {
        key != self.host() && self.seat_of(key).is_none()
    }

    fn chat_quota(&self, author: PlayerKey) -> usize {
        if self.is_watcher(author) { limits::CHATS_PER_WATCHER } else { limits::CHATS }
    }

    /// Drops what is over quota, and says how much that was.
    pub(super) fn evict_surplus(&mut self) -> usize {
        let before = self.ordered.len();
        self.evict_chat();
        if self.may_have_surplus() {
            let kept = self.kept();
            let surplus = self.entries().filter(|entry| !kept.contains(&entry.id()));
            let surplus: Vec<_> = surplus.cloned().collect();
            let is_outside_play =
                |entry: &Verified| matches!(entry.body, Body::Join(_) | Body::Withdraw(_));
            // Anyone can sign a join, so dropping one must not cost a replay of the game.
            if surplus.iter().all(is_outside_play) {
                surplus.iter().for_each(|entry| self.remove_outside_play(entry));
            } else {
                self.rebuild(|entry| kept.contains(&entry.id()));
            }
        }
        before - self.ordered.len()
    }

    /// Makes the ledger afresh from the entries that `is_kept`, which hold all that they name.
    pub(crate) fn rebuild(&mut self, is_kept: impl Fn(&Verified) -> bool) {
        let mut rebuilt = Self::with_terms(self.terms.clone());
        rebuilt.own = self.own.clone();
        for entry in self.entries().filter(|entry| is_kept(entry)) {
            let inserted = rebuilt.insert(entry);
            debug_assert!(inserted.is_ok(), "all that a kept entry names is kept");
        }
        rebuilt.recompute_verdict();
        *self = rebuilt;
    }

    /// Nothing names chat, and the verdict does not rest on it, so it can simply go.
    fn evict_chat(&mut self) {
        if self.chats.len() <= limits::CHATS_PER_WATCHER {
            return;
        }
        let (mut by_author, mut by_watchers) = (Tally::new(), Tally::new());
        let mut surplus = Vec::new();
        for (entry, _) in self.chat() {
            let has_room = by_author.admit(entry.author, self.chat_quota(entry.author))
                && (!self.is_watcher(entry.author) || by_watchers.admit((), limits::CHATS));
            if !has_room && !self.own.contains(&entry.author) {
                surplus.push(entry.clone());
            }
        }
        surplus.iter().for_each(|entry| self.remove_outside_play(entry));
        if !surplus.is_empty() {
            self.chats.retain(|entry| self.places.contains_key(&entry.id()));
        }
    }

    fn remove_outside_play(&mut self, entry: &Verified) {
        let id = entry.id();
        let Some(place) = self.places.remove(&id) else { return };
        self.ordered.remove(&OrderKey { rank: place.rank, id });
        // A withdrawal goes only with its join.
        if self.joins.remove(&id).is_some() {
            self.withdrawn.remove(&Some(id));
        }
    }

    /// False for nearly every game, which then pays nothing for the quotas.
    fn may_have_surplus(&self) -> bool {
        let keys: BTreeSet<_> = self.joins.values().map(|player| player.key).collect();
        self.crowded
            || self.start_states.len() > 1
            || self.joins.len() > limits::JOINS_WITHOUT_PASS
            || self.joins.len() >= keys.len() + limits::JOINS_PER_KEY
            || self.play().is_some_and(|(chain, walk)| chain.nodes.len() > walk.path.len())
    }

    fn kept(&mut self) -> BTreeSet<EntryId> {
        let mut roots = vec![self.terms.entry.id()];
        let mut preferred = self.starts_by_preference();
        preferred.truncate(limits::STARTS);
        for &index in &preferred {
            roots.push(self.start_states[index].start);
            if let Some(chain) = &mut self.start_states[index].chain {
                let walk = walk::walk(chain, None);
                keep_play(chain, &walk, &mut roots);
            }
        }
        self.keep_joins(&mut roots);
        roots.extend(self.chats.iter().map(Verified::id));
        let own = self.entries().filter(|entry| self.own.contains(&entry.author));
        roots.extend(own.map(Verified::id));

        let mut kept = BTreeSet::new();
        while let Some(id) = roots.pop() {
            if kept.insert(id) {
                roots.extend(self.get(id).into_iter().flat_map(|entry| names(&entry.body)));
            }
        }
        // These are bounded by what they name, so they stay as long as it does.
        for entry in self.entries() {
            let is_dependent = matches!(entry.body, Body::Ready(_) | Body::Withdraw(_));
            if is_dependent && names(&entry.body).all(|id| kept.contains(&id)) {
                kept.insert(entry.id());
            }
        }
        kept
    }

    fn keep_joins(&self, kept: &mut Vec<EntryId>) {
        let (mut by_key, mut by_pass) = (Tally::new(), Tally::new());
        // Withdrawn joins go last, so that those turned away cannot fill the room.
        let mut players: Vec<_> = self.joins.values().collect();
        players.sort_by_key(|player| self.is_withdrawn(player));
        for player in players {
            let room =
                if player.has_pass { limits::JOINS_WITH_PASS } else { limits::JOINS_WITHOUT_PASS };
            if by_key.admit(player.key, limits::JOINS_PER_KEY)
                && by_pass.admit(player.has_pass, room)
            {
                kept.push(player.join);
            }
        }
    }
}

fn keep_play(chain: &Chain, walk: &Walk, kept: &mut Vec<EntryId>) {
    let mut distances = Vec::with_capacity(chain.nodes.len());
    let mut off_walk = Vec::new();
    for (index, node) in chain.nodes.iter().enumerate() {
        if !walk.passes(chain, NodeId(index)) {
            // A parent is always added before its children.
            let distance = distances[node.parent.0] + 1_u32;
            distances.push(distance);
            off_walk.extend(node.entries.iter().map(|entry| (distance, node.depth, entry)));
            continue;
        }
        distances.push(0);
        kept.push(node.head.entry);
        // A seal of the result goes first, so that its author cannot bury it under others.
        let result = walk.verdict.outcome.map(|outcome| outcome.winners);
        let seals_result =
            |entry: &Verified| matches!(entry.body, Body::Seal(seal) if seal.winners == result);
        let mut entries: Vec<_> = node.entries.iter().collect();
        entries.sort_by_key(|entry| (!seals_result(entry), entry.id()));
        let mut tally = Tally::new();
        entries.retain(|entry| {
            tally.admit((entry.author, entry.body.kind()), limits::ENTRIES_PER_HEAD)
        });
        kept.extend(entries.into_iter().map(Verified::id));
    }
    // The nearest decide who backs which branch.
    off_walk.sort_by_key(|&(distance, depth, entry)| (distance, depth, entry.id()));
    let mut tally = Tally::new();
    off_walk.retain(|(.., entry)| tally.admit(entry.author, limits::ENTRIES_OFF_WALK));
    kept.extend(off_walk.into_iter().map(|(.., entry)| entry.id()));
}
