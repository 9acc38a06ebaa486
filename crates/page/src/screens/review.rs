//! Stepping through a game or a record, and trying other moves.

use benben_client::screens::{Command, Review, Route};
use benben_client::{Action, Request, offers};
use benben_model::{Seated, call};
use yew::prelude::*;

use crate::address::Address;
use crate::boards;
use crate::message::Message;
use crate::node::Errand;
use crate::parts::table::{self, Table};
use crate::parts::{led_review, moves, roster};
use crate::ui::{Icon, Ui, Weight, card, group, paragraph, paragraphs};

pub(super) fn view(ui: Ui, review: &Review) -> Html {
    let (field, game, is_record) = (review.field(), review.view(), *ui.address == Address::Record);
    let mut verdict = review.verdict().into_iter();
    let top = html! {
        <>
            if is_record { {paragraph("verified", "✓ Verified: every signature and every move holds.")} }
            <h1 class="headline over">{verdict.next()}</h1>
            {roster::view(game, field, None)}
            {moves::announcement(game, field, &review.place())}
        </>
    };
    let mut seldom = Vec::from_iter(
        review
            .play_on()
            .map(|play| (Weight::Plain, "Play on against the computer".to_owned(), play.into())),
    );
    seldom.push(match ui.files.record() {
        Some(record) if is_record => {
            let import =
                Request::new(call::Import { record }, |game| Action::Open(Route::Game(game.id)));
            (Weight::Plain, "Add it to my games".to_owned(), import.into())
        }
        _ => (
            Weight::Plain,
            "Save the record".to_owned(),
            Message::Errand(Errand::SaveRecord(game.id)),
        ),
    });
    let buttons = Html::from_iter([
        steps(ui, review),
        table::more(ui, field, offers::settings(game), seldom),
    ]);
    let prompt = if review.is_trying() {
        review.tried_ending()
    } else {
        Some(format!("{}. To try another move, make it on the board.", review.place()))
    };
    // Anyone can take any name, so a record is known by its keys.
    let key = |seated: &Seated| {
        Some(format!("{} has the key #{}.", seated.name.as_ref()?, seated.key?.fingerprint()))
    };
    let basis = verdict.chain(game.players.iter().filter_map(key));
    let side = Html::from_iter([
        group("notes", [boards::aside(field)]),
        led_review::begin(ui).unwrap_or_default(),
        moves::all(game, field, review.steps(), (!review.is_trying()).then_some(ui)),
        card("The record", [paragraphs("soft", basis)]),
    ]);
    Table { field, top, prompt, buttons, side }.view(ui)
}

fn steps(ui: Ui, review: &Review) -> Html {
    if review.is_trying() {
        let undo = ui.button(Weight::Plain, "Undo", Command::Undo.into());
        return Html::from_iter([
            undo,
            ui.button(Weight::Main, "Back to the game", Command::Reset.into()),
        ]);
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
