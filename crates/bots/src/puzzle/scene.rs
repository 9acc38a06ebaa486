//! A puzzle's position as a few words, under the standard rules.

use benben_rules::eye_of_ra::{Colour, EyeOfRa, Stones};
use benben_rules::gnaqush::Gnaqush;
use benben_rules::{Game, Position, SeatSet};

/// The position that some words describe, at the table of `first`.
///
/// For Gnaqush they are those of [`Gnaqush::with_scene`]. For Eye of Ra they are the colour whose
/// turn begins, Black's stones and White's, as in `white/K4 L5/K5`.
pub fn read(first: &Position, words: &str) -> Option<Position> {
    if let Some(game) = first.downcast::<Gnaqush>() {
        return game.with_scene(words).ok().map(Position::new);
    }
    let (colours, mut parts) = ([Colour::Black, Colour::White], words.split('/'));
    let turn = parts.next()?;
    let to_move = colours.into_iter().find(|colour| colour.name() == turn)?;
    let mut stones = Stones::default();
    for colour in colours {
        for name in parts.next()?.split_whitespace() {
            stones.set(name.parse().ok()?, Some(colour));
        }
    }
    Some(Position::new(first.downcast::<EyeOfRa>()?.clone().with_scene(stones, to_move)))
}

/// The words for a position's pieces and turn. They leave out how it came about.
pub fn write(position: &Position) -> Option<String> {
    let seat = position.to_move()?;
    if let Some(game) = position.downcast::<Gnaqush>() {
        let stacks = game.occupied().iter().map(|at| format!("{at}={} ", game.stack(at)));
        let counts =
            SeatSet::first(game.players()).iter().map(|seat| game.nirvana(seat).to_string());
        let (stacks, counts): (String, Vec<_>) = (stacks.collect(), counts.collect());
        let turn = char::from(b'A' + seat.0);
        return Some(format!("{stacks}turn={turn} nirvana={}", counts.join(",")));
    }
    let game = position.downcast::<EyeOfRa>()?;
    let [black, white] = [Colour::Black, Colour::White].map(|colour| {
        let names: Vec<_> = game.stones().of(colour).iter().map(|at| at.to_string()).collect();
        names.join(" ")
    });
    Some(format!("{}/{black}/{white}", game.colour(game.to_move()?).name()))
}
