//! Stepping through a game: its analysis, other moves from any point, and notes.

use benben_client::screens::review::Analysis;
use benben_client::screens::{Command, Review};
use benben_client::words::percent;
use benben_client::{State, Verb, offers};
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::Rect;

use super::learn::draw_remark;
use crate::action::Action;
use crate::boards::widget;
use crate::canvas::Canvas;
use crate::dialog::Page;
use crate::keys::{self, Binding, bind};
use crate::move_list::MoveList;
use crate::roster::Roster;
use crate::{Look, chrome, controls, graph, playfield, text, theme};

/// The rows that the moves keep, with their heading, whatever else there is to say.
const LIST_ROWS: u16 = 3;
/// With fewer rows beside the board, the players and the board's own facts give way.
const ROOMY_ROWS: u16 = 24;

pub(super) fn keys(review: &Review, look: Look) -> Vec<Binding> {
    use Verb::*;
    let all = review.controls();
    let mut keys = controls::keys(&all, &[TryAgain]);
    if review.is_trying() {
        let undo = bind('u', "undo", Command::Undo).or(KeyCode::Backspace);
        let back = bind('g', "the game", Command::Reset).or(KeyCode::Esc);
        let own = controls::keys(&all, &[Hint, NextMistake]);
        if review.retry().is_some() && !review.field().stance().may_move() {
            keys.extend(own.into_iter().chain([undo, back]));
        } else {
            keys.extend(playfield::keys(review.field(), own.into_iter().chain([undo, back])));
        }
    } else {
        keys.push(keys::left_right("step", Command::Step));
        keys.extend(controls::keys(&all, &[FindBetter]));
        keys.extend([
            keys::enter("try a move", Command::Try),
            Binding::new(KeyCode::Home, "first", Command::Select(0)),
            Binding::new(KeyCode::End, "last", Command::Select(review.steps().len())),
            playfield::type_key(),
            keys::up_down("step, or ten at a time with PgUp and PgDn", Command::Step),
        ]);
    }
    keys.extend(controls::keys(&all, &[Comment, RemoveComment, SaveVariation, RemoveVariation]));
    keys.extend(controls::keys(&all, &[PlayVariation, NextNote]));
    let remarks: Vec<_> = review.remarks().into_iter().map(|(words, _)| words).collect();
    if !remarks.is_empty() {
        keys.push(bind('R', "read the remarks", Page::new(&review.place(), remarks)));
    }
    keys.push(bind('v', "the whole verdict", Page::new("Verdict", review.verdict())));
    keys.extend(review.play_on().map(|play| bind('b', "play on against the computer", play)));
    keys.push(playfield::rules_key(review.field(), look, offers::settings(review.view())));
    keys
}

pub(super) fn draw(review: &Review, state: &State, canvas: &mut Canvas, area: Rect) {
    let (field, view) = (review.field(), review.view());
    let (panes, board) = (playfield::draw(field, canvas, area), widget(field.board()));
    let mut left = Rect { height: panes.side.height.saturating_sub(LIST_ROWS), ..panes.side };
    let analysis = review.analysis();
    let has_graph = analysis.as_ref().is_ok_and(|analysis| analysis.progress().0 > 0);
    let is_roomy = !has_graph || panes.side.height >= ROOMY_ROWS;
    let verdict = review.verdict().into_iter().take(if is_roomy { 2 } else { 1 });
    for (line, style) in verdict.zip([theme::STRONG, theme::QUIET]) {
        left = canvas.paragraph(left, &line, style);
    }
    let roster = Roster { view, board, to_move: field.position().to_move(), state: None };
    if is_roomy || view.players.len() == 2 {
        left = roster.draw(canvas, left);
    }
    left = match analysis {
        Ok(analysis) if has_graph => draw_analysis(review, analysis, canvas, left),
        Ok(_) => canvas.skip(left),
        Err(why) => canvas.paragraph(left, &why, theme::QUIET),
    };
    if let Some((progress, words)) = review.retry() {
        left = draw_remark(progress, &words, canvas, left);
    }
    for (words, tone) in review.remarks() {
        left = canvas.paragraph(left, &words, theme::of(tone));
    }
    left = canvas.lines(left, board.aside(left.width));

    let left =
        canvas.heading(Rect { height: panes.side.bottom() - left.y, ..left }, &review.place());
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

/// Draws the graph and the costliest moves, and gives what is left beneath.
fn draw_analysis(review: &Review, analysis: &Analysis, canvas: &mut Canvas, area: Rect) -> Rect {
    let title = match (analysis.progress(), analysis.curves().first()) {
        ((done, all), Some(curve)) if done == all => {
            format!("Chances of {}", review.view().names(curve.seats))
        }
        ((done, all), _) => format!("Analysing {done} of {all}"),
    };
    let left = canvas.heading(area, text::fit(&title, area.width).trim_end());
    let height = left.height.min(if left.height >= ROOMY_ROWS { 5 } else { 3 });
    graph::draw(analysis, review.shown(), canvas, Rect { height, ..left });
    let mut left = Rect { y: left.y + height, height: left.height - height, ..left };
    if review.is_trying() {
        return left;
    }
    let chances = review.chances().unwrap_or_default();
    left = canvas.paragraph(left, &chances, theme::PLAIN);
    let mut x = left.x;
    let costliest = if left.height > 0 { analysis.costliest() } else { Vec::new() };
    for costly in costliest {
        let words = format!("{}. -{}", costly.ply, percent(costly.loss));
        let cell = Rect::new(x, left.y, text::width(&words), 1);
        if cell.right() <= left.right() {
            let style =
                if costly.steps == review.shown() { theme::SELECTED } else { theme::WARNING };
            canvas.put(x, left.y, &words, style);
            canvas.target(cell, Command::Select(costly.steps));
        }
        x = cell.right() + 2;
    }
    canvas.skip(left)
}
