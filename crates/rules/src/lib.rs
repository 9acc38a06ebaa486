//! The rules of Gnaqush and Eye of Ra, behind one game interface.
//!
//! Each game implements [`Game`]. Code that works for any game holds a [`Position`], which it
//! gets from a validated [`Setup`]. Nothing here does I/O, reads a clock or draws a random number,
//! so every peer that replays the same moves reaches the same [`Digest`].

mod about;
mod diagram;
mod digest;
pub mod eye_of_ra;
mod game;
pub mod gnaqush;
mod position;
mod refusal;
mod registry;
mod seat;
mod setup;

pub use about::{About, Choice, OptionSpec, Recommendation, Values};
pub use diagram::{Cell, Diagram, Ground, Layout, Token};
pub use digest::Digest;
pub use game::Game;
pub use position::Position;
pub use refusal::{Reason, Refusal};
pub use registry::games;
pub use seat::{Seat, SeatSet, Side};
pub use setup::{Options, Setup, SetupError};
