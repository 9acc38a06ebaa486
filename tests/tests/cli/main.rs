//! The command line, as scripts and people use it.

#![allow(
    clippy::unwrap_used,
    clippy::panic,
    reason = "a helper reports a fault by failing the test"
)]

mod analyse;
mod arena;
mod conventions;
mod daemon;
mod demo;
mod event;
#[cfg(unix)]
mod example_bot;
mod files;
mod keys;
#[cfg(unix)]
mod knocking;
mod misleading;
mod offline;
#[cfg(unix)]
mod prompts;
mod records;
#[cfg(unix)]
mod release;
mod replacing;
mod sequels;
#[cfg(unix)]
mod service;
mod signed;
mod standings;
mod support;
mod verify;
