//! The calls, events, views and failures that Benben's core and its faces share. It does no I/O.
//!
//! This crate is internal. Programs use it through `benben-api`, and only what that crate
//! re-exports stays supported.

pub mod call;
pub mod defaults;
pub mod documents;
mod event;
mod failure;
mod game;
mod id_prefix;
mod led_review;
mod mailbox;
mod merged;
mod namesakes;
pub mod page;
mod position;
mod prose;
mod reply;
pub mod standing;
mod tournament;
pub mod view;

pub use benben_event::Format as TournamentFormat;
pub use event::Event;
pub use failure::{Code, Failure, Remedy};
pub use game::{
    Action, ClockView, DepartureView, GameView, Presence, ProposalKind, ProposalView, Seated,
    Signing, Waiting,
};
pub use id_prefix::IdPrefix;
pub use led_review::{LedReview, Showing};
pub use mailbox::{GameMailbox, MailboxView, RelayState, RelayView};
pub use merged::Merged;
pub use namesakes::namesakes;
pub use position::PositionView;
pub use prose::{format_duration, game_title};
pub use reply::Reply;
pub use tournament::{
    BoardSeat, BoardState, BoardView, EntrantView, RoundView, TournamentStatus, TournamentView,
};
