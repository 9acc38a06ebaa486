//! A game with a clock, in which each turn meets one mishap and the five rules of time must hold.

use benben_model::{ProposalKind, call};
use benben_protocol::entry::{Action, Body, Link, Verified};
use benben_protocol::{Millis, Uptime};
use benben_rules::Seat;

use crate::network::Weather;
use crate::{Tally, Violation, World};

/// What messages, writes and the drift of clocks may add up to.
const SLACK: Millis = Millis(1500);
/// Time that a mover may take beyond what it declares, before that is charged: the grace, and one
/// pause between two looks.
const UNCHARGED: Millis = Millis::seconds(5);
/// Long enough for every link to come back and every daemon to catch up.
const SETTLE: Millis = Millis::seconds(30);
const GRACE: Millis = Millis::seconds(3);

const HEAD_START: u8 = 1;
const HUB_GAPS: u8 = 2;
const SAME_CLOCK: u8 = 3;
const TAKEBACK: u8 = 4;
const NO_GAIN: u8 = 5;

type Mishap = fn(&mut World, usize);

/// The players are computers 0 and up, each in the seat of its number. A hub comes after them.
pub(crate) struct ClockStory<'a> {
    world: &'a mut World,
    tally: &'a mut Tally,
    players: usize,
    hub: Option<usize>,
    is_bank: bool,
}

impl<'a> ClockStory<'a> {
    pub(crate) fn tell(world: &'a mut World, tally: &'a mut Tally) -> Result<(), Violation> {
        let has_hub = world.dice.percent(80);
        let players = world.computers.len() - 1;
        let is_bank = world.dice.percent(50);
        let mut story = Self { world, tally, players, hub: has_hub.then_some(players), is_bank };
        story.begin()?;
        for _ in 0..story.world.dice.within(1..4) {
            match story.world.dice.below(4) {
                _ if story.least_left()? < Millis::seconds(20) => break,
                0 => story.move_while_offline()?,
                1 => story.take_back()?,
                _ => story.lose_hub()?,
            }
            story.demand_same_clock()?;
        }
        match story.world.dice.below(3) {
            0 if is_bank && story.least_left()? > Millis::seconds(20) => story.lie(),
            1 => story.stay_away(),
            _ => story.sit_there(),
        }
    }

    fn begin(&mut self) -> Result<(), Violation> {
        let world = &mut *self.world;
        let seconds = world.dice.within(25..45);
        let clock = if self.is_bank {
            format!("{seconds}s+{}s", world.dice.below(8))
        } else {
            format!("{seconds}s/move")
        };
        let mut offer = call::New {
            game: "gnaqush".to_owned(),
            players: Some(self.players),
            clock: Some(clock),
            ..Default::default()
        };
        world.network.is_lan = false;
        if let Some(hub) = self.hub {
            world.make_hub(hub);
            world.configure_hub(0, hub);
            world.network.relay = world.dice.percent(70).then_some(hub);
            if world.dice.percent(40) {
                offer.witnesses.push(world.key(hub).to_string());
            }
        }
        let write_time = Millis([0, 20][world.dice.below(2)]);
        for who in (0..self.players).chain(self.hub) {
            world.computers[who].write_time = write_time;
            world.enable_notifications(who);
            world.revive(who);
        }
        let (ticket, _) = world.offer(0, offer)?;
        for who in 1..self.players {
            self.call(who, call::Join { ticket: ticket.clone(), ..Default::default() })?;
        }
        self.settle()?;
        let dice = &mut self.world.dice;
        let (longest_delay, lag) = (Millis(dice.within(10..150)), Millis(dice.within(0..8000)));
        self.world.network.weather = Weather { longest_delay, lag, ..Weather::CALM };
        Ok(())
    }

