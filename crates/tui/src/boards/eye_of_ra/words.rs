//! The position and the point under the cursor, in a beginner's words.

use benben_rules::eye_of_ra::{Colour, EyeOfRa, Face, Move, Point, Points, Shape};
use benben_rules::{Game, SeatSet};
use ratatui::text::Line;

use super::{Widget, draw};
use crate::canvas::heading;
use crate::{Look, text, theme};

/// The highest line outside the Eye.
const WHITE_CEILING: u8 = 8;

pub(super) fn legend(look: Look) -> Vec<String> {
    let stone = |colour, is_alive| draw::stone(colour, is_alive, look);
    let (black, white) = (stone(Colour::Black, false), stone(Colour::White, false));
    let (living_black, living_white) = (stone(Colour::Black, true), stone(Colour::White, true));
    vec![
        format!(
            "On the board, {black} is Black and {white} is White. + is where you may play, * the \
             Eye, ╱ and ╲ the ridges, [ ] the cursor, ( ) the last move, and < > a hint or a point \
             named in chat. The darker wood is within White's reach."
        ),
        format!(
            "With marks on, ! follows a stone in atari, which has one liberty left. e is a possible \
             eye, ? is what keeps Black from winning, and {living_black} and {living_white} are \
             stones that can never be captured."
        ),
    ]
}

pub(super) fn aside(widget: &Widget, width: u16) -> Vec<Line<'static>> {
    let game = &widget.game;
    let mut notes = Vec::new();
    if widget.reading.winning.is_some() {
        notes.push((
            "The winning group stands out on the board, with e in its eyes.".to_owned(),
            theme::GOOD,
        ));
    }
    if game.to_move().is_some() {
        notes.extend(white_limits(game).into_iter().map(|note| (note, theme::PLAIN)));
    }
    if game.variant().lenient {
        let seats = SeatSet::first(game.white().0 + 1).iter();
        let counts: Vec<_> =
            seats.map(|seat| format!("{} {}", game.seat_name(seat), game.strays(seat))).collect();
        notes.push((format!("Strays: {}", counts.join(", ")), theme::PLAIN));
    }
    let is_black = widget.stance.seat.is_some_and(|seat| seat != game.white());
    let whom = if is_black { "" } else { "For Black: " };
    notes.extend(widget.advice().map(|advice| (format!("{whom}{}", advice.text), theme::GOOD)));
    let lines = notes.iter().flat_map(|(note, style)| text::wrap(note, width, *style));
    (!notes.is_empty()).then(|| heading("Pyramid", width)).into_iter().chain(lines).collect()
}

fn white_limits(game: &EyeOfRa) -> Vec<String> {
    let mut notes = vec![match game.height().min(WHITE_CEILING) {
        0 => "White may climb as high as Black.".to_owned(),
        line => format!("White may play up to line {line}."),
    }];
    if game.to_move() == Some(game.white()) && game.variant().faces.len() > 1 {
        let faces: Vec<_> = game.open_faces().map(Face::name).collect();
        notes.push(format!("White has {} left: {}.", game.white_moves_left(), faces.join(", ")));
    }
    notes
}

pub(super) fn prompt(widget: &Widget) -> String {
    let (game, at) = (&widget.game, widget.cursor());
    if let Some(stone) = game.stone_to_answer() {
        return if widget.must_answer() {
            format!(
                "Was {stone} legal? Press o for ok, or x to challenge it. A wrong challenge costs you a stone."
            )
        } else {
            format!("White is judging {stone}.")
        };
    }
    if let Some(colour) = game.stones().at(at) {
        let chain = Points::only(at).flood(game.stones().of(colour));
        let state = match game.stones().liberties(chain).len() {
            _ if widget.reading.alive.contains(at) => "it can never be captured".to_owned(),
            1 => "it has one liberty left, and is in atari".to_owned(),
            count => format!("it has {count} liberties"),
        };
        let what =
            if chain.len() == 1 { "stone".to_owned() } else { format!("chain of {}", chain.len()) };
        return format!("{at} holds a {} {what}: {state}.", colour.name());
    }
    let place = format!("{at}, on line {}{}", at.line(), shapes(widget, at));
    if !widget.stance.may_move() {
        return format!("{place}.");
    }
    match game.clone().play(Move::Stone(at)) {
        Err(refusal) => text::sentence(&refusal.to_string()),
        Ok(()) if widget.legal.contains(at) => format!("{place}. Enter or a click places a stone."),
        Ok(()) => format!("{place}. It breaks the rules, and White may challenge it."),
    }
}

/// The shapes that the viewer's stone would make. A referee is told none, since judging them is
/// the referee's job.
fn shapes(widget: &Widget, at: Point) -> String {
    let game = &widget.game;
    let colour =
        widget.stance.seat.or(game.to_move()).map_or(Colour::Black, |seat| game.colour(seat));
    if colour == Colour::White && game.variant().white_referees {
        return String::new();
    }
    let name = |(shape, from)| match shape {
        Shape::Contact => format!("in contact with {from}"),
        shape => format!("a {shape} from {from}"),
    };
    let names: Vec<_> = game.stones().shapes(colour, at).into_iter().map(name).collect();
    if names.is_empty() { String::new() } else { format!(": {}", names.join(", ")) }
}
