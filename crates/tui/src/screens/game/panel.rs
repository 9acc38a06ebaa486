//! A game that has begun: the board, and the column beside it.

use benben_client::Verb;
use benben_client::screens::game::GameContext;
use benben_client::screens::game::status::{self, Urgent};
use benben_model::standing::why_cannot_move;
use ratatui::layout::{Constraint, Layout, Rect};

use super::chat;
use crate::action::Action;
use crate::boards::widget;
use crate::canvas::Canvas;
use crate::move_list::MoveList;
use crate::roster::Roster;
use crate::{chrome, playfield, remedies, theme};

/// The rows that the moves and the chat keep, with their headings, whatever else there is to say.
const LISTS: u16 = 5;

pub(super) fn draw(game: GameContext, canvas: &mut Canvas, area: Rect) {
    let GameContext { state, view, field } = game;
    let (panes, board) = (playfield::draw(field, canvas, area), widget(field.board()));
    let is_roomy = usize::from(panes.side.height) >= 16 + view.players.len();
    let gap = |canvas: &mut Canvas, left| if is_roomy { canvas.skip(left) } else { left };

    let top = Rect { height: panes.side.height.saturating_sub(LISTS), ..panes.side };
    let style = match view.position.to_move {
        None => theme::GOOD,
        Some(_) if why_cannot_move(view).is_none() => theme::ACCENT,
        Some(_) => theme::STRONG,
    };
    let left = canvas.paragraph(top, &view.headline(), style);
    let mut left = Roster { view, board, to_move: view.position.to_move, state: Some(state) }
        .draw(canvas, left);
    for (note, tone) in status::notes(game) {
        left = canvas.paragraph(left, &note, theme::of(tone));
    }
    let left = gap(canvas, left);
    let left = canvas.lines(left, board.aside(left.width));
    let left = gap(canvas, left);

    let lists = Rect { height: panes.side.bottom() - left.y, ..left };
    let halves =
        Layout::vertical([Constraint::Length((lists.height / 2).min(12)), Constraint::Fill(1)]);
    let [moves, talk] = lists.layout(&halves.spacing(u16::from(is_roomy)));
    let moves = canvas.heading(moves, "Moves");
    let played = field.played();
    MoveList { view, board, played, shown: played.len(), click: |_| Action::Nothing }
        .draw(canvas, moves);
    chat::draw(game, canvas, talk);

    let (words, style) =
        urgent(game).map_or_else(|| (calm(game), theme::PLAIN), |words| (words, theme::WARNING));
    chrome::message(canvas, panes.message, state, &words, style);
}

/// What the player has to act on, with the key for it.
fn urgent(game: GameContext) -> Option<String> {
    Some(match status::urgent(game)? {
        Urgent::Asks(_, Verb::Trust) => remedies::TRUST.to_owned(),
        Urgent::Asks(words, Verb::OpenSuccessor) => format!("{words} Press N to open it."),
        Urgent::Asks(words, Verb::CallLate) => {
            format!("{words} If the game does not end by itself, press L to call it.")
        }
        Urgent::Asks(words, _) => format!("{words} Press y to agree, or n to decline."),
        Urgent::Move(words) => format!("! {words} {}", playfield::prompt(game.field)),
    })
}

fn calm(game: GameContext) -> String {
    if let Some(words) = status::decided(game) {
        if !game.field.stance().may_move() {
            return words;
        }
        return format!("{words} Press R to resign, u to ask for a takeback, or v to review.");
    }
    match game.view.position.to_move {
        Some(_) if game.field.played().len() < game.view.players.len() => {
            format!("{} Press r for the rules.", playfield::prompt(game.field)).trim().to_owned()
        }
        Some(_) => playfield::prompt(game.field),
        None => game.view.basis().first().cloned().unwrap_or_default(),
    }
}
