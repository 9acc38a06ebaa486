//! Who takes part in a seed's game, and on what terms.

use benben_model::{Reply, call};
use benben_protocol::Millis;
use benben_protocol::entry::Seating;

use crate::{Dice, Violation, World};

/// Games of Gnaqush up to a win, one to a line: the number of players, and then the moves.
const RACES: &str = include_str!("races.txt");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Player,
    /// Someone who does not play, and brings a bot in their place.
    BotKeeper,
    Witness,
    Hub,
    Watcher,
}

/// How the players come to the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WayIn {
    Ticket,
    Lobby,
    Knock,
    Challenge,
}

impl WayIn {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Ticket => "joined by ticket",
            Self::Lobby => "joined from the lobby",
            Self::Knock => "joined by knocking",
            Self::Challenge => "joined by challenge",
        }
    }
}

/// The role of each computer. Computer 0 is the host.
#[derive(Debug)]
pub(crate) struct Cast {
    pub(crate) roles: Vec<Role>,
    pub(crate) way_in: WayIn,
    pub(crate) ticket: String,
    pub(crate) watch_ticket: String,
    players: usize,
}

impl Cast {
    pub(crate) fn draw(dice: &mut Dice) -> Self {
        let players = [2, 2, 2, 2, 3, 3, 3, 3, 4, 5][dice.below(10)];
        let mut roles = vec![Role::Player; players];
        if dice.percent(10) {
            roles[0] = Role::BotKeeper;
        }
        let extras = [(Role::Witness, 20), (Role::Witness, 10), (Role::Watcher, 15)];
        roles.extend(extras.iter().filter(|(_, odds)| dice.percent(*odds)).map(|(role, _)| *role));
        if dice.percent(20) {
            roles.rotate_right(1);
        }
        if dice.percent(25) {
            roles.push(Role::Hub);
        }
        let can_challenge = roles[0] == Role::Player && !roles.contains(&Role::BotKeeper);
        let way_in = match dice.below(10) {
            0 => WayIn::Lobby,
            1 => WayIn::Knock,
            2 if can_challenge => WayIn::Challenge,
            _ => WayIn::Ticket,
        };
        Self { roles, way_in, ticket: String::new(), watch_ticket: String::new(), players }
    }

    /// The same people with no hub, and a ticket as the only way in.
    pub(crate) fn far_apart(mut self) -> Self {
        self.roles.retain(|&role| role != Role::Hub);
        Self { way_in: WayIn::Ticket, ..self }
    }

    pub(crate) fn with_role(&self, role: Role) -> impl Iterator<Item = usize> {
        (0..self.roles.len()).filter(move |&who| self.roles[who] == role)
    }

    /// Starts every daemon, and offers the game.
    pub(crate) fn open(&mut self, world: &mut World) -> Result<(), Violation> {
        for hub in self.with_role(Role::Hub) {
            world.make_hub(hub);
            world.configure_hub(0, hub);
        }
        world.network.is_lan =
            matches!(self.way_in, WayIn::Lobby | WayIn::Knock) || world.dice.percent(30);
        let write_time = Millis([0, 20, 40, 200][world.dice.below(4)]);
        for who in 0..self.roles.len() {
            world.computers[who].write_time = write_time;
            world.revive(who);
        }
        let offer = self.offer(world);
        (self.ticket, self.watch_ticket) = world.offer(0, offer)?;
        // Those who have a ticket look at the game at once, as people do.
        for (who, &role) in self.roles.iter().enumerate().skip(1) {
            let ticket = match role {
                Role::Player if self.way_in == WayIn::Ticket => &self.ticket,
                Role::BotKeeper => &self.ticket,
                Role::Witness | Role::Watcher => &self.watch_ticket,
                Role::Player | Role::Hub => continue,
            };
            world.start_call(
                who,
                call::Join { ticket: ticket.clone(), watch: true, ..Default::default() },
            );
        }
        world.wait(Millis(60) + write_time);
        Ok(())
    }

    fn offer(&self, world: &mut World) -> call::New {
        let keys =
            |role| Vec::from_iter(self.with_role(role).map(|who| world.key(who).to_string()));
        let (players, mut witnesses, hubs) =
            (keys(Role::Player), keys(Role::Witness), keys(Role::Hub));
        let dice = &mut world.dice;
        if dice.percent(30) {
            witnesses.extend(hubs);
        }
        let mut offer = call::New {
            game: "eye-of-ra".to_owned(),
            players: Some(self.players),
            public: self.way_in == WayIn::Lobby,
            host_only: self.way_in != WayIn::Challenge,
            waiting_room: dice.percent(10),
            ..Default::default()
        };
        if self.players < 5 && dice.percent(55) {
            offer.game = "gnaqush".to_owned();
            offer.options.push(("nirvana".to_owned(), "1".to_owned()));
            if dice.percent(60) {
                let race =
                    RACES.lines().find_map(|line| line.strip_prefix(&format!("{} ", self.players)));
                world.script = race.unwrap_or_default().split(' ').collect();
                let moves = &world.script[..world.script.len() - 1 - dice.below(6)];
                offer.opening = moves.iter().map(|&text| text.to_owned()).collect();
            }
        }
        let seconds = dice.within(2..8);
        offer.clock = match dice.below(4) {
            _ if witnesses.is_empty() && dice.percent(45) => None,
            0 => Some(format!("{}s+1s", 2 * seconds)),
            _ => Some(format!("{seconds}s/move")),
        };
        offer.witnesses = witnesses;
        if dice.percent(30) {
            offer.seating = Seating::Random;
        }
        match self.way_in {
            WayIn::Challenge => offer.challenge = players,
            WayIn::Ticket if dice.percent(15) => {
                let seat = dice.below(self.players).to_string();
                offer.reserve.extend(players.last().map(|key| (seat, key.clone())));
            }
            _ => {}
        }
        offer
    }
}

impl World {
    /// Offers a game and watches it. It gives the tickets to play and to watch.
    pub fn offer(&mut self, who: usize, offer: call::New) -> Result<(String, String), Violation> {
        match self.call(who, offer) {
            Ok(Reply::Offered(offered)) => {
                self.watch(offered.id);
                self.audit.note_offered(
                    who,
                    self.computers[who].disk().stored(offered.id),
                    self.time,
                );
                Ok((offered.ticket, offered.watch_ticket))
            }
            other => Err(Violation::Refused(who, format!("{other:?}"))),
        }
    }
}
