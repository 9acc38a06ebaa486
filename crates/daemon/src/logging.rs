//! The log: a few files of bounded size, and the terminal for a daemon in the foreground.

use std::path::Path;
use std::sync::Mutex;

use file_rotate::compression::Compression;
use file_rotate::suffix::AppendCount;
use file_rotate::{ContentLimit, FileRotate};
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;
use tracing_subscriber::{Layer, fmt};

const FILE_BYTES: usize = 2 * 1024 * 1024;
const OLD_FILES: usize = 2;

/// `BENBEN_LOG` overrides `level`, and can also show what the libraries log.
pub(crate) fn start(file: &Path, level: LevelFilter, to_stderr: bool) {
    let asked = std::env::var("BENBEN_LOG").ok().and_then(|targets| targets.parse().ok());
    let filter = asked.unwrap_or_else(|| Targets::new().with_target("benben", level));
    let plain = || fmt::layer().with_ansi(false).with_target(false).log_internal_errors(false);
    // `FileRotate` panics if it cannot make the directory, as on a full disk.
    let has_dir = file.parent().is_some_and(Path::is_dir);
    let to_file = has_dir.then(|| plain().with_writer(Mutex::new(rotating(file))));
    let layers = Layer::and_then(to_file, to_stderr.then(|| plain().with_writer(std::io::stderr)));
    // A program that embeds the daemon may have a subscriber of its own.
    let _ = tracing_subscriber::registry().with(layers.with_filter(filter)).try_init();
}

fn rotating(file: &Path) -> FileRotate<AppendCount> {
    let limit = ContentLimit::BytesSurpassed(FILE_BYTES);
    FileRotate::new(file, AppendCount::new(OLD_FILES), limit, Compression::None, None)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn the_log_stays_bounded_across_restarts() {
        let (dir, line) = (tempfile::tempdir().unwrap(), [b'x'; 1024]);
        for _ in 0..10 {
            let mut log = rotating(&dir.path().join("daemon.log"));
            (0..1000).for_each(|_| log.write_all(&line).unwrap());
        }
        let files = std::fs::read_dir(dir.path()).unwrap();
        let sizes = Vec::from_iter(files.map(|file| file.unwrap().metadata().unwrap().len()));
        assert_eq!(sizes.len(), 1 + OLD_FILES);
        assert!(sizes.iter().all(|&size| size as usize <= FILE_BYTES + line.len()), "{sizes:?}");
    }
}
