//! What a match showed.

use benben_rules::SeatSet;
use serde::Serialize;

use super::{Entrant, Match, Outcome, Rate};

/// The statistics of a match.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The games played.
    pub games: usize,
    /// The games that nobody won.
    pub draws: usize,
    /// Each entrant's results, over all the sides that it took.
    pub entrants: Vec<Standing>,
    /// Each side's results, whoever took it.
    pub sides: Vec<SideReport>,
    /// How long the games were.
    pub moves: Length,
}

/// The results of one side.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SideReport {
    /// The game's names for the side's seats, joined by `+`.
    pub name: String,
    /// The side's seats.
    pub seats: SeatSet,
    /// Its results in all games.
    #[serde(flatten)]
    pub overall: Standing,
    /// Its results in the hands of each entrant.
    pub by_entrant: Vec<Standing>,
}

/// Results over some games.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// Games won.
    pub wins: usize,
    /// Games that nobody won.
    pub draws: usize,
    /// Games that somebody else won.
    pub losses: usize,
    /// The share of games won.
    pub win_rate: Rate,
    /// The share of points, where a game's one point goes to the winner or is split between sides.
    pub score: Rate,
}

/// Moves in a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Length {
    /// In the shortest.
    pub min: usize,
    /// In the middle one.
    pub median: usize,
    /// In the longest.
    pub max: usize,
}

impl Match {
    /// Sums up finished games, in any order.
    pub fn report(&self, outcomes: &[Outcome]) -> Report {
        let all = self.setup().seats();
        let side_report = |&seats: &SeatSet| SideReport {
            name: seats.iter().map(|s| self.setup().seat_name(s)).collect::<Vec<_>>().join("+"),
            seats,
            overall: self.standing(outcomes, seats, None),
            by_entrant: self.entrants().map(|e| self.standing(outcomes, seats, Some(e))).collect(),
        };
        Report {
            games: outcomes.len(),
            draws: outcomes.iter().filter(|outcome| outcome.winners.is_empty()).count(),
            entrants: self.entrants().map(|e| self.standing(outcomes, all, Some(e))).collect(),
            sides: self.sides().iter().map(side_report).collect(),
            moves: Length::of(outcomes),
        }
    }

    /// The results of `seats`, counting only those that `entrant` had, if one is given.
    fn standing(&self, outcomes: &[Outcome], seats: SeatSet, entrant: Option<Entrant>) -> Standing {
        let (mut wins, mut draws, mut losses, mut drawn_sides) = (0, 0, 0, 0);
        for outcome in outcomes {
            let counts = |&seat: &_| entrant.is_none_or(|e| self.entrant(outcome.game, seat) == e);
            let held: SeatSet = seats.iter().filter(counts).collect();
            if held.is_empty() {
                continue;
            }
            if outcome.winners.is_empty() {
                draws += 1;
                drawn_sides += self.sides().iter().filter(|&&side| held.covers(side)).count();
            } else if held.iter().any(|seat| outcome.winners.contains(seat)) {
                wins += 1;
            } else {
                losses += 1;
            }
        }
        let games = wins + draws + losses;
        let points = wins as f64 + drawn_sides as f64 / self.sides().len() as f64;
        let (win_rate, score) = (Rate::new(wins as f64, games), Rate::new(points, games));
        Standing { wins, draws, losses, win_rate, score }
    }
}

impl Length {
    fn of(outcomes: &[Outcome]) -> Self {
        let mut lengths: Vec<_> = outcomes.iter().map(|outcome| outcome.moves.len()).collect();
        lengths.sort_unstable();
        let or_zero = |length: Option<&usize>| length.copied().unwrap_or_default();
        Self {
            min: or_zero(lengths.first()),
            median: or_zero(lengths.get(lengths.len() / 2)),
            max: or_zero(lengths.last()),
        }
    }
}
