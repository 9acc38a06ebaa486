//! What an honest daemon signs without being asked.

use super::Table;
use crate::entry::{Body, Ready, Seal};
use crate::ledger::{StartState, walk};
use crate::{Grade, PlayerKey, Status, limits};

type DueEntry = Option<(PlayerKey, Body)>;

impl Table {
    pub(super) fn next_automatic_entry(&self) -> DueEntry {
        if self.ledger.verdict().is_none() {
            return self.start_or_refusal_due().or_else(|| self.ready_due());
        }
        self.resignation_due()
            .or_else(|| self.consent_due())
            .or_else(|| self.agreement_due())
            .or_else(|| self.late_vote_due())
            .or_else(|| self.identities().find_map(|identity| self.seal_due(identity.key())))
    }

    /// Accepts one start for each offer, however many the host signs.
    fn ready_due(&self) -> DueEntry {
        if self.ledger.status() != Status::Open {
            return None;
        }
        let is_bound =
            |start_state: &&StartState| start_state.secrets.keys().any(|&key| self.is_local(key));
        let start_state = self.ledger.start_states().find(is_bound).or_else(|| {
            self.ledger.start_states().find(|start_state| {
                start_state.seated().any(|(_, player)| self.is_local(player.key))
            })
        })?;
        start_state.seated().find_map(|(_, player)| {
            let identity = self.identity(player.key)?;
            if start_state.secrets.contains_key(&player.key) || self.ledger.is_withdrawn(player) {
                return None;
            }
            let mut secrets =
                (0..limits::JOINS_PER_KEY).map(|earlier| self.secret(identity, earlier));
            let secret = secrets.find(|secret| secret.commitment() == player.commitment)?;
            Some((player.key, Body::Ready(Ready { start: start_state.start, secret })))
        })
    }

    /// Repeats a resignation whose branch was dropped.
    fn resignation_due(&self) -> DueEntry {
        let verdict = self.ledger.verdict().filter(|verdict| verdict.to_move.is_some())?;
        let (_, player) = self.local_seats().find(|&(seat, player)| {
            self.has_resigned(player.key)
                && self.ledger.position().active().contains(seat)
                && !verdict.resigning.contains(seat)
        })?;
        Some((player.key, Body::Resign(verdict.head)))
    }

    fn seal_due(&self, key: PlayerKey) -> DueEntry {
        let (chain, walk) = self.ledger.play()?;
        let signer = chain.signer(key);
        if signer.is_empty() || walk.bound.meets(signer) {
            return None;
        }
        let winners = match walk.verdict.outcome {
            Some(outcome) if outcome.grade == Grade::Disputed => return None,
            Some(outcome) => {
                let is_withheld = self.contestable().is_some_and(|(_, seat)| signer == seat.into());
                if is_withheld || walk::sealers(chain, &walk.path, outcome).meets(signer) {
                    return None;
                }
                Some(outcome.winners)
            }
            None => {
                let is_witness = self.ledger.offer().witnesses.contains(&key);
                let is_owed = is_witness || walk.silent.meets(signer);
                if !is_owed || chain[walk.end].endorsers.meets(signer) {
                    return None;
                }
                None
            }
        };
        Some((key, Body::Seal(Seal { head: walk.verdict.head, winners })))
    }
}
