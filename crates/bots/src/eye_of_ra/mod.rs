//! Bots for Eye of Ra.
//!
//! A plan says which points Black needs for two eyes and a path to the Eye. Instinct adds the
//! shapes and tactics of Go, and a tree search tests what instinct suggests. A proof tells either
//! side when to resign.

mod analysis;
mod board;
mod grid;
mod instinct;
mod odds;
mod plan;
mod playout;
mod proof;
mod shape;
mod terrain;
mod tree;
mod turn;

use benben_rules::Game;
use benben_rules::eye_of_ra::{EyeOfRa, Move};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::{Decision, Level, Search};
pub(crate) use analysis::judge;
use turn::Turn;

/// How a level thinks.
struct Style {
    /// The rounds of playouts with one face in play. Each further face makes playouts longer, so
    /// there are fewer.
    rounds: usize,
    /// The playouts of a round, which run side by side.
    abreast: usize,
    /// The stones that it considers.
    breadth: usize,
    /// The most by which it misjudges the appeal of a stone.
    blur: f32,
    /// As referee, the share of illegal stones that it spots.
    vigilance: f64,
}

const EASY: Style = Style { rounds: 0, abreast: 1, breadth: 1, blur: 0.5, vigilance: 0.5 };
const NORMAL: Style = Style { rounds: 160, abreast: 1, breadth: 12, blur: 0.1, vigilance: 0.9 };
const HARD: Style = Style { rounds: 90, abreast: 32, breadth: 40, blur: 0.02, vigilance: 1.0 };

/// The proofs are of the stones alone, so they wait while a referee may yet take one back.
pub(crate) fn is_lost(game: &EyeOfRa) -> bool {
    game.stone_to_answer().is_none()
        && game.to_move().is_some_and(|seat| proof::is_lost(game, game.colour(seat)))
}

pub(crate) fn decide(game: &EyeOfRa, search: &Search<'_>) -> Option<Decision> {
    let style = match search.level {
        Level::Random | Level::Easy => EASY,
        Level::Normal => NORMAL,
        Level::Hard => HARD,
    };
    let seat = game.to_move()?;
    let mut rng = Xoshiro256PlusPlus::from_rng(&mut search.rng(0));
    let mv = match game.answer_key() {
        Some(false) if rng.random_bool(style.vigilance) => Move::Challenge,
        Some(_) => Move::Ok,
        None if is_lost(game) => return Some(Decision::Resign),
        None => {
            let stone = Turn::new(game, seat).choose(&style, search, &mut rng);
            stone.map_or(Move::Pass, Move::Stone)
        }
    };
    Some(Decision::Move(game.notation(mv)))
}
