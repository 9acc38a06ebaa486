//! One game's letters: taking them in, and choosing what to post.

use std::collections::{BTreeMap, BTreeSet};

use benben_protocol::address::{self, Multiaddr};
use benben_protocol::entry::{Action, Body, Signed, Verified};
use benben_protocol::mailbox::{Greeting, Hello, Item, PartId, RelayUrl};
use benben_protocol::table::Table;
use benben_protocol::{EntryId, GameId, Identity, Ledger, Millis, Now, PlayerKey};

use super::folder::{Folder, Keeper};
use super::inbox::Inbox;
use super::relays::{FolderId, Relays};
use super::roster::{Roster, is_member};
use super::route::{Coverage, Load, Route};
use crate::game::Game;

/// How long another daemon that posts gets to put its own letters on every relay.
const COURTESY: Millis = Millis::seconds(30);
/// How long a hub may be out of reach before the others are told not to count on it.
const HUB_ABSENCE: Millis = Millis::seconds(3);
const HELLO_ADDRESSES: usize = 4;

/// What a review needs to know besides the game.
pub(super) struct Context<'a> {
    pub(super) me: &'a Identity,
    pub(super) addresses: &'a [Multiaddr],
    pub(super) now: Now,
}

#[derive(Debug)]
pub(super) struct GameMail {
    id: GameId,
    inbox: Inbox,
    route: Route,
    /// The parts of what has been put in the folder.
    entries: BTreeMap<EntryId, Vec<PartId>>,
    hellos: BTreeMap<PlayerKey, (u64, Vec<PartId>)>,
    /// The parts of this daemon's own entries that no relay has been seen to hold.
    unconfirmed: Vec<PartId>,
    last_move: Option<EntryId>,
    /// What this run last had to say. Another computer with the same key does not change it, so
    /// two such never outbid each other for ever.
    said: Option<Greeting>,
    /// Since when no hub has been heard from.
    hubless_since: Option<Millis>,
    hub_deadline: Option<Millis>,
    is_hurried: bool,
    /// Whether every relay has had its chance since the start, or since the computer woke.
    has_read: bool,
    /// Whether libp2p has brought word from all who post, so that relays can add nothing.
    is_direct: bool,
}

impl GameMail {
    pub(super) fn new(id: GameId, inbox: Inbox, now: Millis) -> Self {
        Self {
            id,
            inbox,
            route: Route::new(now),
            entries: BTreeMap::new(),
            hellos: BTreeMap::new(),
            unconfirmed: Vec::new(),
            last_move: None,
            said: None,
            hubless_since: None,
            hub_deadline: None,
            is_hurried: false,
            has_read: false,
            is_direct: false,
        }
    }

    pub(super) fn next_wake(&self) -> Option<Millis> {
        self.route.deadline().into_iter().chain(self.hub_deadline).min()
    }

    /// Whether something that was signed here is not known to have left.
    pub(super) fn is_owing(&self) -> bool {
        self.is_deciding() || !self.unconfirmed.is_empty()
    }

    /// Whether it waits to see if libp2p delivers.
    pub(super) fn is_deciding(&self) -> bool {
        self.route.deadline().is_some()
    }

    /// Whether there is nothing more to be learnt by waiting for the relays.
    pub(super) fn is_current(&self, relays: &Relays) -> bool {
        let is_read = relays.is_read_anywhere(self.folder()) || relays.is_read(self.folder());
        self.is_direct || (self.has_read && is_read)
    }

    /// A person is waiting, so if nothing else reaches the others the relays are called again.
    pub(super) fn nudge(&self, relays: &mut Relays, now: Millis) {
        if !self.is_direct && !relays.is_read_anywhere(self.folder()) {
            relays.nudge(now, self.folder());
        }
    }

    pub(super) fn handle_wake(&mut self) {
        self.has_read = false;
    }

    pub(super) fn hurry(&mut self) {
        self.is_hurried = true;
        self.route.hurry();
    }

    pub(super) fn offer_parts(&self) -> &[PartId] {
        self.entries.get(&self.id.into()).map_or(&[], Vec::as_slice)
    }

    /// The relays that hold this daemon's last move.
    pub(super) fn holders(&self, relays: &Relays) -> Vec<RelayUrl> {
        let parts = self.last_move.and_then(|id| self.entries.get(&id));
        relays.holders(self.folder(), parts.map_or(&[], Vec::as_slice))
    }

    /// Takes in what has come, and has what is due posted. It gives the hellos that were news.
    pub(super) fn review(
        &mut self,
        game: &mut Game,
        relays: &mut Relays,
        at: &Context,
    ) -> Vec<Hello> {
        let news = self.take_in(game, relays, at);
        self.review_relays(game, relays);
        self.has_read |= relays.is_read(self.folder());
        let table = game.table();
        let is_heard = |reader| ways(table, reader).any(|peer| table.has_heard_from(peer));
        self.is_direct =
            table.has_caught_up() && readers(&game.meta().roster, at.me.key()).all(is_heard);
        if game.meta().roster.has_relays() {
            self.release_withheld(game, relays, at.me.key());
            self.review_own_hello(game, relays, at);
            if let Some(folder) = relays.folder(self.folder()) {
                self.put_hellos(game, folder, at);
                self.put_entries(game, folder, at);
            }
            let folder = self.folder();
            self.unconfirmed.retain(|&part| relays.holders(folder, &[part]).is_empty());
        }
        news
    }

