//! Why a dial has failed.

use libp2p::swarm::DialError;

use crate::Trouble;

pub(crate) fn of(error: &DialError) -> Trouble {
    match error {
        DialError::Denied { .. } => Trouble::Denied,
        DialError::WrongPeerId { .. } | DialError::LocalPeerId { .. } => Trouble::Stranger,
        // Each layer of the transport wraps the error, and not all of them give their source.
        DialError::Transport(tries) if format!("{tries:?}").contains("ConnectionRefused") => {
            Trouble::Refused
        }
        _ => Trouble::Silent,
    }
}
