//! The questions of a new game.

use benben_client::screens::form::{Field, Filled, Form};
use benben_client::words::{capitalised, sentence};
use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use crate::ui::{Ui, Weight, group, heading, paragraph};

/// Choices are all in view, side by side, if there are few and their words are this short in all.
const MOST_IN_A_ROW: usize = 4;
const ROW_LETTERS: usize = 26;

pub(super) fn view(ui: Ui, form: &Form) -> Html {
    let Filled { fields, submit, warning } = form.fill(ui.state);
    // The game's options come last, and most people leave them alone.
    let common = fields.iter().rposition(|field| !field.is_detail).map_or(0, |last| last + 1);
    let mut questions =
        fields.into_iter().enumerate().map(|(index, field)| question(ui, index, field));
    let (first, options): (Vec<_>, Vec<_>) =
        (questions.by_ref().take(common).collect(), questions.collect());
    let (title, go) = if form.resumed().is_some() {
        ("Resume as a new game", "Resume")
    } else {
        ("New game", "Create the game")
    };
    let end = match submit {
        Ok(action) => ui.button(Weight::Main, go, action.into()),
        Err(failure) => paragraph("warning", &sentence(&failure.message)),
    };
    let sheet = html! {
        <div class="card questions">
            <div>{for first}</div>
            if !options.is_empty() {
                <details><summary>{"The game's options"}</summary><div>{for options}</div></details>
            }
        </div>
    };
    group(
        "column narrow",
        [
            heading(title),
            sheet,
            html! { <div class="submit" aria-live="polite">{for warning.map(|words| paragraph("caution", words))}{end}</div> },
        ],
    )
}

fn question(ui: Ui, index: usize, field: Field) -> Html {
    let (label_id, key) = (format!("question-{index}"), field.id.clone());
    let meaning = field
        .choices
        .iter()
        .find(|(value, _)| *value == field.value)
        .map(|(_, help)| help.as_str());
    let help = match meaning {
        None | Some("") => field.help.clone(),
        Some(meaning) if field.is_detail => format!("{} {}", field.help, sentence(meaning)),
        Some(meaning) => sentence(meaning),
    };
    let title = capitalised(&field.label);
    let letters: usize = field.choices.iter().map(|(value, _)| value.len()).sum();
    let is_short = field.choices.len() <= MOST_IN_A_ROW && letters <= ROW_LETTERS;
    let answers = match (field.is_typed, field.choices.len()) {
        (true, 1) => typed(ui, &field, &label_id),
        (true, _) => group("either", [list(ui, &field, &label_id), typed(ui, &field, &label_id)]),
        _ if is_short => row(ui, &field, &label_id),
        _ => list(ui, &field, &label_id),
    };
    html! {
        <div class="question" {key} data-question={field.label}>
            <bdi class="asked" id={label_id}>{title}</bdi>
            {answers}
            {paragraph("soft", &help)}
        </div>
    }
}

fn row(ui: Ui, field: &Field, label_id: &str) -> Html {
    let choice = |(value, _): &(String, String)| {
        ui.toggle(&capitalised(value), *value == field.value, field.answer(value.clone()).into())
    };
    html! {
        <div class="segments" role="group" aria-labelledby={label_id.to_owned()}>
            {for field.choices.iter().map(choice)}
        </div>
    }
}

fn list(ui: Ui, field: &Field, label_id: &str) -> Html {
    let asked = field.clone();
    let onchange = ui.on(move |event: Event| {
        Some(asked.answer(event.target_dyn_into::<HtmlSelectElement>()?.value()).into())
    });
    let values =
        field.choices.iter().map(|(value, _)| value).chain(is_own(field).then_some(&field.value));
    let option = |value: &String| {
        html! { <option value={value.clone()} selected={*value == field.value}>{capitalised(value)}</option> }
    };
    // A list that has been touched no longer follows its options, so each answer gets a new one.
    let options: Html = values.map(option).collect();
    html! { <select aria-labelledby={label_id.to_owned()} {onchange}><key={field.value.clone()}>{options}</></select> }
}

fn typed(ui: Ui, field: &Field, label_id: &str) -> Html {
    let asked = field.clone();
    let onchange = ui.on(move |event: Event| {
        let typed = event.target_dyn_into::<HtmlInputElement>()?.value().trim().to_owned();
        (!typed.is_empty()).then(|| asked.answer(typed).into())
    });
    let text = if is_own(field) { field.value.clone() } else { String::new() };
    let placeholder =
        if field.choices.len() > 1 { "Or type one".to_owned() } else { field.value.clone() };
    html! {
        <>
            <input type="text" autocomplete="off" aria-labelledby={label_id.to_owned()}
                key={field.value.clone()} ~defaultValue={text} {placeholder} {onchange} />
        </>
    }
}

/// Whether the answer is none of the choices.
fn is_own(field: &Field) -> bool {
    field.choices.iter().all(|(value, _)| *value != field.value)
}
