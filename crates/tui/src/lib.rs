//! Benben's terminal client. It keeps nothing: every game lives in the daemon.
//!
//! The screens are those of `benben-client`. Here they are drawn and given keys. Only `session`,
//! `connection`, `coach` and `terminal` do I/O. All that is particular to one game is under `boards`.

mod action;
mod app;
mod boards;
mod canvas;
mod chrome;
mod coach;
mod connection;
mod controls;
mod dialog;
mod graph;
mod inbox;
mod keys;
mod move_list;
mod playfield;
mod remedies;
mod roster;
mod screens;
mod selection;
mod session;
mod start;
mod terminal;
#[cfg(test)]
mod tests;
mod text;
mod theme;

pub use session::run;
pub use start::{Look, Start};
