//! The chances over a game, and its costliest moves.

use benben_client::screens::review::{Analysis, Costly};
use benben_client::screens::{Command, Review};
use benben_client::words::percent;
use benben_client::{Controls, Verb};
use web_sys::Element;
use yew::prelude::*;

use crate::ui::{Ui, Weight, card, group, paragraph};

/// How each side's line is drawn, and the words for that.
const LINES: [(&str, &str); 4] =
    [("side-0", "solid"), ("side-1", "dashed"), ("side-2", "dotted"), ("side-3", "mixed")];

pub(crate) fn view(ui: Ui, review: &Review, controls: &Controls) -> Html {
    let analysis = match review.analysis() {
        Ok(analysis) if analysis.progress().1 == 0 => return Html::default(),
        Ok(analysis) => analysis,
        Err(why) => return paragraph("soft", &why),
    };
    let curves = analysis.curves();
    let names = curves.iter().map(|curve| review.view().names(curve.seats));
    let whose: Vec<_> = match curves.len() {
        1 => names.collect(),
        _ => names.zip(LINES).map(|(name, (_, look))| format!("{name} ({look})")).collect(),
    };
    let costly = |Costly { steps, ply, loss }| {
        let label = format!("{ply}. −{}", percent(loss));
        ui.toggle(&label, steps == review.shown(), Command::Select(steps).into())
    };
    let (done, all) = analysis.progress();
    let parts = html! {
        <>
            {graph(ui, analysis, review.shown())}
            if done < all { <progress aria-label="Analysing" value={done.to_string()} max={all.to_string()} /> }
            <p class="soft">{review.chances()}</p>
            {group("buttons costliest", analysis.costliest().into_iter().map(costly))}
            {ui.controls(Weight::Main, controls, &[Verb::FindBetter])}
        </>
    };
    card(&format!("Chances of {}", whose.join(", ")), [parts])
}

/// A step is one unit across, and a chance of 1 is 100 up.
fn graph(ui: Ui, analysis: &Analysis, shown: usize) -> Html {
    let (curves, (done, all)) = (analysis.curves(), analysis.progress());
    let height = |chance: f32| 100 - (100.0 * chance) as i32;
    let points = |chances: &[f32]| -> String {
        let heights = chances.first().into_iter().chain(chances).map(|&chance| height(chance));
        heights.enumerate().map(|(x, y)| format!("{x} {y} ")).collect()
    };
    let own = curves.first().map_or(&[][..], |curve| &curve.chances);
    let dot =
        |Costly { steps, .. }| Some(format!("M{steps} {}h.001", height(*own.get(steps - 1)?)));
    let mut paths = vec![("even", format!("M0 50H{all}")), ("here", format!("M{shown} -5V105"))];
    if done > 0 {
        paths.push(("area", format!("M0 100 {}V100z", points(own))));
        let lines = curves.iter().zip(LINES);
        paths.extend(
            lines.map(|(curve, (class, _))| (class, format!("M{}", points(&curve.chances)))),
        );
        paths.push(("costly", analysis.costliest().into_iter().filter_map(dot).collect()));
    }
    let onclick = ui.on(move |event: MouseEvent| {
        let frame =
            event.target_dyn_into::<Element>()?.closest("svg").ok()??.get_bounding_client_rect();
        let share = (f64::from(event.client_x()) - frame.left()) / frame.width();
        Some(Command::Select((share * all as f64).round() as usize).into())
    });
    html! {
        <svg class="graph" viewBox={format!("0 -5 {all} 110")} preserveAspectRatio="none" role="img"
            aria-label="The chances after each move" {onclick}>
            {for paths.into_iter().map(|(class, d)| html! { <path {class} {d} /> })}
        </svg>
    }
}
