//! Long work, which a driver does away from the node so that no move waits for it.

use benben_bots::{Decision, Level, Search};
use benben_model::view::Finding;
use benben_model::{Code, Failure};
use benben_protocol::entry::{Signed, Step, Verified};
use benben_protocol::record::{self, Signatures};
use benben_protocol::{GameId, Ledger, Millis};
use benben_rules::{Position, Setup};

/// Leaves room to store and send the move within two seconds.
pub(crate) const LONGEST_THOUGHT: Millis = Millis(1500);

/// What is to be done.
#[derive(Debug)]
pub enum Work {
    /// Choose a move, and give [`Done::Decided`].
    Think(Thought),
    /// Give [`read_record`] this text.
    ReadRecord(String),
    /// Check the store, and its games with [`check_games`], and give [`Done::Checked`].
    Check,
}

/// A move to choose.
#[derive(Debug)]
pub struct Thought {
    /// Where.
    pub position: Position,
    /// How the game began. A driver that cannot hand over a position has it played again.
    pub setup: Setup,
    /// What has been played since, up to that position and perhaps past it.
    pub steps: Vec<Step>,
    /// How well.
    pub level: Level,
    /// The most time to take.
    pub budget: Millis,
    /// What decides between equal moves.
    pub seed: u64,
}

impl Thought {
    /// Chooses, and makes do with the best move so far once `is_late`.
    pub fn decide(&self, is_late: &(dyn Fn() -> bool + Sync)) -> Option<Decision> {
        let search = Search { level: self.level, seed: self.seed, stop: is_late };
        benben_bots::decide(&self.position, &search)
    }

    pub(crate) fn new(ledger: &Ledger, position: Position, level: Level, seed: u64) -> Self {
        let (setup, steps) = (ledger.setup().clone(), ledger.steps());
        Self { position, setup, steps, level, budget: LONGEST_THOUGHT, seed }
    }
}

/// What came of some [`Work`].
#[derive(Debug)]
pub enum Done {
    /// The bot's answer.
    Decided(Option<Decision>),
    /// The record's entries, all verified.
    Read(Box<Ledger>),
    /// What was found.
    Checked(Vec<Finding>),
    /// Why there is no answer.
    Failed(Failure),
}

/// Reads and verifies a record.
pub fn read_record(text: &str) -> Done {
    match record::read(text, Signatures::All) {
        Ok(ledger) => Done::Read(Box::new(ledger)),
        Err(error) => Done::Failed(error.into()),
    }
}

/// Verifies and replays each stored game, given its entries.
pub fn check_games(
    games: impl IntoIterator<Item = (GameId, Result<Vec<Verified>, Failure>)>,
) -> Vec<Finding> {
    let (mut findings, mut sound, mut signatures) = (Vec::new(), 0, 0);
    for (id, entries) in games {
        match entries.and_then(check_game) {
            Ok(count) => {
                sound += 1;
                signatures += count;
            }
            Err(failure) => findings.push(damaged_game(id, &failure)),
        }
    }
    let message = format!("Games that replay: {sound}. Signatures that hold: {signatures}.");
    findings.push(Finding::good("games", message));
    findings
}

pub(crate) fn damaged_game(id: GameId, failure: &Failure) -> Finding {
    let advice = "Restore a backup, or import the game's record from another player.";
    Finding::bad("game", format!("Game {}: {failure}.", id.short()), advice)
}

fn check_game(entries: Vec<Verified>) -> Result<usize, Failure> {
    let checked: Result<_, _> = entries.iter().map(|entry| Signed::clone(entry).verify()).collect();
    let checked = checked
        .map_err(|why| Failure::new(Code::STORAGE, format!("a stored entry is bad: {why}")))?;
    Ok(Ledger::from_entries(checked, None)?.entries().len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::offered_game;

    #[test]
    fn a_game_with_no_offer_is_named_and_the_rest_are_counted() {
        let entries: Vec<_> = offered_game().ledger().entries().cloned().collect();
        let games = [entries[1..].to_vec(), entries];
        let findings = check_games(games.map(|entries| (GameId([0xab; 32]), Ok(entries))));
        assert!(!findings[0].ok && findings[0].message.starts_with("Game abab"));
        assert_eq!(findings[1].message, "Games that replay: 1. Signatures that hold: 2.");
    }
}
