//! Who is ahead in a position.

use arrayvec::ArrayVec;
use benben_rules::gnaqush::{Gnaqush, Square};
use benben_rules::{Game, Seat, SeatSet};

use super::course::Course;
use super::values::{FULL, STEP, Score, Values};

/// More than any lead in the race.
pub(super) const WIN: Score = 1_000_000;
/// Worse than any position in which the race is still open.
const DRAW: Score = -WIN / 2;

/// The cost of a home that is not empty.
const HOME_TAKEN: Score = STEP / 2;
/// The cost, to a bot that has lost patience, of a piece that sits on the goal and cannot ascend.
/// It outweighs a step back, which ends a standoff between two players on each other's homes.
const WAITING: Score = 3 * STEP;
/// Pieces that are not needed for the win count this many times less.
const SPARE: Score = 8;

/// The rounds with no ascension over which patience runs out, after as many in which it holds.
const PATIENT_ROUNDS: Score = 8;
/// The lead over which guile runs out, after as much in which it holds: so far ahead, just race.
const SAFE_LEAD: Score = 30 * STEP;

const SEATS: usize = 4;
pub(super) const PIECES: usize = 5;

/// Scores the positions of one search.
pub(super) struct Judge {
    courses: Vec<Course>,
    /// From 0 to [`FULL`]: how long the bot will still put up with a standstill.
    patience: Score,
    values: Values,
}

/// A piece that cannot move until another seat's piece does.
struct Lock {
    prisoner: Seat,
    jailer: Seat,
    /// How much further the locked piece has to go than the one that holds it.
    gap: Score,
}

impl Judge {
    /// A judge for `seat`, with no more than this much `guile`.
    pub(super) fn new(game: &Gnaqush, seat: Seat, guile: Score) -> Self {
        let stall = Score::from(game.variant().stall);
        let quiet = stall - Score::from(game.turns_until_draw() / u16::from(game.players()));
        let span = PATIENT_ROUNDS.min(stall / 4);
        let patience = fading(quiet, span);
        let race = Self::with(game, patience, Values::with_guile(0)).work_left(game);
        let leader = game.active().without(seat).iter().map(|rival| race[rival.index()]).min();
        let lead = leader.unwrap_or_default() - race[seat.index()];
        let guile = guile * patience.min(fading(lead, SAFE_LEAD)) / FULL;
        Self::with(game, patience, Values::with_guile(guile))
    }

    /// A judge that takes no side, and whose values stay the same throughout a game.
    pub(super) fn impartial(game: &Gnaqush) -> Self {
        Self::with(game, FULL, Values::with_guile(FULL / 2))
    }

    fn with(game: &Gnaqush, patience: Score, values: Values) -> Self {
        let seats = SeatSet::first(game.players()).iter();
        let courses = seats.map(|seat| Course::new(game, seat, &values)).collect();
        Self { courses, patience, values }
    }

    /// How far `seat` is ahead of the leading rival and of the field.
    pub(super) fn score(&self, game: &Gnaqush, seat: Seat) -> Score {
        if game.to_move().is_none() {
            return match game.winners() {
                winners if winners.contains(seat) => WIN,
                winners if winners.is_empty() => DRAW,
                _ => -WIN,
            };
        }
        let left = self.work_left(game);
        let rivals = game.active().without(seat);
        let (mut leader, mut total) = (Score::MAX, 0);
        for (_, &work) in (0..).zip(&left).filter(|&(index, _)| rivals.contains(Seat(index))) {
            leader = leader.min(work);
            total += work;
        }
        let field = total / rivals.len() as Score;
        (leader + field) * self.values.rivalry / (2 * FULL) - left[seat.index()]
    }

    /// What each seat has left to do.
    pub(super) fn work_left(&self, game: &Gnaqush) -> [Score; SEATS] {
        let mut costs: [ArrayVec<Score, PIECES>; SEATS] = Default::default();
        let mut locks = ArrayVec::<Lock, { SEATS * PIECES }>::new();
        for square in game.occupied().iter() {
            let mut pieces = game.stack(square).iter().peekable();
            let mut level = 0;
            while let Some(piece) = pieces.next() {
                level += 1;
                let mut cost = self.courses[piece.seat.index()].cost(piece, square);
                if square == game.goal(piece.seat) {
                    cost += WAITING * (FULL - self.patience) / FULL;
                } else if pieces.peek().is_some() {
                    let lock = self.lock(game, square, level);
                    cost += if lock.is_some() { self.values.locked } else { self.values.capped };
                    locks.extend(lock);
                }
                costs[piece.seat.index()].push(cost);
            }
        }
        let mut race = [0; SEATS];
        for seat in (0..game.players()).map(Seat) {
            let needed = game.variant().nirvana - game.nirvana(seat);
            race[seat.index()] = self.cheapest(&mut costs[seat.index()], needed.into())
                + if game.is_home_taken(seat) { HOME_TAKEN } else { 0 };
        }
        // A jailer can hold on until all its other pieces are done. Where every piece is needed,
        // the prisoner cannot finish until then. Little of that counts, as locks are traded.
        let mut left = race;
        if usize::from(game.variant().nirvana) == PIECES {
            for lock in locks.iter() {
                let (prisoner, jailer) = (lock.prisoner.index(), lock.jailer.index());
                let delay = race[jailer] + lock.gap - race[prisoner];
                left[prisoner] =
                    left[prisoner].max(race[prisoner] + delay * self.values.sentence / FULL);
            }
        }
        left
    }

    fn lock(&self, game: &Gnaqush, square: Square, level: u8) -> Option<Lock> {
        let stack = game.stack(square);
        let held = stack.get(level)?;
        if !stack.is_locked(level) {
            return None;
        }
        let holder = stack.iter().skip(level.into()).find(|piece| piece.seat != held.seat)?;
        let [far, near] = [held, holder].map(|p| self.courses[p.seat.index()].cost(p, square));
        Some(Lock { prisoner: held.seat, jailer: holder.seat, gap: far - near })
    }

    /// The cost of the `needed` pieces that are nearest to Nirvana, and a little for the others.
    fn cheapest(&self, costs: &mut [Score], needed: usize) -> Score {
        if needed < costs.len() {
            costs.sort_unstable();
        }
        let (needed, spare) = costs.split_at(needed.min(costs.len()));
        let straggler = needed.iter().copied().max().unwrap_or_default();
        needed.iter().sum::<Score>()
            + straggler * self.values.straggler / FULL
            + spare.iter().sum::<Score>() / SPARE
    }
}

/// [`FULL`] until `amount` reaches `span`, and down to 0 at twice that.
fn fading(amount: Score, span: Score) -> Score {
    (FULL * (2 * span - amount) / span).clamp(0, FULL)
}
