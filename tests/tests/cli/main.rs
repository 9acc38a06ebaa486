//! The command line, as scripts and people use it.

#![allow(
    clippy::unwrap_used,
    clippy::panic,
    reason = "a helper reports a fault by failing the test"
)]

mod arena;
mod conventions;
mod daemon;
mod demo;
mod example_bot;
mod files;
mod keys;
mod knocking;
mod offline;
mod prompts;
mod records;
mod release;
mod replacing;
mod service;
mod support;
mod verify;
