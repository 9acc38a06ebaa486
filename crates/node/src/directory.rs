//! How a game's daemons tell each other where they are: tickets at first, and then directories.

use benben_protocol::mailbox::RelayUrl;
use benben_protocol::wire::{Directory, Listing, Request};
use benben_protocol::{Access, Blob, Contact, GameId, PlayerKey, Ticket, address};
use benben_rules::Seat;

use crate::Priority;
use crate::game::Game;
use crate::outbox::Outbox;
use crate::own_addresses::OwnAddresses;
use crate::peers::{Interest, Peers, Role};
use crate::requests::RequestKind;

/// These keep a ticket short enough to paste.
const OWN_ADDRESSES: usize = 6;
const HUB_ADDRESSES: usize = 3;

/// All the addresses that the node knows.
#[derive(Clone, Copy)]
pub(crate) struct AddressBook<'a> {
    pub(crate) me: PlayerKey,
    pub(crate) own: &'a OwnAddresses,
    pub(crate) peers: &'a Peers,
}

impl AddressBook<'_> {
    pub(crate) fn ticket(self, game: &Game, access: Access) -> Ticket {
        let issuer = self.contact(self.me, OWN_ADDRESSES);
        let mut ticket = Ticket { game: game.id(), access, issuer, hubs: self.hubs(game) };
        RelayUrl::add_to(&mut ticket, game.mail().ticket_relays.iter().cloned());
        ticket
    }

    /// The ticket to a game that has the same host, hubs and relays as one that is held.
    pub(crate) fn ticket_beside(self, held: &Game, game: GameId, access: Access) -> Ticket {
        let issuer = self.contact(held.ledger().host(), OWN_ADDRESSES);
        let mut ticket = Ticket { game, access, issuer, hubs: self.hubs(held) };
        RelayUrl::add_to(&mut ticket, held.meta().roster.own_relays().iter().cloned());
        ticket
    }

    /// A game as a challenge shows it, ticket included.
    pub(crate) fn listing(self, game: &Game) -> Listing {
        let (ledger, plan) = (game.ledger(), game.table().seating_plan());
        let offer = ledger.offer();
        let is_free = |seat: &Seat| {
            plan.get(seat.index()).is_none_or(Option::is_none) && !offer.kept_for.contains_key(seat)
        };
        Listing {
            id: game.id(),
            host: ledger.host(),
            name: offer.host.clone(),
            game: offer.game,
            players: offer.players,
            free: ledger.position().active().iter().filter(is_free).count() as u8,
            options: offer.options.clone().into_iter().collect(),
            clock: offer.clock,
            label: offer.label.clone(),
            follows: game.meta().follows,
            ticket: game.table().notes().access.map(|access| self.ticket(game, access)),
        }
    }

    /// A game as the lobby shows it, if it has a seat for anyone.
    pub(crate) fn lobby_listing(self, game: &Game) -> Option<Listing> {
        if !game.is_offered_here() {
            return None;
        }
        let mut listing = Listing { follows: None, ..self.listing(game) };
        if !game.ledger().offer().public {
            listing.ticket = None;
        }
        (listing.free > 0).then_some(listing)
    }

    pub(crate) fn directory(self, game: &Game) -> Option<Blob> {
        let contacts = self.peers.wanted_for(Interest::Game(game.id()));
        let players = contacts.filter(|&(_, role)| role == Role::Player).map(|(key, _)| key);
        let members = players.chain([self.me]).map(|key| self.contact(key, address::PER_PEER));
        let directory = Directory { members: members.collect(), hubs: self.hubs(game) };
        Some(directory.wrap(game.table().channel()?, self.me))
    }

    pub(crate) fn send_directory(self, game: &Game, to: PlayerKey, by: Priority, out: &mut Outbox) {
        if let Some((topic, directory)) = game.topic().zip(self.directory(game)) {
            out.ask(
                to,
                RequestKind::Directory(game.id()),
                by,
                &Request::Directory(topic, directory),
            );
        }
    }

    fn hubs(self, game: &Game) -> Vec<Contact> {
        game.table().notes().hubs.iter().map(|&hub| self.contact(hub, HUB_ADDRESSES)).collect()
    }

    fn contact(self, key: PlayerKey, most: usize) -> Contact {
        let mut addresses =
            if key == self.me { self.own.direct(most) } else { self.peers.addresses(key) };
        addresses.truncate(most);
        Contact { key, addresses: address::to_blobs(&addresses) }
    }
}

/// A hub's word starts a clock, so neither a watcher nor a mere applicant may bring one.
pub(crate) fn may_bring_hubs(game: &Game, key: PlayerKey) -> bool {
    let ledger = game.ledger();
    game.contacts().contains_key(&key)
        && (key == ledger.host()
            || game.meta().ticket_issuer == Some(key)
            || game.has_hub(key)
            || ledger.offer().witnesses.contains(&key)
            || ledger.seated().any(|(_, player)| player.daemon == key))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::MemoryArchive;
    use crate::fixtures::{config, key, offered_game};

    #[test]
    fn the_lobby_never_gets_a_private_games_ticket() {
        let own = OwnAddresses::load(&mut MemoryArchive::default()).unwrap();
        let book = AddressBook { me: key(1), own: &own, peers: &Peers::new(key(1), &config()) };
        let game = offered_game();
        assert!(book.listing(&game).ticket.is_some());
        assert_eq!(book.lobby_listing(&game).map(|it| (it.free, it.ticket)), Some((1, None)));
    }
}
