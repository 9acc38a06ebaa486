//! Figures, their targets, and the table that shows them.

use std::fmt;
use std::time::Duration;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Unit {
    Seconds,
    Bytes,
    PerSecond,
    /// A share of one core.
    Share,
    Count,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Target {
    AtMost(f64),
    AtLeast(f64),
}

/// One of Benben's figures. A target applies to the ratio, or to the figure if it stands alone.
#[derive(Debug)]
pub(crate) struct Row {
    what: String,
    unit: Unit,
    benben: f64,
    beside: Option<f64>,
    target: Option<Target>,
}

impl Row {
    pub(crate) fn new(what: impl Into<String>, unit: Unit, benben: f64) -> Self {
        Self { what: what.into(), unit, benben, beside: None, target: None }
    }

    pub(crate) fn times(what: impl Into<String>, benben: Duration, beside: Duration) -> Self {
        Self::new(what, Unit::Seconds, benben.as_secs_f64()).beside(beside.as_secs_f64())
    }

    pub(crate) fn beside(self, figure: f64) -> Self {
        Self { beside: Some(figure), ..self }
    }

    pub(crate) fn at_most(self, limit: f64) -> Self {
        Self { target: Some(Target::AtMost(limit)), ..self }
    }

    pub(crate) fn at_least(self, limit: f64) -> Self {
        Self { target: Some(Target::AtLeast(limit)), ..self }
    }

    pub(crate) fn is_missed(&self) -> bool {
        let figure = self.ratio().unwrap_or(self.benben);
        let is_met = |target| match target {
            Target::AtMost(limit) => figure <= limit,
            Target::AtLeast(limit) => figure >= limit,
        };
        !self.target.is_none_or(is_met)
    }

    fn ratio(&self) -> Option<f64> {
        self.beside.map(|beside| self.benben / beside)
    }

    fn describe(&self, target: Target) -> String {
        let (sign, limit) = match target {
            Target::AtMost(limit) => ("<=", limit),
            Target::AtLeast(limit) => (">=", limit),
        };
        let limit = self.beside.map_or_else(|| self.unit.show(limit), |_| format!("{limit}x"));
        format!("{sign} {limit}  {}", if self.is_missed() { "MISSED" } else { "ok" })
    }
}

impl Unit {
    fn show(self, figure: f64) -> String {
        match (self, figure) {
            (Self::Seconds, ..1e-3) => format!("{:.0} us", figure * 1e6),
            (Self::Seconds, ..1.0) => format!("{:.2} ms", figure * 1e3),
            (Self::Seconds, _) => format!("{figure:.2} s"),
            (Self::Bytes, ..1e6) => format!("{:.0} KB", figure / 1e3),
            (Self::Bytes, _) => format!("{:.1} MB", figure / 1e6),
            (Self::PerSecond, ..1e4) => format!("{figure:.0}/s"),
            (Self::PerSecond, ..1e6) => format!("{:.1}k/s", figure / 1e3),
            (Self::PerSecond, _) => format!("{:.2}M/s", figure / 1e6),
            (Self::Share, _) => format!("{:.3}%", figure * 100.0),
            (Self::Count, _) => format!("{figure}"),
        }
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&columns([
            &self.what,
            &self.unit.show(self.benben),
            &self.beside.map(|beside| self.unit.show(beside)).unwrap_or_default(),
            &self.ratio().map(|ratio| format!("{ratio:.2}x")).unwrap_or_default(),
            &self.target.map(|target| self.describe(target)).unwrap_or_default(),
        ]))
    }
}

pub(crate) fn heading() -> String {
    columns(["What", "Benben", "Beside", "Ratio", "Target"])
}

fn columns([what, benben, beside, ratio, target]: [&str; 5]) -> String {
    format!("{what:<52}{benben:>10}{beside:>11}{ratio:>8}  {target}").trim_end().to_owned()
}

/// The sample that `percent` in a hundred are below. There must be at least one.
pub(crate) fn percentile<T: Ord + Copy>(samples: &[T], percent: usize) -> T {
    let mut samples = samples.to_vec();
    let rank = samples.len() * percent / 100;
    *samples.select_nth_unstable(rank).1
}

pub(crate) fn median<T: Ord + Copy>(samples: &[T]) -> T {
    percentile(samples, 50)
}
