//! Black's chance of winning. The weights are fitted to games between bots.

use benben_rules::Game;
use benben_rules::eye_of_ra::{Colour, EyeOfRa};

use super::turn::Turn;
use crate::analysis::{logistic, logit};

/// The stones that Black is taken to need when it has no plan.
const WITHOUT_A_PLAN: f32 = 40.0;

/// The chance in a game that is over, or whose end is proved.
pub(super) fn proved(game: &EyeOfRa) -> Option<f32> {
    let Some(seat) = game.to_move() else {
        return Some(f32::from(u8::from(!game.winners().contains(game.white()))));
    };
    let colour = game.colour(seat);
    super::is_lost(game).then_some(f32::from(u8::from(colour == Colour::White)))
}

/// The chance in a game whose playouts have this mean `result` for Black.
pub(super) fn estimated(game: &EyeOfRa, result: f32) -> f32 {
    // Playouts are surer of a fight than they should be, and take no account of a limit on turns.
    let wins_the_fight = logistic(0.1 + 0.65 * logit(result));
    wins_the_fight * game.turns_left().map_or(1.0, |turns| finishes_within(turns, game))
}

fn finishes_within(turns: u8, game: &EyeOfRa) -> f32 {
    let needed = Turn::new(game, game.white()).stones_needed().unwrap_or(WITHOUT_A_PLAN);
    logistic(2.4 * f32::from(turns).ln() - 2.22 * (needed + 1.0).ln())
}
