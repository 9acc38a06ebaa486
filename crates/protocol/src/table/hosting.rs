//! From the offer to the start: joining, leaving, and the host's seating plan.

use benben_rules::Seat;
use serde::{Deserialize, Serialize};

use super::{Effect, Refused, Table};
use crate::entry::{Body, Join, Seating, Secret, Start, Withdraw};
use crate::{Access, EntryId, Identity, Name, Now, Player, PlayerKey, Status, Word, limits};

/// Who asks for a seat from this daemon.
#[derive(Clone, Debug)]
pub enum Applicant {
    /// The daemon's owner.
    Me(Name),
    /// Another person at the same keyboard.
    Guest(Name),
    /// A bot of this level.
    Bot(Name, Word),
}

/// The host's decision to seat someone. The list of these keeps the order of arrival.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Admission {
    join: EntryId,
    seat: Option<Seat>,
}

/// A player, and the seat that they want or were given.
type Claim<'a> = (&'a Player, Option<Seat>);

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
            Applicant::Guest(name) => (self.new_companion()?, name, None),
            Applicant::Bot(name, level) => (self.new_companion()?, name, Some(level)),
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
        self.check_caution()?;
        if !self.is_local(key) {
            self.ledger.add_own(key);
            self.companions.push(identity);
        }
        self.act(key, Body::Join(Box::new(join)))
    }

    /// Before play begins: cancels the offer if this daemon made it, and else takes back its joins.
    pub fn leave(&mut self, now: Now) -> Result<(), Refused> {
        self.now = now;
        match self.ledger.status() {
            Status::Open => {}
            Status::Cancelled => return Ok(()),
            _ => return Err(Refused::Started),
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

    /// As the host, gives an applicant a seat, or moves one who has been admitted.
    pub fn admit(&mut self, now: Now, key: PlayerKey, seat: Option<Seat>) -> Result<(), Refused> {
        self.now = now;
        let player = self.applicant_for_host(key)?;
        if seat.is_some() && self.ledger.offer().seating == Seating::Random {
            return Err(Refused::SeatsAreDrawn);
        }
        let join = player.join;
        let fits = |seat| self.plan_with(player, seat).map(|_| seat);
        let seat =
            if seat.is_some() { fits(seat) } else { fits(player.wish).or_else(|_| fits(None)) }?;
        match self.notes.admitted.iter_mut().find(|admission| admission.join == join) {
            Some(admission) => admission.seat = seat,
            None => self.notes.admitted.push(Admission { join, seat }),
        }
        self.effects.extend([Effect::Remember, Effect::Changed]);
        self.advance();
        Ok(())
    }

    /// As the host, turns an applicant away.
    pub fn turn_away(&mut self, now: Now, key: PlayerKey) -> Result<(), Refused> {
        self.now = now;
        let join = Some(self.applicant_for_host(key)?.join);
        self.act(self.me.key(), Body::Withdraw(Withdraw { join }))
    }

    /// As the host of a waiting room, starts with those admitted.
    pub fn start(&mut self, now: Now) -> Result<(), Refused> {
        self.now = now;
        self.check_hosting()?;
        let claims = self.claims();
        let offer = self.ledger.offer();
        let may_shrink = offer.waiting_room && offer.opening.is_none();
        let seats = if may_shrink { offer.setup(claims.len())?.players() } else { offer.players };
        // Seats close up, and a wish for one that is gone no longer counts.
        let claims: Vec<_> = claims
            .into_iter()
            .map(|(player, seat)| (player, seat.filter(|seat| seat.0 < seats)))
            .collect();
        let start = self.start_from(&self.plan(&claims, seats)?);
        let start =
            start.ok_or_else(|| Refused::CannotStart("a seat is still empty".to_owned()))?;
        self.act(self.me.key(), start)
    }

    /// Before the start, who the host has admitted to each seat so far. Only the host knows.
    pub fn seating_plan(&self) -> Vec<Option<&Player>> {
        self.plan(&self.claims(), self.ledger.offer().players).unwrap_or_default()
    }

    /// The secret behind a key's join. `earlier` counts its joins before that one, so that joining
    /// again after being turned away makes a new entry.
    pub(super) fn secret(&self, identity: &Identity, earlier: usize) -> Secret {
        let earlier = (earlier as u64).to_le_bytes();
        Secret(identity.derive("benben/ready/1", &[&self.ledger.id().0, &earlier]))
    }

    pub(super) fn admit_ticket_holders(&mut self) {
        if self.check_hosting().is_err() {
            return;
        }
        let joins: Vec<_> = self.unprompted().map(|player| (player.join, player.wish)).collect();
        for (join, seat) in joins {
            let player = self.ledger.applicants().find(|player| player.join == join);
            if player.is_some_and(|player| self.plan_with(player, seat).is_ok()) {
                self.notes.admitted.push(Admission { join, seat });
                self.effects.extend([Effect::Remember, Effect::Changed]);
            }
        }
    }

    /// Starts when the seats are full, and else turns away whoever could not be admitted.
    pub(super) fn host_duty(&self) -> Option<(PlayerKey, Body)> {
        self.check_hosting().ok()?;
        let start =
            self.start_from(&self.seating_plan()).filter(|_| !self.ledger.offer().waiting_room);
        let misfit = || {
            self.unprompted()
                .next()
                .map(|player| Body::Withdraw(Withdraw { join: Some(player.join) }))
        };
        Some((self.me.key(), start.or_else(misfit)?))
    }

    fn is_host(&self) -> bool {
        self.ledger.host() == self.me.key()
    }

    fn check_open(&self) -> Result<(), Refused> {
        match self.ledger.status() {
            Status::Cancelled => Err(Refused::Cancelled),
            _ if self.ledger.start().is_some() => Err(Refused::Started),
            _ => Ok(()),
        }
    }

    fn check_hosting(&self) -> Result<(), Refused> {
        if self.is_host() { self.check_open() } else { Err(Refused::NotHost) }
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

    fn new_companion(&self) -> Result<Identity, Refused> {
        let mut companions = (0..limits::COMPANIONS).map(|index| self.companion(index));
        companions.find(|companion| !self.is_local(companion.key())).ok_or(Refused::TooManyJoins)
    }

    fn applicant_for_host(&self, key: PlayerKey) -> Result<&Player, Refused> {
        self.check_hosting()?;
        self.ledger.applicants().find(|player| player.key == key).ok_or(Refused::NoSuchApplicant)
    }

    fn kept_seat(&self, key: PlayerKey) -> Option<Seat> {
        self.ledger.offer().kept_for.iter().find(|(_, kept)| **kept == key).map(|(&seat, _)| seat)
    }

    /// The applicants not yet admitted whom the host need not be asked about.
    fn unprompted(&self) -> impl Iterator<Item = &Player> {
        let claims = self.claims();
        self.ledger.applicants().filter(move |player| {
            let is_expected = self.is_local(player.key) || self.kept_seat(player.key).is_some();
            (is_expected || (player.has_pass && !self.ledger.offer().waiting_room))
                && claims.iter().all(|(admitted, _)| admitted.key != player.key)
        })
    }

    fn claims(&self) -> Vec<Claim<'_>> {
        let claim = |admission: &Admission| {
            let player = self.ledger.applicants().find(|player| player.join == admission.join)?;
            Some((player, admission.seat))
        };
        self.notes.admitted.iter().filter_map(claim).collect()
    }

    fn plan_with<'a>(
        &'a self,
        player: &'a Player,
        seat: Option<Seat>,
    ) -> Result<Vec<Option<&'a Player>>, Refused> {
        if self.ledger.offer().witnesses.contains(&player.key) {
            return Err(Refused::Witness);
        }
        let mut claims = self.claims();
        claims.retain(|(other, _)| other.key != player.key);
        claims.push((player, seat));
        self.plan(&claims, self.ledger.offer().players)
    }

    /// Gives out kept seats and wishes first, and then the rest in order of arrival.
    fn plan<'a>(
        &self,
        claims: &[Claim<'a>],
        seats: u8,
    ) -> Result<Vec<Option<&'a Player>>, Refused> {
        let offer = self.ledger.offer();
        let mut plan = vec![None; seats.into()];
        let is_free = |plan: &[Option<&Player>], seat: Seat, key| {
            plan.get(seat.index()).is_some_and(Option::is_none)
                && self.ledger.position().active().contains(seat)
                && offer.kept_for.get(&seat).is_none_or(|&kept| kept == key)
        };
        let wanted = |&(player, seat): &Claim<'a>| {
            (
                player,
                self.kept_seat(player.key).or(seat.filter(|_| offer.seating == Seating::InOrder)),
            )
        };
        let mut claims: Vec<_> = claims.iter().map(wanted).collect();
        claims.sort_by_key(|(_, seat)| seat.is_none());
        for (player, seat) in claims {
            let seat = match seat {
                Some(seat) if is_free(&plan, seat, player.key) => seat,
                Some(seat) => return Err(Refused::SeatTaken(seat)),
                None => (0..seats)
                    .map(Seat)
                    .find(|&seat| is_free(&plan, seat, player.key))
                    .ok_or(Refused::Full)?,
            };
            plan[seat.index()] = Some(player);
        }
        Ok(plan)
    }

    /// The start for a plan, if the plan fills every seat in play.
    fn start_from(&self, plan: &[Option<&Player>]) -> Option<Body> {
        let mut in_play =
            self.ledger.position().active().iter().filter_map(|seat| plan.get(seat.index()));
        let joins = plan.iter().map(|player| player.map(|player| player.join)).collect();
        (!plan.is_empty() && in_play.all(Option::is_some)).then_some(Body::Start(Start { joins }))
    }
}
