//! What the coach makes of each move of a game.

use benben_bots::analysis::{self, Judgement};
use benben_protocol::entry::Step;
use benben_rules::{Position, Seat, SeatSet};

use crate::Played;
use crate::coach::{Line, Question};
use crate::practice::mistake::Mistake;

/// The judgements of a game's moves, which come in one by one.
pub struct Analysis {
    line: Line,
    /// Who made each step.
    movers: Vec<Seat>,
    /// The seats of each side, the viewer's first.
    sides: Vec<SeatSet>,
    /// One for each step so far. A departure has none.
    judgements: Vec<Option<Judgement>>,
}

/// One side's chances after each step that has been judged.
pub struct Curve {
    /// Its seats.
    pub seats: SeatSet,
    /// From 0 to 1.
    pub chances: Vec<f32>,
}

/// One of the costliest moves.
pub struct Costly {
    /// How many steps lead to the position after it.
    pub steps: usize,
    /// Its number among the moves.
    pub ply: usize,
    /// From 0 to 1.
    pub loss: f32,
}

impl Analysis {
    pub(super) fn new(line: Line, played: &[Played], first: &Position, viewer: Seat) -> Self {
        let seats = first.active();
        let side = |seat| seats.iter().filter(|&it| first.side(it) == first.side(seat)).collect();
        let mut sides = Vec::new();
        for side in [viewer].into_iter().chain(seats.iter()).map(side) {
            if !sides.contains(&side) {
                sides.push(side);
            }
        }
        let movers = played.iter().map(|played| played.seat).collect();
        let mut analysis = Self { line, movers, sides, judgements: Vec::new() };
        analysis.skip_departures();
        analysis
    }

    /// How many steps have been judged, and how many there are.
    pub fn progress(&self) -> (usize, usize) {
        (self.judgements.len(), self.movers.len())
    }

    /// A curve for each side, the viewer's first. Of two sides, one says it all.
    pub fn curves(&self) -> Vec<Curve> {
        let shown = if self.sides.len() == 2 { &self.sides[..1] } else { &self.sides };
        let curve = |&seats: &SeatSet| {
            let chances = self.judgements.iter().scan(0.5, |last, judgement| {
                *last = judgement.as_ref().map_or(*last, |it| chance(it, seats));
                Some(*last)
            });
            Curve { seats, chances: chances.collect() }
        };
        shown.iter().map(curve).collect()
    }

    /// The few costliest moves so far, the worst first.
    pub fn costliest(&self) -> Vec<Costly> {
        let costly = |steps: usize| {
            let (ply, loss) = (self.line.up_to(steps).plies(), self.after(steps)?.loss);
            Some(Costly { steps, ply, loss })
        };
        self.worst(|_| true).into_iter().filter_map(costly).collect()
    }

    /// Each side with its chance, after so many steps.
    pub(super) fn chances(&self, steps: usize) -> impl Iterator<Item = (SeatSet, f32)> {
        let judgement = self.after(steps);
        self.sides.iter().filter_map(move |&seats| Some((seats, chance(judgement?, seats))))
    }

    /// The judgement of the last of so many steps.
    pub(super) fn after(&self, steps: usize) -> Option<&Judgement> {
        self.judgements.get(steps.checked_sub(1)?)?.as_ref()
    }

    /// The last of so many steps, if it is a mistake.
    pub(super) fn mistake(&self, steps: usize) -> Option<Mistake> {
        let (judgement, played) = (self.after(steps)?, self.line.steps[steps - 1].as_move()?);
        Mistake::new(self.line.up_to(steps - 1), played, judgement)
    }

    /// The costliest moves of some seats.
    pub(super) fn mistakes_of(&self, seats: SeatSet) -> Vec<Mistake> {
        let worst = self.worst(|seat| seats.contains(seat));
        worst.into_iter().filter_map(|steps| self.mistake(steps)).collect()
    }

    /// What to ask next, until every move is judged.
    pub(super) fn question(&self) -> Option<Question> {
        let next = self.judgements.len();
        Some(Question::Judge(self.line.up_to(next), self.line.steps.get(next)?.as_move()?))
    }

    /// Takes the answer to [`Self::question`].
    pub(super) fn add(&mut self, judgement: Judgement) {
        self.judgements.push(Some(judgement));
        self.skip_departures();
    }

    fn skip_departures(&mut self) {
        while let Some(Step::Leave(_)) = self.line.steps.get(self.judgements.len()) {
            self.judgements.push(None);
        }
    }

    fn worst(&self, counts: impl Fn(Seat) -> bool) -> Vec<usize> {
        let loss = |(judgement, &seat): (&Option<Judgement>, _)| match judgement {
            Some(judgement) if counts(seat) => judgement.loss,
            _ => 0.0,
        };
        analysis::mistakes(self.judgements.iter().zip(&self.movers).map(loss))
    }
}

/// A teammate who has left has no chance, and the side keeps its own.
fn chance(judgement: &Judgement, seats: SeatSet) -> f32 {
    seats.iter().filter_map(|seat| judgement.chances.get(seat.index())).fold(0.0, |a, &b| a.max(b))
}
