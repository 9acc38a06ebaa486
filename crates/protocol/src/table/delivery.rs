//! How far this daemon's own entries have got.

use serde::{Deserialize, Serialize};

use super::{Effect, Refused, Table};
use crate::entry::Head;
use crate::ledger::head_node::{NodeId, Transition};
use crate::{PlayerKey, Status};

/// Where my last move is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Delivery {
    /// Only on this computer.
    Local,
    /// A hub holds it, and no other player is known to.
    AtHub,
    /// Another player has it.
    Delivered,
}

impl Table {
    /// Where this daemon's last move is, if it has signed one and anyone else plays.
    pub fn delivery(&self) -> Option<Delivery> {
        let (chain, _) = self.ledger.play()?;
        let link = self.last_move()?;
        let mut others =
            self.ledger.seated().filter(|(_, player)| !self.is_local(player.key)).peekable();
        others.peek()?;
        let holds = |head: &Head| chain.find(*head).is_some_and(|at| chain.follows(at, link));
        let has_it = |daemon| self.receipts.get(&daemon).is_some_and(holds);
        Some(
            if others.any(|(seat, player)| {
                chain[link].endorsers.meets(seat.into()) || has_it(player.daemon)
            }) {
                Delivery::Delivered
            } else if self.notes.held_by_hub.as_ref().is_some_and(holds) {
                Delivery::AtHub
            } else {
                Delivery::Local
            },
        )
    }

    /// Whether a connected peer was found to hold all that this daemon has signed.
    pub fn is_in_step_with(&self, peer: PlayerKey) -> bool {
        self.peers.get(&peer).is_some_and(|peer| peer.in_step)
    }

    /// Whether the game has ended and nobody needs anything more from this daemon.
    pub fn is_settled(&self) -> bool {
        let has_all = |daemon| {
            self.is_in_step_with(daemon)
                || self.notes.hubs.iter().any(|&hub| self.is_in_step_with(hub))
        };
        // A daemon that has just started seals only once its peers have had their chance to answer.
        let may_yet_seal = matches!(self.may_sign(), Err(Refused::Asking));
        match (self.ledger.status(), self.ledger.verdict()) {
            (Status::Cancelled, _) => true,
            (Status::Finished, Some(verdict))
                if verdict.to_move.is_none() && self.contestable().is_none() =>
            {
                self.channel.is_none()
                    || self.ledger.seated().all(|(seat, player)| {
                        (self.is_local(player.key) && !may_yet_seal)
                            || verdict.sealed_by.contains(seat)
                            || has_all(player.daemon)
                    })
            }
            _ => false,
        }
    }

    pub(super) fn note_receipt(&mut self, peer: PlayerKey, head: Option<Head>) {
        let Some(head) = head.filter(|head| self.receipts.get(&peer) != Some(head)) else { return };
        if !self.members().contains(&peer) {
            return;
        }
        let before = self.delivery();
        self.receipts.insert(peer, head);
        if self.notes.hubs.contains(&peer) && before == Some(Delivery::Local) {
            self.notes.held_by_hub = Some(head);
        }
        match self.delivery() {
            after if after == before => {}
            Some(Delivery::AtHub) => self.effects.extend([Effect::Remember, Effect::Changed]),
            _ => self.effects.push(Effect::Changed),
        }
    }

    fn last_move(&self) -> Option<NodeId> {
        let (chain, walk) = self.ledger.play()?;
        let mine: benben_rules::SeatSet = self.local_seats().map(|(seat, _)| seat).collect();
        let is_mine = |&id: &NodeId| {
            matches!(chain[id].via, Transition::Move(_))
                && chain[chain[id].parent].to_move.is_some_and(|seat| mine.contains(seat))
        };
        walk.path.iter().copied().rfind(is_mine)
    }
}
