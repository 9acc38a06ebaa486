//! The pyramid from above: four faces of wood, the Eye, and the stones.

use benben_client::Action;
use benben_client::boards::Spot;
use benben_client::boards::eye_of_ra::{Board, Marks, words};
use benben_rules::Game;
use benben_rules::eye_of_ra::{Colour, Face, Point, Points};
use yew::prelude::*;

use super::zoom::{Window, Zoom};
use super::{CORNERS, Hand, Input, circle, path, stamped, targets, text};
use crate::ui::{Icon, Ui, Weight, group, paragraph, paragraphs};

pub(super) const LEGEND: &str = "On the board, a dot is where you may play, and the golden square \
    is the Eye. White may play up to the dashed line. A ring marks the last stones, and four \
    corners a hint or a point named in chat. With the advice on, ! is a stone in atari, an oval is \
    a possible eye, ? is what keeps Black from winning, and a diamond is a stone that can never be \
    captured.";

/// The drawing has 100 units between points, and this much wood beyond the outermost lines' cells.
const MARGIN: i32 = 45;
const LAST: i32 = 1800;

/// An eye with its brow and its trail, about the origin.
const EYE_GLYPH: &str = "M-125 0Q0-105 125 0Q0 80-125 0zM-120-62Q0-140 130-66M-22 42v78M22 40Q50 \
    112 105 100q26-12 6-32M-38-4a38 38 0 1 0 76 0a38 38 0 1 0-76 0";

fn centre(point: Point) -> (i32, i32) {
    (100 * i32::from(point.column()), LAST - 100 * i32::from(point.row()))
}

fn centres(points: Points) -> impl Iterator<Item = (i32, i32)> {
    points.iter().map(centre)
}

pub(super) fn picture(board: &Board, hand: Option<&Hand>) -> Html {
    let (game, marks) = (board.game(), board.marks());
    let window = hand.map_or(Window::WHOLE, |hand| hand.zoom().window(board));
    let side = 100 * i32::from(window.side);
    let (left, top) =
        (100 * i32::from(window.column) - 50, LAST + 50 - 100 * i32::from(window.row) - side);
    let frame = format!("{} {} {2} {2}", left - MARGIN, top - MARGIN, side + 2 * MARGIN);
    let (x, y, size) = (left.to_string(), top.to_string(), side.to_string());
    let is_idle = |face: &Face| !(face.points() - marks.in_play).is_empty();
    let idle: Vec<_> = Face::ALL.into_iter().filter(is_idle).collect();
    let reach = if game.to_move().is_some() { words::white_reach(game) } else { 0 };
    let cursor = hand.filter(|hand| hand.is_aiming()).map(|_| board.cursor());
    html! {
        <svg class="go" viewBox={frame} aria-hidden="true">
            {wood((left - MARGIN, top - MARGIN), side + 2 * MARGIN)}
            {labels(window, (left, top), cursor)}
            <svg viewBox={format!("{left} {top} {side} {side}")} {x} {y} width={size.clone()} height={size}>
                <Ground {idle} {reach} />
                if hand.is_some() { {stamped("legal", &circle(11), centres(marks.legal))} }
                {stamped("taken", &circle(40), centres(marks.captured))}
                <g>{for [Colour::Black, Colour::White].map(|colour| stones(board, colour))}</g>
                {signs(board, &marks)}
                if hand.is_some() { {stamped("pointed", CORNERS, centres(marks.pointed))} }
                {for cursor.map(|cursor| aim(board, &marks, cursor))}
                if hand.is_some() { <Targets /> }
            </svg>
        </svg>
    }
}

fn wood((x, y): (i32, i32), side: i32) -> Html {
    let square = format!("M{x} {y}h{side}v{side}h-{side}z");
    Html::from_iter([path("wood", square.clone()), path("grain", square)])
}

fn labels(window: Window, (left, top): (i32, i32), cursor: Option<Point>) -> Html {
    let class = |is_here| if is_here { "label here" } else { "label" };
    let side = 100 * i32::from(window.side);
    let both = |step: u8| {
        let (column, row) = (window.column + step, window.row + step);
        let along = 100 * i32::from(step) + 50;
        let is_column = cursor.is_some_and(|cursor| cursor.column() == column);
        let is_row = cursor.is_some_and(|cursor| cursor.row() == row);
        [
            text(
                class(is_column),
                (left + along, top + side + 16),
                Point::column_name(column).to_string(),
            ),
            text(class(is_row), (left - 18, top + side - along), (row + 1).to_string()),
        ]
    };
    html! { <g>{for (0..window.side).flat_map(both)}</g> }
}

