//! Whole events, with an organiser who signs what a test says.

mod checking;
mod pairing;
mod statements;

use benben_protocol::entry::{Offer, Secret};
use benben_protocol::score::Score;
use benben_protocol::table::Table;
use benben_protocol::{Identity, Millis, Name, Now};
use benben_rules::Setup;

use crate::{Charter, Entrant, EntrantId, Fault, Format, NewRound, Statement, Tournament};

const NOW: Now = Now { epoch: 0, steady: Millis::ZERO, wall: Millis::ZERO };

fn organiser() -> Identity {
    Identity::from_secret(&[255; 32])
}

fn player(id: EntrantId) -> Identity {
    Identity::from_secret(&[id.0; 32])
}

fn entrant(number: u8) -> Entrant {
    Entrant { key: player(EntrantId(number)).key(), name: Name::lossy(&format!("P{number}")) }
}

struct Club {
    event: Tournament,
    secret: Secret,
    /// How many have signed up.
    players: u8,
    dice: blake3::OutputReader,
}

impl Club {
    /// The seed decides the event's id, and so its lot, and every result.
    fn new(format: Format, size: usize, players: u8, rounds: Option<u8>, seed: u8) -> Self {
        let (setup, secret) = (Setup::standard("eye-of-ra", size).unwrap(), Secret([seed; 32]));
        let mut offer = Offer::new(&setup, Name::lossy("Host"), secret).unwrap();
        Charter::draft(&mut offer, &"Cup".parse().unwrap(), format, rounds).unwrap();
        let hall = Table::host(organiser(), offer, secret, NOW).unwrap();
        let event = Tournament::new(Charter::of(hall.ledger()).unwrap());
        Self { event, secret, players, dice: blake3::Hasher::new().update(&[seed]).finalize_xof() }
    }

    fn roll(&mut self, sides: usize) -> usize {
        let mut byte = [0];
        self.dice.fill(&mut byte);
        usize::from(byte[0]) % sides
    }

    fn state(&mut self, says: Statement) -> Result<(), Fault> {
        self.event.add(self.event.sign(&organiser(), says)?)
    }

    fn sign_round(&self) -> Result<NewRound, Fault> {
        self.event.sign_round(&organiser(), (0..self.players).map(entrant).collect(), self.secret)
    }

    fn start_round(&mut self) -> Vec<(Offer, Secret)> {
        let NewRound { statements, games } = self.sign_round().unwrap();
        statements.into_iter().for_each(|statement| self.event.add(statement).unwrap());
        games
    }

    /// Decides each board of the round by the dice.
    fn finish_round(&mut self) {
        for board in Vec::from_iter(self.event.undecided().cloned()) {
            let size = board.seats.len();
            let winner = self.roll(size + 1);
            let score = |seat| match winner {
                _ if winner == size => Score::Drawn,
                _ if winner == seat => Score::Won,
                _ => Score::Lost,
            };
            self.state(Statement::Result(board.place.board, (0..size).map(score).collect()))
                .unwrap();
        }
    }

    fn play_out(mut self) -> Tournament {
        while !self.event.is_finished() {
            self.start_round();
            self.finish_round();
        }
        self.event
    }
}
