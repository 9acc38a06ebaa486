//! Today's code signs and pairs the sample events byte for byte.

use benben_event::{Charter, Entrant, EntrantId, Format, SignedStatement, Statement, Tournament};
use benben_protocol::entry::Offer;
use benben_protocol::score::Score;
use benben_protocol::table::Table;
use benben_protocol::{Identity, Millis, Name, Now};
use benben_rules::Setup;
use data_encoding::HEXLOWER;

use crate::decoders::SECRET;
use crate::text_sample;

const NOW: Now = Now { epoch: 0, steady: Millis::ZERO, wall: Millis::ZERO };

fn identity(number: u8) -> Identity {
    Identity::from_secret(&[number; 32])
}

/// An event that the key from the seed `01` runs.
struct Sample {
    hall: Table,
    event: Tournament,
    players: Vec<Entrant>,
}

impl Sample {
    fn new(format: Format, size: usize, players: u8, rounds: Option<u8>) -> Self {
        let setup = Setup::standard("gnaqush", size).unwrap();
        let mut offer = Offer::new(&setup, Name::lossy("Ann"), SECRET).unwrap();
        Charter::draft(&mut offer, &"Cup".parse().unwrap(), format, rounds).unwrap();
        let hall = Table::host(identity(1), offer, SECRET, NOW).unwrap();
        let event = Tournament::new(Charter::of(hall.ledger()).unwrap());
        let entrant =
            |n: u8| Entrant { key: identity(n).key(), name: Name::lossy(&format!("P{n}")) };
        Self { hall, event, players: (1..=players).map(entrant).collect() }
    }

    fn state(&mut self, says: Statement) {
        self.event.add(self.event.sign(&identity(1), says).unwrap()).unwrap();
    }

    fn start_round(&mut self) {
        let round = self.event.sign_round(&identity(1), self.players.clone(), SECRET).unwrap();
        round.statements.into_iter().for_each(|it| self.event.add(it).unwrap());
    }

    /// The lowest number at each table wins.
    fn finish_round(&mut self) {
        for board in Vec::from_iter(self.event.undecided().cloned()) {
            let winner = board.seats.iter().min();
            let score = |it| if Some(it) == winner { Score::Won } else { Score::Lost };
            self.state(Statement::Result(
                board.place.board,
                board.seats.iter().map(score).collect(),
            ));
        }
    }
}

fn statements() -> String {
    let mut sample = Sample::new(Format::Swiss, 2, 3, Some(3));
    sample.start_round();
    sample.finish_round();
    sample.start_round();
    let absent = sample.event.undecided().next().unwrap().seats[0];
    sample.state(Statement::Forfeit(vec![absent]));
    sample.state(Statement::Withdrawal(absent));
    sample.state(Statement::End);

    let mut lines = String::new();
    for (number, statement) in (0..).zip(sample.event.statements()) {
        let bytes = statement.to_bytes();
        assert_eq!(SignedStatement::from_bytes(&bytes).as_ref(), Ok(statement));
        lines += &format!("notice {}\n", HEXLOWER.encode(&bytes));
        sample.hall.post_notice(NOW, number, bytes).unwrap();
    }
    for entry in sample.hall.ledger().entries().take(2) {
        lines += &format!("{} {}\n", entry.body.kind(), HEXLOWER.encode(&entry.to_bytes()));
    }
    lines + &format!("digest {}\n", sample.event.digest())
}

fn pairings(format: Format, size: usize, players: u8, rounds: Option<u8>) -> String {
    let mut sample = Sample::new(format, size, players, rounds);
    while !sample.event.is_finished() {
        sample.start_round();
        sample.finish_round();
    }
    let table =
        |seats: &[EntrantId]| Vec::from_iter(seats.iter().map(|it| it.0.to_string())).join("-");
    let mut lines = format!("{format} of {players}, {size} to a table\n");
    for round in sample.event.rounds() {
        let tables = Vec::from_iter(round.boards.iter().map(|board| table(&board.seats)));
        lines += &format!("  {}\n", tables.join(" "));
    }
    lines
}

#[test]
fn each_kind_of_statement_and_of_pairing() {
    let text = [
        statements(),
        pairings(Format::RoundRobin, 2, 6, Some(7)),
        pairings(Format::RoundRobin, 2, 5, None),
        pairings(Format::RoundRobin, 3, 8, None),
        pairings(Format::RoundRobin, 4, 21, None),
        pairings(Format::Swiss, 2, 7, Some(8)),
        pairings(Format::Swiss, 2, 33, None),
        pairings(Format::Swiss, 4, 18, None),
    ]
    .concat();
    assert_eq!(text_sample("event.txt", || text.clone()), text);
}
