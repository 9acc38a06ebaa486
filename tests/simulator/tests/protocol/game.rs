//! A world with a game in it, and short ways to say what its players do.

use std::ops::{Deref, DerefMut};

use benben_protocol::entry::{Action, Body, Link, Offer, Secret, Verified};
use benben_protocol::table::{Applicant, Move, Offence, Refused, Table};
use benben_protocol::{Access, EndedBy, Grade, Ledger, Millis, Name, Now, Verdict};
use benben_rules::{Seat, SeatSet, Setup};
use benben_simulator::World;

pub(crate) const GNAQUSH: &str = "gnaqush";
pub(crate) const EYE: &str = "eye-of-ra";
pub(crate) const TICKET: Access = Access::Player(SECRET);
const SECRET: Secret = Secret([9; 32]);

pub(crate) fn seats(numbers: &[u8]) -> SeatSet {
    numbers.iter().map(|&number| Seat(number)).collect()
}

pub(crate) fn name(who: usize) -> Name {
    Name::lossy(["Ann", "Bob", "Cy", "Di", "Ed", "Flo"][who])
}

pub(crate) fn minutes(count: u64) -> Millis {
    Millis::seconds(60 * count)
}

/// Computer 0 hosts. Dropping the game checks that no honest daemon signed twice or was blamed.
pub(crate) struct Game {
    world: World,
    computers: usize,
}

/// The terms and the computers of a game that is about to be offered.
pub(crate) struct Plan {
    pub(crate) offer: Offer,
    game: Game,
}

impl Plan {
    pub(crate) fn new(game: &str, players: usize) -> Self {
        let offer = Offer::new(&Setup::standard(game, players).unwrap(), name(0), SECRET).unwrap();
        Self { offer, game: Game { world: World::new(1, players), computers: players } }
    }

    /// Adds computers after those of the players. It comes before anything that names a key.
    pub(crate) fn extras(mut self, count: usize) -> Self {
        self.game.computers += count;
        self.game.world = World::new(1, self.game.computers);
        self
    }

    pub(crate) fn terms(mut self, edit: impl FnOnce(&mut Offer, &World)) -> Self {
        edit(&mut self.offer, &self.game.world);
        self
    }

    pub(crate) fn clock(self, clock: &str) -> Self {
        self.terms(|offer, _| offer.clock = Some(clock.parse().unwrap()))
    }

    pub(crate) fn witness(self, who: usize) -> Self {
        self.terms(|offer, world| offer.witnesses.push(world.key(who)))
    }

    /// Signs the offer. Nobody else knows of it yet.
    pub(crate) fn host(mut self) -> Game {
        self.game.host(0, self.offer, SECRET).unwrap();
        self.game
    }

    /// Signs the offer, and gives everyone a player's ticket.
    pub(crate) fn open(self) -> Game {
        let mut game = self.host();
        (1..game.computers).for_each(|who| game.invite(who, 0, Some(TICKET)).unwrap());
        game
    }

    /// Begins play, with each computer in the seat of its own number.
    pub(crate) fn start(self) -> Game {
        let players = usize::from(self.offer.players);
        let mut game = self.open();
        (0..players).for_each(|who| game.join(who, None).unwrap());
        assert!(game.ledger(0).unwrap().verdict().is_some());
        game
    }
}

impl Game {
    /// Has a daemon do something, and lets the others hear of it.
    pub(crate) fn at<T>(&mut self, who: usize, action: impl FnOnce(&mut Table, Now) -> T) -> T {
        let answer = self.act(who, action).unwrap();
        self.pause();
        // A game that is done with has left memory by now, and this reads it back.
        self.act(who, |_, _| ());
        answer
    }

    pub(crate) fn pause(&mut self) {
        self.wait(Millis(400));
    }

    pub(crate) fn join(&mut self, who: usize, wish: Option<u8>) -> Result<(), Refused> {
        self.at(who, |table, now| table.join(now, Applicant::Me(name(who)), wish.map(Seat)))
    }

