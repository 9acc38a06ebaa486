//! Benben's terminal client. It keeps nothing: every game lives in the daemon.
//!
//! A screen draws from state without changing it, and lists its own keys. A key or a click becomes
//! an `Action`, and what the daemon says becomes an `Update`. Only `session`, `connection` and
//! `terminal` do I/O. All that is particular to one game is in its widget under `boards`.

mod action;
mod app;
mod boards;
mod canvas;
mod chrome;
mod connection;
mod consent;
mod dialog;
mod inbox;
mod keys;
mod lesson;
mod move_list;
mod naming;
mod offers;
mod playfield;
mod refreshes;
mod remedies;
mod roster;
mod screens;
mod session;
mod start;
mod state;
mod terminal;
#[cfg(test)]
mod tests;
mod text;
mod theme;

pub use session::run;
pub use start::{Look, Start};
