//! Gnaqush. In a scene `A` is seat 0, the digit is the pips, and a stack reads from the bottom up.

mod ascension;
mod examples;
mod moving;

use benben_rules::Position;
use benben_rules::gnaqush::{Gnaqush, Square};

use crate::support::setup;

/// The first position for words such as `3 suction=on`.
fn start(words: &str) -> Position {
    setup(&format!("gnaqush {words}")).start()
}

pub(crate) fn scene(words: &str, scene: &str) -> Position {
    Position::new(game(&start(words)).with_scene(scene).unwrap())
}

fn game(position: &Position) -> &Gnaqush {
    position.downcast().unwrap()
}

fn square(name: &str) -> Square {
    Square::named(name).unwrap()
}

/// The board, written as a scene.
fn stacks(position: &Position) -> String {
    let game = game(position);
    let words: Vec<_> =
        game.occupied().iter().map(|at| format!("{at}={}", game.stack(at))).collect();
    words.join(" ")
}

/// The legal moves that begin with some text.
fn moves(position: &Position, prefix: &str) -> Vec<String> {
    position.legal_moves().into_iter().filter(|mv| mv.starts_with(prefix)).collect()
}
