//! A host's notices: bytes that travel as team chat for nobody. Every release keeps such an entry
//! and passes it on, and none shows it or writes it into a record.

use super::{Refused, Table};
use crate::entry::{Body, Chat, Speech};
use crate::{Blob, Now};

impl Table {
    /// As the host, signs a notice.
    #[doc(hidden)]
    pub fn post_notice(&mut self, now: Now, number: u32, bytes: Vec<u8>) -> Result<(), Refused> {
        self.now = now;
        if !self.is_host() {
            return Err(Refused::NotHost);
        }
        let (host, name) = (self.ledger.host(), self.ledger.offer().host.clone());
        let speech = Speech::Team { keys: Default::default(), text: Blob(bytes) };
        let body = Body::Chat(Box::new(Chat { ply: 0, number, name, speech }));
        if self.ledger.is_beyond_quota(host, &body) {
            return Err(Refused::ChatFull);
        }
        self.act(host, body)
    }

    /// The host's notices, in the order of their numbers.
    #[doc(hidden)]
    pub fn notices(&self) -> impl Iterator<Item = (u32, &[u8])> {
        self.ledger.chat().into_iter().filter_map(|(entry, chat)| match &chat.speech {
            Speech::Team { keys, text }
                if keys.is_empty() && entry.author == self.ledger.host() =>
            {
                Some((chat.number, &text.0[..]))
            }
            _ => None,
        })
    }
}
