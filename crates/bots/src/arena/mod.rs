//! Matches between players, and their statistics.
//!
//! A [`Match`] says who sits where in each game and plays one game at a time. The caller supplies
//! the players' answers, and so decides about threads, clocks and outside programs.

mod contest;
mod rate;
mod report;

pub use contest::{Entrant, Fault, Match, Outcome, TooManyEntrants, Turn};
pub use rate::Rate;
pub use report::{Length, Report, SideReport, Standing};
