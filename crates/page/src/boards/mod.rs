//! The boards, as drawings that can be touched. No other part of the page knows which game it shows.

mod eye_of_ra;
mod gnaqush;
mod hand;
mod pyramids;
mod zoom;

use benben_client::Playfield;
use benben_client::boards::{Board, Gesture, Instructions, Spot};
use benben_model::defaults::DEFAULT_PLAYERS;
use benben_rules::{Seat, Setup};
use web_sys::{Element, SvgAnimationElement};
use yew::prelude::*;

use crate::browser;
use crate::message::Message;
use crate::ui::Ui;
pub(crate) use hand::{Hand, Input};

const BY_MOUSE: Instructions = Instructions {
    place: "Click or press Enter to place a stone.",
    judge: "Accept it, or challenge it.",
    pick_up: "Choose one to move.",
    destination: "a marked square",
    ascend: "Select your goal",
    pass: "you have to pass",
};
const BY_TOUCH: Instructions = Instructions { place: "Tap it again to place a stone.", ..BY_MOUSE };

/// A board that takes taps, clicks and keys.
pub(crate) fn board(ui: Ui, field: &Playfield) -> Html {
    let on = |input: fn(Spot, &PointerEvent) -> Option<Input>| {
        ui.on(move |event: PointerEvent| Some(input(spot(&event)?, &event)?.into()))
    };
    let onpointerdown = on(|spot, event| {
        (event.button() == 0).then(|| Input::Down { spot, is_mouse: is_mouse(event) })
    });
    let onpointerup = on(|spot, _| Some(Input::Up(spot)));
    let onpointerover = on(|spot, event| is_mouse(event).then_some(Input::Over(spot)));
    let onpointerleave = ui.on(|event: PointerEvent| is_mouse(&event).then(|| Input::Out.into()));
    let onclick = ui.on(|event: MouseEvent| Some(Input::Click(spot(&event)?).into()));
    let leaves_arrows = ui.hand.leaves_arrows(ui.screen);
    let onkeydown = ui.on(move |event: KeyboardEvent| {
        let gesture = gesture(&event)?;
        if leaves_arrows && matches!(gesture, Gesture::Step(_, 0)) {
            return None;
        }
        event.prevent_default();
        Some(Input::Key(gesture).into())
    });
    let label = format!(
        "{} board. The arrow keys move the cursor, and Enter chooses.",
        field.position().about().title
    );
    html! {
        <div class="board" role="application" tabindex="0" aria-label={label} aria-describedby="prompt"
            {onpointerdown} {onpointerup} {onpointerover} {onpointerleave} {onclick} {onkeydown}>
            {picture(field, Some(ui.hand))}
        </div>
    }
}

/// A board's drawing, with what is only for one player's eyes if it has their hand.
pub(crate) fn picture(field: &Playfield, hand: Option<&Hand>) -> Html {
    match field.board() {
        Board::Gnaqush(board) => gnaqush::picture(board, field.played().len(), hand),
        Board::EyeOfRa(board) => eye_of_ra::picture(board, hand),
    }
}

/// What is under the cursor, or what to do next.
pub(crate) fn prompt(hand: &Hand, field: &Playfield) -> String {
    let how = if hand.is_touch() { &BY_TOUCH } else { &BY_MOUSE };
    match field.board() {
        _ if hand.is_pointing() => "Choose the spot to point at.".to_owned(),
        Board::EyeOfRa(board) if !hand.is_aiming() && board.game().stone_to_answer().is_none() => {
            let words = if hand.is_touch() {
                "Tap a dotted point to aim, and again to place a stone."
            } else {
                "Place a stone on a dotted point."
            };
            if field.stance().may_move() { words } else { "" }.to_owned()
        }
        Board::Gnaqush(board) if hand.is_on_keys() => {
            format!("{} {}", gnaqush::describe(board), field.board().prompt(how))
        }
        board => board.prompt(how),
    }
}

/// The buttons that belong under the board.
pub(crate) fn buttons(ui: Ui, field: &Playfield) -> Html {
    match field.board() {
        Board::Gnaqush(board) => gnaqush::buttons(ui, board),
        Board::EyeOfRa(board) => eye_of_ra::buttons(ui, board, field.stance().may_move()),
    }
}

/// A switch for a teacher's marks, where the game has them.
pub(crate) fn marks_switch(field: &Playfield) -> Option<(&'static str, Message)> {
    let Board::EyeOfRa(board) = field.board() else { return None };
    let label = if board.shows_marks() { "Hide the advice" } else { "Show the advice" };
    Some((label, Gesture::ToggleMarks.into()))
}

