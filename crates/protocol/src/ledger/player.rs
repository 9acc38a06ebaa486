//! Someone who has asked for a seat.

use benben_rules::Seat;

use super::Invalid;
use super::terms::Terms;
use crate::entry::{Commitment, Join, Verified};
use crate::{EntryId, Name, PlayerKey, Word, access};

/// The author of a valid join.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Player {
    /// The key that signs their entries.
    pub key: PlayerKey,
    /// What they call themselves.
    pub name: Name,
    /// The level, if they are a bot.
    pub bot: Option<Word>,
    /// The daemon that plays for them. For a bot or a guest it has another key.
    pub daemon: PlayerKey,
    /// The seat that they asked for.
    pub wish: Option<Seat>,
    /// Whether they hold a player's ticket.
    pub has_pass: bool,
    /// Their join.
    pub join: EntryId,
    pub(crate) commitment: Commitment,
}

impl Player {
    pub(super) fn new(terms: &Terms, entry: &Verified, join: &Join) -> Result<Self, Invalid> {
        let message = access::pass_message(terms.id(), entry.author);
        if join.pass.is_some_and(|pass| !terms.offer.door.signed(&message, &pass)) {
            return Err(Invalid::BadPass);
        }
        Ok(Self {
            key: entry.author,
            name: join.name.clone(),
            bot: join.bot,
            daemon: join.agent.unwrap_or(entry.author),
            wish: join.wish,
            has_pass: join.pass.is_some(),
            join: entry.id(),
            commitment: join.commitment,
        })
    }
}
