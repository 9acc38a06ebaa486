//! Who takes part in a seed's game, and on what terms.

use benben_protocol::entry::{Offer, Opening, Seating, Secret, Step};
use benben_protocol::{Access, Clock, Millis, Name};
use benben_rules::{Seat, Setup};

use crate::{Dice, World};

/// Games of Gnaqush up to a win, one to a line: the number of players, and then the moves.
const RACES: &str = include_str!("races.txt");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Player,
    /// A host who does not play, and brings a bot in their place.
    BotKeeper,
    Witness,
    Hub,
    Watcher,
}

/// The role of each computer. Computer 0 is the host.
#[derive(Debug)]
pub(crate) struct Cast {
    pub(crate) roles: Vec<Role>,
    players: usize,
    /// The moves that end the game by the rules, by ply, if the opening comes from a known game.
    pub(crate) ending: Vec<&'static str>,
}

impl Cast {
    pub(crate) fn draw(dice: &mut Dice) -> Self {
        let players = [2, 2, 2, 2, 3, 3, 3, 3, 4, 5][dice.below(10)];
        let mut roles = vec![Role::Player; players];
        if dice.percent(10) {
            roles[0] = Role::BotKeeper;
        }
        let extras =
            [(Role::Witness, 20), (Role::Witness, 10), (Role::Hub, 15), (Role::Watcher, 15)];
        roles.extend(extras.iter().filter(|(_, odds)| dice.percent(*odds)).map(|(role, _)| *role));
        if dice.percent(20) {
            roles.rotate_right(1);
        }
        Self { roles, players, ending: Vec::new() }
    }

    pub(crate) fn with_role(&self, role: Role) -> impl Iterator<Item = usize> {
        (0..self.roles.len()).filter(move |&who| self.roles[who] == role)
    }

    /// Signs the offer, and gives everyone a ticket.
    pub(crate) fn open(&mut self, world: &mut World) -> Option<()> {
        let secret = Secret(world.dice.bytes());
        let offer = self.offer(world, secret)?;
        world.host(0, offer, secret).ok()?;
        let access = Access::Player(secret);
        for (who, role) in self.roles.iter().enumerate().skip(1) {
            let plays = matches!(role, Role::Player | Role::BotKeeper);
            world.invite(who, 0, Some(if plays { access } else { access.to_watcher() }))?;
        }
        for hub in self.with_role(Role::Hub).map(|hub| world.key(hub)).collect::<Vec<_>>() {
            (0..self.roles.len())
                .try_for_each(|who| world.act(who, |table, _| table.add_hub(hub)).map(drop))?;
        }
        Some(())
    }

    fn offer(&mut self, world: &mut World, secret: Secret) -> Option<Offer> {
        let witnesses: Vec<_> = self.with_role(Role::Witness).map(|who| world.key(who)).collect();
        let kept = self.with_role(Role::Player).last().map(|who| world.key(who))?;
        let dice = &mut world.dice;
        let is_gnaqush = self.players < 5 && dice.percent(55);
        let setup = match is_gnaqush {
            true => Setup::new("gnaqush", self.players, [("nirvana", "1")]),
            false => Setup::standard("eye-of-ra", self.players),
        };
        let mut offer = Offer::new(&setup.ok()?, Name::lossy("Host"), secret).ok()?;
        if is_gnaqush && dice.percent(60) {
            offer.opening = Some(self.endgame(dice)?);
        }
        let time = Millis::seconds(dice.within(2..8));
        offer.clock = match dice.below(4) {
            _ if witnesses.is_empty() && dice.percent(45) => None,
            0 => Some(Clock::Bank { initial_ms: time + time, increment_ms: Millis(500) }),
            _ => Some(Clock::PerMove { limit_ms: time }),
        };
        offer.witnesses = witnesses;
        offer.waiting_room = dice.percent(10);
        if dice.percent(30) {
            offer.seating = Seating::Random;
        }
        if dice.percent(15) {
            offer.kept_for.insert(Seat(dice.below(self.players) as u8), kept);
        }
        Some(offer)
    }

    fn endgame(&mut self, dice: &mut Dice) -> Option<Opening> {
        let race =
            RACES.lines().find_map(|line| line.strip_prefix(&format!("{} ", self.players)))?;
        self.ending = race.split(' ').collect();
        let moves = &self.ending[..self.ending.len() - 1 - dice.below(6)];
        let steps = moves.iter().map(|word| word.parse().ok().map(Step::Move));
        Some(Opening { continues: None, steps: steps.collect::<Option<_>>()? })
    }
}
