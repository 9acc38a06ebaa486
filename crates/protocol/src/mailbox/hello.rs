//! How a daemon tells a game's other daemons where its letters are.

use serde::{Deserialize, Serialize};

use super::{Author, RelayUrl};
use crate::{Blob, GameId, Identity, PlayerKey, Signature, address, codec};

const TAG: &[u8] = b"benben/hello/1\0";
/// The most relays that a hello names.
pub const HELLO_RELAYS: usize = 8;

/// What a daemon says of itself.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Greeting {
    /// The key under which it posts.
    pub author: Author,
    /// Its public multiaddrs.
    pub addresses: Vec<Blob>,
    /// The relays that it reads.
    pub relays: Vec<RelayUrl>,
    /// Whether it reaches a hub of the game, and so needs no letter that a hub holds.
    pub is_at_hub: bool,
}

/// A [`Greeting`] that its daemon has signed for one game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hello {
    /// Who signed it.
    pub daemon: PlayerKey,
    /// Counts that daemon's hellos. The highest stands.
    pub serial: u64,
    /// What it says.
    pub greeting: Greeting,
    signature: Signature,
}

fn message(game: GameId, daemon: PlayerKey, serial: u64, greeting: &Greeting) -> Vec<u8> {
    [TAG, &codec::encode(&(game, daemon, serial, greeting))].concat()
}

impl Hello {
    /// Signs a greeting.
    pub fn sign(me: &Identity, game: GameId, serial: u64, greeting: Greeting) -> Self {
        let signature = me.sign(&message(game, me.key(), serial, &greeting));
        Self { daemon: me.key(), serial, greeting, signature }
    }

    /// Whether it is within its bounds, and its daemon signed it for this game.
    pub fn is_sound(&self, game: GameId) -> bool {
        let Self { daemon, serial, greeting, signature } = self;
        greeting.relays.len() <= HELLO_RELAYS
            && address::from_blobs(&greeting.addresses).len() == greeting.addresses.len()
            && daemon.signed(&message(game, *daemon, *serial, greeting), signature)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hello_holds_for_one_game_and_as_it_was_signed() {
        let (me, game) = (Identity::from_secret(&[1; 32]), GameId([2; 32]));
        let greeting = Greeting {
            author: Author([3; 32]),
            addresses: Vec::new(),
            relays: Vec::new(),
            is_at_hub: false,
        };
        let hello = Hello::sign(&me, game, 1, greeting.clone());
        assert!(hello.is_sound(game));
        assert!(!hello.is_sound(GameId([4; 32])));
        assert!(!Hello { serial: 2, ..hello }.is_sound(game));
        let relays = vec!["wss://relay.example.org".parse().unwrap(); HELLO_RELAYS + 1];
        assert!(!Hello::sign(&me, game, 1, Greeting { relays, ..greeting }).is_sound(game));
    }
}
