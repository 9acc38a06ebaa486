//! Reads a Go board from a file that another program or a person wrote.

mod diagram;
mod main_line;
mod scanner;

use benben_rules::eye_of_ra::{Point, Stones};
use encoding_rs::{Encoding, GB18030, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Why a file is not a 19x19 Go board. Lines count from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what each case and field is")]
pub enum BoardError {
    #[error(
        "this is neither an SGF file nor a diagram of 19 rows of X, O and . (a compressed file \
         must be unpacked first)"
    )]
    Unrecognised,
    #[error("the SGF stops before the end of its main line; the file may have been cut short")]
    Truncated,
    #[error("line {line}: {found:?} does not belong here in an SGF file")]
    Syntax { line: usize, found: char },
    #[error("this SGF holds another game than Go (its GM is {0:?}, not 1)")]
    NotGo(String),
    #[error("this SGF is for a board of size {0:?}, and only 19x19 can be read")]
    Size(String),
    #[error("line {line}: {value:?} is not a point of a 19x19 board, which runs from aa to ss")]
    BadPoint { line: usize, value: String },
    #[error("line {line}: move {number} is played on {point}, which already has a stone on it")]
    Occupied { line: usize, number: usize, point: Point },
    #[error(
        "line {line}: {found:?} is not a point; write X for Black, O for White and . for empty"
    )]
    BadCell { line: usize, found: char },
    #[error("line {line}: this row has {count} points, and a row needs 19")]
    RowLength { line: usize, count: usize },
    #[error("the diagram has {0} rows, and a board needs 19")]
    RowCount(usize),
    #[error(
        "HA[{0}] gives a handicap, but not where its stones are; list them after it, as in \
         AB[pd][dp][pp], or remove it"
    )]
    UnplacedHandicap(usize),
}

/// Reads an SGF file to the end of its first game's main line, or a diagram with north first.
///
/// SGF moves capture as usual, and may repeat a position or be suicide. A handicap that is given
/// as `HA` alone goes on the usual star points. A diagram has `X`, `O` and `.`, with or without
/// spaces, coordinates, a frame and lines of prose.
pub fn read_board(bytes: &[u8]) -> Result<Stones, BoardError> {
    let texts: Vec<_> = encodings(bytes).iter().map(|encoding| encoding.decode(bytes).0).collect();
    let Some(first) = texts.first() else { return Err(BoardError::Unrecognised) };
    if scanner::start(first).is_none() {
        return diagram::read(first);
    }
    // The wrong encoding can take a closing bracket for half of a character, and so lose the
    // property after it. The reading that finds the most properties is the right one.
    let readings = texts.iter().map(|text| scanner::main_line(text)).rev();
    let best = readings.max_by_key(|reading| reading.as_ref().ok().map(Vec::len));
    main_line::play(&best.unwrap_or(Err(BoardError::Unrecognised))?)
}

/// The encodings that the bytes may be in, likeliest first.
fn encodings(bytes: &[u8]) -> Vec<&'static Encoding> {
    match (Encoding::for_bom(bytes), bytes) {
        (Some((marked, _)), _) => vec![marked],
        (_, [0, ..]) => vec![UTF_16BE],
        (_, [_, 0, ..]) => vec![UTF_16LE],
        // Servers convert files to UTF-8 and leave the old `CA` in them.
        _ if str::from_utf8(bytes).is_ok() => vec![UTF_8],
        _ => declared(bytes).into_iter().chain([WINDOWS_1252, GB18030, SHIFT_JIS]).collect(),
    }
}

fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let value = bytes.windows(3).position(|window| window == b"CA[")? + 3;
    let label = bytes[value..].split(|&byte| byte == b']').next()?;
    Encoding::for_label(label).filter(|encoding| encoding.is_ascii_compatible())
}