    /// The mover's cable is out, and it moves meanwhile. None of that time is the next player's.
    fn move_while_offline(&mut self) -> Result<(), Violation> {
        self.tally.count(Some("clocks: move while offline"));
        let mover = self.mover()?;
        let next = (mover + 1) % self.players;
        let before = self.left(next, next)?;
        let longest =
            self.left(mover, mover)? - self.world.network.weather.lag - Millis::seconds(6);
        self.world.strand(mover, 1);
        self.play(mover)?;
        let away = self.world.dice.within(1000..longest.0.max(1001));
        self.world.wait(Millis(away));
        self.world.strand(mover, 0);
        let ply = self.ply(mover);
        self.world.wait_until(SETTLE, |world| {
            (0..world.computers.len()).any(|who| who != mover && ply_at(world, who) == ply)
        });
        let arrived = self.world.time;
        self.settle()?;
        // Long enough for each to have asked the others.
        self.world.wait(Millis::seconds(3));
        let fair = before - (self.world.time - arrived) - SLACK;
        self.demand_time(HEAD_START, next, fair)
    }

    /// The hub is stopped, killed, frozen or cut off for a while. Nobody is slow, so nobody loses.
    fn lose_hub(&mut self) -> Result<(), Violation> {
        let Some(hub) = self.hub else { return self.move_while_offline() };
        let mover = self.mover()?;
        let (before, is_relayed) = (self.left(mover, mover)?, self.world.network.relay.is_some());
        let gaps: [(&str, Mishap); 4] = [
            ("clocks: hub stopped", World::stop),
            ("clocks: hub killed", World::crash),
            ("clocks: hub frozen", World::sleep),
            ("clocks: hub cut off", |world, hub| world.strand(hub, 1)),
        ];
        let (name, begin_gap) = gaps[self.world.dice.below(gaps.len())];
        begin_gap(self.world, hub);
        self.tally.count(Some(name));
        // Players who can still reach each other go on under their own clocks, so that is brief.
        let waits_it_out = is_relayed && self.world.dice.percent(50);
        if !waits_it_out {
            self.play(mover)?;
        }
        let gap = if is_relayed {
            self.world.dice.within(12_000..100_000)
        } else {
            self.world.dice.within(1000..8000)
        };
        self.world.wait(Millis(gap));
        self.world.strand(hub, 0);
        self.world.revive(hub);
        let back = self.world.time;
        self.settle()?;
        self.world.wait(Millis::seconds(1));
        self.demand_time(HUB_GAPS, mover, before - (self.world.time - back) - SLACK)
    }

    fn take_back(&mut self) -> Result<(), Violation> {
        self.tally.count(Some("clocks: takeback"));
        let mover = self.mover()?;
        let before = self.world.ledger(mover).map(|ledger| ledger.banks());
        let (id, ply) = (self.world.id(), self.ply(mover));
        self.play(mover)?;
        self.settle()?;
        let thought = self.world.dice.within(2000..6000);
        self.world.wait(Millis(thought));
        self.call(
            mover,
            call::Propose { id: id.clone(), kind: Some(ProposalKind::Takeback), ply },
        )?;
        for who in (0..self.players).filter(|&who| who != mover) {
            self.world.wait_until(SETTLE, |world| {
                world.table(who).is_some_and(|it| !it.unanswered().is_empty())
            });
            self.call(who, call::Answer { id: id.clone(), kind: None, agree: true })?;
        }
        self.world.wait_until(SETTLE, |world| ply_at(world, mover) == ply);
        self.settle()?;
        for who in 0..self.players {
            let after = self.world.ledger(who).map(|ledger| ledger.banks());
            if after != before {
                return Err(Violation::Clock(TAKEBACK, format!("{before:?} became {after:?}")));
            }
        }
        Ok(())
    }

