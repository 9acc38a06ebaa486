//! Eye of Ra.

mod advice;
mod endings;
mod life;
mod placing;
mod referee;

use benben_rules::Position;
use benben_rules::eye_of_ra::{Colour, EyeOfRa, Point, Points, Stones};

use crate::support::setup;

/// An H inside the Eye, with its eyes at `K9` and `K11`, less its stone on tengen.
const OPEN_H: &str = "J8 K8 L8 J9 L9 J10 L10 J11 L11 J12 K12 L12";

/// The first position for words such as `3 handicap=2`.
pub(crate) fn start(words: &str) -> Position {
    setup(&format!("eye-of-ra {words}")).start()
}

/// These stones, at the start of a colour's turn after the first.
fn scene(words: &str, black: &str, white: &str, to_move: Colour) -> Position {
    let mut stones = Stones::default();
    for (names, colour) in [(black, Colour::Black), (white, Colour::White)] {
        points(names).iter().for_each(|point| stones.set(point, Some(colour)));
    }
    Position::new(game(&start(words)).clone().with_scene(stones, to_move))
}

fn game(position: &Position) -> &EyeOfRa {
    position.downcast().unwrap()
}

fn points(names: &str) -> Points {
    names.split_whitespace().map(|name| name.parse::<Point>().unwrap()).collect()
}

fn names(points: Points) -> String {
    points.iter().map(|point| format!("{point} ")).collect()
}
