//! Bots for Gnaqush: a narrow, deep search over an estimate of the race.
//!
//! They play to win and never for a draw. When they are far ahead, or nothing has ascended for
//! a while, they stop hindering their rivals and only race.

mod analysis;
mod course;
mod judge;
mod tree;
mod values;

use benben_rules::Game;
use benben_rules::gnaqush::{Gnaqush, Move};
use rand::RngExt;
use rayon::prelude::*;

use crate::{Decision, Level, Search};
pub(crate) use analysis::judge;
use judge::Judge;
use tree::{Round, Tree};
use values::{FULL, STEP, Score};

/// How a level thinks.
struct Style {
    /// The rounds that it looks ahead, before one last move of its own.
    rounds: &'static [Round],
    /// The most by which it misjudges a move.
    blur: Score,
    /// From 0 to [`FULL`]: how much it plays to lock its rivals. More is stronger, and slower.
    guile: Score,
}

const EASY: Style = Style { rounds: &[], blur: 2 * STEP, guile: 0 };
const NORMAL: Style =
    Style { rounds: &[Round { own: 8, replies: 3 }], blur: STEP / 2, guile: FULL / 2 };
const HARD: Style = Style {
    rounds: &[Round { own: 20, replies: 10 }, Round { own: 8, replies: 5 }],
    blur: 4,
    guile: FULL,
};

/// A move that the bot may play.
#[derive(Clone, Copy)]
struct Candidate {
    mv: Move,
    /// Added to every score of this move, so that no two games are alike.
    bias: Score,
    score: Score,
}

pub(crate) fn decide(game: &Gnaqush, search: &Search<'_>) -> Option<Decision> {
    choose(game, search).map(|mv| Decision::Move(game.notation(mv)))
}

fn choose(game: &Gnaqush, search: &Search<'_>) -> Option<Move> {
    let style = match search.level {
        Level::Random | Level::Easy => EASY,
        Level::Normal => NORMAL,
        Level::Hard => HARD,
    };
    let seat = game.to_move()?;
    let judge = Judge::new(game, seat, style.guile);
    let tree = Tree { judge: &judge, seat, stop: search.stop };
    let mut rng = search.rng(0);
    let candidate = |(score, mv)| {
        let bias = rng.random_range(0..=style.blur);
        Candidate { mv, bias, score: score + bias }
    };
    let mut candidates: Vec<_> = tree.ranked(game, tree.seat).into_iter().map(candidate).collect();
    candidates.sort_by_key(|candidate| -candidate.score);
    candidates.truncate(style.rounds.first().map_or(1, |round| round.own));

    // Each pass looks one round further, so that there is an answer whenever time runs out.
    for depth in 1..=style.rounds.len() {
        let on_all_cores = search.level == Level::Hard;
        match rescore(&tree, game, &candidates, &style.rounds[..depth], on_all_cores) {
            Some(deeper) => candidates = deeper,
            None => break,
        }
    }
    candidates.first().map(|best| best.mv)
}

/// The candidates, best first after `rounds`, or `None` if there is no choice or no time.
///
/// The favourite sets the score to beat. The others do not hear of each other's results, so the
/// outcome does not depend on which thread is first.
fn rescore(
    tree: &Tree<'_>,
    game: &Gnaqush,
    candidates: &[Candidate],
    rounds: &[Round],
    on_all_cores: bool,
) -> Option<Vec<Candidate>> {
    let (favourite, others) = candidates.split_first().filter(|(_, others)| !others.is_empty())?;
    let weigh = |candidate: &Candidate, to_beat: Score| {
        let score = tree.after(game, candidate.mv, rounds, to_beat - candidate.bias..Score::MAX)?;
        Some(Candidate { score: score + candidate.bias, ..*candidate })
    };
    let favourite = weigh(favourite, Score::MIN / 2)?;
    let mut weighed: Vec<_> = if on_all_cores {
        others.par_iter().map(|other| weigh(other, favourite.score)).collect::<Option<_>>()
    } else {
        others.iter().map(|other| weigh(other, favourite.score)).collect()
    }?;
    weighed.insert(0, favourite);
    weighed.sort_by_key(|candidate| -candidate.score);
    Some(weighed)
}
