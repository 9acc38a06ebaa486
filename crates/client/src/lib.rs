//! All that the terminal client and the page share. It draws nothing and does no I/O.
//!
//! A face gives a [`Session`] each [`Action`], carries out the [`Effect`]s that follow, and draws the
//! [`screens::Screen`] in view from the [`State`]. A screen lists its [`Controls`], which the
//! terminal binds to keys and the page to buttons.
//!
//! This crate is internal: any of it may change in any release.

mod action;
pub mod boards;
pub mod coach;
mod consent;
mod controls;
mod dialog;
mod documents;
pub mod led_review;
pub mod naming;
pub mod offers;
mod playfield;
pub mod practice;
mod refreshes;
mod request;
pub mod screens;
mod session;
mod state;
pub mod words;

pub use action::{Action, Effect};
pub use controls::{Controls, Verb};
pub use dialog::{Dialog, Prompt};
pub use documents::Documents;
pub use playfield::{Played, Playfield};
pub use refreshes::Refreshes;
pub use request::Request;
pub use session::Session;
pub use state::{Connection, Moment, Notice, State, Update};
