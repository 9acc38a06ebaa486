//! The requests, events and views of Benben's control socket, and a client for it.
//!
//! The socket carries one JSON value on each line. `docs/scripting.md` describes it.

pub mod call;
mod client;
mod event;
mod failure;
mod game;
mod home;
mod launch;
mod position;
mod prose;
mod text_file;
pub mod view;

pub use client::{Client, Events};
pub use event::Event;
pub use failure::{Code, Failure};
pub use game::{
    ClockView, DepartureView, GameView, Presence, ProposalKind, ProposalView, Seated, Waiting,
};
pub use home::{Home, HomeError, HomeLock};
pub use launch::launch;
pub use position::PositionView;
pub use prose::{span, titled};
pub use text_file::{TextError, TextFault, read_bytes, read_text};

/// The version of the socket API. A daemon serves every version up to its own.
pub const VERSION: u32 = 1;
