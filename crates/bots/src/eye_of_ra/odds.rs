//! Black's chance of winning. The weights are fitted to games between bots.

use benben_rules::Game;
use benben_rules::eye_of_ra::{Colour, EyeOfRa};

use super::turn::Turn;
use crate::analysis::{logistic, logit};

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
    let needed = Turn::new(game, game.white()).stones_needed().unwrap_or(40.0);
    logistic(1.5 * logit(result) + 0.0 * needed)
}
