//! One seed's run: a storm, the healing, and the demands.

use std::collections::BTreeMap;

use benben_model::call;
use benben_protocol::table::Table;
use benben_protocol::{Millis, Status};

use crate::cast::{Cast, Role};
use crate::clock_story::ClockStory;
use crate::computer::Power;
use crate::{Dice, Violation, World, aftermath};

/// The turns that honest players get to show that their game can go on.
const ROUNDS_TO_GO_ON: usize = 80;
/// The share of seeds that tell a story of clocks, and not of a storm.
const CLOCK_STORY_PERCENT: u64 = 15;

/// Longer than a daemon that has just started waits for its peers before it signs.
const OUT_OF_TOUCH: Millis = Millis(3500);

/// How often each fault, trick and ending came up.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally(pub BTreeMap<String, u64>);

impl Tally {
    pub(crate) fn count(&mut self, name: Option<&str>) {
        if let Some(name) = name {
            *self.0.entry(name.to_owned()).or_default() += 1;
        }
    }
}

/// A run that broke a promise.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// The promise.
    pub violation: Violation,
    /// What each computer held at that moment.
    pub scene: String,
}

struct Story<'a> {
    world: World,
    cast: Cast,
    cheats: Vec<usize>,
    tally: &'a mut Tally,
}

/// Plays one seed's game through faults and cheats, and adds what happened to `tally`.
pub fn run(seed: u64, tally: &mut Tally) -> Result<(), Failure> {
    let mut dice = Dice::new(seed);
    if dice.percent(CLOCK_STORY_PERCENT) {
        let mut world = World::switched_off(dice.within(0..u64::MAX), [3, 3, 3, 4][dice.below(4)]);
        let told = ClockStory::tell(&mut world, tally);
        return told.map_err(|violation| Failure { violation, scene: world.to_string() });
    }
    let cast = Cast::draw(&mut dice);
    let world = World::switched_off(dice.within(0..u64::MAX), cast.roles.len());
    let mut story = Story { world, cast, cheats: Vec::new(), tally };
    story.tell().map_err(|violation| Failure { violation, scene: story.world.to_string() })
}

/// Plays one seed's game through relays that fail. In the end nobody can reach anyone directly.
pub fn run_by_mail(seed: u64, tally: &mut Tally) -> Result<(), Failure> {
    let mut dice = Dice::new(seed);
    let cast = Cast::draw(&mut dice).far_apart();
    let world = World::switched_off(dice.within(0..u64::MAX), cast.roles.len());
    let mut story = Story { world, cast, cheats: Vec::new(), tally };
    story.tell_by_mail().map_err(|violation| Failure { violation, scene: story.world.to_string() })
}

/// Plays one seed's game with a player who goes back and forth between two computers. A storm
/// hardly ever has one move at the same point on both.
pub fn run_with_two_computers(seed: u64, tally: &mut Tally) -> Result<(), Failure> {
    let mut dice = Dice::new(seed);
    let cast = Cast::draw(&mut dice);
    let world = World::switched_off(dice.within(0..u64::MAX), cast.roles.len());
    let mut story = Story { world, cast, cheats: Vec::new(), tally };
    let told = story.tell_of_two_computers();
    told.map_err(|violation| Failure { violation, scene: story.world.to_string() })
}

