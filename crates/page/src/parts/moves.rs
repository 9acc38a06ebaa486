//! The moves of a game.

use benben_client::screens::Command;
use benben_client::{Played, Playfield};
use benben_model::GameView;
use yew::prelude::*;

use crate::boards;
use crate::ui::{Ui, card, flag, paragraph};

/// How many of a game's last steps are listed while it is played. A review lists them all.
const RECENT: usize = 60;

/// The steps of a game that is being played.
pub(crate) fn recent(game: &GameView, field: &Playfield) -> Html {
    let played = field.played();
    list(game, field, played, played.len().saturating_sub(RECENT), None)
}

/// The steps of a review. A click on one goes there, if `ui` is given.
pub(crate) fn all(game: &GameView, field: &Playfield, played: &[Played], ui: Option<Ui>) -> Html {
    list(game, field, played, 0, ui)
}

fn list(
    game: &GameView,
    field: &Playfield,
    played: &[Played],
    first: usize,
    ui: Option<Ui>,
) -> Html {
    if played.is_empty() {
        return card("Moves", [paragraph("soft", "None yet.")]);
    }
    let numbers = played.iter().scan(0, |count, played| {
        *count += usize::from(played.step.as_move().is_some());
        Some(played.step.as_move().map(|_| count.to_string()).unwrap_or_default())
    });
    let item = |((count, played), number): ((usize, &Played), String)| {
        let parts = html! {
            <><span class="number">{number}</span>{boards::badge(field, played.seat)}{played.name(game)}</>
        };
        let current = flag(count == field.played().len());
        match ui.map(|ui| ui.click(Command::Select(count).into())) {
            Some(onclick) => html! {
                <li key={count}><button type="button" aria-current={current} {onclick}>{parts}</button></li>
            },
            None => html! { <li key={count}><span aria-current={current}>{parts}</span></li> },
        }
    };
    let items = (1..).zip(played).zip(numbers).skip(first).map(item);
    card("Moves", [html! { <ol class="moves" tabindex="0" aria-label="Moves">{for items}</ol> }])
}

/// The last step and what follows it, for a screen reader.
pub(crate) fn announcement(game: &GameView, field: &Playfield, next: &str) -> Html {
    let last = field
        .played()
        .last()
        .map(|last| format!("{}: {}. ", game.name(last.seat), last.name(game)));
    html! {
        <p class="unseen" id="announcement" aria-live="polite" aria-atomic="true">
            {format!("{}{next}", last.unwrap_or_default())}
        </p>
    }
}
