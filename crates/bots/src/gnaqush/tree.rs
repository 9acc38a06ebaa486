//! Alpha-beta search over the few moves that look best to whoever plays them.
//!
//! Of its own best moves, each rival is taken to pick the worst for the bot. With more than one
//! rival, that is far nearer the truth than to fear every move that they could make together.

use std::ops::Range;

use benben_rules::gnaqush::{Gnaqush, Move};
use benben_rules::{Game, Seat};

use super::judge::Judge;
use super::values::Score;

/// Makes a win better, and a loss worse, for each round sooner that it comes.
const HASTE: Score = 1_000;

/// How widely one round of the table is searched.
pub(super) struct Round {
    /// The bot's own moves that are tried.
    pub(super) own: usize,
    /// The replies that are tried, shared out among the rivals.
    pub(super) replies: usize,
}

/// A search on behalf of one seat.
pub(super) struct Tree<'a> {
    pub(super) judge: &'a Judge,
    pub(super) seat: Seat,
    pub(super) stop: &'a (dyn Fn() -> bool + Sync),
}

impl Tree<'_> {
    /// Every move with its score at first sight, best for `mover` first.
    pub(super) fn ranked(&self, game: &Gnaqush, mover: Seat) -> Vec<(Score, Move)> {
        let mut ranked: Vec<_> = self.glance(game, mover).collect();
        ranked.sort_by_key(|&(score, _)| -score);
        ranked
    }

    /// The score after `mv`, which is played in the first of `rounds`. Outside `window` it is
    /// only a bound. It is `None` once the search is told to stop.
    pub(super) fn after(
        &self,
        game: &Gnaqush,
        mv: Move,
        rounds: &[Round],
        window: Range<Score>,
    ) -> Option<Score> {
        let mut next = game.clone();
        next.play(mv).ok()?;
        match next.to_move() {
            None => {
                let score = self.judge.score(&next, self.seat);
                Some(score + score.signum() * HASTE * rounds.len() as Score)
            }
            Some(_) if (self.stop)() => None,
            Some(mover) if mover == self.seat && !next.is_choosing() => {
                self.best(&next, mover, rounds.get(1..)?, window)
            }
            Some(mover) => self.best(&next, mover, rounds, window),
        }
    }

    fn best(
        &self,
        game: &Gnaqush,
        mover: Seat,
        rounds: &[Round],
        mut window: Range<Score>,
    ) -> Option<Score> {
        let Some(round) = rounds.first() else { return Some(self.last_move(game, window.end)) };
        let ours = mover == self.seat;
        let width = if ours { round.own } else { round.replies / (game.active().len() - 1) };
        let mut best = if ours { Score::MIN } else { Score::MAX };
        for (_, mv) in self.ranked(game, mover).into_iter().take(width.max(1)) {
            let score = self.after(game, mv, rounds, window.clone())?;
            if ours {
                best = best.max(score);
                window.start = window.start.max(score);
            } else {
                best = best.min(score);
                window.end = window.end.min(score);
            }
            if window.is_empty() {
                break;
            }
        }
        Some(best)
    }

    /// The score of the bot's best move, or of the first that reaches `enough`.
    fn last_move(&self, game: &Gnaqush, enough: Score) -> Score {
        let mut best = Score::MIN;
        for (score, _) in self.glance(game, self.seat) {
            best = best.max(score);
            if best >= enough {
                break;
            }
        }
        best
    }

    fn glance(&self, game: &Gnaqush, mover: Seat) -> impl Iterator<Item = (Score, Move)> {
        let mut moves = Vec::with_capacity(64);
        game.legal_moves(&mut moves);
        moves.into_iter().filter_map(move |mv| {
            let mut next = game.clone();
            next.play(mv).ok()?;
            Some((self.judge.score(&next, mover), mv))
        })
    }
}
