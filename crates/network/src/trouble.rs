//! Why a dial has failed.

use std::error::Error;
use std::io;

use libp2p::TransportError;
use libp2p::swarm::DialError;

use crate::{Trouble, system};

/// What says most about a peer comes first.
const BY_WEIGHT: [Trouble; 6] = [
    Trouble::Denied,
    Trouble::Foreign,
    Trouble::Stranger,
    Trouble::Refused,
    Trouble::Unresolved,
    Trouble::Silent,
];

pub(crate) fn of(error: &DialError) -> Trouble {
    match error {
        DialError::Denied { .. } => Trouble::Denied,
        DialError::WrongPeerId { .. } | DialError::LocalPeerId { .. } => Trouble::Stranger,
        DialError::Transport(tries) => {
            let troubles = tries.iter().filter_map(|(_, error)| match error {
                TransportError::Other(error) => known_cause(error),
                TransportError::MultiaddrNotSupported(_) => None,
            });
            most_telling(troubles).unwrap_or(Trouble::Silent)
        }
        _ => Trouble::Silent,
    }
}

pub(crate) fn most_telling(troubles: impl Iterator<Item = Trouble>) -> Option<Trouble> {
    troubles.min_by_key(|trouble| BY_WEIGHT.iter().take_while(|other| *other != trouble).count())
}

fn known_cause(error: &(dyn Error + 'static)) -> Option<Trouble> {
    match error.downcast_ref::<io::Error>() {
        Some(error) if error.kind() == io::ErrorKind::ConnectionRefused => Some(Trouble::Refused),
        // The `source` of an I/O error passes over the error that it wraps.
        Some(error) => known_cause(error.get_ref()?),
        None if system::is_unresolved(error) => Some(Trouble::Unresolved),
        None => known_cause(error.source()?),
    }
}
