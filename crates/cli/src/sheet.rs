//! Results as CSV, for a spreadsheet.

use std::path::PathBuf;

use benben_api::{Code, Failure};
use benben_protocol::printable;

use crate::exit::{Outcome, usage};
use crate::output::Output;
use crate::render::joined;
use crate::{files, paths, records};

/// What a spreadsheet reads as the start of a formula, in ASCII and at full width.
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// A column's title, and how to fill its cells.
pub(crate) type Column<T> = (&'static str, fn(&T) -> String);

#[derive(Debug, clap::Args)]
pub(crate) struct Sheet {
    /// Write the rows as CSV, for a spreadsheet (- for standard output)
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Begin the CSV with a byte order mark, which Excel needs to read names that are not ASCII
    #[arg(long, requires = "csv")]
    csv_bom: bool,
}

impl Sheet {
    /// Refuses a bad place before any work is done. `--csv *.json` names a record.
    pub(crate) fn guard(&self, out: Output) -> Result<(), Failure> {
        match self.csv.as_deref() {
            Some(_) if self.takes_stdout() && out.is_json() => {
                Err(usage("--json needs standard output; give --csv a file"))
            }
            Some(path) => records::ensure_no_record(path),
            None => Ok(()),
        }
    }

    pub(crate) fn takes_stdout(&self) -> bool {
        self.csv.as_deref().is_some_and(files::is_stdio)
    }

    /// Writes the rows, header first, if that was asked for.
    pub(crate) fn write(&self, out: Output, rows: impl FnOnce() -> Vec<Vec<String>>) -> Outcome {
        let Some(path) = &self.csv else { return Ok(()) };
        let mark = if self.csv_bom { "\u{feff}" } else { "" };
        let text = format!("{mark}{}", csv(&rows())?);
        if self.takes_stdout() {
            return out.document(&text);
        }
        files::write(path, text)?;
        paths::warn_of_ending(out, path, "csv", "CSV");
        Ok(())
    }
}

pub(crate) fn titles<T>(columns: &[Column<T>], prefix: &str) -> Vec<String> {
    columns.iter().map(|(title, _)| format!("{prefix}{title}")).collect()
}

/// With no subject, the cells are blank.
pub(crate) fn cells<T>(columns: &[Column<T>], subject: Option<&T>) -> Vec<String> {
    columns.iter().map(|(_, cell)| subject.map(cell).unwrap_or_default()).collect()
}

pub(crate) fn csv(rows: &[Vec<String>]) -> Result<String, Failure> {
    let mut bytes = Vec::new();
    let mut writer = csv::Writer::from_writer(&mut bytes);
    let written =
        rows.iter().try_for_each(|row| writer.write_record(row.iter().map(|cell| inert(cell))));
    written.map_err(|error| Failure::new(Code::BAD_FILE, error))?;
    drop(writer);
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Text that no spreadsheet runs, not even one that splits cells at semicolons.
fn inert(text: &str) -> String {
    let guard = |part: &str| {
        let start = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        if start.starts_with(FORMULA_STARTS) { format!("'{part}") } else { part.to_owned() }
    };
    joined(printable(text).split(';').map(guard), ";")
}

#[cfg(test)]
mod tests {
    use super::inert;

    #[test]
    fn a_formula_stays_text_wherever_a_cell_could_begin() {
        for (text, cell) in [
            ("=1+1", "'=1+1"),
            ("\t@SUM(A1)", "' @SUM(A1)"),
            ("Ann;-2+3", "Ann;'-2+3"),
            ("＝1", "'＝1"),
            ("Anne-Marie", "Anne-Marie"),
        ] {
            assert_eq!(inert(text), cell);
        }
    }
}
