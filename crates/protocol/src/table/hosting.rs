//! The host's part before the start: admitting people, and the seating plan.

use benben_rules::Seat;
use serde::{Deserialize, Serialize};

use super::{Effect, Refused, Table};
use crate::entry::{Body, Seating, Start, Withdraw};
use crate::sync::Advice;
use crate::{EntryId, Millis, Now, Player, PlayerKey, Status};

/// The host's decision to seat someone. The list of these keeps the order of arrival.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Admission {
    join: EntryId,
    seat: Option<Seat>,
}

/// The seats as the host last announced them, and when that was by its clock.
#[derive(Debug)]
pub(super) struct AnnouncedSeats {
    epoch: u64,
    steady: Millis,
    joins: Vec<Option<EntryId>>,
}

/// A player, and the seat that they want or were given.
type Claim<'a> = (&'a Player, Option<Seat>);

impl Table {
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
        let (offer, mut plan) = (self.ledger.offer(), self.seating_plan());
        if offer.waiting_room && offer.opening.is_none() {
            offer.setup(plan.iter().flatten().count())?;
            plan = self.closed_up(plan)?;
        }
        let start = self.start_from(&plan);
        let start =
            start.ok_or_else(|| Refused::CannotStart("a seat is still empty".to_owned()))?;
        self.act(self.me.key(), start)
    }

    /// Before the start, who the host has admitted to each seat so far. Others go by the host's
    /// word, and without that by the seats that nobody can have been refused.
    pub fn seating_plan(&self) -> Vec<Option<&Player>> {
        let claims = match &self.announced_seats {
            _ if self.is_host() => self.claims(),
            Some(announced) => {
                let applicant = |join| self.ledger.applicants().find(|it| it.join == join);
                return announced.joins.iter().map(|join| join.and_then(applicant)).collect();
            }
            None => self.sure_claims(),
        };
        self.plan(&claims, self.ledger.offer().players).unwrap_or_default()
    }

    /// As the host, tells those who wait which seats are taken.
    pub(super) fn announce_seats(&mut self) {
        if self.check_hosting().is_err() {
            return;
        }
        let joins: Vec<_> = self.seating_plan().iter().map(|it| Some((*it)?.join)).collect();
        let is_new = self.announced_seats.as_ref().is_none_or(|last| last.joins != joins);
        let Now { epoch, steady, .. } = self.now;
        let mut untold = Vec::new();
        for (&key, peer) in &mut self.peers {
            if (is_new || !peer.knows_seats) && !self.notes.hubs.contains(&key) {
                peer.knows_seats = true;
                untold.push(key);
            }
        }
        for key in untold {
            self.advise(key, Advice::Seats { epoch, steady, joins: joins.clone() });
        }
        self.announced_seats = Some(AnnouncedSeats { epoch, steady, joins });
    }

    pub(super) fn take_seats(&mut self, epoch: u64, steady: Millis, joins: Vec<Option<EntryId>>) {
        let last = self.announced_seats.as_ref();
        let is_overtaken = last.is_some_and(|last| last.epoch == epoch && last.steady > steady);
        if is_overtaken || joins.len() != usize::from(self.ledger.offer().players) {
            return;
        }
        if last.is_none_or(|last| last.joins != joins) {
            self.effects.push(Effect::Changed);
        }
        self.announced_seats = Some(AnnouncedSeats { epoch, steady, joins });
    }

    /// Whether this daemon asked for a seat, and has none and is not waiting for one.
    #[doc(hidden)]
    pub fn is_left_out(&self) -> bool {
        let is_local = |player: &Player| self.is_local(player.key);
        let has_hope = match self.ledger.start() {
            Some(_) => self.ledger.start_states().any(|it| it.seated().any(|(_, it)| is_local(it))),
            None => self.ledger.applicants().any(is_local),
        };
        !self.is_host() && !has_hope && self.ledger.joins().any(is_local)
    }

    /// Whether the host's word on the seats has yet to name a local player whom it will admit or
    /// turn away unasked. A host of the first release gives no such word, and is not waited for.
    #[doc(hidden)]
    pub fn awaits_seat(&self) -> bool {
        let Some(announced) = &self.announced_seats else { return false };
        self.ledger.applicants().any(|player| {
            self.is_local(player.key)
                && self.is_expected(player)
                && !announced.joins.contains(&Some(player.join))
        })
    }

    /// The host's own players, kept seats and, with no waiting room, seats that were asked for.
    fn sure_claims(&self) -> Vec<Claim<'_>> {
        let (host, offer) = (self.ledger.host(), self.ledger.offer());
        let is_sure = |player: &&Player| {
            let has_wish = player.has_pass && player.wish.is_some() && !offer.waiting_room;
            player.daemon == host || self.kept_seat(player.key).is_some() || has_wish
        };
        let sure = self.ledger.applicants().filter(is_sure);
        let mut claims: Vec<_> = sure.map(|player| (player, player.wish)).collect();
        claims.sort_by_key(|(player, _)| player.key != host);
        claims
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
    pub(super) fn start_or_refusal_due(&self) -> Option<(PlayerKey, Body)> {
        self.check_hosting().ok()?;
        let start = if self.ledger.offer().waiting_room {
            None
        } else {
            self.start_from(&self.seating_plan())
        };
        let misfit = || {
            self.unprompted()
                .next()
                .map(|player| Body::Withdraw(Withdraw { join: Some(player.join) }))
        };
        Some((self.me.key(), start.or_else(misfit)?))
    }

    pub(super) fn is_host(&self) -> bool {
        self.ledger.host() == self.me.key()
    }

    pub(super) fn check_open(&self) -> Result<(), Refused> {
        match self.ledger.status() {
            Status::Cancelled => Err(Refused::Cancelled),
            _ if self.ledger.start().is_some() => Err(Refused::Started),
            _ => Ok(()),
        }
    }

    fn check_hosting(&self) -> Result<(), Refused> {
        if self.is_host() { self.check_open() } else { Err(Refused::NotHost) }
    }

    fn applicant_for_host(&self, key: PlayerKey) -> Result<&Player, Refused> {
        self.check_hosting()?;
        self.ledger.applicants().find(|player| player.key == key).ok_or(Refused::NoSuchApplicant)
    }

    pub(super) fn kept_seat(&self, key: PlayerKey) -> Option<Seat> {
        self.ledger.offer().kept_for.iter().find(|(_, kept)| **kept == key).map(|(&seat, _)| seat)
    }

    /// The applicants not yet admitted whom the host need not be asked about.
    fn unprompted(&self) -> impl Iterator<Item = &Player> {
        let claims = self.claims();
        self.ledger.applicants().filter(move |player| {
            (self.is_local(player.key) || self.is_expected(player))
                && claims.iter().all(|(admitted, _)| admitted.key != player.key)
        })
    }

    fn is_expected(&self, player: &Player) -> bool {
        self.kept_seat(player.key).is_some()
            || (player.has_pass && !self.ledger.offer().waiting_room)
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
            let wish = if offer.seating == Seating::InOrder { seat } else { None };
            (player, self.kept_seat(player.key).or(wish))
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

    /// A plan without its empty seats. The order stays, so the last seat is still the last, except
    /// that a kept seat which remains must go to its key.
    fn closed_up<'a>(
        &self,
        plan: Vec<Option<&'a Player>>,
    ) -> Result<Vec<Option<&'a Player>>, Refused> {
        let mut players: Vec<_> = plan.into_iter().flatten().collect();
        let mut closed = vec![None; players.len()];
        for (&seat, &key) in &self.ledger.offer().kept_for {
            let Some(place) = closed.get_mut(seat.index()) else { continue };
            let absent = || Refused::CannotStart(format!("seat {seat} is kept for someone else"));
            let index = players.iter().position(|player| player.key == key).ok_or_else(absent)?;
            *place = Some(players.remove(index));
        }
        let mut players = players.into_iter();
        Ok(closed.into_iter().map(|kept| kept.or_else(|| players.next())).collect())
    }

    /// The start for a plan, if the plan fills every seat in play.
    fn start_from(&self, plan: &[Option<&Player>]) -> Option<Body> {
        let mut in_play =
            self.ledger.position().active().iter().filter_map(|seat| plan.get(seat.index()));
        let joins = plan.iter().map(|player| player.map(|player| player.join)).collect();
        (!plan.is_empty() && in_play.all(Option::is_some)).then_some(Body::Start(Start { joins }))
    }
}