#[derive(PartialEq, Properties)]
struct GroundProperties {
    /// The faces that are out of play.
    idle: Vec<Face>,
    /// The highest line that White may play on.
    reach: u8,
}

/// All that lies under the stones.
#[component]
fn Ground(GroundProperties { idle, reach }: &GroundProperties) -> Html {
    let triangle = |face| {
        let edge = match face {
            Face::South => "0 1800H1800",
            Face::West => "0 0V1800",
            Face::North => "0 0H1800",
            Face::East => "1800 0V1800",
        };
        format!("M900 900L{edge}z")
    };
    let lit = ["face south", "face west", "face north", "face east"].into_iter().zip(Face::ALL);
    let lines = (0..=LAST).step_by(100).map(|at| format!("M{at} 0V{LAST}M0 {at}H{LAST}"));
    let inset = 100 * i32::from(*reach) - 50;
    let across = LAST - 2 * inset;
    html! {
        <g>
            {for lit.map(|(class, face)| path(class, triangle(face)))}
            {path("grid", lines.collect())}
            {path("ridge", format!("M0 0L{LAST} {LAST}M0 {LAST}L{LAST} 0M0 0H{LAST}V{LAST}H0z"))}
            {path("idle", idle.iter().copied().map(triangle).collect())}
            {path("capstone", "M750 750h300v300h-300z".to_owned())}
            {path("grid", "M800 750v300m100 0V750m100 0v300M750 800h300m0 100H750m0 100h300".to_owned())}
            <path class="eye-glyph" transform="translate(900 900)" d={EYE_GLYPH} />
            if *reach > 0 { {path("reach", format!("M{inset} {inset}h{across}v{across}h-{across}z"))} }
        </g>
    }
}

#[component]
fn Targets() -> Html {
    let target = |point: Point| {
        (Spot { column: point.column(), row: point.row() }, point.to_string(), centre(point))
    };
    targets(Points::ALL.iter().map(target))
}

fn stone(class: &'static str, key: usize, (x, y): (i32, i32)) -> Html {
    html! { <circle {key} {class} cx={x.to_string()} cy={y.to_string()} r="47" /> }
}

fn class_of(colour: Colour) -> &'static str {
    if colour == Colour::Black { "stone black" } else { "stone white" }
}

fn stones(board: &Board, colour: Colour) -> Html {
    let points = board.game().stones().of(colour);
    let shadows = stamped("shadow", &circle(47), centres(points).map(|(x, y)| (x + 4, y + 6)));
    let stones = points.iter().map(|point| stone(class_of(colour), point.index(), centre(point)));
    html! { <g>{shadows}<g>{for stones}</g></g> }
}

/// What is marked on and among the stones. Each mark has its own shape.
fn signs(board: &Board, marks: &Marks) -> Html {
    let stones = board.game().stones();
    let on_stones =
        [(Colour::Black, "sign light"), (Colour::White, "sign dark")].map(|(colour, class)| {
            let own = stones.of(colour);
            let diamonds = stamped(
                class,
                "m0-15l15 15-15 15-15-15z",
                centres((marks.alive & own) - marks.last),
            );
            Html::from_iter([stamped(class, &circle(26), centres(marks.last & own)), diamonds])
        });
    let letter = |class, sign: &'static str| move |at| text(class, at, sign.to_owned());
    let winning = if marks.is_won { marks.alive } else { Points::EMPTY };
    html! {
        <g>
            {stamped("winning", &circle(47), centres(winning))}
            {for on_stones}
            {stamped("eye", "m-30 0q30-36 60 0q-30 36-60 0z", centres(marks.eyes - marks.weak))}
            {stamped("alarm", &circle(27), centres(marks.weak & stones.empty()))}
            {stamped("alarm", &circle(20), centres(marks.atari))}
            {for centres(marks.weak & stones.empty()).map(letter("alarm-letter", "?"))}
            {for centres(marks.atari).map(letter("alarm-letter small", "!"))}
        </g>
    }
}

/// Crosshairs, which show past a finger, and the stone that would be placed.
fn aim(board: &Board, marks: &Marks, cursor: Point) -> Html {
    let (game, (x, y)) = (board.game(), centre(cursor));
    let colour = game.to_move().map_or(Colour::Black, |seat| game.colour(seat));
    html! {
        <g class="aim">
            {path("crosshair", format!("M{x} 0V{LAST}M0 {y}H{LAST}"))}
            if marks.legal.contains(cursor) { {stone(class_of(colour), cursor.index(), (x, y))} }
            {stamped("cursor", &circle(52), [(x, y)].into_iter())}
        </g>
    }
}

