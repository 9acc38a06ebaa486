//! The tree of heads that grows from a start.

use std::collections::BTreeMap;
use std::ops::Index;
use std::sync::Arc;

use benben_rules::{Position, Seat, Side};

use super::head_node::{HeadNode, NodeId, Transition};
use super::signers::Signers;
use super::start_state::StartState;
use super::terms::Terms;
use super::{Invalid, Rejection};
use crate::entry::Head;
use crate::{Clock, EntryId, PlayerKey, Word};

/// A position is saved this often, so that a link on an old head costs only a short replay.
const CHECKPOINT_PLIES: u32 = 64;
const MAX_CHECKPOINTS: usize = 256;

#[derive(Clone, Debug)]
pub(crate) struct Chain {
    pub(crate) clock: Option<Clock>,
    pub(super) nodes: Vec<HeadNode>,
    pub(super) sides: Vec<Side>,
    pub(super) witnesses: Signers,
    /// The seats with two links on one head.
    pub(super) forkers: Signers,
    /// The seats that have resigned on any branch.
    pub(crate) resigners: Signers,
    /// No head short of this depth has a resignation, a vote or a fork, so a walk has no choice there.
    pub(super) plain_depth: u32,
    pub(super) opening: Vec<Word>,
    signers: Vec<(PlayerKey, Signers)>,
    by_entry: BTreeMap<EntryId, NodeId>,
    first: Arc<Position>,
    /// The position at the head added last, where the next link nearly always comes.
    tip: Option<(NodeId, Position)>,
    checkpoints: BTreeMap<NodeId, Position>,
}

impl Chain {
    pub(super) fn new(terms: &Terms, start_state: &StartState) -> Self {
        let first = start_state.first.clone();
        let opening: Vec<_> = terms.opening_moves().collect();
        let ply = u32::try_from(opening.len()).unwrap_or(u32::MAX);
        let witnesses = terms.offer.witnesses.iter().enumerate();
        let witnesses = witnesses.map(|(index, &key)| (key, Signers::witness(index)));
        let seats = start_state.seated().map(|(seat, player)| (player.key, seat.into()));
        Self {
            clock: terms.offer.clock,
            nodes: vec![HeadNode::new(Head::at(start_state.start), &first, ply)],
            sides: start_state.setup.seats().iter().map(|seat| first.side(seat)).collect(),
            witnesses: witnesses.clone().map(|(_, signer)| signer).collect(),
            forkers: Signers::NONE,
            resigners: Signers::NONE,
            plain_depth: u32::MAX,
            opening,
            signers: seats.chain(witnesses).collect(),
            by_entry: BTreeMap::from([(start_state.start, NodeId::START)]),
            first,
            tip: None,
            checkpoints: BTreeMap::new(),
        }
    }

    /// A key's seat or place among the witnesses. It is empty for a stranger.
    pub(crate) fn signer(&self, key: PlayerKey) -> Signers {
        self.signers.iter().find(|(known, _)| *known == key).map_or(Signers::NONE, |found| found.1)
    }

    /// Who judges whether the seat on turn is late.
    pub(crate) fn judges(&self, at: NodeId) -> Signers {
        match self[at].to_move {
            None => Signers::NONE,
            Some(mover) if self.witnesses.is_empty() => self[at].active.without(mover).into(),
            Some(_) => self.witnesses,
        }
    }

    pub(crate) fn find(&self, head: Head) -> Option<NodeId> {
        let after_entry = *self.by_entry.get(&head.entry)?;
        (0..head.departures).try_fold(after_entry, |at, _| self[at].departure)
    }

    /// Like [`Self::find`], but adds the departures that nothing has named so far.
    pub(super) fn reach(&mut self, head: Head) -> Result<NodeId, Rejection> {
        let mut at = *self.by_entry.get(&head.entry).ok_or(Invalid::WrongKind)?;
        for _ in 0..head.departures {
            let mover = self[at].to_move.ok_or(Invalid::GameOver)?;
            at = self.depart(at, mover);
        }
        Ok(at)
    }

    /// The head at which `mover`, who is on turn at `from`, has left.
    pub(super) fn depart(&mut self, from: NodeId, mover: Seat) -> NodeId {
        if let Some(known) = self[from].departure {
            return known;
        }
        let mut position = self.take_position(from);
        position.leave(mover);
        let head = Head { departures: self[from].head.departures + 1, ..self[from].head };
        let id = self.grow(from, head, Transition::Departure(mover), position);
        self.nodes[from.0].departure = Some(id);
        id
    }

    /// Adds a head after `parent`.
    pub(super) fn grow(
        &mut self,
        parent: NodeId,
        head: Head,
        via: Transition,
        position: Position,
    ) -> NodeId {
        let id = NodeId(self.nodes.len());
        let before = &self[parent];
        let mut node = HeadNode {
            parent,
            via,
            depth: before.depth + 1,
            takebacks: before.takebacks,
            paused: before.paused,
            ..HeadNode::new(head, &position, before.ply)
        };
        match via {
            Transition::Move(_) => (node.ply, node.paused) = (node.ply + 1, false),
            Transition::Takeback(target) => {
                (node.ply, node.takebacks) = (self[target].ply, node.takebacks + 1)
            }
            Transition::Draw => node.to_move = None,
            Transition::Pause => node.paused = true,
            Transition::Start | Transition::Departure(_) => {}
        }
        if node.ply.is_multiple_of(CHECKPOINT_PLIES) && self.checkpoints.len() < MAX_CHECKPOINTS {
            self.checkpoints.insert(id, position.clone());
        }
        self.by_entry.entry(head.entry).or_insert(id);
        self.nodes.push(node);
        self.tip = Some((id, position));
        id
    }

    /// The heads whose steps stand at `at`, latest first.
    pub(crate) fn line(&self, at: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(at), |&id| self[id].basis())
    }

    /// Whether `later` is `earlier`, or follows from it.
    pub(crate) fn follows(&self, later: NodeId, earlier: NodeId) -> bool {
        let mut at = later;
        while self[at].depth > self[earlier].depth {
            at = self[at].parent;
        }
        at == earlier
    }

    pub(crate) fn position(&self, at: NodeId) -> Position {
        let mut steps = Vec::new();
        let mut base = self.first.as_ref();
        for id in self.line(at) {
            let tip = self.tip.as_ref().filter(|(tip, _)| *tip == id).map(|(_, position)| position);
            if let Some(known) = tip.or_else(|| self.checkpoints.get(&id)) {
                base = known;
                break;
            }
            steps.extend(self[id].step());
        }
        let mut position = base.clone();
        for step in steps.into_iter().rev() {
            let replayed = step.apply(&mut position);
            debug_assert!(replayed.is_ok(), "every step was legal when it was added");
        }
        position
    }

    /// Like [`Self::position`], but saves the copy when `at` is the tip.
    pub(super) fn take_position(&mut self, at: NodeId) -> Position {
        match self.tip.take_if(|(tip, _)| *tip == at) {
            Some((_, position)) => position,
            None => self.position(at),
        }
    }
}

impl Index<NodeId> for Chain {
    type Output = HeadNode;

    fn index(&self, id: NodeId) -> &HeadNode {
        &self.nodes[id.0]
    }
}
