//! Dropping peers for what they have sent.

use benben_protocol::table::Offence;
use benben_protocol::{GameId, Millis, PlayerKey, printable};

use crate::barrier::Scope;
use crate::contacts::Contacts;
use crate::outbox::Outbox;
use crate::{NetworkCommand, Severity};

/// Watchers share one quota for chat, so an honest one can be caught in a flood.
const FLOOD_BAN: Millis = Millis::seconds(60);
const OFFENCE_BAN: Millis = Millis::seconds(600);

#[derive(Debug, Default)]
pub(crate) struct Bans {
    count: u64,
}

impl Bans {
    /// How many peers have been dropped since the start.
    pub(crate) fn count(&self) -> u64 {
        self.count
    }

    /// Drops a peer for a while, and gives the words for that.
    pub(crate) fn ban(
        &mut self,
        (id, peer): (GameId, PlayerKey),
        offence: &Offence,
        contacts: &Contacts,
        out: &mut Outbox,
    ) -> String {
        let message = format!("#{} was dropped for sending {offence}.", peer.fingerprint());
        let message = printable(&message).to_string();
        out.log(Severity::Warning, format!("game {}: {message}", id.short()));
        self.count += 1;
        // A ban with an end would take the place of a block, which has none.
        if !contacts.is_blocked(peer) {
            let time = if *offence == Offence::Flood { FLOOD_BAN } else { OFFENCE_BAN };
            out.send(Scope::Nothing, NetworkCommand::Ban(peer, Some(time)));
        }
        message
    }
}

#[cfg(test)]
mod tests {
    use benben_protocol::Name;

    use super::*;
    use crate::fixtures::{key, sent};
    use crate::schema::SavedFriend;

    #[test]
    fn a_flood_earns_the_shorter_ban_and_a_block_is_left_as_it_is() {
        let (mut bans, mut contacts, mut out): (Bans, Contacts, Outbox) = Default::default();
        let blocked = SavedFriend { key: key(3), name: Name::lossy("Cy"), blocked: true };
        contacts.set(blocked, &mut Outbox::default());
        for (peer, offence) in [(1, Offence::Flood), (2, Offence::Garbled), (3, Offence::Garbled)] {
            bans.ban((GameId([0; 32]), key(peer)), &offence, &contacts, &mut out);
        }
        assert!(matches!(
            sent(&mut out)[..],
            [NetworkCommand::Ban(_, Some(FLOOD_BAN)), NetworkCommand::Ban(_, Some(OFFENCE_BAN))]
        ));
        assert_eq!(bans.count(), 3);
    }
}