    /// The mover thinks for a while, and then declares no time at all.
    fn lie(&mut self) -> Result<(), Violation> {
        self.tally.count(Some("clocks: time not declared"));
        let (mover, increment) = (self.mover()?, self.increment());
        let (judge, shown) = ((mover + 1) % self.players, self.left(mover, mover)?);
        // A hub that was killed has forgotten time that the mover's own computer still counts.
        let before = self.hub.map_or(Ok(shown), |hub| self.left(hub, mover))?.max(shown);
        self.world.network.weather.lag = Millis::ZERO;
        // With a hub, it need not even stay where the judge can ask it.
        let hides = self.hub.is_some() && self.world.dice.percent(50);
        if hides {
            self.world.strand(mover, 1);
        }
        let thought = Millis(self.world.dice.within(10_000..shown.0 - 4000));
        self.world.wait(thought);
        let link = self.link_with_no_time(mover).ok_or(Violation::Stuck(None))?;
        self.world.crash(mover);
        (0..self.world.computers.len()).for_each(|who| self.world.forge(mover, who, &link));
        self.world.wait(Millis::seconds(2));
        let (left, fair) = (self.left(judge, mover)?, before - thought + increment + UNCHARGED);
        if left > fair {
            return Err(Violation::Clock(
                NO_GAIN,
                format!("a liar has {left:?}, and not {fair:?}"),
            ));
        }
        Ok(())
    }

    fn stay_away(&mut self) -> Result<(), Violation> {
        let Some(hub) = self.hub else { return self.sit_there() };
        self.tally.count(Some("clocks: mover stays away"));
        let mover = self.mover()?;
        // A hub that is killed forgets up to a whole turn, in the mover's favour.
        let whole = self.world.ledger(mover).map_or(Millis::ZERO, |ledger| ledger.banks()[mover]);
        self.world.crash(mover);
        if self.world.dice.percent(30) {
            self.world.reboot(hub);
        }
        let recovery = Uptime::recovery_after(Millis(u64::MAX));
        self.demand_timeout(mover, whole + recovery + recovery + SETTLE)
    }

    /// The mover is there and does not move. It is warned, and sees its time run out, before any vote.
    fn sit_there(&mut self) -> Result<(), Violation> {
        self.tally.count(Some("clocks: mover sits there"));
        let mover = self.mover()?;
        let (left, told) = (self.left(mover, mover)?, self.world.notifications(mover).len());
        let is_low = self.world.table(mover).is_some_and(|table| left <= table.low_time());
        let votes = |world: &World| {
            world.audit.signed.iter().filter(|it| matches!(it.1.body, Body::Late(_))).count()
        };
        if self.world.wait_until(left, |world| votes(world) > 0) {
            return Err(Violation::Clock(
                SAME_CLOCK,
                format!("computer {mover} was called late with time to spare"),
            ));
        }
        if !is_low && self.world.notifications(mover)[told..].iter().all(|it| it.event != "time") {
            return Err(Violation::Clock(SAME_CLOCK, format!("computer {mover} was never warned")));
        }
        let recovery = Uptime::recovery_after(Millis(u64::MAX));
        self.demand_timeout(mover, GRACE + SETTLE + recovery)
    }

    fn demand_timeout(&mut self, mover: usize, span: Millis) -> Result<(), Violation> {
        let judge = (mover + 1) % self.players;
        let is_out = |world: &World| {
            let verdict = world.ledger(judge).and_then(|ledger| ledger.verdict());
            verdict.is_some_and(|it| {
                it.departures.iter().any(|it| it.seat.index() == mover && it.timeout.is_some())
            })
        };
        if !self.world.wait_until(span, is_out) {
            self.world.check()?;
            return Err(Violation::Clock(NO_GAIN, format!("computer {mover} was never timed out")));
        }
        self.world.check()
    }

    /// No judge and no hub gives a seat less time than its own computer shows.
    fn demand_same_clock(&mut self) -> Result<(), Violation> {
        let mover = self.mover()?;
        // Each display starts again when its computer is back, and they come back up to a lag apart.
        let slack = SLACK + self.world.network.weather.lag;
        self.demand_time(SAME_CLOCK, mover, self.left(mover, mover)? - slack)
    }

