//! The squares of Gnaqush, with their stacks.

use benben_client::boards::gnaqush::{Board, words};
use benben_client::boards::{Gesture, Spot};
use benben_rules::gnaqush::{Gnaqush, Piece, Square, Squares};
use benben_rules::{Game, Seat};
use yew::prelude::*;

use super::{CORNERS, Hand, circle, path, pyramids, stamped, targets, text};
use crate::ui::{Ui, Weight, paragraph};

pub(super) const LEGEND: &str = "On the board, a pyramid is as wide as it is large, and bears its \
    owner's shape once for each pip. A stack is drawn from the side, with its height if it is \
    tall, and a cross on each locked piece. A star is a goal, and a filled corner a home. A dot is \
    where your piece can go, a line the last move, and four corners a hint or a square named in \
    chat. On the keyboard, N goes to the next square worth choosing.";

const SQUARE: &str = "m-50-50h100v100h-100z";
const STAR: &str = "m0-30l8 21 22 1-17 14 6 22-19-13-19 13 6-22-17-14 22-1z";

fn centre(square: Square) -> (i32, i32) {
    (100 * i32::from(square.file()) + 50, 750 - 100 * i32::from(square.rank()))
}

fn centres(squares: Squares) -> impl Iterator<Item = (i32, i32)> {
    squares.iter().map(centre)
}

fn placed((x, y): (i32, i32), drawing: Html) -> Html {
    html! { <g transform={format!("translate({x} {y})")}>{drawing}</g> }
}

/// A line through some squares, as seen from `origin`.
fn line(route: &[Square], origin: (i32, i32)) -> String {
    let stop = |(index, (x, y)): (usize, (i32, i32))| {
        format!("{}{} {}", if index == 0 { 'M' } else { 'L' }, x - origin.0, y - origin.1)
    };
    route.iter().copied().map(centre).enumerate().map(stop).collect()
}

/// `steps` is the number of steps that led here, by which a new move is told from the last.
pub(super) fn picture(board: &Board, steps: usize, hand: Option<&Hand>) -> Html {
    let (game, marks) = (board.game(), board.marks());
    let is_aiming = hand.is_some_and(Hand::is_aiming);
    let reachable =
        if is_aiming || board.held().is_some() { marks.reachable } else { Squares::EMPTY };
    let ends = marks.route.first().into_iter().chain(marks.route.last()).copied();
    let stack = |square: Square| {
        let is_arriving = board.last_route().last() == Some(&square);
        let motion = is_arriving.then(|| motion(board.last_route(), steps));
        let class = if board.held() == Some(square) { "stack held" } else { "stack" };
        let stack = html! { <g {class}>{pyramids::stack(game.stack(square))}</g> };
        placed(centre(square), html! { <g>{stack}{for motion}</g> })
    };
    html! {
        <svg class="squares" viewBox="-22 -8 830 830" aria-hidden="true">
            <Ground blockers={game.blockers()} />
            {stamped("trodden", SQUARE, ends.map(centre))}
            {stamped("chosen", SQUARE, board.held().into_iter().map(centre))}
            {for game.active().iter().map(|seat| corners(game, seat))}
            {path("route", line(&marks.route, (0, 0)))}
            {stamped("stop", &circle(9), marks.route.iter().copied().map(centre))}
            {stamped("cappable", "m-46-46h92v92h-92z", centres(reachable & game.occupied()))}
            {stamped("reachable", &circle(15), centres(reachable & !game.occupied()))}
            <g>{for game.occupied().iter().map(stack)}</g>
            if hand.is_some() { {stamped("pointed", CORNERS, centres(marks.pointed))} }
            if hand.is_some_and(Hand::is_on_keys) {
                {stamped("cursor", "m-47-47h94v94h-94z", [centre(board.cursor())].into_iter())}
            }
            if hand.is_some() { <Targets /> }
        </svg>
    }
}

/// The way of the last move, which `animate` sets going.
fn motion(route: &[Square], steps: usize) -> Html {
    let end = route.last().copied().map(centre).unwrap_or_default();
    let length = format!("{}ms", 80 + 130 * route.len().saturating_sub(1).min(6));
    html! {
        <@{"animateMotion"} key={steps} id="motion" begin="indefinite" dur={length} path={line(route, end)} />
    }
}

#[derive(PartialEq, Properties)]
struct GroundProperties {
    blockers: Squares,
}

