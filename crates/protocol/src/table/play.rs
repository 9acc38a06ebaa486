//! Moving and resigning.

use benben_rules::{Position, Seat};

use super::{Refused, Table};
use crate::entry::{Action, Body, Head, Link, Step};
use crate::ledger::chain::Chain;
use crate::ledger::walk::Walk;
use crate::{Invalid, Now, Player, Status, Word};

/// A person's move.
#[derive(Clone, Copy, Debug, Default)]
pub struct Move<'a> {
    /// The move as they typed it.
    pub text: &'a str,
    /// The number of moves that must stand before it. If it stands there already, all is well.
    pub ply: Option<u32>,
    /// Whether they have been told that it loses.
    pub confirmed: bool,
}

impl Table {
    /// Plays for the person at this computer who is on turn.
    pub fn play(&mut self, now: Now, mv: Move<'_>) -> Result<(), Refused> {
        self.now = now;
        let (_, walk) = self.under_way()?;
        if let Some(asked) = mv.ply.filter(|&asked| asked != walk.verdict.ply) {
            let stale = Refused::StalePly { asked, ply: walk.verdict.ply };
            return if self.was_played(asked, mv.text) { Ok(()) } else { Err(stale) };
        }
        let (head, seat) = self
            .contestable()
            .or(walk.verdict.to_move.map(|seat| (walk.verdict.head, seat)))
            .ok_or(Refused::Over)?;
        let mover = self.ledger.player(seat).ok_or(Refused::NotSeated)?;
        if !self.is_local(mover.key) || mover.bot.is_some() {
            return Err(match self.local_people().next() {
                Some(_) => Refused::NotYourTurn(mover.name.clone()),
                None => Refused::NotSeated,
            });
        }
        self.sign_move(head, seat, mv)
    }

    /// The head and the level of a bot of this daemon that should move now.
    pub fn bot_to_move(&self) -> Option<(Head, Word)> {
        let verdict = self.ledger.verdict()?;
        let seat = verdict.to_move?;
        let bot = self.ledger.player(seat).filter(|player| self.is_local(player.key))?.bot?;
        (self.may_sign().is_ok() && self.check_unbound(seat).is_ok()).then_some((verdict.head, bot))
    }

    /// Plays what a bot chose at `head`, or resigns for it. A choice that is stale is dropped.
    pub fn play_for_bot(
        &mut self,
        now: Now,
        head: Head,
        choice: Option<&str>,
    ) -> Result<(), Refused> {
        self.now = now;
        if self.bot_to_move().is_none_or(|(at, _)| at != head) {
            return Ok(());
        }
        let Some(seat) = self.ledger.verdict().and_then(|it| it.to_move) else { return Ok(()) };
        match choice {
            Some(text) => self.sign_move(head, seat, Move { text, ply: None, confirmed: true }),
            None => self.sign_resignation(seat),
        }
    }

    /// Resigns a seat, or the one that [`Self::my_seat`] gives.
    pub fn resign(&mut self, now: Now, seat: Option<Seat>) -> Result<(), Refused> {
        self.now = now;
        self.under_way()?;
        let seat = seat.or_else(|| self.my_seat()).ok_or(Refused::NotSeated)?;
        let (_, player) =
            self.local_people().find(|(local, _)| *local == seat).ok_or(Refused::NotSeated)?;
        if self.has_resigned(player.key) { Ok(()) } else { self.sign_resignation(seat) }
    }

    /// The seat of the person at this computer. Among several it is the one on turn, or else the
    /// owner's.
    pub fn my_seat(&self) -> Option<Seat> {
        let to_move = self.ledger.verdict().and_then(|verdict| verdict.to_move);
        let rank = |(seat, player): &(Seat, &Player)| {
            (Some(*seat) != to_move, player.key != self.me.key())
        };
        self.local_people().min_by_key(rank).map(|(seat, _)| seat)
    }

    /// The position in which a person at this computer may move now.
    pub fn my_turn(&self) -> Option<Position> {
        let (chain, walk) = self.ledger.play()?;
        if let Some((head, _)) = self.contestable() {
            return Some(chain.position(chain.find(head)?));
        }
        self.is_my_turn().then(|| walk.position.clone())
    }

    /// Whether a person at this computer is on turn, and may move.
    #[doc(hidden)]
    pub fn is_my_turn(&self) -> bool {
        let to_move = self.ledger.verdict().and_then(|verdict| verdict.to_move);
        to_move.is_some_and(|seat| Some(seat) == self.my_seat() && self.check_unbound(seat).is_ok())
    }

    /// Whether the offer allows hints, or everyone who plays elsewhere is a bot.
    pub fn allows_hints(&self) -> bool {
        let is_indifferent = |player: &Player| player.bot.is_some() || self.is_local(player.key);
        self.ledger.offer().hints || self.ledger.seated().all(|(_, player)| is_indifferent(player))
    }

    pub(super) fn under_way(&self) -> Result<(&Chain, &Walk), Refused> {
        self.ledger.play().ok_or(match self.ledger.status() {
            Status::Cancelled => Refused::Cancelled,
            _ => Refused::NotStarted,
        })
    }

    /// A judge who voted Late may not build on the link in question. On a contested walk they may,
    /// since moving on is how the players finish on the board.
    pub(super) fn check_unbound(&self, seat: Seat) -> Result<(), Refused> {
        let (_, walk) = self.under_way()?;
        let is_bound = walk.bound.meets(seat.into()) && !walk.verdict.contested;
        if is_bound { Err(Refused::AwaitingJudge) } else { Ok(()) }
    }

    fn sign_move(&mut self, head: Head, seat: Seat, mv: Move<'_>) -> Result<(), Refused> {
        self.may_sign()?;
        self.check_unbound(seat)?;
        let (chain, _) = self.under_way()?;
        let mut position = chain.position(chain.find(head).ok_or(Refused::Over)?);
        if !mv.confirmed && position.needs_confirmation(mv.text) {
            return Err(Refused::NeedsConfirmation);
        }
        let word = position.play(mv.text)?.parse().map_err(|_| Invalid::Spelling)?;
        let link = Link {
            head,
            action: Action::Move(word),
            digest: position.digest(),
            spent_ms: self.spent(),
        };
        let key = self.ledger.player(seat).ok_or(Refused::NotSeated)?.key;
        self.act(key, Body::Link(link))
    }

    fn sign_resignation(&mut self, seat: Seat) -> Result<(), Refused> {
        let (_, walk) = self.under_way()?;
        walk.verdict.to_move.ok_or(Refused::Over)?;
        if !walk.position.active().contains(seat) {
            return Err(Refused::NotSeated);
        }
        let player = self.ledger.player(seat).ok_or(Refused::NotSeated)?;
        self.act(player.key, Body::Resign(walk.verdict.head))
    }

    /// Whether someone at this computer played `text` after `ply` moves.
    fn was_played(&self, ply: u32, text: &str) -> bool {
        let mut position = self.ledger.setup().start();
        let mut moves = 0;
        for step in self.ledger.steps() {
            match step {
                Step::Move(word) if moves == ply => {
                    let is_mine =
                        self.local_people().any(|(seat, _)| Some(seat) == position.to_move());
                    return is_mine
                        && position.play(text).is_ok_and(|played| played == word.as_str());
                }
                _ if step.apply(&mut position).is_err() => break,
                _ => moves += u32::from(step.as_move().is_some()),
            }
        }
        false
    }
}
