//! The log: a few files of bounded size, and the terminal for a daemon in the foreground.

use std::path::Path;
use std::sync::Mutex;

use file_rotate::compression::Compression;
use file_rotate::suffix::AppendCount;
use file_rotate::{ContentLimit, FileRotate};
use tracing::level_filters::LevelFilter;
use tracing_subscriber::prelude::*;
use tracing_subscriber::{EnvFilter, fmt};

const FILE_BYTES: usize = 2 * 1024 * 1024;
const OLD_FILES: usize = 2;

/// `BENBEN_LOG` overrides `level`, and can also show what the libraries log.
pub(crate) fn start(file: &Path, level: LevelFilter, to_stderr: bool) {
    let filter = EnvFilter::try_from_env("BENBEN_LOG")
        .unwrap_or_else(|_| EnvFilter::new(format!("benben={level}")));
    let limit = ContentLimit::BytesSurpassed(FILE_BYTES);
    let files = FileRotate::new(file, AppendCount::new(OLD_FILES), limit, Compression::None, None);
    let plain = || fmt::layer().with_ansi(false).with_target(false).log_internal_errors(false);
    let layers = plain()
        .with_writer(Mutex::new(files))
        .and_then(to_stderr.then(|| plain().with_writer(std::io::stderr)));
    // A program that embeds the daemon may have a subscriber of its own.
    let _ = tracing_subscriber::registry().with(layers.with_filter(filter)).try_init();
}
