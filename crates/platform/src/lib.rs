//! Benben's calls to the operating system, for Unix and Windows.
//!
//! This crate is internal to Benben: its interface may change in any release.
//!
//! Each module is one topic. Where the systems differ, it has a `unix` and a `windows` side with
//! the same functions, and no other crate needs a `cfg`.

pub mod clock;
pub mod desktop;
pub mod file;
pub mod path;
pub mod private;
pub mod process;
pub mod service;
pub mod signal;
pub mod socket;
pub mod terminal;
pub mod user;
#[cfg(windows)]
mod win32;
