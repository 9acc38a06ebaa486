//! An event's pairings and table, for a player and for a whole room.

use benben_client::Verb;
use benben_client::screens::tournament::{self, COLUMNS};
use benben_model::{BoardView, EntrantView, RoundView, TournamentStatus, TournamentView, page};
use yew::prelude::*;

use crate::address::Address;
use crate::parts::share;
use crate::ui::{Ui, Weight, card, flag, group, link, paragraph, paragraphs};

pub(super) fn view(ui: Ui, event: &TournamentView) -> Html {
    let control = |(verb, action)| {
        let is_main = matches!(verb, Verb::PlayBoard | Verb::StartRound);
        ui.control(if is_main { Weight::Main } else { Weight::Plain }, (verb, action))
    };
    let buttons = tournament::controls(ui.state, event).into_iter().map(control);
    let mut rounds = event.rounds.iter().rev().map(|it| round(event, it, Some(ui)));
    let parts = [
        title(event),
        paragraphs("accent", tournament::advice(ui.state, event)),
        group("buttons", buttons),
        rounds.next().unwrap_or_default(),
        standings(event, true),
        rulings(event),
        rounds.collect(),
        group(
            "buttons",
            [link(Weight::Quiet, "Show on a projector", &Address::Standings(event.id))],
        ),
    ];
    group("column narrow", parts)
}

/// The code signs up until the first round, and only follows after it.
pub(super) fn projected(ui: Ui, event: &TournamentView) -> Html {
    let is_open = event.status == TournamentStatus::SigningUp;
    let way_in = match (ui.guest_url(), ui.state.tickets.get(&event.id)) {
        _ if event.status == TournamentStatus::Finished => Html::default(),
        (Some(url), Some(both)) => {
            let (ticket, caption) = if is_open {
                (&both.ticket, "Scan to sign up")
            } else {
                (&both.watch_ticket, "Scan to follow")
            };
            Html::from_iter([share::code(&page::link(url, ticket)), paragraph("caption", caption)])
        }
        (None, _) => share::open_to_phones(ui),
        (_, None) => Html::default(),
    };
    let left = [
        title(event),
        event.rounds.last().map(|it| round(event, it, None)).unwrap_or_default(),
        group("way-in", [way_in]),
        link(Weight::Quiet, "Leave the projector", &Address::Tournament(event.id)),
    ];
    let right = [standings(event, false), rulings(event)];
    group("standings", [group("stacked", left), group("stacked", right)])
}

fn title(event: &TournamentView) -> Html {
    html! {
        <div>
            <h1><bdi>{event.name.to_string()}</bdi></h1>
            <p role="status">{event.headline()}</p>
            <p class="soft">{event.terms()}</p>
            {paragraphs("warning", event.warnings.clone())}
        </div>
    }
}

/// Its boards can be opened, if `ui` is given.
fn round(event: &TournamentView, round: &RoundView, ui: Option<Ui>) -> Html {
    let board = |board: &BoardView| {
        let open = ui.and_then(|ui| {
            let open = tournament::open_board(ui.state, event, board)?;
            Some(ui.button(Weight::Quiet, "Open", open.into()))
        });
        let note = if ui.is_some() { board.note.clone() } else { None };
        html! {
            <li class="row">
                <span class="number">{board.number.to_string()}</span>
                <span class="pairing"><bdi>{board.names()}</bdi><span class="soft">{note}</span></span>
                <strong>{board.result()}</strong>
                {open}
            </li>
        }
    };
    let byes = (!round.byes.is_empty()).then(|| format!("Bye: {}", round.byes.join(", ")));
    let boards = html! { <><ul class="rows">{for round.boards.iter().map(board)}</ul>{byes}</> };
    card(&format!("Round {}", round.number), [boards])
}

fn standings(event: &TournamentView, marks_own: bool) -> Html {
    let row = |line: &EntrantView| {
        let cells = tournament::cells(line).map(|cell| html! { <td><bdi>{cell}</bdi></td> });
        html! { <tr aria-current={flag(marks_own && Some(line.key) == event.me)}>{for cells}</tr> }
    };
    let table = html! {
        <table>
            <thead><tr>{for COLUMNS.map(|title| html! { <th scope="col">{title}</th> })}</tr></thead>
            <tbody>{for event.standings.iter().map(row)}</tbody>
        </table>
    };
    card("Standings", [table])
}

fn rulings(event: &TournamentView) -> Html {
    if event.rulings.is_empty() {
        return Html::default();
    }
    card("On the organiser's word", event.rulings.iter().map(|it| html! { <p>{it.clone()}</p> }))
}
