//! Gnaqush's pieces from the side. A piece is as wide as it is large, and bears its owner's shape
//! once for each pip.

use benben_rules::Seat;
use benben_rules::gnaqush::{Piece, Stack};
use yew::prelude::*;

use super::{circle, path, stamped, text};

/// A stack stands in a square of 100 about the origin, on this line.
const GROUND: i32 = 42;
/// The height of a piece under another, and the most that all of those may take together.
const BAND: i32 = 22;
const BANDS: i32 = 56;

pub(super) fn owner(seat: Seat) -> &'static str {
    ["seat-0", "seat-1", "seat-2", "seat-3"][seat.index() % 4]
}

fn half_width(piece: Piece) -> i32 {
    17 + 9 * i32::from(piece.pips)
}

/// A seat's shape, as a figure about 15 across.
fn shape(seat: Seat) -> String {
    match seat.index() % 4 {
        0 => "m0-7l8 14h-16z".to_owned(),
        1 => circle(7),
        2 => "m-6-6h12v12h-12z".to_owned(),
        _ => "m0-8l8 8-8 8-8-8z".to_owned(),
    }
}

/// A piece that stands on `base` and rises by `height`, to a point or to a flat top.
fn pyramid(piece: Piece, base: i32, height: i32, is_covered: bool) -> Html {
    let (wide, top) = (half_width(piece), base - height);
    let narrow = if is_covered { wide - 7 } else { 0 };
    let pips = i32::from(piece.pips);
    let places = (0..pips).map(|pip| (18 * pip - 9 * (pips - 1), base - (height / 2).min(11)));
    html! {
        <g class={owner(piece.seat)}>
            {path("pyramid", format!("M-{wide} {base}L-{narrow} {top}H{narrow}L{wide} {base}z"))}
            {path("facet", format!("M{} {base}L{} {top}H{narrow}L{wide} {base}z", wide / 2, narrow / 2))}
            if height >= 13 { {stamped("pip", &shape(piece.seat), places)} }
        </g>
    }
}

fn alone(piece: Piece, base: i32) -> Html {
    let height = 42 + 12 * i32::from(piece.pips);
    pyramid(piece, base, height.min(base + 48), false)
}

/// A stack, from the bottom up, with a cross on each locked piece and the height if it is tall.
pub(super) fn stack(stack: Stack) -> Html {
    let count = i32::from(stack.height());
    let band = BAND.min(BANDS / (count - 1).max(1));
    let base = |level: u8| GROUND - band * (i32::from(level) - 1);
    let piece = |(level, piece): (u8, Piece)| {
        if level == stack.height() {
            alone(piece, base(level))
        } else {
            pyramid(piece, base(level), band, true)
        }
    };
    let locks = (1..=stack.height()).filter(|&level| stack.is_locked(level));
    let locks = locks.map(|level| (-39, base(level) - band / 2));
    html! {
        <>
            {for (1..).zip(stack.iter()).map(piece)}
            {stamped("tag", &circle((band / 2 + 1).min(11)), locks.clone())}
            {stamped("lock", "m-4-4l8 8m0-8l-8 8", locks)}
            if count > 2 {
                {stamped("tag", &circle(13), [(35, -35)].into_iter())}
                {text("height", (35, -35), count.to_string())}
            }
        </>
    }
}

/// A seat's smallest piece, filling its picture.
pub(super) fn badge(seat: Seat) -> Html {
    let piece = piece(Piece { seat, pips: 1 });
    html! { <svg class="badge" viewBox="-30 -15 60 60" aria-hidden="true">{piece}</svg> }
}

/// One piece, at its size beside the others.
pub(super) fn specimen(piece: Piece) -> Html {
    html! { <svg class="badge" viewBox="-46 -46 92 92" aria-hidden="true">{alone(piece, GROUND)}</svg> }
}

/// One piece in a drawing.
pub(super) fn piece(piece: Piece) -> Html {
    alone(piece, GROUND)
}
