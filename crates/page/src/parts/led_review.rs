//! The bar that says who leads a review.

use benben_client::{Verb, led_review};
use yew::prelude::*;

use crate::ui::{Ui, Weight, group, paragraph};

/// It lies over the foot of the screen, so that it moves no board as it comes and goes.
pub(crate) fn bar(ui: Ui) -> Option<Html> {
    let status = led_review::status(ui.state, ui.screen?)?;
    let controls = led_review::controls(ui.state, ui.screen?);
    let buttons = [
        ui.controls(Weight::Main, &controls, &[Verb::Follow]),
        ui.controls(Weight::Plain, &controls, &[Verb::Lead, Verb::StopLeading, Verb::StepAway]),
    ];
    Some(group("card", [paragraph("", &status), group("buttons", buttons)]))
}

/// The button that begins a review, while nobody leads one.
pub(crate) fn begin(ui: Ui) -> Option<Html> {
    let screen = ui.screen.filter(|screen| led_review::status(ui.state, screen).is_none())?;
    let lead = (Verb::Lead, led_review::controls(ui.state, screen).get(Verb::Lead)?);
    Some(group("buttons", [ui.control(Weight::Quiet, lead)]))
}
