//! A club's event: its signed document, its pairings, its table, and the check of them all.
//!
//! People call it an event. The code calls it a [`Tournament`], since a daemon's notifications are
//! events too. It is a [`Charter`] and a chain of the organiser's [`Statement`]s, each of which is
//! refused unless it follows from those before. `docs/events.md` specifies both.
//!
//! Nothing here does I/O, reads a clock or draws a random number. This crate is internal.

mod charter;
pub mod check;
pub mod document;
mod fault;
mod pairing;
mod round;
mod standings;
mod statement;
#[cfg(test)]
mod tests;
mod tournament;

pub use charter::{Charter, CharterError, Format};
pub use fault::Fault;
pub use round::{Board, Decision, Place, Round};
pub use standings::Standing;
pub use statement::{Entrant, EntrantId, SignedStatement, Statement};
pub use tournament::{NewRound, Tournament};

/// The most players in one event.
pub const MAX_ENTRANTS: usize = 64;
/// The most rounds.
pub const MAX_ROUNDS: u8 = 64;
/// The most statements. They travel as a host's chat, of which a game keeps 1,000.
const MAX_STATEMENTS: usize = 900;
