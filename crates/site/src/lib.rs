//! The page's files, compressed, for a daemon to serve. There are none without the feature `web`.
//!
//! This crate is internal: any of it may change in any release.

use std::sync::LazyLock;

#[cfg(feature = "web")]
const EMBEDDED: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/files.rs"));
#[cfg(not(feature = "web"))]
const EMBEDDED: &[(&str, &[u8])] = &[];

/// One file of the page.
#[derive(Clone, Copy, Debug)]
pub struct File {
    /// Its name. All the files are side by side.
    pub name: &'static str,
    /// Its `Content-Type`.
    pub media_type: &'static str,
    /// Its bytes, in gzip.
    pub gzipped: &'static [u8],
}

/// Every file, with the `site.json` of a static host among them.
pub fn files() -> &'static [File] {
    static FILES: LazyLock<Vec<File>> = LazyLock::new(|| {
        let file = |&(name, gzipped)| File { name, media_type: media_type(name), gzipped };
        EMBEDDED.iter().map(file).collect()
    });
    &FILES
}

/// The `Content-Type` for a file of this name.
pub fn media_type(name: &str) -> &'static str {
    match name.rsplit_once('.').map(|(_, extension)| extension) {
        Some("css") => "text/css; charset=utf-8",
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("json") => "application/json",
        Some("svg") => "image/svg+xml",
        Some("wasm") => "application/wasm",
        _ => "application/octet-stream",
    }
}
