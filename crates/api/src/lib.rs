//! The requests, events and views of Benben's control socket, and a client for it.
//!
//! The socket carries one JSON value on each line. `docs/scripting.md` describes it.

mod client;
mod connection;
// Internal: it is for the faces and the daemon, and may change in any release.
#[doc(hidden)]
pub mod documents;
mod home;
mod launch;
mod text_file;
// Internal: it is for the command line and the terminal client, and may change in any release.
#[doc(hidden)]
pub mod waiting;

pub use benben_model::{
    Action, ClockView, Code, DepartureView, Event, Failure, GameView, PositionView, Presence,
    ProposalKind, ProposalView, Remedy, Seated, Signing, Waiting, call, format_duration,
    format_duration as span, game_title, game_title as titled, view,
};
pub use benben_model::{
    BoardSeat, BoardState, BoardView, EntrantView, RoundView, TournamentFormat, TournamentStatus,
    TournamentView,
};
pub use benben_model::{GameMailbox, MailboxView, RelayState, RelayView};
pub use benben_model::{LedReview, Showing};
pub use client::{Client, Events};
pub use home::{Home, HomeError, HomeLock};
pub use launch::{launch, start_daemon};
pub use text_file::{TextError, TextFault, read_bytes, read_text};

/// The version of the socket API. A daemon serves every version up to its own.
pub const VERSION: u32 = 1;

impl From<HomeError> for Failure {
    fn from(error: HomeError) -> Self {
        Self::new(Code::HOME, error)
    }
}

impl From<TextError> for Failure {
    fn from(error: TextError) -> Self {
        Self::new(Code::BAD_FILE, error)
    }
}