    fn folder(&self) -> FolderId {
        FolderId::Game(self.id)
    }

    fn take_in(&mut self, game: &mut Game, relays: &mut Relays, at: &Context) -> Vec<Hello> {
        let arrived = relays.folder(self.folder()).map(Folder::take_arrived).unwrap_or_default();
        self.inbox.add(arrived, |id| game.ledger().holds(id));
        // The joins go first, since they decide whose hellos have a place.
        self.inbox.deliver(game.table_mut(), at.now);
        let mut news = Vec::new();
        for hello in self.inbox.take_hellos() {
            let involved = involved(game.table(), at.me.key());
            if game.meta().roster.wants(&hello, &involved) {
                game.meta_mut().roster.add(hello.clone(), &involved);
                news.push(hello);
            }
        }
        let keeper = |daemon| {
            if is_member(game.ledger(), daemon) { Keeper::Member } else { Keeper::Anyone }
        };
        let authors = game.meta().roster.hellos().map(|it| (it.greeting.author, keeper(it.daemon)));
        relays.set_authors(self.folder(), authors.collect());
        news
    }

    /// Makes a stand-in one of the game's relays once it holds the offer.
    fn review_relays(&self, game: &mut Game, relays: &mut Relays) {
        let named = game.meta().roster.placement(game.ledger()).named;
        let mut roster = None::<Roster>;
        if !game.meta().roster.has_relays() && !named.is_empty() {
            roster.get_or_insert_with(|| game.meta().roster.clone()).learn(&named);
        }
        for url in relays.holders(self.folder(), self.offer_parts()) {
            if !named.contains(&url) {
                let roster = roster.get_or_insert_with(|| game.meta().roster.clone());
                roster.adopt(&url, |url| relays.is_working(url));
            }
        }
        if let Some(roster) = roster.filter(|roster| *roster != game.meta().roster) {
            game.meta_mut().roster = roster;
        }
        relays.place(self.folder(), game.meta().roster.placement(game.ledger()));
    }

    /// In a game that relays carry, no peer may ever answer. If another computer with this key had
    /// moved out of touch too, it would have posted, so a whole reading is the best word there is.
    /// A home in doubt is not freed by it.
    fn release_withheld(&self, game: &mut Game, relays: &Relays, me: PlayerKey) {
        if game.table().is_withholding()
            && game.table().may_sign().is_ok()
            && readers(&game.meta().roster, me).next().is_some()
            && relays.is_read(self.folder())
            && relays.is_read_anywhere(self.folder())
        {
            game.table_mut().release_withheld();
        }
    }

    fn review_own_hello(&mut self, game: &mut Game, relays: &mut Relays, at: &Context) {
        let known = game.meta().roster.hello(at.me.key());
        let is_at_hub = self.is_at_hub(game.table(), known, at.now.steady);
        // By the end of a reading the addresses have settled, and the last serial is known.
        if !relays.is_read_anywhere(self.folder()) {
            return;
        }
        let Some(author) = relays.folder(self.folder()).map(|it| it.own_author()) else { return };
        let public = at.addresses.iter().filter(|own| address::is_public(own));
        let mut addresses =
            address::to_blobs(&Vec::from_iter(public.take(HELLO_ADDRESSES).cloned()));
        if let Some(known) = known
            && addresses.is_empty()
        {
            addresses.clone_from(&known.greeting.addresses);
        }
        let relays = game.meta().roster.own_relays().to_vec();
        let greeting = Greeting { author, addresses, relays, is_at_hub };
        let is_said = self.said.replace(greeting.clone()).as_ref() == Some(&greeting);
        if !is_said && known.is_none_or(|known| known.greeting != greeting) {
            let serial = known.map_or(0, |known| known.serial.saturating_add(1));
            let hello = Hello::sign(at.me, self.id, serial, greeting);
            let involved = involved(game.table(), at.me.key());
            game.meta_mut().roster.add(hello, &involved);
        }
    }

    fn is_at_hub(&mut self, table: &Table, known: Option<&Hello>, now: Millis) -> bool {
        self.hub_deadline = None;
        if table.notes().hubs.iter().any(|&hub| table.has_heard_from(hub)) {
            self.hubless_since = None;
            return true;
        }
        let deadline = *self.hubless_since.get_or_insert(now) + HUB_ABSENCE;
        let was_at_hub = known.is_some_and(|hello| hello.greeting.is_at_hub);
        if was_at_hub && now < deadline && !self.is_hurried {
            self.hub_deadline = Some(deadline);
        }
        self.hub_deadline.is_some()
    }

