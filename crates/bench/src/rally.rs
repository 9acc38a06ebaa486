//! Two daemons that play moves to each other, with a client at each end.

use std::time::{Duration, Instant};

use benben_api::call::{self, Request, Response};
use benben_api::view::Offered;
use benben_api::{Event, Events, VERSION};
use benben_protocol::Status;
use benben_tests::Player;

use crate::Result;
use crate::bare::Socket;
use crate::script::Script;

/// A client that makes calls on one connection and follows events on another, as a screen does.
struct End {
    calls: Socket,
    events: Events,
}

pub(crate) struct Rally<'a> {
    players: [&'a Player; 2],
    ends: [End; 2],
    scripts: std::vec::IntoIter<Script>,
    script: Script,
    game: Offered,
    ply: usize,
}

impl<'a> Rally<'a> {
    /// Begins the first of the games, which are played one after another.
    pub(crate) fn new(players: [&'a Player; 2], scripts: Vec<Script>) -> Result<Self> {
        let mut scripts = scripts.into_iter();
        let script = scripts.next().ok_or("there is no game left to play")?;
        let game = script.begin(players);
        let ends = [End::new(players[0], &game)?, End::new(players[1], &game)?];
        Ok(Self { players, ends, scripts, script, game, ply: 0 })
    }

    pub(crate) fn game(&self) -> &Offered {
        &self.game
    }

    /// Plays the next move, and gives the time from its request to the other client's event.
    pub(crate) fn play(&mut self) -> Result<Duration> {
        if self.ply == self.script.moves.len() {
            *self = Self::new(self.players, self.scripts.by_ref().collect())?;
        }
        let (seat, call) = self.script.call(&self.game, self.ply);
        let request = serde_json::to_string(&Request { version: VERSION, call: call.into() })?;
        self.ply += 1;

        let (mover, other) = (seat.index(), 1 - seat.index());
        let began = Instant::now();
        self.ends[mover].calls.send(&request)?;
        let arrived = self.ends[other].see(self.ply)?;

        let reply: Response<serde_json::Value> =
            serde_json::from_str(&self.ends[mover].calls.receive()?)?;
        if let Response::Error(failure) = reply {
            return Err(failure.into());
        }
        self.ends[mover].see(self.ply)?;
        Ok(arrived - began)
    }

    /// Waits until the game is sealed. A script ends early where its bot would resign.
    pub(crate) fn finish(&self) {
        let id = self.game.id.to_string();
        if self.players[0].game(&id).position.status == Status::Playing {
            self.players[0].call(call::Resign { id: Some(id.clone()), seat: None });
        }
        for player in self.players {
            player.wait_for(&id, |game| game.sealed_by.len() == self.players.len());
        }
    }

    /// Plays moves that are not timed.
    pub(crate) fn skip(&mut self, count: usize) -> Result<()> {
        (0..count).try_for_each(|_| self.play().map(drop))
    }
}

impl End {
    fn new(player: &Player, game: &Offered) -> Result<Self> {
        let follow = call::Events { id: Some(game.id.to_string()), single: true };
        let mut events = player.client().events(follow)?;
        while events.next_event()? != Event::Ready {}
        Ok(Self { calls: Socket::connect(&player.home().socket()?)?, events })
    }

    /// Waits for the event that shows `ply` moves, and gives the moment when all of it had come.
    fn see(&mut self, ply: usize) -> Result<Instant> {
        let mut line = self.events.next_line()?;
        let began = Instant::now();
        let mut arrived = began;
        // Older events are passed over cheaply, since the one that counts may be close behind.
        while !line.contains(&format!("\"ply\":{ply},")) {
            line = self.events.next_line()?;
            arrived = Instant::now();
            if arrived - began > benben_tests::PATIENCE {
                return Err(format!("move {ply} never arrived").into());
            }
        }
        Ok(arrived)
    }
}
