//! What is known about one head.

use benben_rules::{Position, Seat, SeatSet};

use super::signers::Signers;
use crate::entry::{Head, Step, Verified};
use crate::{Millis, Word};

/// A head's place in its chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct NodeId(pub(super) usize);

impl NodeId {
    pub(crate) const START: Self = Self(0);
}

/// How a head follows from the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Transition {
    Start,
    Move(Word),
    Departure(Seat),
    Draw,
    Pause,
    Takeback(NodeId),
}

#[derive(Clone, Debug)]
pub(crate) struct HeadNode {
    pub(crate) head: Head,
    /// The start is its own parent.
    pub(crate) parent: NodeId,
    pub(crate) via: Transition,
    /// The time that the link to here says it took.
    pub(crate) spent: Millis,
    pub(crate) depth: u32,
    pub(crate) ply: u32,
    pub(crate) takebacks: u16,
    pub(crate) paused: bool,
    pub(crate) to_move: Option<Seat>,
    pub(crate) active: SeatSet,
    /// Where the links on this head lead, lowest id first.
    pub(crate) links: Vec<NodeId>,
    /// Where the mover's leaving leads, once anything has needed it.
    pub(crate) departure: Option<NodeId>,
    pub(crate) endorsers: Signers,
    pub(crate) resigns: Signers,
    pub(crate) lates: Signers,
    /// Every entry that names this head.
    pub(crate) entries: Vec<Verified>,
}

impl HeadNode {
    /// A head that nothing names yet, counted as if it were the start.
    pub(super) fn new(head: Head, position: &Position, ply: u32) -> Self {
        Self {
            head,
            parent: NodeId::START,
            via: Transition::Start,
            spent: Millis::ZERO,
            depth: 0,
            ply,
            takebacks: 0,
            paused: false,
            to_move: position.to_move(),
            active: position.active(),
            links: Vec::new(),
            departure: None,
            endorsers: Signers::NONE,
            resigns: Signers::NONE,
            lates: Signers::NONE,
            entries: Vec::new(),
        }
    }

    /// The change to the board that leads here.
    pub(crate) fn step(&self) -> Option<Step> {
        match self.via {
            Transition::Move(word) => Some(Step::Move(word)),
            Transition::Departure(seat) => Some(Step::Leave(seat)),
            _ => None,
        }
    }

    /// The head whose position this one builds on. It skips what was taken back.
    pub(crate) fn basis(&self) -> Option<NodeId> {
        match self.via {
            Transition::Start => None,
            Transition::Takeback(target) => Some(target),
            _ => Some(self.parent),
        }
    }
}
