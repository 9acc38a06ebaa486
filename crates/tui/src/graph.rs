//! One side's chances over a game, as bars.

use benben_client::screens::Command;
use benben_client::screens::review::Analysis;
use ratatui::layout::Rect;
use ratatui::widgets::{Sparkline, SparklineBar};

use crate::canvas::Canvas;
use crate::theme;

const FULL: u64 = 100;

/// Draws the viewer's curve, with the column of `shown` and those of the costliest moves marked.
pub(crate) fn draw(analysis: &Analysis, shown: usize, canvas: &mut Canvas, area: Rect) {
    let (_, steps) = analysis.progress();
    if steps == 0 {
        return;
    }
    let Some(curve) = analysis.curves().into_iter().next() else { return };
    let (costliest, width) = (analysis.costliest(), usize::from(area.width));
    let mut bars = Vec::new();
    for (column, cell) in area.columns().enumerate() {
        // The steps that a column stands for, counted from 1.
        let first = column * steps / width + 1;
        let span = first..=first.max((column + 1) * steps / width);
        let costly = costliest.iter().map(|costly| costly.steps).find(|at| span.contains(at));
        let step = costly.unwrap_or(*span.end());
        let style = match costly {
            _ if span.contains(&shown) => theme::ACCENT,
            Some(_) => theme::WARNING,
            None => theme::QUIET,
        };
        // A sliver shows even with no chance at all, so that the graph's extent does.
        let height = |chance: &f32| ((chance * FULL as f32) as u64).max(5);
        bars.push(SparklineBar::from(curve.chances.get(step - 1).map(height)).style(style));
        canvas.target(cell, Command::Select(step));
    }
    canvas.widget(area, Sparkline::default().data(bars).max(FULL));
}
