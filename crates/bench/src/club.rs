//! A hub, and the real daemons that play through it.

use std::ops::Range;
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use benben_api::view::Offered;
use benben_tests::{PATIENCE, Player};

use crate::Result;
use crate::script::{GNAQUSH, Script};
use crate::usage::{Process, timed};

/// A peer is the guest in as many again.
const GAMES_PER_HOST: usize = 5;
/// This many clients share the work of driving the peers.
const CLIENTS: usize = 20;
/// The comparing that follows a move is over within this time, and is part of its cost.
const SETTLING: Duration = Duration::from_secs(1);

/// Whom each peer plays. The hub's load is the same either way.
#[derive(Clone, Copy)]
pub(crate) enum Opponents {
    /// Another in each game.
    Many,
    /// Always the same. Each connection costs its pings, and two cores cannot carry 6,000.
    One,
}

pub(crate) struct Club {
    opponents: Opponents,
    hub: Player,
    peers: Vec<Player>,
    script: Script,
    games: Vec<Offered>,
    /// The hub's memory once the peers had connected, and once their games had begun.
    opening_bytes: [f64; 2],
}

pub(crate) struct Load {
    /// The hub's CPU time for each move.
    pub(crate) cpu: Duration,
    /// Moves in each second.
    pub(crate) rate: f64,
}

impl Club {
    pub(crate) fn open(size: usize, opponents: Opponents) -> Result<Self> {
        let hub = Player::hub("");
        let settings = format!("hubs = [{:?}]", hub.address());
        let peers = share(size, |index| {
            let peer = Player::new(&format!("Player {index}"));
            peer.configure(&settings);
            peer.start();
            Ok(peer)
        })?;
        let script = Script::usual(GNAQUSH, 0)?;
        let mut club =
            Self { opponents, hub, peers, script, games: Vec::new(), opening_bytes: [0.0; 2] };
        sleep(SETTLING);
        let connected = club.hub_bytes()?;
        club.games = share(size * GAMES_PER_HOST, |game| Ok(club.script.begin(club.seats(game))))?;
        sleep(SETTLING);
        club.opening_bytes = [connected, club.hub_bytes()?];
        Ok(club)
    }

    pub(crate) fn hub(&self) -> &Player {
        &self.hub
    }

    pub(crate) fn hub_bytes(&self) -> Result<f64> {
        Ok(Process::of(&self.hub).resident_bytes()? as f64)
    }

    pub(crate) fn opening_bytes(&self) -> [f64; 2] {
        self.opening_bytes
    }

    fn seats(&self, game: usize) -> [&Player; 2] {
        let (host, distance) = (game % self.peers.len(), 1 + game / self.peers.len());
        let guest = match self.opponents {
            Opponents::Many => (host + distance) % self.peers.len(),
            Opponents::One => host ^ 1,
        };
        [&self.peers[host], &self.peers[guest]]
    }

    /// Plays some moves of every game, spread evenly over time.
    pub(crate) fn play(&self, plies: Range<usize>, thinking: Duration) -> Result<Load> {
        let (hub, games) = (Process::of(&self.hub), self.games.len());
        let (before, began, moves) = (hub.cpu_time()?, Instant::now(), plies.len() * games);
        let (time, played) = timed(|| {
            share(moves, |turn| {
                let due = thinking * turn as u32 / games as u32;
                sleep(due.saturating_sub(began.elapsed()));
                self.play_move(turn % games, plies.start + turn / games)
            })
        });
        played?;
        sleep(SETTLING);
        let cpu = (hub.cpu_time()? - before) / moves as u32;
        Ok(Load { cpu, rate: moves as f64 / time.as_secs_f64() })
    }

    fn play_move(&self, game: usize, ply: usize) -> Result<()> {
        let (seat, call) = self.script.call(&self.games[game], ply);
        let mover = self.seats(game)[seat.index()];
        if mover.client().call(call.clone()).is_err() {
            let id = self.games[game].id.to_string();
            mover.wait_for(&id, |game| game.moves.len() == ply);
            mover.client().call(call)?;
        }
        Ok(())
    }

    /// The moves that the hub or a player still lacks, once they have had time to arrive.
    pub(crate) fn count_lost(&self, played: usize) -> usize {
        let lost_in = |(index, game): (usize, &Offered)| {
            let holders = self.seats(index).into_iter().chain([&self.hub]);
            let held = holders.map(|holder| holder.game(&game.id.to_string()).moves.len());
            played - held.min().unwrap_or_default()
        };
        let began = Instant::now();
        loop {
            let lost = self.games.iter().enumerate().map(lost_in).sum();
            if lost == 0 || began.elapsed() > PATIENCE {
                return lost;
            }
            sleep(SETTLING);
        }
    }
}

/// Deals the jobs out to the clients in turn, and gives the results in order.
fn share<T: Send>(jobs: usize, work: impl Fn(usize) -> Result<T> + Sync) -> Result<Vec<T>> {
    let hand = |client| -> Result<Vec<_>> {
        (client..jobs).step_by(CLIENTS).map(|job| Ok((job, work(job)?))).collect()
    };
    let hands: Result<Vec<_>> = thread::scope(|scope| {
        let clients = Vec::from_iter((0..CLIENTS).map(|client| scope.spawn(move || hand(client))));
        clients.into_iter().map(joined).collect()
    });
    let mut results: Vec<_> = hands?.into_iter().flatten().collect();
    results.sort_by_key(|&(job, _)| job);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}

pub(crate) fn joined<T>(thread: thread::ScopedJoinHandle<'_, T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
