//! The demo's game, played through each daemon's control socket as any client would.

use std::sync::mpsc::Sender;

use benben_api::{Client, Event, Failure, GameView, call};
use benben_bots::{Decision, Level, Search};
use benben_protocol::Status;
use benben_rules::{Digest, Seat, Setup};

use super::cast::Actor;
use super::{News, failed};

#[derive(Debug)]
pub(super) struct Script {
    pub(super) setup: Setup,
    pub(super) level: Level,
    pub(super) seed: u64,
    pub(super) actors: Vec<Actor>,
    pub(super) tell: Sender<News>,
}

/// What is left of a finished game.
#[derive(Debug)]
pub(super) struct Ending {
    pub(super) record: String,
    /// The last position, as each daemon has it.
    pub(super) digests: Vec<Digest>,
}

struct Player {
    daemon: Client,
    actor: Actor,
}

impl Script {
    pub(super) fn perform(mut self) {
        let ending = self.gather().and_then(|mut players| {
            self.play(&mut players)?;
            self.conclude(&mut players)
        });
        self.say(News::Over(ending));
    }

    fn say(&self, news: News) {
        // The main thread stops listening only when it is about to exit.
        let _ = self.tell.send(news);
    }

    /// Seats everyone, in order.
    fn gather(&mut self) -> Result<Vec<Player>, Failure> {
        let (mut players, mut ticket) = (Vec::new(), None);
        for (actor, seat) in
            std::mem::take(&mut self.actors).into_iter().zip(self.setup.seats().iter())
        {
            let (name, mut daemon) = (actor.name, actor.connect()?);
            let pid = daemon.call(call::SetName { name: name.to_owned() })?.pid;
            let deed = match ticket.clone() {
                None => {
                    ticket = Some(daemon.call(self.offer())?.ticket);
                    format!("offers a game of {}", self.setup.about().title)
                }
                Some(ticket) => {
                    daemon.call(call::Join {
                        ticket,
                        seat: Some(seat.to_string()),
                        ..Default::default()
                    })?;
                    "joins with the ticket".to_owned()
                }
            };
            self.say(News::Step(format!("{name} starts a daemon (process {pid}) and {deed}.")));
            players.push(Player { daemon, actor });
        }
        self.say(News::Step(format!(
            "They play as {} bots would. Every move is signed, stored, sent and checked.",
            self.level
        )));
        Ok(players)
    }

    fn offer(&self) -> call::New {
        let options = self.setup.options().iter().map(|(key, value)| (key.into(), value.into()));
        call::New {
            game: self.setup.about().id.to_owned(),
            players: Some(self.setup.players().into()),
            options: options.collect(),
            ..Default::default()
        }
    }

    fn play(&self, players: &mut [Player]) -> Result<(), Failure> {
        let mut game = players[0].until(|game| game.position.status == Status::Playing)?;
        while let Some(seat) = game.position.to_move {
            let (player, digest) = (&mut players[seat.index()], game.position.digest);
            game = player.until(|game| {
                game.position.digest == digest && game.position.to_move == Some(seat)
            })?;
            game = self.take_turn(player, seat, &game)?;
        }
        Ok(())
    }

    fn take_turn(
        &self,
        player: &mut Player,
        seat: Seat,
        game: &GameView,
    ) -> Result<GameView, Failure> {
        let ply = game.position.ply;
        let search =
            Search::unhurried(self.level, self.seed.wrapping_mul(1 << 20).wrapping_add(ply.into()));
        match benben_bots::decide(&game.replay()?, &search) {
            Some(Decision::Move(text)) => {
                self.say(News::Move(format!(
                    "Move {}: {} plays {text}",
                    ply + 1,
                    player.actor.name
                )));
                player.daemon.call(call::Move {
                    text,
                    ply: Some(ply),
                    yes: true,
                    ..Default::default()
                })
            }
            _ => player
                .daemon
                .call(call::Resign { id: Some(game.id.to_string()), seat: Some(seat.to_string()) }),
        }
    }

    fn conclude(&self, players: &mut [Player]) -> Result<Ending, Failure> {
        let mut record = Err(failed("nobody played"));
        let mut digests = Vec::new();
        for player in players {
            let game = player.until(|game| game.sealed_by == self.setup.seats())?;
            digests.push(game.position.digest);
            record =
                player.daemon.call(call::Export { id: Some(game.id.to_string()), no_chat: false });
        }
        Ok(Ending { record: record?, digests })
    }
}

impl Player {
    /// Waits until this daemon's own view of the game is as wanted.
    fn until(&self, is_wanted: impl Fn(&GameView) -> bool) -> Result<GameView, Failure> {
        let mut events = self.actor.connect()?.events(call::Events { id: None, single: true })?;
        loop {
            if let Event::Game(game) = events.next_event()?
                && is_wanted(&game)
            {
                return Ok(*game);
            }
        }
    }
}
