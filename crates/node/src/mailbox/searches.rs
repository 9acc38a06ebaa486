//! Looking on a ticket's relays for a game that is not held yet.

use std::collections::BTreeMap;

use benben_protocol::entry::Verified;
use benben_protocol::mailbox::{MailAddress, PostingKey, RelayUrl};
use benben_protocol::{GameId, Identity, Ticket};

use super::folder::{Folder, Keeper};
use super::inbox::Inbox;
use super::relays::{FolderId, Placement, Relays};

#[derive(Debug, Default)]
pub(super) struct Searches(BTreeMap<GameId, Inbox>);

impl Searches {
    pub(super) fn contains(&self, id: GameId) -> bool {
        self.0.contains_key(&id)
    }

    pub(super) fn begin(&mut self, me: &Identity, ticket: &Ticket, relays: &mut Relays) {
        let (id, named) = (ticket.game, RelayUrl::all_in(ticket));
        if !named.is_empty() {
            let address = MailAddress::of_game(id, ticket.access);
            let folder = Folder::new(address, Some(PostingKey::for_game(me, id)));
            relays.add(FolderId::Game(id), folder, Placement { wanted: named.len(), named });
            self.0.insert(id, Inbox::new(id));
        }
    }

    /// Gives the offer once one relay has been read to the end, so that nobody asks for a seat in
    /// a game that is known to have started.
    pub(super) fn review(&mut self, id: GameId, relays: &mut Relays) -> Option<Verified> {
        let (inbox, folder) = (self.0.get_mut(&id)?, FolderId::Game(id));
        inbox.add(relays.folder(folder)?.take_arrived(), |_| false);
        inbox.trim();
        let authors = inbox.hellos().map(|hello| (hello.greeting.author, Keeper::Member));
        relays.set_authors(folder, authors.collect());
        if relays.is_read_anywhere(folder) { inbox.offer().cloned() } else { None }
    }

    /// Ends a search, and gives what it has found. Its folder stays.
    pub(super) fn end(&mut self, id: GameId) -> Option<Inbox> {
        self.0.remove(&id)
    }

    pub(super) fn end_all(&mut self, relays: &mut Relays) {
        std::mem::take(&mut self.0).into_keys().for_each(|id| relays.remove(FolderId::Game(id)));
    }
}
