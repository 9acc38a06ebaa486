//! Which entries of play are valid. The answer depends only on what an entry names.

use benben_rules::{Position, Seat};

use super::chain::Chain;
use super::head_node::{NodeId, Transition};
use super::signers::Signers;
use super::{Invalid, Rejection};
use crate::entry::{Action, Body, Head, Link, Proposal, Stance, Verified};
use crate::{EntryId, limits};

impl Chain {
    /// Adds an entry that names `head`. All that it names is already held.
    pub(super) fn add(&mut self, entry: &Verified, head: Head) -> Result<NodeId, Rejection> {
        let author = self.signer(entry.author);
        if author.is_empty() {
            return Err(Invalid::NotSeated.into());
        }
        let at = self.reach(head)?;
        match &entry.body {
            Body::Consent(stance) | Body::Decline(stance) => {
                self.check_active(at, author)?;
                self.check_proposal(at, stance.proposal)?;
            }
            Body::Resign(_) => {
                self.check_active(at, author)?;
                self.nodes[at.0].resigns |= author;
                self.resigners |= author;
            }
            Body::Late(_) => {
                self.check_clock(at)?;
                if !self.judges(at).meets(author) {
                    return Err(Invalid::NotJudge.into());
                }
                self.nodes[at.0].lates |= author;
            }
            Body::Link(link) => self.add_link(at, author, entry.id(), link)?,
            _ => {}
        }
        if !matches!(entry.body, Body::Consent(_) | Body::Decline(_)) {
            self.endorse(at, author);
        }
        if matches!(entry.body, Body::Resign(_) | Body::Late(_)) || self[at].links.len() > 1 {
            self.plain_depth = self.plain_depth.min(self[at].depth);
        }
        self.nodes[at.0].entries.push(entry.clone());
        Ok(at)
    }

    /// What agreeing to a proposal would do, if it may be made at this head.
    pub(crate) fn check_proposal(
        &self,
        at: NodeId,
        proposal: Proposal,
    ) -> Result<Transition, Invalid> {
        match proposal {
            Proposal::Draw => Ok(Transition::Draw),
            Proposal::Pause => self.check_clock(at).map(|()| Transition::Pause),
            Proposal::Takeback(_) if self[at].takebacks >= limits::TAKEBACKS => {
                Err(Invalid::TooManyTakebacks)
            }
            Proposal::Takeback(head) => {
                let target = self.takeback_targets(at).find(|&id| self[id].head == head);
                target.map(Transition::Takeback).ok_or(Invalid::BadTakeback)
            }
        }
    }

    /// The head before each move that can still be taken back, latest first.
    pub(crate) fn takeback_targets(&self, at: NodeId) -> impl Iterator<Item = NodeId> {
        let nodes = self.line(at).map(|id| &self[id]);
        nodes
            .take_while(|node| !matches!(node.via, Transition::Departure(_)))
            .filter(|node| matches!(node.via, Transition::Move(_)))
            .map(|node| node.parent)
    }

    /// A seat's consent to a proposal at this head.
    pub(crate) fn consent(&self, at: NodeId, seat: Seat, proposal: Proposal) -> Option<EntryId> {
        let wanted = Body::Consent(Stance { head: self[at].head, proposal });
        let is_it =
            |entry: &&Verified| entry.body == wanted && self.signer(entry.author) == seat.into();
        self[at].entries.iter().find(is_it).map(Verified::id)
    }

    /// The consents that a link at this head must carry, if all are held.
    pub(crate) fn consents(&self, at: NodeId, proposal: Proposal) -> Option<Vec<EntryId>> {
        let others = self[at].active.without(self[at].to_move?);
        others.iter().map(|seat| self.consent(at, seat, proposal)).collect()
    }

    /// The position that an agreement leads to.
    pub(crate) fn position_agreed(&self, at: NodeId, via: Transition) -> Position {
        self.position(if let Transition::Takeback(target) = via { target } else { at })
    }

    fn add_link(
        &mut self,
        at: NodeId,
        author: Signers,
        id: EntryId,
        link: &Link,
    ) -> Result<(), Invalid> {
        let mover = self[at].to_move.ok_or(Invalid::GameOver)?;
        if author != mover.into() {
            return Err(Invalid::OutOfTurn(mover));
        }
        let (via, position) = match &link.action {
            Action::Move(word) => {
                let mut position = self.take_position(at);
                if position.play(word.as_str()).map_err(Invalid::IllegalMove)? != word.as_str() {
                    return Err(Invalid::Spelling);
                }
                (Transition::Move(*word), position)
            }
            Action::Agreed { proposal, consents } => {
                let via = self.check_proposal(at, *proposal)?;
                if self.consents(at, *proposal).as_ref() != Some(consents) {
                    return Err(Invalid::BadConsents);
                }
                (via, self.position_agreed(at, via))
            }
        };
        if position.digest() != link.digest {
            return Err(Invalid::WrongDigest);
        }
        let next = self.grow(at, Head::at(id), via, position);
        self.nodes[next.0].spent = link.spent_ms;
        let place = self[at].links.partition_point(|&other| self[other].head.entry < id);
        self.nodes[at.0].links.insert(place, next);
        if self[at].links.len() > 1 {
            self.forkers |= author;
        }
        Ok(())
    }

    fn check_active(&self, at: NodeId, author: Signers) -> Result<(), Invalid> {
        self[at].to_move.ok_or(Invalid::GameOver)?;
        if author.meets(self[at].active.into()) { Ok(()) } else { Err(Invalid::NotSeated) }
    }

    fn check_clock(&self, at: NodeId) -> Result<(), Invalid> {
        if self.clock.is_some() && !self[at].paused { Ok(()) } else { Err(Invalid::NoClock) }
    }

    fn endorse(&mut self, mut at: NodeId, author: Signers) {
        while !self[at].endorsers.meets(author) {
            self.nodes[at.0].endorsers |= author;
            at = self[at].parent;
        }
    }
}