#[component]
fn Ground(GroundProperties { blockers }: &GroundProperties) -> Html {
    let is_dark = |square: &Square| (square.file() + square.rank()).is_multiple_of(2);
    let label = |at: u8| {
        let along = 100 * i32::from(at) + 50;
        [
            text("label", (along, 811), char::from(b'a' + at).to_string()),
            text("label", (-11, 800 - along), (at + 1).to_string()),
        ]
    };
    html! {
        <g>
            {path("frame", "M-22-8h830v830h-830z".to_owned())}
            {path("light", "M0 0h800v800H0z".to_owned())}
            {stamped("dark", SQUARE, Squares::ALL.iter().filter(is_dark).map(centre))}
            {path("grain", "M0 0h800v800H0z".to_owned())}
            {stamped("blocker", "m-42-42h84v84h-84z", centres(*blockers))}
            {stamped("mortar", "m-42-14h84m0 28h-84m42 0v28m0-56v-28m-21 28v28m42 0v-28", centres(*blockers))}
            {for (0..8).flat_map(label)}
        </g>
    }
}

#[component]
fn Targets() -> Html {
    let target = |square: Square| {
        (Spot { column: square.file(), row: square.rank() }, square.to_string(), centre(square))
    };
    targets(Squares::ALL.iter().map(target))
}

/// A seat's home and its goal.
fn corners(game: &Gnaqush, seat: Seat) -> Html {
    let (x, y) = centre(game.home(seat));
    let (east, south) = (if x < 400 { 1 } else { -1 }, if y < 400 { 1 } else { -1 });
    let corner = format!(
        "M{} {}h{}l{} {}z",
        x - 50 * east,
        y - 50 * south,
        44 * east,
        -44 * east,
        44 * south
    );
    html! {
        <g class={pyramids::owner(seat)}>
            {path("home", corner)}
            {stamped("goal", STAR, [centre(game.goal(seat))].into_iter())}
        </g>
    }
}

/// A square's pieces from the top down, each with its words.
fn levels(game: &Gnaqush, square: Square) -> impl Iterator<Item = (Piece, String)> {
    let stack = game.stack(square);
    (1..=stack.height()).rev().filter_map(move |level| {
        let piece = stack.get(level)?;
        let state = if stack.is_locked(level) { ", locked" } else { "" };
        Some((piece, format!("{} {}{state}", words::shape(piece.seat), piece.pips)))
    })
}

/// What is under the cursor, for someone who may not see it.
pub(super) fn describe(board: &Board) -> String {
    let (game, at) = (board.game(), board.cursor());
    let pieces: Vec<_> = levels(game, at).map(|(_, words)| words).collect();
    let bare = if game.blockers().contains(at) { "a blocker" } else { "empty" };
    format!("{at}: {}.", if pieces.is_empty() { bare.to_owned() } else { pieces.join(" on ") })
}

pub(super) fn buttons(ui: Ui, board: &Board) -> Html {
    let (weight, label, gesture) = if board.must_pass() {
        (Weight::Main, "Pass", Gesture::Pick)
    } else if board.is_ascending() {
        (Weight::Main, "Choose what ascends", Gesture::Pick)
    } else if board.held().is_some() {
        (Weight::Plain, "Put it back", Gesture::Cancel)
    } else {
        return Html::default();
    };
    ui.button(weight, label, gesture.into())
}

pub(super) fn aside(board: &Board) -> Html {
    let (game, square) = (board.game(), board.inspected());
    let level = |(piece, words)| html! { <li>{pyramids::specimen(piece)}{words}</li> };
    html! {
        <>
            {for words::draw_warning(game).map(|warning| paragraph("warning", &warning))}
            if game.stack(square).height() > 1 {
                <div class="levels">
                    <span>{format!("On {square}, from the top:")}</span>
                    <ol>{for levels(game, square).map(level)}</ol>
                </div>
            }
        </>
    }
}

pub(super) fn emblem() -> Html {
    let piece = |(at, seat, pips)| placed(at, pyramids::piece(Piece { seat: Seat(seat), pips }));
    let pieces = [((50, 250), 0, 3), ((150, 150), 1, 2), ((250, 50), 1, 3), ((150, 250), 0, 1)];
    let dark = [(50, 50), (250, 50), (150, 150), (50, 250), (250, 250)];
    html! {
        <>
            {path("light", "M0 0h300v300H0z".to_owned())}
            {stamped("dark", SQUARE, dark.into_iter())}
            {for pieces.map(piece)}
        </>
    }
}
