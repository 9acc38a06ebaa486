//! Why a command failed, in a form that both people and programs can use.

use std::borrow::Cow;
use std::fmt::Display;

use benben_event::{CharterError, Fault};
use benben_protocol::record::RecordError;
use benben_protocol::table::Refused;
use benben_protocol::{OfferError, TicketError, printable};
use benben_rules::{Refusal, SetupError};
use serde::{Deserialize, Serialize};

/// A stable name for a kind of failure. Later releases may add more.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Code(Cow<'static, str>);

macro_rules! codes {
    ($($name:ident = $text:literal: $doc:literal,)*) => {
        impl Code {$(
            #[doc = $doc]
            pub const $name: Self = Self(Cow::Borrowed($text));
        )*}
    };
}

codes! {
    USAGE = "usage": "The command line is wrong.",
    BAD_REQUEST = "bad_request": "A line on the socket is not a request.",
    BAD_TICKET = "bad_ticket": "A ticket cannot be read or used.",
    BAD_CONFIG = "bad_config": "The config file is wrong.",
    BAD_FILE = "bad_file": "A file cannot be read or written.",
    BAD_EVENT = "bad_event": "An event's document cannot be read, or does not hold.",
    HOME = "home": "The home cannot be used.",
    DAEMON = "daemon": "The daemon cannot be started or reached.",
    OLD_DAEMON = "old_daemon": "The running daemon is older than the client.",
    STORAGE = "storage": "A write failed, so nothing was done.",
    NOT_FOUND = "not_found": "No game, friend or hub fits.",
    AMBIGUOUS = "ambiguous": "More than one fits.",
    UNREACHABLE = "unreachable": "Nobody who holds the game answered.",
    NEEDS_KNOCK = "needs_knock": "The game is private, so its host must let you in.",
    NEEDS_CONFIRMATION = "needs_confirmation": "The action cannot be undone, and was not confirmed.",
    ILLEGAL_MOVE = "illegal_move": "The rules refuse the move.",
    TIMEOUT = "timeout": "A wait ran out.",
    LIMIT = "limit": "A stated limit was reached.",
    REQUIREMENT = "requirement_failed": "A valid record lacks what was required.",
    CONFLICT = "conflict": "Records of one game tell different stories.",
    UNFINISHED = "unfinished": "A game has no result to count.",
    DISPUTED = "disputed": "A game's result is disputed.",
    UNSEALED = "unsealed": "A result is not certain against all who did not win.",
    REFUSED = "refused": "It cannot be done now.",
}

/// The way out of a failure, for a face to word for its own user. The message words it for the
/// command line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Remedy {
    /// Say that the action is meant.
    Confirm,
    /// Try again in a moment.
    Retry,
    /// Wait for another player, or vouch that nothing was signed elsewhere.
    Trust,
    /// Resign, since it is too late to leave.
    Resign,
    /// Watch, since there is no seat.
    Watch,
    /// Knock, since the game is private.
    Knock,
    /// Bring the game back from the archive.
    Unarchive,
    /// Lift the block on a key.
    Unblock,
    /// Get another ticket from the host.
    NewTicket,
    /// Agree to the use of relays.
    Mailbox,
    /// Make room on the disk.
    FreeSpace,
    /// A remedy from a later release.
    #[serde(other)]
    Unknown,
}

/// A failure.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Failure {
    /// The kind.
    pub code: Code,
    /// The cause and the way out. It is safe to print.
    pub message: String,
    /// The move at fault, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ply: Option<u32>,
    /// For an illegal move, the game's own name for the reason.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The way out, where there is one that a face can offer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub remedy: Option<Remedy>,
}

impl Failure {
    /// A failure of some kind.
    pub fn new(code: Code, message: impl Display) -> Self {
        let message = printable(&message.to_string());
        Self { code, message, ply: None, reason: None, remedy: None }
    }

    /// The same failure, with its way out.
    #[must_use]
    pub fn with_remedy(self, remedy: Remedy) -> Self {
        Self { remedy: Some(remedy), ..self }
    }

    /// The same failure, at a move.
    #[must_use]
    pub fn at_ply(self, ply: u32) -> Self {
        Self { ply: Some(ply), ..self }
    }

    /// The same failure, with what it is about put in front.
    #[must_use]
    pub fn about(self, subject: impl Display) -> Self {
        Self { message: printable(&format!("{subject}: {}", self.message)), ..self }
    }
}

impl Display for Code {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&self.0)
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self { reason: Some(refusal.code), ..Self::new(Code::ILLEGAL_MOVE, refusal.message) }
    }
}

impl From<Refused> for Failure {
    fn from(refused: Refused) -> Self {
        let remedy = match refused {
            Refused::Illegal(refusal) => return refusal.into(),
            Refused::NeedsConfirmation => Some(Remedy::Confirm),
            Refused::Asking => Some(Remedy::Retry),
            Refused::Doubtful => Some(Remedy::Trust),
            Refused::TooLateToLeave => Some(Remedy::Resign),
            Refused::Started | Refused::Full => Some(Remedy::Watch),
            Refused::WatcherTicket => Some(Remedy::NewTicket),
            _ => None,
        };
        Self { remedy, ..Self::new(Code(refused.code().into()), refused) }
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        let (code, way_out) = match fault {
            Fault::Full | Fault::TooLong => (Code::LIMIT, ""),
            Fault::Undecided(_) => (Code::REFUSED, "; wait for it, or record a forfeit"),
            Fault::TooFew { .. } => (Code::REFUSED, "; wait for more, or end the event"),
            Fault::Closed => (Code::REFUSED, "; you can still watch"),
            _ => (Code::REFUSED, ""),
        };
        Self::new(code, format!("{fault}{way_out}"))
    }
}

impl From<RecordError> for Failure {
    fn from(error: RecordError) -> Self {
        Self { ply: error.ply, ..Self::new(Code(error.cause.code().into()), error) }
    }
}

macro_rules! from_errors {
    ($($error:ty => $code:ident,)*) => {$(
        impl From<$error> for Failure {
            fn from(error: $error) -> Self {
                Self::new(Code::$code, error)
            }
        }
    )*};
}

from_errors! {
    SetupError => USAGE,
    OfferError => REFUSED,
    CharterError => REFUSED,
    TicketError => BAD_TICKET,
}
