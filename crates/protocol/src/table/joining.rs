//! Asking for a seat, and giving it up before the start.

use benben_rules::Seat;

use super::{Refused, Table};
use crate::entry::{Body, Join, Seating, Secret, Withdraw};
use crate::{Access, Identity, Name, Now, PlayerKey, Status, Word, limits};

/// Who asks for a seat from this daemon.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Applicant {
    /// The daemon's owner.
    Me(Name),
    /// Another person at the same keyboard.
    Guest(Name),
    /// A bot of this level.
    Bot(Name, Word),
}

impl Table {
    /// Asks for a seat. Asking again for the owner changes nothing.
    pub fn join(
        &mut self,
        now: Now,
        applicant: Applicant,
        wish: Option<Seat>,
    ) -> Result<(), Refused> {
        self.now = now;
        let (identity, name, bot) = match applicant {
            Applicant::Me(name) => (self.me.clone(), name, None),
            Applicant::Guest(name) => (self.new_local_key()?, name, None),
            Applicant::Bot(name, level) => (self.new_local_key()?, name, Some(level)),
        };
        let key = identity.key();
        let is_waiting = self.ledger.start().is_none()
            && self.ledger.applicants().any(|player| player.key == key);
        if self.ledger.seat_of(key).is_some()
            || (is_waiting && self.ledger.status() == Status::Open)
        {
            return Ok(());
        }
        self.check_joinable(key, wish)?;
        let earlier = self.ledger.joins().filter(|player| player.key == key).count();
        if earlier >= limits::JOINS_PER_KEY {
            return Err(Refused::TooManyJoins);
        }
        let join = Join {
            name,
            wish,
            bot,
            agent: Some(self.me.key()).filter(|&me| me != key),
            commitment: self.secret(&identity, earlier).commitment(),
            pass: self.notes.access.and_then(|access| access.pass(self.ledger.id(), key)),
        };
        self.may_sign()?;
        if !self.is_local(key) {
            self.ledger.add_own(key);
            self.local_keys.push(identity);
        }
        self.act(key, Body::Join(Box::new(join)))
    }

    /// Before play begins: cancels the offer if this daemon made it, and else takes back its joins.
    pub fn leave(&mut self, now: Now) -> Result<(), Refused> {
        self.now = now;
        match self.ledger.status() {
            Status::Open => {}
            Status::Cancelled => return Ok(()),
            _ => return Err(Refused::TooLateToLeave),
        }
        if self.is_host() {
            return self.act(self.me.key(), Body::Withdraw(Withdraw { join: None }));
        }
        let mine = self.ledger.applicants().filter(|player| self.is_local(player.key));
        let mine: Vec<_> = mine.map(|player| (player.key, player.join)).collect();
        for (key, join) in mine {
            self.sign(key, Body::Withdraw(Withdraw { join: Some(join) }))?;
        }
        self.advance();
        Ok(())
    }

    /// The secret behind a key's join. `earlier` counts its joins before that one, so that joining
    /// again after being turned away makes a new entry.
    pub(super) fn secret(&self, identity: &Identity, earlier: usize) -> Secret {
        let earlier = (earlier as u64).to_le_bytes();
        Secret(identity.derive("benben/ready/1", &[&self.ledger.id().0, &earlier]))
    }

    fn check_joinable(&self, key: PlayerKey, wish: Option<Seat>) -> Result<(), Refused> {
        self.check_open()?;
        let offer = self.ledger.offer();
        if matches!(self.notes.access, Some(Access::Watcher(_))) {
            return Err(Refused::WatcherTicket);
        }
        if offer.witnesses.contains(&key) {
            return Err(Refused::Witness);
        }
        let kept = self.kept_seat(key);
        let in_play = self.ledger.position().active();
        match wish {
            _ if kept.is_some() && wish.is_none_or(|wish| Some(wish) == kept) => Ok(()),
            Some(_) if offer.seating == Seating::Random => Err(Refused::SeatsAreDrawn),
            Some(seat)
                if kept.is_some()
                    || offer.kept_for.contains_key(&seat)
                    || !in_play.contains(seat) =>
            {
                Err(Refused::SeatTaken(seat))
            }
            _ if offer.waiting_room => Ok(()),
            Some(seat)
                if self.ledger.applicants().any(|other| other.has_pass && other.wish == wish) =>
            {
                Err(Refused::SeatTaken(seat))
            }
            _ => {
                let others = self
                    .ledger
                    .applicants()
                    .filter(|other| other.has_pass && self.kept_seat(other.key).is_none());
                if offer.kept_for.len() + others.count() < in_play.len() {
                    Ok(())
                } else {
                    Err(Refused::Full)
                }
            }
        }
    }
}
