//! Stepping through a game: its analysis, other moves from any point, and notes.

use benben_client::boards::Board;
use benben_client::screens::review::Origin;
use benben_client::screens::{Command, Review, Route};
use benben_client::{Action, Controls, Request, Verb, offers};
use benben_model::{Seated, call};
use yew::prelude::*;

use crate::boards;
use crate::message::Message;
use crate::modal::Choice;
use crate::node::Errand;
use crate::parts::table::{self, Table};
use crate::parts::{analysis, led_review, moves, roster};
use crate::ui::{Icon, Ui, Weight, card, group, paragraph, paragraphs, tone};

const NOTES: [Verb; 6] = [
    Verb::Comment,
    Verb::SaveVariation,
    Verb::PlayVariation,
    Verb::NextNote,
    Verb::RemoveComment,
    Verb::RemoveVariation,
];

pub(super) fn view(ui: Ui, review: &Review) -> Html {
    let (field, game, controls) = (review.field(), review.view(), review.controls());
    let mut verdict = review.verdict().into_iter();
    let top = html! {
        <>
            if *review.origin() == Origin::Record { {paragraph("verified", "✓ Verified: every signature and every move holds.")} }
            <h1 class="headline over">{verdict.next()}</h1>
            {roster::view(game, field, None)}
            {moves::announcement(game, field, &review.place())}
        </>
    };
    let buttons = Html::from_iter([
        steps(ui, review, &controls),
        table::more(ui, field, offers::settings(game), seldom(ui, review)),
    ]);
    let (class, prompt) = match review.retry() {
        Some((progress, words)) => super::learn::remark(progress, Some(words)),
        None if review.is_trying() => ("", review.tried_ending()),
        None => {
            ("", Some(format!("{}. To try another move, make it on the board.", review.place())))
        }
    };
    // Anyone can take any name, so a record is known by its keys.
    let key = |seated: &Seated| {
        Some(format!("{} has the key #{}.", seated.name.as_ref()?, seated.key?.fingerprint()))
    };
    let basis = verdict.chain(game.players.iter().filter_map(key));
    let remarks = review
        .remarks()
        .into_iter()
        .map(|(words, kind)| html! { <p class={tone(kind)} dir="auto">{words}</p> });
    let side = Html::from_iter([
        analysis::view(ui, review, &controls),
        group("notes", [remarks.collect(), boards::aside(field)]),
        group("buttons", [ui.controls(Weight::Plain, &controls, &NOTES)]),
        led_review::begin(ui).unwrap_or_default(),
        moves::all(game, field, review.steps(), (!review.is_trying()).then_some(ui)),
        card("The record", [paragraphs("soft", basis)]),
    ]);
    group(class, [Table { field, top, prompt, buttons, side }.view(ui)])
}

fn seldom(ui: Ui, review: &Review) -> Vec<Choice> {
    let (id, mut choices) = (review.view().id, Vec::new());
    let mut add = |label: &str, message| choices.push((Weight::Plain, label.to_owned(), message));
    if let Some(play) = review.play_on() {
        add("Play on against the computer", play.into());
    }
    let mut sgf = Message::SaveSgf(None);
    match review.origin() {
        Origin::Node => {
            add("Save the record", Message::Errand(Errand::SaveRecord(id)));
            sgf = Message::Errand(Errand::SaveSgf(id));
        }
        Origin::Record => {
            let import = call::Import { record: ui.files.record().unwrap_or_default() };
            let import = Request::new(import, |game| Action::Open(Route::Game(game.id)));
            add("Add it to my games", import.into());
        }
        Origin::Unsigned(_) => {}
    }
    if matches!(review.field().board(), Board::EyeOfRa(_)) {
        add("Save as SGF, with notes", sgf);
    }
    choices
}

fn steps(ui: Ui, review: &Review, controls: &Controls) -> Html {
    let back = |weight| ui.button(weight, "Back to the game", Command::Reset.into());
    if review.retry().is_some() {
        return Html::from_iter([
            ui.controls(Weight::Main, controls, &[Verb::TryAgain]),
            ui.controls(Weight::Plain, controls, &[Verb::Hint, Verb::NextMistake]),
            back(Weight::Plain),
        ]);
    }
    if review.is_trying() {
        let undo = ui.button(Weight::Plain, "Undo", Command::Undo.into());
        return Html::from_iter([undo, back(Weight::Main)]);
    }
    let (shown, count) = (review.field().played().len(), review.steps().len());
    let to = |icon, label, step: usize| {
        ui.icon_button(icon, label, (step != shown).then(|| Command::Select(step).into()))
    };
    let buttons = [
        to(Icon::First, "First position", 0),
        to(Icon::Left, "Previous move", shown.saturating_sub(1)),
        to(Icon::Right, "Next move", count.min(shown + 1)),
        to(Icon::Last, "Last position", count),
    ];
    group("steps", buttons)
}
