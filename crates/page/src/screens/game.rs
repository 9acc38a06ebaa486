//! A game that has begun.

use benben_client::screens::game::GameContext;
use benben_client::screens::game::status::{self, Urgent};
use benben_client::{Controls, Verb, offers};
use yew::prelude::*;

use crate::address::Address;
use crate::boards::{self, Input};
use crate::message::Message;
use crate::modal::Choice;
use crate::node::Errand;
use crate::parts::table::{self, Table};
use crate::parts::{chat, moves, roster};
use crate::ui::{Ui, Weight, card, group, label, link, paragraph, paragraphs, tone};

/// What a player seldom needs, in the order of the menu.
const SELDOM: [Verb; 9] = [
    Verb::TakeBack,
    Verb::OfferDraw,
    Verb::Pause,
    Verb::Resign,
    Verb::Resume,
    Verb::Review,
    Verb::ShareWatchTicket,
    Verb::Befriend,
    Verb::OpenTournament,
];

pub(super) fn view(ui: Ui, game: GameContext) -> Html {
    let GameContext { state, view, field } = game;
    let controls = game.controls();
    let top = Html::from_iter([
        headline(game),
        roster::view(view, field, Some(state)),
        moves::announcement(view, field, &view.headline()),
    ]);
    let save = Message::Errand(Errand::SaveRecord(view.id));
    let mut seldom: Vec<Choice> = controls
        .among(&SELDOM)
        .map(|(verb, action)| (Weight::Plain, label(verb).to_owned(), action.into()))
        .collect();
    let mut buttons = Vec::new();
    if game.is_in_play() {
        seldom.push((Weight::Plain, "Save the record".to_owned(), save.clone()));
        buttons.push(ui.controls(Weight::Plain, &controls, &[Verb::Hint]));
        buttons.push(ui.toggle("Point", ui.hand.is_pointing(), Input::TogglePointing.into()));
    } else {
        let next = controls.among(&[Verb::OpenTournament, Verb::Rematch]).next();
        buttons.extend(next.map(|next| ui.control(Weight::Main, next)));
        buttons.push(ui.controls(Weight::Plain, &controls, &[Verb::Review]));
    }
    buttons.push(table::more(ui, field, offers::settings(view), seldom));

    // What is urgent is not said twice.
    let pressing = status::urgent(game);
    let is_asked = |note: &str| matches!(&pressing, Some(Urgent::Asks(words, _)) if words == note);
    let notes = status::notes(game).into_iter().filter(|(note, _)| !is_asked(note));
    let notes = notes.map(|(note, kind)| paragraph(tone(kind), &note));
    let verdict = view.grade.map(|_| {
        let save = group("buttons", [ui.button(Weight::Plain, "Save the record", save)]);
        card("The result", [paragraphs("soft", view.basis()), save])
    });
    let side = Html::from_iter([
        html! { <div class="urgent" role="alert">{for pressing.as_ref().map(|it| urgent(ui, game, it, &controls))}</div> },
        chat::latest(game),
        decided(ui, game, &controls).unwrap_or_default(),
        group("notes", [boards::aside(field), notes.collect()]),
        verdict.unwrap_or_default(),
        chat::view(ui, game),
        moves::recent(view, field),
        group(
            "buttons",
            [link(Weight::Quiet, "Show on a projector", &Address::Projector(view.id))],
        ),
    ]);
    let prompt = (!game.is_in_play()).then(String::new);
    Table { field, top, prompt, buttons: Html::from_iter(buttons), side }.view(ui)
}

fn headline(game: GameContext) -> Html {
    let class = if !game.is_in_play() {
        "headline over"
    } else if game.field.stance().may_move() {
        "headline mine"
    } else {
        "headline"
    };
    html! { <h1 {class}>{game.view.headline()}</h1> }
}

fn urgent(ui: Ui, game: GameContext, urgent: &Urgent, controls: &Controls) -> Html {
    let (words, buttons) = match urgent {
        // The clock counts down by itself, and an alert would read out every second.
        Urgent::Move(_) if !game.view.contestable => ("Your time is running out.", Html::default()),
        Urgent::Move(words) => (words.as_str(), Html::default()),
        Urgent::Asks(words, verb) => {
            let no = ui.controls(Weight::Plain, controls, &[Verb::Decline]);
            (words.as_str(), group("buttons", [ui.controls(Weight::Main, controls, &[*verb]), no]))
        }
    };
    group("card", [paragraph("", words), buttons])
}

fn decided(ui: Ui, game: GameContext, controls: &Controls) -> Option<Html> {
    let mut parts = vec![paragraph("accent", &status::decided(game)?)];
    if game.field.stance().may_move() {
        parts.push(group("buttons", [ui.controls(Weight::Plain, controls, &status::WHEN_LOST)]));
    }
    Some(group("card", parts))
}