/// What the board itself cannot show.
pub(crate) fn aside(field: &Playfield) -> Html {
    match field.board() {
        Board::Gnaqush(board) => gnaqush::aside(board),
        Board::EyeOfRa(board) => eye_of_ra::aside(board),
    }
}

/// What the marks mean.
pub(crate) fn legend(field: &Playfield) -> &'static str {
    match field.board() {
        Board::Gnaqush(_) => gnaqush::LEGEND,
        Board::EyeOfRa(_) => eye_of_ra::LEGEND,
    }
}

/// A small picture that stands for a seat.
pub(crate) fn badge(field: &Playfield, seat: Seat) -> Html {
    match field.board() {
        Board::Gnaqush(_) => pyramids::badge(seat),
        Board::EyeOfRa(board) => eye_of_ra::badge(board.game().colour(seat)),
    }
}

/// How far a seat has come, in a few letters, where the game has such a thing.
pub(crate) fn score(field: &Playfield, seat: Seat) -> Option<String> {
    let Board::Gnaqush(board) = field.board() else { return None };
    Some(format!("★ {}/{}", board.game().nirvana(seat), board.game().variant().nirvana))
}

/// A small picture that stands for a game.
pub(crate) fn emblem(game: &str) -> Html {
    let first = Setup::standard(game, DEFAULT_PLAYERS).ok().map(|setup| setup.start());
    let parts = match first.as_ref().and_then(Board::new) {
        Some(Board::Gnaqush(_)) => gnaqush::emblem(),
        Some(Board::EyeOfRa(_)) => eye_of_ra::emblem(),
        // The lobby may list a game from a later release.
        None => Html::default(),
    };
    html! { <svg class="emblem" viewBox="0 0 300 300" aria-hidden="true">{parts}</svg> }
}

/// The paints that the drawings share, which are in the page once.
pub(crate) fn paints() -> Html {
    html! { <svg class="paints" aria-hidden="true"><defs>{eye_of_ra::paints()}</defs></svg> }
}

/// Moves the piece that has just been drawn along its route.
pub(crate) fn animate() {
    if !browser::matches("(prefers-reduced-motion: reduce)")
        && let Some(motion) = browser::find::<SvgAnimationElement>("#motion")
    {
        let _ = motion.begin_element();
    }
}

/// The spots that can be touched, each a square of 100 about its centre.
fn targets(spots: impl Iterator<Item = (Spot, String, (i32, i32))>) -> Html {
    let target = |(spot, name, (x, y)): (Spot, String, (i32, i32))| {
        html! {
            <rect x={(x - 50).to_string()} y={(y - 50).to_string()} width="100" height="100"
                data-spot={format!("{} {}", spot.column, spot.row)} data-name={name} />
        }
    };
    html! { <g class="targets">{for spots.map(target)}</g> }
}

fn spot(event: &Event) -> Option<Spot> {
    let place = event.target_dyn_into::<Element>()?.get_attribute("data-spot")?;
    let (column, row) = place.split_once(' ')?;
    Some(Spot { column: column.parse().ok()?, row: row.parse().ok()? })
}

fn is_mouse(event: &PointerEvent) -> bool {
    event.pointer_type() == "mouse"
}

fn gesture(event: &KeyboardEvent) -> Option<Gesture> {
    if event.alt_key() || event.ctrl_key() || event.meta_key() {
        return None;
    }
    Some(match event.key().as_str() {
        "ArrowLeft" => Gesture::Step(-1, 0),
        "ArrowRight" => Gesture::Step(1, 0),
        "ArrowUp" => Gesture::Step(0, 1),
        "ArrowDown" => Gesture::Step(0, -1),
        "Enter" | " " => Gesture::Pick,
        "Escape" => Gesture::Cancel,
        "n" => Gesture::Next,
        _ => return None,
    })
}

/// A path, of which a drawing is mostly made.
fn path(class: &'static str, d: String) -> Html {
    html! { <path {class} {d} /> }
}

/// One path with the same figure, in relative steps, at each of some places.
fn stamped(class: &'static str, figure: &str, places: impl Iterator<Item = (i32, i32)>) -> Html {
    path(class, places.map(|(x, y)| format!("M{x} {y}{figure}")).collect())
}

/// The figure of a circle.
fn circle(radius: i32) -> String {
    let across = 2 * radius;
    format!("m-{radius} 0a{radius} {radius} 0 1 0 {across} 0a{radius} {radius} 0 1 0-{across} 0")
}

/// The figure of the four corners of a spot.
const CORNERS: &str = "m-46-20v-26h26m40 0h26v26m0 40v26h-26m-40 0h-26v-26";

fn text(class: &'static str, (x, y): (i32, i32), words: String) -> Html {
    html! { <text {class} x={x.to_string()} y={y.to_string()}>{words}</text> }
}