    fn demand_time(&self, rule: u8, seat: usize, fair: Millis) -> Result<(), Violation> {
        let is_vote = |(_, entry): &&(usize, Verified)| matches!(entry.body, Body::Late(_));
        if let Some((who, _)) = self.world.audit.signed.iter().find(is_vote) {
            return Err(Violation::Clock(
                rule,
                format!("computer {who} called an honest player late"),
            ));
        }
        for who in (0..self.players).chain(self.hub) {
            let left = self.left(who, seat)?;
            if left < fair {
                return Err(Violation::Clock(
                    rule,
                    format!("computer {who} gives seat {seat} {left:?}, and not {fair:?}"),
                ));
            }
        }
        Ok(())
    }

    /// Waits until all are connected, have heard from each other and stand at one head.
    fn settle(&mut self) -> Result<(), Violation> {
        let count = self.players + usize::from(self.hub.is_some());
        let is_settled = |world: &World| {
            let head = |who| world.ledger(who).and_then(|it| it.verdict()).map(|it| it.head);
            let has_heard = |who, peer| {
                who == peer || world.table(who).is_some_and(|it| it.has_heard_from(world.key(peer)))
            };
            (0..count).all(|who| {
                head(who).is_some()
                    && head(who) == head(0)
                    && (0..count).all(|peer| has_heard(who, peer))
            })
        };
        if !self.world.wait_until(SETTLE, is_settled) {
            self.world.check()?;
            return Err(Violation::Stuck(None));
        }
        self.world.wait(Millis(700));
        self.world.check()
    }

    fn play(&mut self, who: usize) -> Result<(), Violation> {
        let moves =
            self.world.ledger(who).map(|it| it.position().legal_moves()).unwrap_or_default();
        let text = self.world.dice.pick(&moves).cloned().unwrap_or_default();
        self.call(who, call::Move { id: self.world.id(), text, yes: true, ..Default::default() })
    }

    fn link_with_no_time(&self, who: usize) -> Option<Verified> {
        let ledger = self.world.ledger(who)?;
        let mut position = ledger.position().clone();
        let word = position.play(position.legal_moves().first()?).ok()?.parse().ok()?;
        let (head, digest) = (ledger.verdict()?.head, position.digest());
        let link = Link { head, action: Action::Move(word), digest, spent_ms: Millis::ZERO };
        Some(Verified::sign(self.world.identity(who), Some(ledger.id()), Body::Link(link)))
    }

    fn call(&mut self, who: usize, call: impl Into<call::Call>) -> Result<(), Violation> {
        let reply = self.world.call(who, call);
        self.world.check()?;
        reply.map(drop).map_err(|failure| Violation::Refused(who, failure.message))
    }

    fn mover(&self) -> Result<usize, Violation> {
        let verdict = self.world.ledger(0).and_then(|ledger| ledger.verdict());
        let stuck = || Violation::Stuck(verdict.cloned().map(Box::new));
        verdict.and_then(|it| it.to_move).map(Seat::index).ok_or_else(stuck)
    }

    fn ply(&self, who: usize) -> Option<u32> {
        ply_at(self.world, who)
    }

    fn increment(&self) -> Millis {
        match self.world.ledger(0).and_then(|ledger| ledger.offer().clock) {
            Some(benben_protocol::Clock::Bank { increment_ms, .. }) => increment_ms,
            _ => Millis::ZERO,
        }
    }

    /// The time that a computer shows for a seat.
    fn left(&self, who: usize, seat: usize) -> Result<Millis, Violation> {
        let clocks = self.world.table(who).map(|table| table.clocks(self.world.now(who)).0);
        clocks.and_then(|left| left.get(seat).copied()).ok_or(Violation::Stuck(None))
    }

    /// The least that any seat has, since each may be next.
    fn least_left(&self) -> Result<Millis, Violation> {
        (0..self.players)
            .try_fold(Millis(u64::MAX), |least, who| Ok(least.min(self.left(who, who)?)))
    }
}

fn ply_at(world: &World, who: usize) -> Option<u32> {
    Some(world.ledger(who)?.verdict()?.ply)
}
