//! Chances from playouts, and a move's cost from as many playouts after it as after the best.

use benben_rules::eye_of_ra::{EyeOfRa, Move, Point};
use benben_rules::{Game, Seat, SeatSet};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::grid::Cell;
use super::odds;
use super::tree::{Tree, for_side};
use super::turn::{Survey, Turn};
use crate::Search;
use crate::analysis::Judgement;

/// The stones that are considered beside the one played.
const BREADTH: usize = 24;
/// The playouts after each stone that is weighed, with one face in play.
const PLAYOUTS: usize = 300;
/// So few playouts often set two equal stones this far apart.
const NOISE: f32 = 0.03;

/// What a search has found, as Black's chances.
struct Findings {
    best: Move,
    after_best: f32,
    /// After the stone that was asked about.
    after_asked: Option<f32>,
}

pub(crate) fn judge(game: &EyeOfRa, text: &str, search: &Search<'_>) -> Option<Judgement> {
    let (seat, played) = (game.to_move()?, game.parse(text).ok()?);
    let after = game_after(game, played)?;
    let stone = if let Move::Stone(point) = played { Some(point) } else { None };
    let found = examine(game, seat, stone, search);
    let chance = match found.after_asked {
        _ if found.best == played => found.after_best,
        Some(chance) => chance,
        None => for_black(&after, search),
    };
    let colour = game.colour(seat);
    let loss = for_side(colour, found.after_best) - for_side(colour, chance);
    let loss = if loss < NOISE { 0.0 } else { loss };
    Some(Judgement::new(by_seat(&after, chance), loss, game.notation(found.best)))
}

fn for_black(game: &EyeOfRa, search: &Search<'_>) -> f32 {
    let examined = || game.to_move().map(|seat| examine(game, seat, None, search).after_best);
    odds::proved(game).or_else(examined).unwrap_or_default()
}

fn examine(game: &EyeOfRa, seat: Seat, asked: Option<Point>, search: &Search<'_>) -> Findings {
    let without_search = |best| {
        let after_best = game_after(game, best).map_or(0.0, |after| for_black(&after, search));
        Findings { best, after_best, after_asked: None }
    };
    if let Some(is_legal) = game.answer_key() {
        return without_search(if is_legal { Move::Ok } else { Move::Challenge });
    }
    let turn = Turn::new(game, seat);
    let mut rng = Xoshiro256PlusPlus::from_rng(&mut search.rng(0));
    let Survey { start, instinct, mut choices, obvious } = turn.survey(0.0, &mut rng);
    let (colour, asked) = (game.colour(seat), asked.filter(|&point| turn.lawful().contains(point)));
    choices.truncate(BREADTH);
    for cell in asked.into_iter().chain(obvious).map(Cell::from) {
        if choices.iter().all(|&(listed, ..)| listed != cell) {
            choices.push((cell, turn.face_of(cell), instinct.appeal(&start, colour, cell)));
        }
    }
    if choices.is_empty() {
        return without_search(Move::Pass);
    }
    let mut tree = Tree::new(&start, &instinct, colour, choices.into_iter());
    let playouts = turn.share_of(PLAYOUTS);
    if obvious.is_none() {
        tree.settle(3 * playouts, 1, search, &mut rng);
    }
    let Some(best) = obvious.or_else(|| tree.best()?.point()) else {
        return without_search(Move::Pass);
    };
    let mut chance_after = |point: Point| {
        let after = game_after(game, Move::Stone(point))?;
        let mut estimated = || {
            let result = tree.weigh(point.into(), playouts, search, &mut rng)?;
            Some(odds::estimated(&after, result))
        };
        odds::proved(&after).or_else(&mut estimated)
    };
    let after_best = chance_after(best).unwrap_or_default();
    Findings { best: Move::Stone(best), after_best, after_asked: asked.and_then(chance_after) }
}

fn game_after(game: &EyeOfRa, mv: Move) -> Option<EyeOfRa> {
    let mut after = game.clone();
    after.play(mv).ok().map(|()| after)
}

fn by_seat(game: &EyeOfRa, for_black: f32) -> Vec<f32> {
    let in_the_running = if game.to_move().is_some() { game.active() } else { game.winners() };
    let chance = |seat| {
        if in_the_running.contains(seat) { for_side(game.colour(seat), for_black) } else { 0.0 }
    };
    SeatSet::first(game.white().0 + 1).iter().map(chance).collect()
}
