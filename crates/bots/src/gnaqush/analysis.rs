//! Chances from what each seat has left to do, and a move's cost from the search of `hard`.

use benben_rules::gnaqush::{Gnaqush, Move};
use benben_rules::{Game, Seat, SeatSet};

use super::judge::{Judge, PIECES, WIN};
use super::tree::Tree;
use super::values::{STEP, Score};
use super::{Candidate, HARD, choose, rescore};
use crate::Search;
use crate::analysis::{Judgement, logistic, logit};

/// The lead, in steps, that multiplies a seat's odds by e: this much, more for each step that the
/// leader has left, and more for each piece that need not ascend and so is free to hinder.
const SPREAD: f32 = 1.0;
const SPREAD_A_STEP: f32 = 0.4;
const SPREAD_A_SPARE_PIECE: f32 = 10.0;
/// What it is worth to be on turn, in steps.
const TEMPO: f32 = 2.0;
/// A move is costed as if the game were no more lopsided than this, or a mistake in a bad position
/// would never show.
const LOPSIDED: f32 = 0.05;

/// The steps that the leader has left when playouts take over, their number, and their length.
const ENDGAME: f32 = 45.0;
const PLAYOUTS: u64 = 12;
const PLAYOUT_MOVES: u64 = 24;

/// The race as it stands.
struct Race {
    /// By seat, in steps: what each that can still win has left to do.
    left: Vec<Option<f32>>,
    spare_pieces: usize,
}

impl Race {
    fn new(game: &Gnaqush) -> Self {
        let (seats, players) = (SeatSet::first(game.players()), game.players());
        let spare_pieces = PIECES - usize::from(game.variant().nirvana);
        let Some(mover) = game.to_move() else {
            let left = seats.iter().map(|seat| game.winners().contains(seat).then_some(0.0));
            return Self { left: left.collect(), spare_pieces };
        };
        let work = Judge::impartial(game).work_left(game);
        let left = |seat: Seat| {
            let wait = f32::from((seat.0 + players - mover.0) % players) / f32::from(players);
            game.active().contains(seat).then(|| steps(work[seat.index()]) + TEMPO * wait)
        };
        Self { left: seats.iter().map(left).collect(), spare_pieces }
    }

    fn least(&self) -> f32 {
        self.left.iter().flatten().copied().reduce(f32::min).unwrap_or_default()
    }

    fn spread(&self) -> f32 {
        SPREAD
            + SPREAD_A_STEP * self.least().max(0.0)
            + SPREAD_A_SPARE_PIECE * self.spare_pieces as f32
    }

    /// Whether the end is near, with pieces free to stop the leader. A lead then says little.
    fn is_a_scramble(&self) -> bool {
        self.spare_pieces > 0 && self.least() < ENDGAME
    }

    fn chances(&self) -> Vec<f32> {
        let weight = |left: &Option<f32>| {
            left.map_or(0.0, |left| ((self.least() - left) / self.spread()).exp())
        };
        // The leader weighs 1, and in a draw there is none.
        let total = self.left.iter().map(weight).sum::<f32>().max(1.0);
        self.left.iter().map(|left| weight(left) / total).collect()
    }
}

pub(crate) fn judge(game: &Gnaqush, text: &str, search: &Search<'_>) -> Option<Judgement> {
    let (seat, played) = (game.to_move()?, game.parse(text).ok()?);
    let mut after = game.clone();
    after.play(played).ok()?;
    let race = Race::new(&after);
    let chances = if race.is_a_scramble() { played_out(&after, search) } else { race.chances() };
    let (best, regret) = best_beside(game, seat, played, search)?;
    let chance = chances[seat.index()];
    let loss = if regret > WIN / 4 {
        // The search has seen the end.
        chance.max(1.0 - chance)
    } else {
        let chance = chance.clamp(LOPSIDED, 1.0 - LOPSIDED);
        let gain = steps(regret) / race.spread();
        if regret > 0 { logistic(logit(chance) + gain) - chance } else { 0.0 }
    };
    Some(Judgement::new(chances, loss, game.notation(best)))
}

/// The mean of the chances after a few short games between bots, and of those now.
fn played_out(start: &Gnaqush, search: &Search<'_>) -> Vec<f32> {
    let mut total = Race::new(start).chances();
    for playout in 0..PLAYOUTS {
        let mut game = start.clone();
        for ply in 0..PLAYOUT_MOVES {
            let seed = search.seed.wrapping_add(playout * PLAYOUT_MOVES + ply);
            if choose(&game, &Search { seed, ..*search }).is_none_or(|mv| game.play(mv).is_err()) {
                break;
            }
        }
        total.iter_mut().zip(Race::new(&game).chances()).for_each(|(sum, chance)| *sum += chance);
    }
    total.into_iter().map(|sum| sum / (PLAYOUTS + 1) as f32).collect()
}

/// The best move, and by how much its score is above that of the one `played`.
fn best_beside(
    game: &Gnaqush,
    seat: Seat,
    played: Move,
    search: &Search<'_>,
) -> Option<(Move, Score)> {
    let judge = Judge::new(game, seat, HARD.guile);
    let tree = Tree { judge: &judge, seat, stop: search.stop };
    let ranked = tree.ranked(game, seat);
    let candidate = |&(score, mv): &(Score, Move)| Candidate { mv, bias: 0, score };
    let own = ranked.iter().find(|&&(_, mv)| mv == played)?;
    let others = ranked.iter().filter(|&&(_, mv)| mv != played).take(HARD.rounds[0].own);
    let mut candidates: Vec<_> = [own].into_iter().chain(others).map(candidate).collect();
    let mut found = (played, 0);
    for depth in 1..=HARD.rounds.len() {
        // As the favourite, the move played gets an exact score, and so does any that beats it.
        let Some(mut weighed) = rescore(&tree, game, &candidates, &HARD.rounds[..depth], false)
        else {
            break;
        };
        let place = weighed.iter().position(|candidate| candidate.mv == played)?;
        found = (weighed[0].mv, weighed[0].score - weighed[place].score);
        if place == 0 {
            break;
        }
        weighed[..=place].rotate_right(1);
        candidates = weighed;
    }
    Some(found)
}

fn steps(score: Score) -> f32 {
    score as f32 / STEP as f32
}
