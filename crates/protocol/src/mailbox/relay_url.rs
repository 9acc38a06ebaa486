//! Where a relay is, and how a ticket names it.

use std::fmt;
use std::str::FromStr;

use multiaddr::Multiaddr;
use serde::{Deserialize, Serialize};
use url::{Host, Url};

use crate::{Blob, Ticket, address};

/// The most relays that a ticket names.
pub const TICKET_RELAYS: usize = 4;
const URL_BYTES: usize = 120;

/// A `wss` or `ws` URL, in its one spelling.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct RelayUrl(String);

/// Why text is not a [`RelayUrl`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say what each is")]
pub enum RelayUrlError {
    #[error("a relay's address looks like wss://relay.example.org")]
    NotWebSocket,
    #[error("a relay's address goes into tickets, so it may have no password, query or fragment")]
    HasSecrets,
    #[error("a relay's address may have at most {URL_BYTES} characters")]
    TooLong,
}

impl RelayUrl {
    /// The URL.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether it may be called on another's word. A name must still be checked after its lookup.
    pub fn looks_public(&self) -> bool {
        let Ok(url) = Url::parse(&self.0) else { return false };
        let is_public = match url.host() {
            Some(Host::Domain(name)) => {
                name.rsplit('.').find(|it| !it.is_empty()) != Some("localhost")
            }
            Some(Host::Ipv4(ip)) => address::is_public(&Multiaddr::from(ip)),
            Some(Host::Ipv6(ip)) => address::is_public(&Multiaddr::from(ip)),
            None => false,
        };
        is_public && url.scheme() == "wss"
    }

    /// The relays that a ticket names.
    pub fn all_in(ticket: &Ticket) -> Vec<Self> {
        let texts = ticket.issuer.addresses.iter().filter_map(|blob| str::from_utf8(&blob.0).ok());
        texts.filter_map(|text| text.parse().ok()).take(TICKET_RELAYS).collect()
    }

    /// Names relays in a ticket. They ride among its issuer's addresses, and release 1 skips them
    /// because no multiaddr starts with a `w`.
    pub fn add_to(ticket: &mut Ticket, relays: impl IntoIterator<Item = Self>) {
        let blobs = relays.into_iter().take(TICKET_RELAYS).map(|url| Blob(url.0.into_bytes()));
        ticket.issuer.addresses.extend(blobs);
    }
}

impl FromStr for RelayUrl {
    type Err = RelayUrlError;

    fn from_str(text: &str) -> Result<Self, RelayUrlError> {
        let url = Url::parse(text.trim()).map_err(|_| RelayUrlError::NotWebSocket)?;
        if !matches!(url.scheme(), "wss" | "ws") {
            return Err(RelayUrlError::NotWebSocket);
        }
        let has_login = !url.username().is_empty() || url.password().is_some();
        if has_login || url.query().is_some() || url.fragment().is_some() {
            return Err(RelayUrlError::HasSecrets);
        }
        let spelling =
            if url.path() == "/" { url.as_str().trim_end_matches('/') } else { url.as_str() };
        if spelling.len() > URL_BYTES {
            return Err(RelayUrlError::TooLong);
        }
        Ok(Self(spelling.to_owned()))
    }
}

impl TryFrom<String> for RelayUrl {
    type Error = RelayUrlError;

    fn try_from(text: String) -> Result<Self, RelayUrlError> {
        text.parse()
    }
}

impl From<RelayUrl> for String {
    fn from(url: RelayUrl) -> Self {
        url.0
    }
}

impl fmt::Display for RelayUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::entry::Secret;
    use crate::{Access, Contact, GameId, PlayerKey};

    fn url(text: &str) -> RelayUrl {
        text.parse().unwrap()
    }

    #[test]
    fn a_relay_has_one_spelling() {
        assert_eq!(url(" WSS://Relay.Example.org:443/\r\n").as_str(), "wss://relay.example.org");
        assert_eq!(url("wss://example.org/v2").as_str(), "wss://example.org/v2");
    }

    #[test]
    fn a_bad_address_says_what_is_wrong() {
        let parse = |text: &str| text.parse::<RelayUrl>();
        assert_eq!(parse("relay.example.org"), Err(RelayUrlError::NotWebSocket));
        assert_eq!(parse("https://example.org"), Err(RelayUrlError::NotWebSocket));
        assert_eq!(parse("wss://ann:pw@example.org"), Err(RelayUrlError::HasSecrets));
        assert_eq!(parse(&format!("wss://a.org/{}", "x".repeat(120))), Err(RelayUrlError::TooLong));
    }

    #[test]
    fn only_wss_at_a_public_host_looks_public() {
        assert!(url("wss://relay.example.org").looks_public());
        assert!(url("wss://203.0.113.9:7000").looks_public());
        for text in [
            "ws://relay.example.org",
            "wss://localhost",
            "wss://a.LOCALHOST.",
            "wss://127.0.0.1",
            "wss://0x7f.1",
            "wss://192.168.1.1",
            "wss://[::ffff:10.0.0.1]",
        ] {
            assert!(!url(text).looks_public(), "{text}");
        }
    }

    #[test]
    fn a_ticket_carries_four_relays_that_are_no_multiaddrs() {
        let direct: Multiaddr = "/ip4/203.0.113.9/tcp/1".parse().unwrap();
        let mut ticket = Ticket {
            game: GameId([1; 32]),
            access: Access::Player(Secret([2; 32])),
            issuer: Contact { key: PlayerKey([3; 32]), addresses: vec![Blob(direct.to_vec())] },
            hubs: Vec::new(),
        };
        let relays = Vec::from_iter((0..5).map(|n| url(&format!("wss://r{n}.example.org"))));
        RelayUrl::add_to(&mut ticket, relays.clone());
        let ticket: Ticket = ticket.to_string().parse().unwrap();
        assert_eq!(RelayUrl::all_in(&ticket), relays[..4]);
        assert_eq!(address::from_blobs(&ticket.issuer.addresses), [direct]);
    }
}
