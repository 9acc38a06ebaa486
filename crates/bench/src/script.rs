//! Games for two that are worked out beforehand, so that no thinking is timed.

use std::time::SystemTime;

use benben_api::call;
use benben_api::view::Offered;
use benben_bots::{Decision, Level, Search, decide};
use benben_protocol::entry::{Offer, Secret};
use benben_protocol::table::{Applicant, Move, Table};
use benben_protocol::{Identity, Millis, Name, Now, Status};
use benben_rules::gnaqush::Gnaqush;
use benben_rules::{Position, Seat, Setup};
use benben_tests::{Player, only_by_relay};

use crate::Result;

pub(crate) const GNAQUSH: &str = "gnaqush";
pub(crate) const EYE_OF_RA: &str = "eye-of-ra";

/// These let a game of Gnaqush go on for thousands of moves.
const LONG_OPTIONS: [(&str, &str); 2] = [("stall", "200"), ("squatters", "ignored")];
/// A long game is played in earnest only when a draw is this many turns away.
const TURNS_TO_SPARE: u16 = 150;
const LONG_ATTEMPTS: u64 = 20;

#[derive(Clone, Debug)]
pub(crate) struct Script {
    setup: Setup,
    pub(crate) moves: Vec<(Seat, String)>,
    is_by_relay: bool,
}

impl Script {
    /// A whole game between easy bots.
    pub(crate) fn usual(game: &str, seed: u64) -> Result<Self> {
        Self::play(Setup::standard(game, 2)?, seed, |_| Level::Easy)
    }

    /// Usual games of both kinds in turn.
    pub(crate) fn assorted(count: usize) -> Result<Vec<Self>> {
        let games = [GNAQUSH, EYE_OF_RA].into_iter().cycle().take(count);
        games.zip(0..).map(|(game, seed)| Self::usual(game, seed)).collect()
    }

    /// An unfinished game of Gnaqush whose players dawdle.
    pub(crate) fn long(length: usize) -> Result<Self> {
        let level = |position: &Position| match position.downcast::<Gnaqush>() {
            Some(game) if game.turns_until_draw() > TURNS_TO_SPARE => Level::Random,
            _ => Level::Easy,
        };
        for seed in 0..LONG_ATTEMPTS {
            let script = Self::play(Setup::new(GNAQUSH, 2, LONG_OPTIONS)?, seed, level)?;
            if script.moves.len() > length {
                return Ok(script.first(length));
            }
        }
        Err(format!("no game lasted for {length} moves").into())
    }

    fn play(setup: Setup, seed: u64, level: impl Fn(&Position) -> Level) -> Result<Self> {
        let (mut position, mut moves) = (setup.start(), Vec::new());
        while let Some(seat) = position.to_move() {
            let search = Search::unhurried(level(&position), seed << 32 | moves.len() as u64);
            let Some(Decision::Move(text)) = decide(&position, &search) else { break };
            moves.push((seat, position.play(&text)?));
        }
        Ok(Self { setup, moves, is_by_relay: false })
    }

    pub(crate) fn first(mut self, length: usize) -> Self {
        self.moves.truncate(length);
        self
    }

    /// Keeps the players from learning each other's addresses.
    pub(crate) fn by_relay(self) -> Self {
        Self { is_by_relay: true, ..self }
    }

    /// Has two daemons begin the game, in the order of their seats.
    pub(crate) fn begin(&self, [host, guest]: [&Player; 2]) -> Offered {
        let options = self.setup.options().iter().map(|(key, value)| (key.into(), value.into()));
        let offered = host.call(call::New {
            game: self.setup.about().id.to_owned(),
            players: Some(2),
            options: options.collect(),
            ..Default::default()
        });
        let ticket =
            if self.is_by_relay { only_by_relay(&offered.ticket) } else { offered.ticket.clone() };
        guest.call(call::Join { ticket, ..Default::default() });
        for player in [host, guest] {
            let id = offered.id.to_string();
            player.wait_for(&id, |game| game.position.status == Status::Playing);
        }
        offered
    }

    /// The call that plays the move after `ply` moves, and the seat that makes it.
    pub(crate) fn call(&self, game: &Offered, ply: usize) -> (Seat, call::Move) {
        let (seat, text) = self.moves[ply].clone();
        let (id, ply) = (Some(game.id.to_string()), Some(ply as u32));
        (seat, call::Move { id, text, ply, yes: true, receipt: false })
    }

    /// Signs the game to its end with no daemon. Each `serial` gives other keys and another id.
    pub(crate) fn sign(&self, serial: usize) -> Result<Table> {
        let mut secret = [1; 32];
        secret[..8].copy_from_slice(&(serial as u64).to_le_bytes());
        let wall = SystemTime::UNIX_EPOCH.elapsed()?.into();
        let now = Now { epoch: 0, steady: Millis::ZERO, wall };

        let offer = Offer::new(&self.setup, Name::lossy("Ann"), Secret(secret))?;
        let mut table = Table::host(Identity::from_secret(&secret), offer, Secret(secret), now)?;
        table.join(now, Applicant::Me(Name::lossy("Ann")), Some(Seat(0)))?;
        table.join(now, Applicant::Guest(Name::lossy("Bob")), Some(Seat(1)))?;
        for (_, text) in &self.moves {
            table.play(now, Move { text, ply: None, confirmed: true })?;
        }
        if table.ledger().status() == Status::Playing {
            table.resign(now, None)?;
        }
        Ok(table)
    }
}
