//! Draws, pauses and takebacks by agreement.

use std::collections::BTreeMap;

use benben_rules::{Seat, SeatSet};

use super::{Refused, Table};
use crate::entry::{Action, Body, Link, Proposal, Stance};
use crate::{Now, PlayerKey, limits};

/// What a player asks the others for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ProposalRequest {
    /// To end with no winner.
    Draw,
    /// To stop the clock until the next move.
    Pause,
    /// To go back to when this many moves stood, or to just before the asker's last move.
    Takeback(Option<u32>),
}

/// A proposal at the present head. It lapses with the next move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pending {
    /// What is proposed.
    pub proposal: Proposal,
    /// For a takeback, the number of moves that would stand.
    pub ply: Option<u32>,
    /// Who agrees.
    pub agreed: SeatSet,
    /// Who has said no, which ends it.
    pub declined: SeatSet,
    /// Who has yet to answer.
    pub waiting_on: SeatSet,
}

impl Table {
    /// The proposals at the present head.
    pub fn proposals(&self) -> Vec<Pending> {
        let Some((chain, walk)) =
            self.ledger.play().filter(|(_, walk)| walk.verdict.to_move.is_some())
        else {
            return Vec::new();
        };
        let mut stances = BTreeMap::<Proposal, [SeatSet; 2]>::new();
        for entry in &chain[walk.end].entries {
            let (Body::Consent(stance) | Body::Decline(stance)) = &entry.body else { continue };
            let seats = &mut stances.entry(stance.proposal).or_default()
                [usize::from(matches!(entry.body, Body::Decline(_)))];
            *seats = self.ledger.seat_of(entry.author).map_or(*seats, |seat| seats.with(seat));
        }
        let pending = |(proposal, [agreed, declined]): (Proposal, [SeatSet; 2])| {
            let silent = walk.position.active().iter().filter(|&seat| !agreed.contains(seat));
            let ply = match proposal {
                Proposal::Takeback(head) => chain.find(head).map(|id| chain[id].ply),
                _ => None,
            };
            Pending {
                proposal,
                ply,
                agreed,
                declined,
                waiting_on: if declined.is_empty() { silent.collect() } else { SeatSet::EMPTY },
            }
        };
        stances.into_iter().map(pending).collect()
    }

    /// The proposals that a person at this computer has yet to answer.
    pub fn unanswered(&self) -> Vec<Pending> {
        let mut proposals = self.proposals();
        proposals.retain(|pending| {
            self.local_people().any(|(seat, _)| pending.waiting_on.contains(seat))
        });
        proposals
    }

    /// Proposes something, for everyone at this keyboard.
    pub fn propose(&mut self, now: Now, wish: ProposalRequest) -> Result<(), Refused> {
        self.now = now;
        let (chain, walk) = self.under_way()?;
        walk.verdict.to_move.ok_or(Refused::Over)?;
        let proposal = match wish {
            ProposalRequest::Draw => Proposal::Draw,
            ProposalRequest::Pause => Proposal::Pause,
            ProposalRequest::Takeback(ply) => {
                let mut targets = chain.takeback_targets(walk.end).map(|id| &chain[id]);
                let target = targets.find(|node| match ply {
                    Some(ply) => node.ply == ply,
                    None => self.local_people().any(|(seat, _)| Some(seat) == node.to_move),
                });
                Proposal::Takeback(target.ok_or(Refused::NothingToTakeBack)?.head)
            }
        };
        chain.check_proposal(walk.end, proposal)?;
        let proposals = self.proposals();
        match proposals.iter().find(|pending| pending.proposal == proposal) {
            Some(pending) if !pending.declined.is_empty() => Err(Refused::Declined),
            None if proposals.len() >= limits::ENTRIES_PER_HEAD => Err(Refused::TooManyProposals),
            _ => self.take_stance(proposal, Body::Consent),
        }
    }

    /// Agrees to a proposal or declines it, for everyone at this keyboard.
    pub fn answer(&mut self, now: Now, proposal: Proposal, agrees: bool) -> Result<(), Refused> {
        self.now = now;
        if self.unanswered().iter().all(|pending| pending.proposal != proposal) {
            return Err(Refused::NothingProposed);
        }
        self.take_stance(proposal, if agrees { Body::Consent } else { Body::Decline })
    }

    fn take_stance(&mut self, proposal: Proposal, kind: fn(Stance) -> Body) -> Result<(), Refused> {
        let (_, walk) = self.under_way()?;
        let stance = Stance { head: walk.verdict.head, proposal };
        let people = self.local_people().filter(|(seat, _)| walk.position.active().contains(*seat));
        let keys: Vec<_> = people.map(|(_, player)| player.key).collect();
        if keys.is_empty() {
            return Err(Refused::NotSeated);
        }
        if keys.iter().any(|&key| self.ledger.is_beyond_quota(key, &kind(stance))) {
            return Err(Refused::TooManyProposals);
        }
        for key in keys {
            match self.sign(key, kind(stance)) {
                Ok(()) | Err(Refused::AlreadyDone) => {}
                Err(refused) => return Err(refused),
            }
        }
        self.advance();
        Ok(())
    }

    /// Bots agree to anything, and so do seats that have resigned.
    pub(super) fn consent_due(&self) -> Option<(PlayerKey, Body)> {
        let verdict = self.ledger.verdict()?;
        self.proposals().into_iter().find_map(|pending| {
            let consent = Body::Consent(Stance { head: verdict.head, proposal: pending.proposal });
            let (_, player) = self.local_seats().find(|&(seat, player)| {
                pending.waiting_on.contains(seat)
                    && (player.bot.is_some() || verdict.resigning.contains(seat))
                    && !self.ledger.is_beyond_quota(player.key, &consent)
            })?;
            Some((player.key, consent))
        })
    }

    /// The seat on turn carries out what all have agreed to.
    pub(super) fn agreement_due(&self) -> Option<(PlayerKey, Body)> {
        let (chain, walk) = self.ledger.play()?;
        let seat: Seat = walk.verdict.to_move.filter(|&seat| self.check_unbound(seat).is_ok())?;
        let key =
            self.ledger.player(seat).map(|player| player.key).filter(|&key| self.is_local(key))?;
        let is_agreed =
            |pending: &Pending| pending.declined.is_empty() && pending.waiting_on.is_empty();
        let proposal = self.proposals().into_iter().find(is_agreed)?.proposal;
        let via = chain.check_proposal(walk.end, proposal).ok()?;
        let link = Link {
            head: walk.verdict.head,
            action: Action::Agreed { proposal, consents: chain.consents(walk.end, proposal)? },
            digest: chain.position_agreed(walk.end, via).digest(),
            spent_ms: self.spent(),
        };
        Some((key, Body::Link(link)))
    }
}
