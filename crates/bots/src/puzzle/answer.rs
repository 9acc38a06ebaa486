//! The opponent's part in a puzzle: judging a move, and replying to it.

use benben_rules::Position;
use serde::{Deserialize, Serialize};

use super::{OutOfBudget, Prover, Role, after};
use crate::{Decision, Level, Search, decide};

/// What comes of the solver's move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Answer {
    /// How the puzzle stands.
    pub verdict: Verdict,
    /// The moves that follow: the best defence to a right move, or the refutation of a wrong one.
    pub replies: Vec<String>,
}

/// How a puzzle stands after a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    /// The move works, and there is more to do.
    Right,
    /// The goal is met.
    Solved,
    /// The goal can no longer be met.
    Wrong,
}

/// A puzzle part of the way through.
pub(super) struct Fight {
    prover: Prover,
    position: Position,
    /// The attacker's moves that are left.
    left: u8,
}

impl Fight {
    pub(super) fn new(prover: Prover, position: Position, moves: u8) -> Self {
        Self { prover, position, left: moves }
    }

    pub(super) fn play(&mut self, mv: &str) -> Option<()> {
        self.left = self.prover.left_after(&self.position, self.left);
        self.position.play(mv).ok().map(drop)
    }

    /// A move that does the job of the seat on turn. It is `key` or a natural one, if those do.
    pub(super) fn working_move(&mut self, key: &str) -> Result<Option<String>, OutOfBudget> {
        let likely: Vec<_> = [key.to_owned()].into_iter().chain(self.natural_move()).collect();
        self.prover.working_move(&self.position, self.left, &likely)
    }

    /// Judges the solver's last move. `key` is the puzzle's own first move.
    pub(super) fn answer(mut self, role: Role, key: &str) -> Result<Answer, OutOfBudget> {
        let is_forced = self.prover.forces(&self.position, self.left)?;
        let mut replies = Vec::new();
        while self.has_reply(role, is_forced)? {
            let reply = if self.prover.is_attacking(&self.position) {
                self.quickest_attack(key)?
            } else if is_forced {
                self.longest_defence(key)?
            } else {
                self.working_move(key)?
            };
            let Some(reply) = reply.filter(|reply| self.play(reply).is_some()) else { break };
            replies.push(reply);
        }
        let verdict = match role {
            _ if is_forced != (role == Role::Force) => Verdict::Wrong,
            Role::Force if self.is_reached()? => Verdict::Solved,
            Role::Stop if !self.is_defending() => Verdict::Solved,
            _ => Verdict::Right,
        };
        Ok(Answer { verdict, replies })
    }

    /// Whether there is a further move to show. A failed defence is played out to the end.
    fn has_reply(&mut self, role: Role, is_forced: bool) -> Result<bool, OutOfBudget> {
        Ok(match role {
            Role::Force => self.is_defending() && self.left > 0 && !self.is_reached()?,
            Role::Stop => is_forced && !self.is_reached()?,
        })
    }

    fn is_defending(&self) -> bool {
        self.position.to_move().is_some() && !self.prover.is_attacking(&self.position)
    }

    /// Whether the aim is reached, and the attacker has no choice left to make in that.
    fn is_reached(&mut self) -> Result<bool, OutOfBudget> {
        let is_choosing = self.prover.is_attacking(&self.position)
            && self.prover.left_after(&self.position, 1) == 1;
        Ok(!is_choosing && self.prover.forces(&self.position, 0)?)
    }

    fn quickest_attack(&mut self, key: &str) -> Result<Option<String>, OutOfBudget> {
        self.left = self.prover.fewest_moves(&self.position, self.left)?.unwrap_or(self.left);
        self.working_move(key)
    }

    /// Of defences that all fail, one that holds out longest, and meets the threat if any does.
    fn longest_defence(&mut self, key: &str) -> Result<Option<String>, OutOfBudget> {
        let (natural, mut threat, mut best) = (self.natural_move(), None, None);
        // From the end of the list, where a pass shows the threat.
        for reply in self.position.legal_moves().into_iter().rev() {
            let Some(next) = after(&self.position, &reply) else { continue };
            let needed = self.prover.fewest_moves(&next, self.left)?.unwrap_or(self.left);
            let meets_threat = match &threat {
                _ if !self.prover.is_attacking(&next) => false,
                Some(threat) => !self.prover.works(&next, String::as_str(threat), needed)?,
                None => {
                    threat = self.prover.working_move(&next, needed, &[key.to_owned()])?;
                    false
                }
            };
            let rank = (needed, meets_threat, natural.as_ref() == Some(&reply));
            if best.as_ref().is_none_or(|(highest, _)| rank >= *highest) {
                best = Some((rank, reply));
            }
        }
        Ok(best.map(|(_, reply)| reply))
    }

    fn natural_move(&self) -> Option<String> {
        match decide(&self.position, &Search::unhurried(Level::Easy, 0))? {
            Decision::Move(mv) => Some(mv),
            Decision::Resign => None,
        }
    }
}
