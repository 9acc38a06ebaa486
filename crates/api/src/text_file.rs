//! Reads text as editors, shells and mail programs save it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// A file that could not be read as text.
#[derive(Debug, thiserror::Error)]
#[error("{name}: {fault}")]
pub struct TextError {
    /// The path, or "standard input".
    pub name: String,
    /// What is wrong with it.
    pub fault: TextFault,
}

/// What is wrong with a text file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TextFault {
    /// Nothing has that name.
    #[error("no such file")]
    Missing,
    /// It is a directory.
    #[error("this is a directory; name a file in it")]
    Directory,
    /// It has more bytes than this.
    #[error("larger than the limit of {0} bytes")]
    TooLarge(u64),
    /// It is binary, or in an encoding that cannot be told for certain.
    #[error(
        "line {0} is not UTF-8 or UTF-16 text, which is what is expected here; unpack a \
         compressed file first, and save other text as UTF-8"
    )]
    NotText(usize),
    /// It is a backup of a home.
    #[error("this is a backup; `benben restore` reads it")]
    Backup,
    /// The system refused.
    #[error("{0}")]
    Io(io::Error),
}

/// Reads the file at `path`, or standard input for `-`, if it has at most `max_bytes`.
///
/// UTF-8 and UTF-16 are read with or without a byte order mark, and every line ends in `\n`.
pub fn read_text(path: &Path, max_bytes: u64) -> Result<String, TextError> {
    decode(read_bytes(path, max_bytes)?).map_err(|fault| TextError { name: name(path), fault })
}

/// Like [`read_text`], for a format that names its own encoding.
pub fn read_bytes(path: &Path, max_bytes: u64) -> Result<Vec<u8>, TextError> {
    let bytes = if path == Path::new("-") {
        read_bounded(io::stdin().lock(), max_bytes)
    } else if path.is_dir() {
        // Windows would only say that access is denied.
        Err(TextFault::Directory)
    } else {
        File::open(path).map_err(classify).and_then(|file| read_bounded(file, max_bytes))
    };
    bytes.map_err(|fault| TextError { name: name(path), fault })
}

fn name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".to_owned() } else { path.display().to_string() }
}

fn classify(error: io::Error) -> TextFault {
    match error.kind() {
        io::ErrorKind::NotFound => TextFault::Missing,
        io::ErrorKind::IsADirectory => TextFault::Directory,
        _ => TextFault::Io(error),
    }
}

fn read_bounded(source: impl Read, max_bytes: u64) -> Result<Vec<u8>, TextFault> {
    let mut bytes = Vec::with_capacity(64 * 1024);
    let count = source.take(max_bytes.saturating_add(1)).read_to_end(&mut bytes);
    if count.map_err(classify)? as u64 > max_bytes {
        return Err(TextFault::TooLarge(max_bytes));
    }
    Ok(bytes)
}

fn decode(bytes: Vec<u8>) -> Result<String, TextFault> {
    // A tar file begins with the name of its first member.
    if bytes.starts_with(b"key\0\0") {
        return Err(TextFault::Backup);
    }
    let encoding = Encoding::for_bom(&bytes).map_or_else(|| guess(&bytes), |(marked, _)| marked);
    let (text, malformed) = encoding.decode_with_bom_removal(&bytes);
    let bad = text.find('\0').or_else(|| malformed.then(|| text.find('\u{fffd}')).flatten());
    if let Some(at) = bad {
        return Err(TextFault::NotText(1 + text[..at].matches('\n').count()));
    }
    // Converting a marked file to another encoding can leave it with two marks.
    let text = text.trim_start_matches('\u{feff}');
    if text.contains('\r') {
        return Ok(text.replace("\r\n", "\n").replace('\r', "\n"));
    }
    Ok(text.to_owned())
}

/// UTF-8 text has no zero bytes. In UTF-16 they are the high halves of ASCII characters.
fn guess(bytes: &[u8]) -> &'static Encoding {
    let sample = &bytes[..bytes.len().min(1024)];
    let zeros = |half: usize| sample.iter().skip(half).step_by(2).filter(|b| **b == 0).count();
    match (zeros(0), zeros(1)) {
        (even, odd) if even.max(odd) * 8 <= sample.len() => UTF_8,
        (even, odd) if even > odd => UTF_16BE,
        _ => UTF_16LE,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAN: &str = "name = \"Zoë 碁 🎲\"\nport = 1\n";

    fn encodings(text: &str) -> [Vec<u8>; 3] {
        let units = || text.encode_utf16();
        let little = units().flat_map(u16::to_le_bytes).collect();
        [text.into(), little, units().flat_map(u16::to_be_bytes).collect()]
    }

    #[test]
    fn every_way_of_saving_reads_the_same() {
        for mark in ["", "\u{feff}", "\u{feff}\u{feff}"] {
            for line_end in ["\n", "\r\n", "\r"] {
                for bytes in encodings(&format!("{mark}{}", CLEAN.replace('\n', line_end))) {
                    assert_eq!(decode(bytes).unwrap(), CLEAN, "{mark:?} {line_end:?}");
                }
            }
        }
    }

    #[test]
    fn other_encodings_and_binary_are_refused_with_the_line() {
        assert!(matches!(decode(b"a\nZo\xeb\n".to_vec()), Err(TextFault::NotText(2))));
        assert!(matches!(decode(vec![0; 64]), Err(TextFault::NotText(1))));
        assert_eq!(decode(Vec::new()).unwrap(), "");
    }

    #[test]
    fn the_limit_is_exact_and_stops_an_endless_source() {
        assert_eq!(read_bounded(&b"abcd"[..], 4).unwrap(), b"abcd");
        assert!(matches!(read_bounded(io::repeat(b'a'), 4), Err(TextFault::TooLarge(4))));
    }

    #[test]
    fn a_missing_file_and_a_directory_are_named() {
        let dir = tempfile::tempdir().unwrap();
        let error = read_text(&dir.path().join("absent"), 9).unwrap_err();
        assert!(error.to_string().ends_with("absent: no such file"), "{error}");
        assert!(matches!(read_text(dir.path(), 9).unwrap_err().fault, TextFault::Directory));
    }
}
