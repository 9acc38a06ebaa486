//! The names of entries, games and gossip topics.

use crate::hex::hex_type;

hex_type! {
    /// The BLAKE3 hash of an entry's signed bytes.
    EntryId, 32
}

hex_type! {
    /// The id of a game's offer.
    GameId, 32
}

hex_type! {
    /// Where a game's messages are gossiped. It does not reveal the game's id or its key.
    Topic, 32
}

impl GameId {
    /// The first digits, which are enough to tell a player's games apart.
    pub fn short(&self) -> String {
        data_encoding::HEXLOWER.encode(&self.0[..4])
    }
}

impl From<GameId> for EntryId {
    fn from(game: GameId) -> Self {
        Self(game.0)
    }
}
