//! Stepping through a game, and trying other moves from any point.

use benben_client::screens::{Command, Review};
use benben_client::{State, offers};
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::Rect;

use crate::action::Action;
use crate::boards::widget;
use crate::canvas::Canvas;
use crate::dialog::Page;
use crate::keys::{self, Binding, bind};
use crate::move_list::MoveList;
use crate::roster::Roster;
use crate::{Look, chrome, playfield, theme};

pub(super) fn keys(review: &Review, look: Look) -> Vec<Binding> {
    let mut keys = if review.is_trying() {
        let undo = bind('u', "undo", Command::Undo).or(KeyCode::Backspace);
        let back = bind('g', "the game", Command::Reset).or(KeyCode::Esc);
        playfield::keys(review.field(), [undo, back])
    } else {
        vec![
            keys::left_right("step", Command::Step),
            keys::enter("try a move", Command::Try),
            Binding::new(KeyCode::Home, "first", Command::Select(0)),
            Binding::new(KeyCode::End, "last", Command::Select(review.steps().len())),
            playfield::type_key(),
            keys::up_down("step, or ten at a time with PgUp and PgDn", Command::Step),
        ]
    };
    keys.push(bind('v', "the whole verdict", Page::new("Verdict", review.verdict())));
    keys.extend(review.play_on().map(|play| bind('b', "play on against the computer", play)));
    keys.push(playfield::rules_key(review.field(), look, offers::settings(review.view())));
    keys
}

pub(super) fn draw(review: &Review, state: &State, canvas: &mut Canvas, area: Rect) {
    let (field, view) = (review.field(), review.view());
    let (panes, board) = (playfield::draw(field, canvas, area), widget(field.board()));
    let mut left = panes.side;
    for (line, style) in review.verdict().iter().zip([theme::STRONG, theme::QUIET]) {
        left = canvas.paragraph(left, line, style);
    }
    let to_move = field.position().to_move();
    let left = Roster { view, board, to_move, state: None }.draw(canvas, left);
    let left = canvas.skip(left);
    let left = canvas.lines(left, board.aside(left.width));
    let left = canvas.heading(left, &review.place());
    let click: fn(usize) -> Action = if review.is_trying() {
        |_| Action::Nothing
    } else {
        |shown| Command::Select(shown).into()
    };
    let (played, shown) = (review.steps(), field.played().len());
    MoveList { view, board, played, shown, click }.draw(canvas, left);
    let words = if review.is_trying() {
        review.tried_ending().unwrap_or_else(|| playfield::prompt(field))
    } else {
        "Step with the arrows. To try another move, click the board or press Enter.".to_owned()
    };
    chrome::message(canvas, panes.message, state, &words, theme::PLAIN);
}