pub(super) fn buttons(ui: Ui, board: &Board, may_move: bool) -> Html {
    let play =
        |weight, label, text: &str| ui.button(weight, label, Action::Play(text.to_owned()).into());
    let is_aimed =
        ui.hand.is_touch() && ui.hand.is_aiming() && board.marks().legal.contains(board.cursor());
    let moves = if board.must_answer() {
        Html::from_iter([
            play(Weight::Main, "Accept", "ok"),
            play(Weight::Plain, "Challenge", "challenge"),
        ])
    } else if is_aimed {
        ui.button(Weight::Main, &format!("Place {}", board.cursor()), Input::Confirm.into())
    } else if may_move {
        play(Weight::Plain, "Pass", "pass")
    } else {
        Html::default()
    };
    Html::from_iter([zoom_buttons(ui, board), moves])
}

fn zoom_buttons(ui: Ui, board: &Board) -> Html {
    if !Zoom::is_needed() {
        return Html::default();
    }
    let zoom = |window| Input::Zoom(window).into();
    let window = ui.hand.zoom().window(board);
    if window == Window::WHOLE {
        let face = board.own_face().or(board.game().variant().faces.first().copied());
        return group(
            "zoom",
            [ui.icon_button(
                Icon::ZoomIn,
                "Zoom in",
                Some(zoom(face.map_or(Window::WHOLE, Window::of))),
            )],
        );
    }
    let pans = [
        (Icon::Left, "Look west", (-1, 0)),
        (Icon::Up, "Look north", (0, 1)),
        (Icon::Down, "Look south", (0, -1)),
        (Icon::Right, "Look east", (1, 0)),
    ];
    let pan = |(icon, label, (east, north))| {
        ui.icon_button(icon, label, window.panned(east, north).map(zoom))
    };
    let whole = ui.icon_button(Icon::ZoomOut, "Show the whole board", Some(zoom(Window::WHOLE)));
    group("zoom", [whole].into_iter().chain(pans.map(pan)))
}

pub(super) fn aside(board: &Board) -> Html {
    let advice = words::advice(board).map(|advice| paragraph("advice", &advice));
    Html::from_iter([advice.unwrap_or_default(), paragraphs("soft", words::facts(board))])
}

pub(super) fn badge(colour: Colour) -> Html {
    let stone = stone(class_of(colour), 0, (50, 50));
    html! { <svg class="badge" viewBox="0 0 100 100" aria-hidden="true">{stone}</svg> }
}

pub(super) fn emblem() -> Html {
    let stones = [
        (Colour::Black, (50, 250)),
        (Colour::Black, (150, 250)),
        (Colour::White, (250, 250)),
        (Colour::White, (50, 150)),
    ];
    html! {
        <>
            {wood((0, 0), 300)}
            {path("grid", "M50 0v300M150 0v300M250 0v300M0 50h300M0 150h300M0 250h300".to_owned())}
            {path("capstone", "M100 0h200v200H100z".to_owned())}
            <path class="eye-glyph" transform="translate(200 98) scale(.62)" d={EYE_GLYPH} />
            {for stones.into_iter().enumerate().map(|(key, (colour, at))| stone(class_of(colour), key, at))}
        </>
    }
}

pub(super) fn paints() -> Html {
    let stops = |colours: &[(&'static str, &'static str)]| -> Html {
        colours
            .iter()
            .map(|&(offset, colour)| html! { <stop {offset} stop-color={colour} /> })
            .collect()
    };
    let shine = |id: &'static str, colours| {
        html! { <@{"radialGradient"} {id} cx=".36" cy=".3" r=".75">{stops(colours)}</@> }
    };
    let grain = "M8 0q14 200 0 400t0 400M41 0q-9 200 0 400t0 400M57 0q6 200 0 400t0 400M112 0q-18 200 0 \
                 400t0 400M131 0q-8 200 0 400t0 400M190 0q12 200 0 400t0 400M203 0q9 200 0 400t0 400";
    html! {
        <>
            {shine("black", &[("0", "#6b6f76"), (".35", "#26282c"), ("1", "#08090a")])}
            {shine("white", &[("0", "#fff"), (".6", "#f0ede5"), ("1", "#bfbab0")])}
            {shine("wood", &[("0", "#efcb8a"), ("1", "#dcab5f")])}
            {shine("gold", &[("0", "#ffe896"), ("1", "#f2b632")])}
            <pattern id="grain" width="230" height="800" patternUnits="userSpaceOnUse">
                {path("fibre", grain.to_owned())}
            </pattern>
        </>
    }
}
