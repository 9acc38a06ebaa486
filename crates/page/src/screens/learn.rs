//! The courses, and a lesson on the real board.

use benben_client::lesson::{Lesson, Progress};
use benben_client::screens::{Command, Learn};
use benben_client::words::sentence;
use benben_rules::About;
use yew::prelude::*;

use crate::address::Address;
use crate::boards;
use crate::parts::table::{self, Table};
use crate::ui::{Ui, Weight, card, flag, group, heading, link, paragraph};

pub(super) fn courses() -> Html {
    let course = |about: &'static About| {
        let begin = link(
            Weight::Main,
            &format!("Learn {}", about.title),
            &Address::Learn(about.id.to_owned()),
        );
        poster(
            about,
            Html::from_iter([
                paragraph("soft", &sentence(about.credit)),
                group("buttons", [begin]),
            ]),
        )
    };
    let words = paragraph("soft", "Each course is a handful of small tasks on the real board.");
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
    let (field, lesson) = (learn.field(), learn.lesson());
    let top = html! {
        <>
            <h1 class="headline">{format!("{}. {}", learn.index() + 1, lesson.title)}</h1>
            {paragraph("idea", lesson.idea)}
            {paragraph("task", lesson.task)}
        </>
    };
    let buttons = match learn.onward() {
        Some(onward) => ui.control(Weight::Main, onward),
        None => ui.button(Weight::Plain, "Hint", Command::Hint.into()),
    };
    let again = (Weight::Plain, "Start over".to_owned(), Command::Reset.into());
    let buttons = Html::from_iter([buttons, table::more(ui, field, None, vec![again])]);
    let item = |(index, (lesson, is_passed)): (usize, (&Lesson, bool))| {
        let (class, mark) = if is_passed {
            ("number passed", "✓".to_owned())
        } else {
            ("number", (index + 1).to_string())
        };
        html! {
            <li>
                <button type="button" aria-current={flag(index == learn.index())} onclick={ui.click(Command::Select(index).into())}>
                    <span {class}>{mark}</span>{lesson.title}
                </button>
            </li>
        }
    };
    let list = html! { <ol class="lessons">{for learn.lessons().enumerate().map(item)}</ol> };
    let side = Html::from_iter([
        group("notes", [boards::aside(field)]),
        card(learn.about().title, [list]),
    ]);
    let (class, prompt) = match learn.progress() {
        Progress::Trying => ("lesson", None),
        Progress::Done => ("lesson done", Some(format!("✓ {}", learn.remark()))),
        Progress::Missed => ("lesson missed", Some(learn.remark())),
    };
    group(class, [Table { field, top, prompt, buttons, side }.view(ui)])
}