    pub(crate) fn play(&mut self, who: usize, text: &str) -> Result<(), Refused> {
        self.at(who, |table, now| table.play(now, Move { text, ply: None, confirmed: true }))
    }

    /// The moves that a computer's player could make, other than passing.
    pub(crate) fn choices(&self, who: usize) -> Vec<String> {
        let position = self.table(who).unwrap().my_turn();
        let moves = position.unwrap_or_else(|| self.held(who).position().clone()).legal_moves();
        moves.into_iter().filter(|text| text != "pass").collect()
    }

    pub(crate) fn play_any(&mut self, who: usize) -> Result<(), Refused> {
        self.play(who, &self.choices(who)[0])
    }

    /// Makes that many moves, each at the computer that is on turn.
    pub(crate) fn advance(&mut self, moves: usize) {
        for _ in 0..moves {
            let has_turn = |&who: &usize| self.table(who).and_then(Table::my_turn).is_some();
            self.play_any((0..self.computers).find(has_turn).unwrap()).unwrap();
        }
    }

    pub(crate) fn resign(&mut self, who: usize) -> Result<(), Refused> {
        self.at(who, |table, now| table.resign(now, None))
    }

    pub(crate) fn use_hub(&mut self, hub: usize) {
        self.make_hub(hub);
        self.reboot(hub);
        let key = self.key(hub);
        (0..self.computers).for_each(|who| assert!(self.at(who, |table, _| table.add_hub(key))));
    }

    /// Whether a computer has dropped another for sending this.
    pub(crate) fn has_banned(&self, who: usize, peer: usize, offence: &Offence) -> bool {
        let words = format!("#{} was dropped for sending {offence}", self.key(peer).fingerprint());
        self.log(who).iter().any(|line| line.contains(&words))
    }

    pub(crate) fn held(&self, who: usize) -> &Ledger {
        self.ledger(who).unwrap()
    }

    pub(crate) fn verdict(&self, who: usize) -> &Verdict {
        self.held(who).verdict().unwrap()
    }

    pub(crate) fn result(&self, who: usize) -> Option<(SeatSet, EndedBy, Grade)> {
        self.verdict(who).outcome.map(|outcome| (outcome.winners, outcome.ended_by, outcome.grade))
    }

    /// The seat of a computer's own key, as the host sees it.
    pub(crate) fn seat(&self, who: usize) -> Option<u8> {
        self.held(0).seat_of(self.key(who)).map(|seat| seat.0)
    }

    /// How many entries of a kind a computer holds.
    pub(crate) fn count(&self, who: usize, kind: &str) -> usize {
        self.held(who).entries().filter(|entry| entry.body.kind() == kind).count()
    }

    /// Signs with a computer's key, behind its daemon's back.
    pub(crate) fn sign(&self, who: usize, body: Body) -> Verified {
        let game = (0..self.computers).find_map(|holder| self.ledger(holder)).unwrap().id();
        Verified::sign(self.identity(who), Some(game), body)
    }

    /// A link for each move at a computer's head, signed behind its daemon's back.
    pub(crate) fn forks(&self, who: usize, count: usize) -> Vec<Verified> {
        let link = |text: String| {
            let mut position = self.held(who).position().clone();
            let action = Action::Move(position.play(&text).unwrap().parse().unwrap());
            let (head, digest) = (self.verdict(who).head, position.digest());
            self.sign(who, Body::Link(Link { head, action, digest, spent_ms: Millis::ZERO }))
        };
        let mut links: Vec<_> = self.choices(who).into_iter().take(count).map(link).collect();
        links.sort_by_key(Verified::id);
        links
    }

    pub(crate) fn slip(&mut self, from: usize, to: usize, entry: &Verified) {
        self.forge(from, to, entry);
        self.pause();
    }
}

impl Deref for Game {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

impl DerefMut for Game {
    fn deref_mut(&mut self) -> &mut World {
        &mut self.world
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", self.world);
        } else {
            assert_eq!(self.check(), Ok(()));
        }
    }
}
