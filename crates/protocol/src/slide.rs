//! What the leader of a review has on their board. A slide is no entry: it is never stored, and is
//! no part of a record.

use serde::{Deserialize, Serialize};

use crate::sync::Message;
use crate::{
    Blob, Channel, GameId, Identity, Ledger, Malformed, Name, PlayerKey, Signature, Text, Word,
    codec,
};

/// The most moves that a slide can add to the game's own.
pub const MAX_TRIED: usize = 500;

/// A place in the review of a game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Showing {
    /// How many of the game's moves and departures are on the board.
    pub steps: u32,
    /// The moves that are tried from there.
    pub tried: Vec<Word>,
    /// What the leader says of it.
    pub comment: Option<Text>,
}

/// One signed state of a review. It is signed so that any of the game's daemons can pass it on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Slide {
    /// Who leads.
    pub leader: PlayerKey,
    /// Of one leader's slides, the highest stands.
    pub serial: u64,
    /// `None` ends the review.
    pub showing: Option<Showing>,
    signature: Signature,
}

impl Slide {
    /// Signs a slide of a game.
    pub fn sign(me: &Identity, game: GameId, serial: u64, showing: Option<Showing>) -> Self {
        let signature = me.sign(&message(game, serial, showing.as_ref()));
        Self { leader: me.key(), serial, showing, signature }
    }

    /// Whether its leader signed it for this game, and within the bounds.
    pub fn is_sound(&self, game: GameId) -> bool {
        let showing = self.showing.as_ref();
        showing.is_none_or(|showing| showing.tried.len() <= MAX_TRIED)
            && self.leader.signed(&message(game, self.serial, showing), &self.signature)
    }

    /// The slide as `sender` sends it.
    pub fn wrap(&self, channel: &Channel, sender: PlayerKey) -> Blob {
        Blob(channel.wrap(sender, &Message::Slide(Box::new(self.clone()))))
    }

    /// Reads what `sender` sent. It has yet to be found [sound](Self::is_sound).
    pub fn unwrap(channel: &Channel, sender: PlayerKey, bytes: &Blob) -> Result<Self, Malformed> {
        match channel.unwrap(sender, &bytes.0)? {
            Message::Slide(slide) => Ok(*slide),
            _ => Err(Malformed),
        }
    }
}

fn message(game: GameId, serial: u64, showing: Option<&Showing>) -> Vec<u8> {
    [&b"benben/slide/1\0"[..], &game.0, &codec::encode(&(serial, showing))].concat()
}

/// What to call a key that may lead a review of a game: its host's, a player's or a witness's.
pub fn leader_name(ledger: &Ledger, key: PlayerKey) -> Option<Name> {
    let offer = ledger.offer();
    // A bot or a guest at a keyboard has a key of its own, and leads nothing.
    let seated = ledger.seated().find(|(_, player)| player.key == key && player.daemon == key);
    match seated {
        Some((_, player)) => Some(player.name.clone()),
        None if key == ledger.host() => Some(offer.host.clone()),
        None => offer.witnesses.contains(&key).then(|| Name::lossy("A witness")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Access;
    use crate::entry::Secret;

    const GAME: GameId = GameId([3; 32]);

    fn slide(tried: usize) -> Slide {
        let tried = vec!["K4".parse().unwrap(); tried];
        let showing = Showing { steps: 2, tried, comment: None };
        Slide::sign(&Identity::from_secret(&[1; 32]), GAME, 7, Some(showing))
    }

    #[test]
    fn the_signature_covers_the_game_and_every_field() {
        let other = Identity::from_secret(&[2; 32]).key();
        assert!(slide(1).is_sound(GAME));
        assert!(!slide(1).is_sound(GameId([4; 32])));
        assert!(!Slide { leader: other, ..slide(1) }.is_sound(GAME));
        assert!(!Slide { serial: 8, ..slide(1) }.is_sound(GAME));
        assert!(!Slide { showing: None, ..slide(1) }.is_sound(GAME));
    }

    #[test]
    fn a_line_has_a_bound() {
        assert!(slide(MAX_TRIED).is_sound(GAME) && !slide(MAX_TRIED + 1).is_sound(GAME));
    }

    #[test]
    fn only_a_tickets_holder_reads_it_and_only_as_its_senders() {
        let channel = |secret| Access::Watcher(Secret([secret; 32])).channel(GAME);
        let (sender, other) = (PlayerKey([5; 32]), PlayerKey([6; 32]));
        let sent = slide(1).wrap(&channel(1), sender);
        assert_eq!(Slide::unwrap(&channel(1), sender, &sent), Ok(slide(1)));
        assert_eq!(Slide::unwrap(&channel(1), other, &sent), Err(Malformed));
        assert_eq!(Slide::unwrap(&channel(2), sender, &sent), Err(Malformed));
    }
}