    /// The members' hellos are repaired too, since without one its letters cannot be found.
    fn put_hellos(&mut self, game: &Game, folder: &mut Folder, at: &Context) {
        let is_first = self.hellos.is_empty();
        for hello in game.meta().roster.hellos() {
            let is_own = hello.daemon == at.me.key();
            let put = self.hellos.get(&hello.daemon);
            if put.is_some_and(|(serial, _)| *serial == hello.serial)
                || !(is_own || is_member(game.ledger(), hello.daemon))
            {
                continue;
            }
            folder.remove(put.map_or(&[], |(_, parts)| parts));
            let delay = if is_own || is_first || self.is_hurried { Millis::ZERO } else { COURTESY };
            let parts =
                folder.put(&Item::Hello(hello.clone()), Keeper::Anyone, at.now.steady + delay);
            self.hellos.insert(hello.daemon, (hello.serial, parts));
        }
    }

    fn put_entries(&mut self, game: &Game, folder: &mut Folder, at: &Context) {
        let (table, ledger, roster) = (game.table(), game.ledger(), &game.meta().roster);
        let (me, now) = (at.me.key(), at.now.steady);
        if let Some(offer) = ledger.entries().next()
            && self.entries.is_empty()
        {
            self.put(folder, offer, now);
        }
        // Until the start, whoever holds the ticket is a reader that nothing has reached.
        let is_open = ledger.start().is_none();
        if is_open {
            self.route.hurry();
        }
        let coverage = readers(roster, me).map(|hello| coverage(table, hello));
        let coverage = coverage.chain(is_open.then_some(Coverage::None)).min();
        let coverage = coverage.unwrap_or(Coverage::Acknowledged);
        if coverage == Coverage::Acknowledged {
            self.unconfirmed.clear();
        }
        let load = Load { entries: ledger.entries().len(), readers: readers(roster, me).count() };
        if table.is_withholding() {
            self.route.suspend();
        } else if self.route.decide(now, load, coverage) {
            self.put_all(game, folder, at);
        }
    }

    /// Puts the whole game, so that a relay can serve a watcher, or a home that was restored.
    fn put_all(&mut self, game: &Game, folder: &mut Folder, at: &Context) {
        let (table, ledger, roster) = (game.table(), game.ledger(), &game.meta().roster);
        let (me, now) = (at.me.key(), at.now.steady);
        for (_, parts) in self.entries.extract_if(.., |&id, _| !ledger.holds(id)) {
            folder.remove(&parts);
            self.unconfirmed.retain(|part| !parts.contains(part));
        }
        let is_urgent = self.entries.len() == 1 || self.is_hurried;
        for entry in ledger.entries() {
            if self.entries.contains_key(&entry.id()) {
                continue;
            }
            if table.is_local(entry.author) {
                let parts = self.put(folder, entry, now);
                self.unconfirmed.extend(parts);
                if matches!(&entry.body, Body::Link(link) if matches!(link.action, Action::Move(..)))
                {
                    self.last_move = Some(entry.id());
                }
            } else if is_member(ledger, me) {
                // Somebody must post for a player who does not, such as one on release 1.
                let is_posted = roster.hello(daemon_of(ledger, entry.author)).is_some();
                self.put(folder, entry, if is_posted && !is_urgent { now + COURTESY } else { now });
            }
        }
    }

    fn put(&mut self, folder: &mut Folder, entry: &Verified, due: Millis) -> Vec<PartId> {
        let is_for_newcomers = matches!(entry.body, Body::Offer(_) | Body::Join(_));
        let keeper = if is_for_newcomers { Keeper::Anyone } else { Keeper::Member };
        let parts = folder.put(&Item::Entry(Signed::clone(entry)), keeper, due);
        self.entries.insert(entry.id(), parts.clone());
        parts
    }
}

/// The hellos of the other daemons that read the game's letters.
pub(super) fn readers(roster: &Roster, me: PlayerKey) -> impl Iterator<Item = &Hello> {
    roster.hellos().filter(move |hello| hello.daemon != me)
}

fn involved(table: &Table, me: PlayerKey) -> BTreeSet<PlayerKey> {
    let mut involved = table.members();
    involved.extend([me, table.ledger().host()]);
    involved
}

fn daemon_of(ledger: &Ledger, author: PlayerKey) -> PlayerKey {
    let mut players = ledger.seated().map(|(_, player)| player).chain(ledger.applicants());
    players.find(|player| player.key == author).map_or(author, |player| player.daemon)
}

/// The connected peers through which a reader is reached: itself, and the hubs that it uses.
fn ways(table: &Table, reader: &Hello) -> impl Iterator<Item = PlayerKey> {
    let is_their_hub = |peer| reader.greeting.is_at_hub && table.notes().hubs.contains(&peer);
    table.peers().filter(move |&peer| peer == reader.daemon || is_their_hub(peer))
}

fn coverage(table: &Table, reader: &Hello) -> Coverage {
    let coverage = |peer| {
        if table.is_in_step_with(peer) { Coverage::Acknowledged } else { Coverage::Connected }
    };
    ways(table, reader).map(coverage).max().unwrap_or(Coverage::None)
}
