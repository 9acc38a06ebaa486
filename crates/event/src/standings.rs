//! The table.

use std::cmp::Reverse;

use benben_protocol::score::{Points, Score};

use crate::round::unplayed_score;
use crate::{Charter, Decision, EntrantId, Format, Round};

/// One player's line in the table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Standing {
    /// Whose it is.
    pub entrant: EntrantId,
    /// One more than the number of players who are ahead.
    pub rank: u8,
    /// Games played and won.
    pub won: u8,
    /// Games played and drawn.
    pub drawn: u8,
    /// Games played and lost.
    pub lost: u8,
    /// Rounds sat out, or in which another at the table forfeited.
    pub byes: u8,
    /// Games forfeited.
    pub forfeits: u8,
    /// What all of those gave.
    pub points: Points,
    /// What parts equal points, in quarters of a point.
    pub tiebreak_quarters: u32,
}

/// The table after these rounds, best first.
pub(crate) fn of(charter: &Charter, entrants: usize, rounds: &[Round]) -> Vec<Standing> {
    let line = |number| Standing { entrant: EntrantId(number), ..Standing::default() };
    let mut table = Vec::from_iter((0..entrants as u8).map(line));
    for round in rounds {
        add_round(&mut table, round, charter.table_size());
    }
    for round in rounds {
        add_tiebreaks(&mut table, round, charter.format());
    }
    let merit = |line: &Standing| Reverse((line.points, line.tiebreak_quarters));
    table.sort_by_key(merit);
    for index in 0..table.len() {
        let ahead = table.partition_point(|other| merit(other) < merit(&table[index]));
        table[index].rank = ahead as u8 + 1;
    }
    table
}

fn add_round(table: &mut [Standing], round: &Round, table_size: usize) {
    for player in &round.byes {
        let line = &mut table[player.index()];
        line.byes += 1;
        line.points += unplayed_score(table_size).points();
    }
    for board in &round.boards {
        for (seat, player) in board.seated() {
            let (Some(decision), Some(score)) = (&board.decision, board.score(seat)) else { break };
            let line = &mut table[player.index()];
            line.points += score.points();
            *match (decision, score) {
                (Decision::Played(_), Score::Won) => &mut line.won,
                (Decision::Played(_), Score::Drawn) => &mut line.drawn,
                (Decision::Played(_), Score::Lost) => &mut line.lost,
                (Decision::Forfeited(_), Score::Lost) => &mut line.forfeits,
                (Decision::Forfeited(_), _) => &mut line.byes,
            } += 1;
        }
    }
}

/// A Swiss adds up the points of all whom a player has sat with (Buchholz). In a round robin those
/// are the same for all, so it takes those whom they beat, and half of those with whom they drew
/// (Sonneborn-Berger).
fn add_tiebreaks(table: &mut [Standing], round: &Round, format: Format) {
    for board in &round.boards {
        for (seat, player) in board.seated() {
            for (other_seat, other) in board.seated().filter(|&(_, other)| other != player) {
                let halves = match (format, board.score(seat), board.score(other_seat)) {
                    (Format::Swiss, Some(_), _) => 2,
                    (_, Some(own), Some(theirs)) if own > theirs => own.points().halves,
                    (_, Some(Score::Drawn), Some(Score::Drawn)) => 1,
                    _ => 0,
                };
                let theirs = table[other.index()].points.halves;
                table[player.index()].tiebreak_quarters += halves * theirs;
            }
        }
    }
}
