//! The node's long work, in a form that can pass between workers, which share no memory.

use std::collections::BTreeMap;

use benben_bots::{Decision, Level};
use benben_formats::batch;
use benben_model::view::Finding;
use benben_model::{Code, Failure};
use benben_node::work::{self, Done, Thought, Work};
use benben_protocol::entry::{Step, Verified};
use benben_protocol::{GameId, Ledger, Millis};
use benben_rules::{Digest, Position, Setup};
use data_encoding::BASE64;
use serde::{Deserialize, Serialize};

use crate::home::{Home, read_entry};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Job {
    Think(Replay, Level, Millis, u64),
    ReadRecord(String),
    Check(Vec<(GameId, Entries)>),
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Outcome {
    Move(String),
    Resign,
    GameOver,
    Read(Entries),
    Checked(Vec<Finding>),
    Failed(Failure),
}

impl Job {
    pub(crate) fn of(work: Work, home: &Home) -> Self {
        match work {
            Work::Think(it) => Self::Think(Replay::of(&it), it.level, it.budget, it.seed),
            Work::ReadRecord(text) => Self::ReadRecord(text),
            Work::Check => {
                let mut games = BTreeMap::<GameId, Vec<_>>::new();
                for (game, bytes) in home.all_entries() {
                    games.entry(game).or_default().push(bytes);
                }
                Self::Check(games.into_iter().map(|(id, all)| (id, Entries::of(all))).collect())
            }
        }
    }

    /// `now` reads a steady clock.
    pub(crate) fn run(self, now: fn() -> Millis) -> Result<Outcome, Failure> {
        let done = match self {
            Self::Think(replay, level, budget, seed) => {
                let deadline = now() + budget;
                let (setup, position) = replay.play()?;
                let thought = Thought { position, setup, steps: replay.steps, level, budget, seed };
                Done::Decided(thought.decide(&|| now() >= deadline))
            }
            Self::ReadRecord(text) => work::read_record(&text),
            Self::Check(games) => {
                Done::Checked(work::check_games(games.iter().map(|(id, all)| (*id, all.read()))))
            }
        };
        Ok(match done {
            Done::Decided(Some(Decision::Move(text))) => Outcome::Move(text),
            Done::Decided(Some(Decision::Resign)) => Outcome::Resign,
            Done::Decided(None) => Outcome::GameOver,
            Done::Read(ledger) => {
                Outcome::Read(Entries::of(ledger.entries().map(|it| it.to_bytes())))
            }
            Done::Checked(findings) => Outcome::Checked(findings),
            Done::Failed(failure) => return Err(failure),
        })
    }
}

impl Outcome {
    pub(crate) fn into_done(self) -> Done {
        match self {
            Self::Move(text) => Done::Decided(Some(Decision::Move(text))),
            Self::Resign => Done::Decided(Some(Decision::Resign)),
            Self::GameOver => Done::Decided(None),
            Self::Read(entries) => {
                let ledger = entries.read().and_then(|all| Ok(Ledger::from_entries(all, None)?));
                ledger.map_or_else(Done::Failed, |ledger| Done::Read(Box::new(ledger)))
            }
            Self::Checked(findings) => Done::Checked(findings),
            Self::Failed(failure) => Done::Failed(failure),
        }
    }
}

/// Entries that have been verified, in base64.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Entries(String);

impl Entries {
    fn of(entries: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        let mut fields = Vec::new();
        entries.into_iter().for_each(|bytes| batch::put_field(&mut fields, bytes.as_ref()));
        Self(BASE64.encode(&fields))
    }

    fn read(&self) -> Result<Vec<Verified>, Failure> {
        let fields = BASE64.decode(self.0.as_bytes());
        let fields = fields.map_err(|error| Failure::new(Code::DAEMON, error))?;
        batch::fields(&fields).map(read_entry).collect()
    }
}

/// The way to a position.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Replay {
    game: String,
    players: u8,
    options: Vec<(String, String)>,
    steps: Vec<Step>,
    digest: [u8; 32],
}

impl Replay {
    fn of(Thought { position, setup, steps, .. }: &Thought) -> Self {
        Self {
            game: setup.about().id.to_owned(),
            players: setup.players(),
            options: setup
                .changed_options()
                .map(|(key, value)| (key.into(), value.into()))
                .collect(),
            steps: steps.clone(),
            digest: position.digest().0,
        }
    }

    fn play(&self) -> Result<(Setup, Position), Failure> {
        let setup = Setup::new(&self.game, self.players.into(), self.options.iter().cloned())?;
        // It is the last position, unless a player contests a timeout.
        for length in (0..=self.steps.len()).rev() {
            let mut position = setup.start();
            self.steps[..length].iter().try_for_each(|step| step.apply(&mut position))?;
            if position.digest() == Digest(self.digest) {
                return Ok((setup, position));
            }
        }
        Err(Failure::new(Code::DAEMON, "the game's moves do not lead to its position"))
    }
}

#[cfg(test)]
mod tests {
    use benben_protocol::record::{self, Signatures};

    use super::*;
    use crate::home::Edit;
    use crate::home::tests::{RECORD, ledger};

    /// Does the work as a browser does, with JSON both ways.
    fn elsewhere(work: Work, home: &Home) -> Done {
        let job = serde_json::to_string(&Job::of(work, home)).unwrap();
        let outcome = serde_json::from_str::<Job>(&job).unwrap().run(|| Millis::ZERO);
        let outcome = serde_json::to_string(&outcome.unwrap_or_else(Outcome::Failed)).unwrap();
        serde_json::from_str::<Outcome>(&outcome).unwrap().into_done()
    }

    #[test]
    fn a_bot_decides_as_it_would_in_a_daemon() {
        for text in [RECORD, include_str!("../../../tests/samples/eye-of-ra.json")] {
            let ledger = record::read(text, Signatures::All).unwrap();
            let (setup, steps) = (ledger.setup().clone(), ledger.steps());
            let mut position = setup.start();
            steps[..steps.len() / 2].iter().for_each(|step| step.apply(&mut position).unwrap());
            let (level, budget, seed) = (Level::Random, Millis(1), u64::MAX);
            let thought = Thought { position, setup, steps, level, budget, seed };
            let expected = thought.decide(&|| false).unwrap();
            let done = elsewhere(Work::Think(thought), &Home::default());
            assert!(matches!(&done, Done::Decided(Some(it)) if *it == expected), "{done:?}");
        }
    }

    #[test]
    fn a_record_comes_back_whole_or_as_a_failure() {
        let read = |text: &str| elsewhere(Work::ReadRecord(text.to_owned()), &Home::default());
        assert!(matches!(read(RECORD), Done::Read(it) if it.entries().eq(ledger().entries())));
        assert!(matches!(read("{}"), Done::Failed(_)));
    }

    #[test]
    fn a_check_counts_what_is_stored() {
        let mut home = Home::default();
        home.apply(ledger().entries().map(Edit::add_entry));
        let Done::Checked(findings) = elsewhere(Work::Check, &home) else { panic!() };
        let count = ledger().entries().len();
        let expected = format!("Games that replay: 1. Signatures that hold: {count}.");
        assert_eq!(findings, [Finding::good("games", expected)]);
    }
}
