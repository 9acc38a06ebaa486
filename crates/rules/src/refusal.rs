//! Why a move is not allowed.

use serde::{Deserialize, Serialize};

/// A game's own typed reason for refusing a move. It displays as a sentence for a beginner.
pub trait Reason: std::error::Error {
    /// A stable name for the kind of refusal, in `snake_case`.
    fn code(&self) -> &'static str;
}

/// Any game's [`Reason`], for code that works for every game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    /// A stable name for the kind of refusal.
    pub code: String,
    /// A sentence for a beginner.
    pub message: String,
}

impl Refusal {
    pub(crate) fn of(reason: impl Reason) -> Self {
        Self { code: reason.code().to_owned(), message: reason.to_string() }
    }
}
