//! What players sign.
//!
//! The order of fields and variants is the wire format, so it never changes. An entry arrives as
//! [`Signed`], and only once its signature is checked does it become [`Verified`], which is all
//! that a ledger or a store accepts.

mod chat;
mod offer;
mod play;
mod seating;
mod signed;

use serde::{Deserialize, Serialize};

pub use chat::{Audience, Chat, Speech};
pub use offer::{Offer, Opening, Seating, Step};
pub use play::{Action, Head, Link, Proposal, Seal, Stance};
pub use seating::{Commitment, Join, Ready, Secret, Start, Withdraw};
pub(crate) use signed::Keys;
pub use signed::{EntryError, Signed, Verified};

/// What an entry says.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Body {
    /// Proposes a game.
    Offer(Box<Offer>),
    /// Asks for a seat.
    Join(Box<Join>),
    /// Takes back a join or the offer, before play begins.
    Withdraw(Withdraw),
    /// Seats the players.
    Start(Start),
    /// Accepts the seating.
    Ready(Ready),
    /// Agrees to a proposal. Alone it does nothing.
    Consent(Stance),
    /// Turns a proposal down. It only tells the others to stop waiting.
    Decline(Stance),
    /// Gives up, at this head and later ones.
    Resign(Head),
    /// Votes that the seat on turn at this head ran out of time.
    Late(Head),
    /// Confirms a head, and the result there.
    Seal(Seal),
    /// Extends the game.
    Link(Link),
    /// Says something, with no effect on the game.
    Chat(Box<Chat>),
}

impl Body {
    /// The head that the entry names, if it is part of play.
    pub fn head(&self) -> Option<Head> {
        match self {
            Self::Consent(Stance { head, .. })
            | Self::Decline(Stance { head, .. })
            | Self::Resign(head)
            | Self::Late(head)
            | Self::Seal(Seal { head, .. })
            | Self::Link(Link { head, .. }) => Some(*head),
            _ => None,
        }
    }

    /// The kind of entry, as a record spells it.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Offer(_) => "offer",
            Self::Join(_) => "join",
            Self::Withdraw(_) => "withdraw",
            Self::Start(_) => "start",
            Self::Ready(_) => "ready",
            Self::Consent(_) => "consent",
            Self::Decline(_) => "decline",
            Self::Resign(_) => "resign",
            Self::Late(_) => "late",
            Self::Seal(_) => "seal",
            Self::Link(_) => "link",
            Self::Chat(_) => "chat",
        }
    }
}
