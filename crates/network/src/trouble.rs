//! Why a peer cannot be reached.

use libp2p::swarm::DialError;

/// Why a peer cannot be reached, the most telling first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what each is")]
pub enum Trouble {
    #[error("it is blocked, or was dropped for sending bad messages")]
    Denied,
    #[error("another daemon answers at its last address")]
    Stranger,
    #[error("its computer answers, but no daemon listens there")]
    Refused,
    #[error("nothing answers at its addresses")]
    Silent,
    #[error("no address is known for it")]
    Nowhere,
}

impl Trouble {
    pub(crate) fn of(error: &DialError) -> Self {
        match error {
            DialError::Denied { .. } => Self::Denied,
            DialError::WrongPeerId { .. } | DialError::LocalPeerId { .. } => Self::Stranger,
            // Each layer of the transport wraps the error, and not all of them give their source.
            DialError::Transport(tries) if format!("{tries:?}").contains("ConnectionRefused") => {
                Self::Refused
            }
            _ => Self::Silent,
        }
    }
}
