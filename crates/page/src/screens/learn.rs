//! Each game's lessons and puzzles, and one of them on the real board.

use benben_client::practice::{self, Exercise, Progress, Set, Tally};
use benben_client::screens::{Command, Learn, Route};
use benben_client::words::sentence;
use benben_rules::About;
use yew::prelude::*;

use crate::boards;
use crate::parts::table::{self, Table};
use crate::ui::{Ui, Weight, card, flag, group, heading, paragraph};

pub(super) fn courses(ui: Ui) -> Html {
    let course = |about: &'static About| {
        let row = |Tally { set, done, all }| {
            let (weight, label) = match set {
                Set::Lessons => (Weight::Main, format!("Learn {}", about.title)),
                set => (Weight::Plain, set.title().to_owned()),
            };
            let open = ui.button(weight, &label, Route::Learn(about, set).into());
            let count = paragraph(
                if done == all { "good" } else { "soft" },
                &format!("{done} of {all} done"),
            );
            group("set", [open, count])
        };
        let sets = practice::tallies(about, ui.state).into_iter().map(row);
        poster(about, sets.chain([paragraph("soft", &sentence(about.credit))]).collect())
    };
    let words = paragraph("soft", practice::INTRODUCTION);
    group(
        "column",
        [heading("Learn to play"), words, group("pair", benben_rules::games().map(course))],
    )
}

/// A game's picture and summary, with something under them.
pub(super) fn poster(about: &About, rest: Html) -> Html {
    html! {
        <section class="card poster">
            {boards::emblem(about.id)}
            <h2>{about.title}</h2>
            {paragraph("soft", about.summary)}
            <div class="rest">{rest}</div>
        </section>
    }
}

pub(super) fn lesson(ui: Ui, learn: &Learn) -> Html {
    let (field, exercise) = (learn.field(), learn.exercise());
    let top = html! {
        <>
            <h1 class="headline">{format!("{}. {}", learn.index() + 1, exercise.title)}</h1>
            {paragraph("idea", &exercise.idea)}
            {paragraph("task", &exercise.task)}
        </>
    };
    let buttons = match learn.onward() {
        Some(onward) => ui.control(Weight::Main, onward),
        None => ui.button(Weight::Plain, "Hint", Command::Hint.into()),
    };
    let again = (Weight::Plain, "Start over".to_owned(), Command::Reset.into());
    let buttons = Html::from_iter([buttons, table::more(ui, field, None, vec![again])]);
    let item = |(index, (exercise, is_passed)): (usize, (&Exercise, bool))| {
        let (class, mark) = if is_passed {
            ("number passed", "✓".to_owned())
        } else {
            ("number", (index + 1).to_string())
        };
        html! {
            <li>
                <button type="button" aria-current={flag(index == learn.index())} onclick={ui.click(Command::Select(index).into())}>
                    <span {class}>{mark}</span>{exercise.title.clone()}
                </button>
            </li>
        }
    };
    let list = html! { <ol class="lessons">{for learn.exercises().enumerate().map(item)}</ol> };
    let side = Html::from_iter([
        group("notes", [boards::aside(field)]),
        card(&format!("{}: {}", learn.about().title, learn.set().title()), [list]),
    ]);
    let (class, prompt) = remark(learn.progress(), learn.remark());
    group(class, [Table { field, top, prompt, buttons, side }.view(ui)])
}

/// The class of a table at which a try is made, and the words under its board.
pub(super) fn remark(progress: Progress, words: Option<String>) -> (&'static str, Option<String>) {
    match progress {
        Progress::Trying | Progress::Judging => ("lesson", words),
        Progress::Done => ("lesson done", words.map(|words| format!("✓ {words}"))),
        Progress::Missed => ("lesson missed", words),
    }
}