impl Story<'_> {
    fn tell_of_two_computers(&mut self) -> Result<(), Violation> {
        let Self { world, cast, tally, .. } = self;
        cast.open(world)?;
        for _ in 0..world.dice.within(10..20) {
            for who in 0..cast.roles.len() {
                world.attend(who, cast);
            }
            world.wait(Millis(600));
            if let Some(who) = world.try_other_computer()
                && world.dice.percent(50)
            {
                world.strand(who, 1);
                world.wait(OUT_OF_TOUCH);
                world.attend(who, cast);
                world.wait(Millis(300));
                if world.table(who).is_some_and(Table::is_withholding) {
                    tally.count(Some("withheld move"));
                }
                world.strand(who, 0);
            }
        }
        world.heal();
        world.demand_agreement()?;
        self.go_on()?;
        self.conclude()
    }

    fn tell_by_mail(&mut self) -> Result<(), Violation> {
        self.world.open_mailbox();
        self.world.part_everyone();
        self.cast.open(&mut self.world)?;
        self.storm();
        self.world.heal_mailbox();
        self.world.heal();
        self.world.part_everyone();
        self.world.look_in();
        self.world.demand_agreement()?;
        self.world.vouch();
        self.go_on()?;
        self.conclude()
    }

    fn tell(&mut self) -> Result<(), Violation> {
        self.cast.open(&mut self.world)?;
        self.corrupt();
        self.storm();
        self.world.heal();
        self.world.demand_agreement()?;
        if self.cheats.is_empty() {
            self.go_on()?;
        } else {
            self.regret()?;
        }
        self.conclude()?;
        self.carry_on()
    }

    /// Some games that honest players have finished get a rematch, and some are left for months.
    fn carry_on(&mut self) -> Result<(), Violation> {
        let Self { world, cast, cheats, tally } = self;
        let is_settled = |who| {
            world.table(who).is_some_and(|table| table.is_settled() && !table.is_clock_running())
        };
        if !cheats.is_empty() || !(0..cast.roles.len()).all(is_settled) {
            return Ok(());
        }
        tally.count(Some(cast.way_in.name()));
        match world.dice.below(8) {
            0 | 1 if !cast.roles.contains(&Role::BotKeeper) => {
                tally.count(Some("rematch"));
                aftermath::rematch(world, cast)
            }
            2 => {
                tally.count(Some("months"));
                aftermath::months(world, cast)
            }
            _ => Ok(()),
        }
    }

    /// Turns up to two players into cheats, and leaves at least one honest.
    fn corrupt(&mut self) {
        let dice = &mut self.world.dice;
        self.cheats = self.cast.with_role(Role::Player).collect();
        dice.shuffle(&mut self.cheats);
        self.cheats.truncate([0, 0, 1, 1, 2][dice.below(5)].min(self.cheats.len() - 1));
        for &who in &self.cheats {
            let withholds = match self.world.dice.below(20) {
                0 => Some(("ready", "withheld reveal")),
                1..10 => Some(("seal", "withheld seal")),
                _ => None,
            };
            self.tally.count(withholds.map(|(_, name)| name));
            let computer = &mut self.world.computers[who];
            (computer.is_honest, computer.withholds) = (false, withholds.map(|(kind, _)| kind));
        }
    }

    fn storm(&mut self) {
        let Self { world, cast, cheats, tally } = self;
        let fault_percent = [0, 15, 30, 50][world.dice.below(4)];
        let mut starts_twice = cheats.contains(&0) && world.dice.percent(25);
        let dawdle_percent = [0, 10, 25][world.dice.below(3)];
        let mut may_restore = true;
        if let Some(hub) = cast.with_role(Role::Hub).next() {
            world.network.relay = world.dice.percent(30).then_some(hub);
        }
        for _ in 0..world.dice.within(8..22) {
            if world.dice.percent(fault_percent) {
                let fault = world.strike(may_restore);
                may_restore &= fault != Some("restore");
                tally.count(fault);
            }
            if world.dice.percent(15) {
                (0..cast.roles.len()).for_each(|who| world.strand(who, 0));
            }
            if world.has_mailbox() {
                tally.count(world.dice.percent(25).then(|| world.strike_mailbox()));
                if world.dice.percent(50) {
                    world.part_everyone();
                }
            }
            for who in 0..cast.roles.len() {
                if world.computers[who].power != Power::On && world.dice.percent(40) {
                    world.revive(who);
                }
                if cheats.contains(&who) && world.dice.percent(30) {
                    tally.count(world.cheat(who));
                }
                if world.dice.percent(5) {
                    tally.count(world.indulge(who));
                }
                if world.dice.percent(20) {
                    tally.count(world.claim(who).map(|()| "claim"));
                }
                if world.dice.percent(85) {
                    world.attend(who, cast);
                }
            }
            // The second start must race the first, so the host is watched closely.
            for _ in 0..if starts_twice { 20 } else { 0 } {
                world.wait(Millis(1));
                if world.ledger(0).is_some_and(|ledger| ledger.starts() == 1) {
                    world.start_again(0);
                    tally.count(Some("two starts"));
                    starts_twice = false;
                    break;
                }
            }
            let longest = if world.dice.percent(dawdle_percent) { 12_000 } else { 600 };
            let pause = Millis(world.dice.within(1..longest));
            world.wait(pause);
        }
    }

    /// Honest players must be able to make one more move, and then to finish.
    fn go_on(&mut self) -> Result<(), Violation> {
        let world = &mut self.world;
        let verdict = |world: &World| world.ledger(0).and_then(|ledger| ledger.verdict().cloned());
        let before = verdict(world).map(|verdict| verdict.head);
        for round in 0..ROUNDS_TO_GO_ON {
            let now = verdict(world);
            if now.as_ref().is_some_and(|verdict| verdict.to_move.is_none()) {
                return world.demand_agreement();
            }
            let has_gone_on = now.is_some_and(|verdict| Some(verdict.head) != before);
            for who in 0..self.cast.roles.len() {
                world.computers[who].bots_resign = has_gone_on;
                if has_gone_on && world.table(who).is_some_and(|table| table.is_my_turn()) {
                    world.start_call(who, call::Resign { id: world.id(), seat: None });
                } else {
                    world.attend(who, &self.cast);
                }
            }
            world.wait(Millis(30 + 50 * round as u64));
            world.check()?;
        }
        Err(Violation::Stuck(verdict(world).map(Box::new)))
    }

    /// The cheats try again once the others have agreed, and perhaps sealed a result.
    fn regret(&mut self) -> Result<(), Violation> {
        for _ in 0..3 {
            for &who in &self.cheats {
                self.tally.count(self.world.cheat(who));
            }
            self.world.wait(Millis(15));
        }
        self.world.demand_agreement()
    }

    fn conclude(&mut self) -> Result<(), Violation> {
        let world = &mut self.world;
        let honest: Vec<_> = world.honest_ledgers().map(|(who, _)| who).collect();
        let Some(&who) = world.dice.pick(&honest) else { return Ok(()) };
        let by_record = world.dice.percent(15);
        world.demand_purity(who, by_record)?;
        let Some(ledger) = world.ledger(who) else { return Ok(()) };
        let ending = match ledger.verdict().and_then(|verdict| verdict.outcome) {
            Some(outcome) => format!("ended by {}, {}", outcome.ended_by, outcome.grade),
            None if ledger.status() == Status::Playing => "unfinished".to_owned(),
            None => "never began".to_owned(),
        };
        self.tally.count(Some(&ending));
        self.tally.count(Some(&format!("{} players", ledger.offer().players)));
        if let Some(result) = ledger.verdict().map(|verdict| verdict.outcome.map(|it| it.winners)) {
            let mut sealed = world.audit.sealed.iter().filter(|it| it.start == ledger.start());
            self.tally.count(sealed.clone().next().map(|_| "sealed by its winners"));
            let replaced = sealed.find(|it| it.verdict.outcome.map(|it| it.winners) != result);
            self.tally.count(replaced.map(|_| "sealed by its winners, and replaced before final"));
        }
        Ok(())
    }
}
