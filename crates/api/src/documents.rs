//! A home's documents, each a file in its `documents` directory.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use benben_model::documents::{Document, DocumentCall, MAX_BYTES};
use benben_platform::{file, private};

use crate::{Code, Failure, Home, read_text};

const ENDING: &str = ".json";

/// Reads or writes documents. It needs no daemon, and a read creates nothing.
pub fn serve(home: &Home, call: &DocumentCall) -> Result<Vec<Document>, Failure> {
    call.check()?;
    let dir = home.dir().join("documents");
    match call {
        DocumentCall::Read(prefix) => read(&dir, prefix),
        DocumentCall::Write(name, text) => {
            home.create()?;
            write(&dir, name, text).map_err(|error| failure(&dir, &error))?;
            Ok(vec![(name.clone(), text.clone())])
        }
    }
}

fn read(dir: &Path, prefix: &str) -> Result<Vec<Document>, Failure> {
    let files = match fs::read_dir(dir) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        files => files.map_err(|error| failure(dir, &error))?,
    };
    let mut found = Vec::new();
    for file in files {
        let path = file.map_err(|error| failure(dir, &error))?.path();
        let name = path.file_name().and_then(|name| name.to_str()?.strip_suffix(ENDING));
        if let Some(name) = name.filter(|name| name.starts_with(prefix)) {
            found.push((name.to_owned(), read_text(&path, MAX_BYTES as u64)?));
        }
    }
    found.sort();
    Ok(found)
}

fn write(dir: &Path, name: &str, text: &str) -> io::Result<()> {
    let path = dir.join(format!("{name}{ENDING}"));
    if text.is_empty() {
        return if path.exists() { fs::remove_file(path) } else { Ok(()) };
    }
    private::create_dir_all(dir)?;
    file::replace(&path, |file| file.write_all(text.as_bytes()))
}

fn failure(dir: &Path, error: &io::Error) -> Failure {
    Failure::new(Code::STORAGE, format!("cannot use {}: {error}", dir.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn write(home: &Home, name: &str, text: &str) -> Result<Vec<Document>, Code> {
        serve(home, &DocumentCall::Write(name.into(), text.into())).map_err(|failure| failure.code)
    }

    fn read(home: &Home, prefix: &str) -> Vec<Document> {
        serve(home, &DocumentCall::Read(prefix.into())).unwrap()
    }

    #[test]
    fn documents_are_read_by_the_start_of_their_names_until_they_are_emptied() {
        let dir = tempfile::tempdir().unwrap();
        let home = Home::at(dir.path().join("home"));
        assert!(read(&home, "review-").is_empty() && !home.dir().exists());
        for (name, text) in
            [("review-b", "1"), ("review-a", "2"), ("other", "3"), ("review-b", "4")]
        {
            write(&home, name, text).unwrap();
        }
        let (a, b) = (("review-a".into(), "2".into()), ("review-b".into(), "4".into()));
        assert_eq!(read(&home, "review-"), [a, Document::clone(&b)]);
        write(&home, "review-a", "").unwrap();
        assert_eq!(read(&home, "review-"), [b]);
    }

    #[test]
    fn a_bad_name_or_a_long_text_changes_nothing() {
        let dir = tempfile::tempdir().unwrap();
        let home = Home::at(dir.path());
        for name in ["", "../key", "a/b", "Review", &"a".repeat(101)] {
            assert_eq!(write(&home, name, "1"), Err(Code::BAD_REQUEST), "{name}");
        }
        assert_eq!(write(&home, "a", &"1".repeat(MAX_BYTES + 1)), Err(Code::LIMIT));
        assert_eq!(dir.path().read_dir().unwrap().count(), 0);
    }
}
