//! What a player's daemon and its guests say so that the guests find company.
//!
//! A note is a request of words with spaces between. The answer says nothing, and a note of a kind
//! that is not known is ignored.

use std::fmt::{self, Display};

use libp2p::request_response::{self, ProtocolSupport};
use libp2p::{Multiaddr, PeerId, StreamProtocol};

use crate::{address, requests};

pub(crate) const ANSWER: &[u8] = b"ok";
/// Room for a roster for each of a full house of guests, which all come back after a restart.
const NOTES_AT_ONCE: usize = 96;

pub(crate) fn behaviour() -> requests::Behaviour {
    let protocol = (StreamProtocol::new("/benben/guests/1"), ProtocolSupport::Full);
    let config = request_response::Config::default().with_max_concurrent_streams(NOTES_AT_ONCE);
    requests::Behaviour::new([protocol], config)
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Note {
    /// To a guest: all the guests that can be reached here. Notes can overtake each other, so the
    /// highest `serial` stands.
    Roster { serial: u64, guests: Vec<PeerId> },
    /// From a guest: it wants a daemon, which may be at these addresses.
    Seek(PeerId, Vec<Multiaddr>),
    /// To that daemon: this guest wants it, and can be dialled through the sender.
    Call(PeerId),
}

impl Note {
    pub(crate) fn read(bytes: &[u8]) -> Option<Self> {
        let mut words = str::from_utf8(bytes).ok()?.split(' ');
        let (kind, first) = (words.next()?, words.next()?);
        Some(match kind {
            "roster" => Self::Roster {
                serial: first.parse().ok()?,
                guests: words.flat_map(str::parse).collect(),
            },
            "seek" => {
                let addresses = words.take(address::PER_PEER).flat_map(str::parse);
                Self::Seek(first.parse().ok()?, addresses.collect())
            }
            "call" => Self::Call(first.parse().ok()?),
            _ => return None,
        })
    }
}

impl Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Roster { serial, guests } => {
                write!(f, "roster {serial}")?;
                guests.iter().try_for_each(|guest| write!(f, " {guest}"))
            }
            Self::Seek(peer, addresses) => {
                write!(f, "seek {peer}")?;
                addresses.iter().try_for_each(|address| write!(f, " {address}"))
            }
            Self::Call(guest) => write!(f, "call {guest}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PEER: &str = "12D3KooWK99VoVxNE7XzyBwXEzW7xhK7Gpv85r9F3V3fyKSUKPH5";

    #[test]
    fn the_first_version_of_each_note_reads_and_writes_the_same() {
        let peer = PEER.parse().unwrap();
        let address = "/ip4/192.168.1.2/tcp/7".parse().unwrap();
        for (text, note) in [
            (format!("roster 7 {PEER}"), Note::Roster { serial: 7, guests: vec![peer] }),
            (format!("seek {PEER} /ip4/192.168.1.2/tcp/7"), Note::Seek(peer, vec![address])),
            (format!("call {PEER}"), Note::Call(peer)),
        ] {
            assert_eq!(note.to_string(), text);
            assert_eq!(Note::read(text.as_bytes()), Some(note));
        }
    }

    #[test]
    fn what_is_not_understood_is_ignored() {
        for bytes in [&b""[..], b"call", b"call me", b"roster -1", b"dance 1", b"\xff \xff"] {
            assert_eq!(Note::read(bytes), None);
        }
    }
}
