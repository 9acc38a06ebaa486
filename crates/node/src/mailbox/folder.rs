//! The letters at one address: what should be on its relays, and what each of them holds.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use benben_protocol::Millis;
use benben_protocol::mailbox::{
    Assembler, Author, Event, EventId, Item, LETTER_ROOM, MailAddress, Part, PartId, PostingKey,
    RelayUrl,
};

/// Parts that one reading of one relay takes in.
const MOST_PARTS: usize = 16_384;

/// Whose key a letter goes under, or came under. Whoever has the key can have the letter deleted,
/// so an item is safe only under a key that is at least as guarded as its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Keeper {
    /// Anybody who knows the address.
    Anyone,
    /// This daemon, or another that has a part in the game.
    Member,
}

#[derive(Debug)]
struct Parcel {
    part: Part,
    size: usize,
    keeper: Keeper,
    /// When it is worth a letter of its own. Until then it rides along in others.
    due: Millis,
    serial: u64,
}

/// One relay's copy of a folder.
#[derive(Debug, Default)]
struct Holdings {
    held: BTreeMap<PartId, Keeper>,
    /// The parcels that are neither held nor on their way.
    lacking: BTreeSet<PartId>,
    sent: BTreeMap<EventId, Vec<PartId>>,
    reading: BTreeSet<Author>,
    read: BTreeSet<Author>,
    /// What a reading has brought so far. It comes newest first, and is of use only as a whole.
    early: Vec<(Author, Part)>,
}

impl Holdings {
    fn holds(&self, id: PartId, parcel: &Parcel) -> bool {
        self.held.get(&id).is_some_and(|keeper| *keeper >= parcel.keeper)
    }

    fn find_lacking(&mut self, parcels: &BTreeMap<PartId, Parcel>) {
        let unheld = parcels.iter().filter(|(id, parcel)| !self.holds(**id, parcel));
        self.lacking = unheld.map(|(id, _)| *id).collect();
    }
}

#[derive(Debug)]
pub(super) struct Folder {
    address: MailAddress,
    own_key: PostingKey,
    authors: BTreeMap<Author, Keeper>,
    parcels: BTreeMap<PartId, Parcel>,
    parcels_made: u64,
    relays: BTreeMap<RelayUrl, Holdings>,
    assembler: Assembler,
    arrived: Vec<Item>,
}

impl Folder {
    /// A folder in which this daemon posts under a key of its own, or under the shared one alone.
    pub(super) fn new(address: MailAddress, own_key: Option<PostingKey>) -> Self {
        let mut folder = Self {
            own_key: own_key.unwrap_or_else(|| address.shared_key().clone()),
            address,
            authors: BTreeMap::new(),
            parcels: BTreeMap::new(),
            parcels_made: 0,
            relays: BTreeMap::new(),
            assembler: Assembler::default(),
            arrived: Vec::new(),
        };
        folder.set_authors([]);
        folder
    }

    pub(super) fn own_author(&self) -> Author {
        self.own_key.author()
    }

    pub(super) fn authors(&self) -> impl Iterator<Item = Author> {
        self.authors.keys().copied()
    }

    /// Sets whose letters are read, besides those under this daemon's key and the shared one.
    pub(super) fn set_authors(&mut self, others: impl IntoIterator<Item = (Author, Keeper)>) {
        self.authors = others.into_iter().collect();
        self.authors.insert(self.own_key.author(), Keeper::Member);
        self.authors.insert(self.address.shared_key().author(), Keeper::Anyone);
    }

    pub(super) fn relays(&self) -> impl Iterator<Item = &RelayUrl> {
        self.relays.keys()
    }

    pub(super) fn set_relays(&mut self, urls: &[RelayUrl]) {
        self.relays.retain(|url, _| urls.contains(url));
        for url in urls {
            if !self.relays.contains_key(url) {
                self.relays.entry(url.clone()).or_default().find_lacking(&self.parcels);
            }
        }
    }

    /// Has an item posted wherever it is lacking, and gives the names of its parts.
    pub(super) fn put(&mut self, item: &Item, keeper: Keeper, due: Millis) -> Vec<PartId> {
        let mut ids = Vec::new();
        for part in item.to_parts() {
            let id = part.id();
            ids.push(id);
            if self.parcels.contains_key(&id) {
                continue;
            }
            self.parcels_made += 1;
            let parcel = Parcel { size: part.size(), part, keeper, due, serial: self.parcels_made };
            for holdings in self.relays.values_mut().filter(|it| !it.holds(id, &parcel)) {
                holdings.lacking.insert(id);
            }
            self.parcels.insert(id, parcel);
        }
        ids
    }

    /// Posts these parts no more.
    pub(super) fn remove(&mut self, ids: &[PartId]) {
        for id in ids {
            self.parcels.remove(id);
            self.relays.values_mut().for_each(|holdings| _ = holdings.lacking.remove(id));
        }
    }

    pub(super) fn take_arrived(&mut self) -> Vec<Item> {
        std::mem::take(&mut self.arrived)
    }

    /// Whether a relay was seen to hold all of these parts, which have been put.
    pub(super) fn is_held_at(&self, url: &RelayUrl, ids: &[PartId]) -> bool {
        let Some(holdings) = self.relays.get(url) else { return false };
        ids.iter().all(|id| self.parcels.get(id).is_some_and(|it| holdings.holds(*id, it)))
    }

    /// Whether every author's letters have been fetched from a relay.
    pub(super) fn is_read_at(&self, url: &RelayUrl) -> bool {
        self.relays.get(url).is_some_and(|it| self.authors().all(|key| it.read.contains(&key)))
    }

    /// The parts that are due by `now`, and that a relay has not been seen to hold.
    pub(super) fn owed_to(&self, url: &RelayUrl, now: Millis) -> impl Iterator<Item = PartId> {
        let holdings = self.relays.get(url).into_iter();
        let unheld = holdings.flat_map(|it| it.lacking.iter().chain(it.sent.values().flatten()));
        unheld.copied().filter(move |id| self.parcels.get(id).is_some_and(|it| it.due <= now))
    }

    /// When a relay should get its next letter. What a working relay has already waits for
    /// `rested_at`, unless it goes under the shared key: that is rare, and newcomers need it.
    pub(super) fn next_letter_at(
        &self,
        url: &RelayUrl,
        rested_at: Millis,
        working: &BTreeSet<RelayUrl>,
    ) -> Option<Millis> {
        let holdings = self.relays.get(url).filter(|it| !it.lacking.is_empty())?;
        if !self.is_read_at(url) {
            return None;
        }
        let is_carried = |id: &PartId| {
            self.relays.iter().any(|(url, it)| !it.lacking.contains(id) && working.contains(url))
        };
        let due = |id: &PartId| {
            let parcel = self.parcels.get(id)?;
            let can_wait = parcel.keeper == Keeper::Member && is_carried(id);
            Some(if can_wait { parcel.due.max(rested_at) } else { parcel.due })
        };
        holdings.lacking.iter().filter_map(due).min()
    }

    /// Makes everything due.
    pub(super) fn hurry(&mut self) {
        self.parcels.values_mut().for_each(|parcel| parcel.due = Millis::ZERO);
    }

    /// Writes the next letter for a relay. The newest parts go first, since a player waits for them.
    pub(super) fn write(&mut self, url: &RelayUrl, now: Millis, date: u64) -> Option<Event> {
        let holdings = self.relays.get_mut(url)?;
        let lacking = holdings.lacking.iter().filter_map(|id| self.parcels.get_key_value(id));
        let mut lacking = Vec::from_iter(lacking);
        lacking.sort_by_key(|(_, it)| (it.due > now, it.keeper, Reverse(it.serial)));
        let keeper = lacking.first()?.1.keeper;
        let (mut ids, mut parts, mut room) = (Vec::new(), Vec::new(), LETTER_ROOM);
        for (id, parcel) in lacking {
            if parcel.keeper == keeper && parcel.size <= room {
                room -= parcel.size;
                ids.push(*id);
                parts.push(&parcel.part);
                holdings.lacking.remove(id);
            }
        }
        let key = if keeper == Keeper::Member { &self.own_key } else { self.address.shared_key() };
        let letter = self.address.write(key, &parts, date);
        holdings.sent.insert(letter.id, ids);
        Some(letter)
    }

    /// Takes a relay's verdict on a letter, and says whether the letter was this folder's.
    pub(super) fn note_outcome(&mut self, url: &RelayUrl, letter: EventId, is_kept: bool) -> bool {
        let Some(holdings) = self.relays.get_mut(url) else { return false };
        let Some(ids) = holdings.sent.remove(&letter) else { return false };
        for (&id, parcel) in ids.iter().filter_map(|id| self.parcels.get_key_value(id)) {
            if is_kept {
                holdings.held.insert(id, parcel.keeper);
            } else if !holdings.holds(id, parcel) {
                holdings.lacking.insert(id);
            }
        }
        true
    }

    /// Forgets what a relay held, since it may have forgotten too.
    pub(super) fn note_opened(&mut self, url: &RelayUrl) {
        if let Some(holdings) = self.relays.get_mut(url) {
            *holdings = Holdings::default();
            holdings.find_lacking(&self.parcels);
        }
    }

    pub(super) fn note_closed(&mut self, url: &RelayUrl) {
        self.release_early(url);
        if let Some(holdings) = self.relays.get_mut(url) {
            let held = std::mem::take(&mut holdings.held);
            *holdings = Holdings { held, ..Holdings::default() };
            holdings.find_lacking(&self.parcels);
        }
    }

    /// Gives the authors that have yet to be read at a relay, and counts them as under way.
    pub(super) fn begin_reading(&mut self, url: &RelayUrl) -> Vec<Author> {
        let Some(holdings) = self.relays.get_mut(url) else { return Vec::new() };
        let unread = self.authors.keys().filter(|author| !holdings.read.contains(author));
        holdings.reading = unread.copied().collect();
        holdings.reading.iter().copied().collect()
    }

    /// Says whether this folder was part of the reading.
    pub(super) fn end_reading(&mut self, url: &RelayUrl) -> bool {
        let Some(holdings) = self.relays.get_mut(url).filter(|it| !it.reading.is_empty()) else {
            return false;
        };
        holdings.read.append(&mut holdings.reading);
        self.release_early(url);
        true
    }

    /// Takes in a letter, and says whether there is something new in [`Self::take_arrived`].
    pub(super) fn receive(&mut self, url: &RelayUrl, letter: &Event) -> bool {
        let author = letter.pubkey;
        let (Some(&keeper), Some(holdings)) = (self.authors.get(&author), self.relays.get_mut(url))
        else {
            return false;
        };
        for part in self.address.read(letter).unwrap_or_default() {
            let id = part.id();
            if holdings.held.len() < MOST_PARTS {
                let held = holdings.held.entry(id).or_insert(keeper);
                *held = keeper.max(*held);
            }
            match self.parcels.get(&id) {
                Some(parcel) if keeper >= parcel.keeper => {
                    holdings.held.insert(id, keeper);
                    holdings.lacking.remove(&id);
                }
                Some(_) => {}
                None if holdings.read.contains(&author) => {
                    self.arrived.extend(self.assembler.add(author, part));
                }
                None if holdings.early.len() < MOST_PARTS => holdings.early.push((author, part)),
                None => {}
            }
        }
        !self.arrived.is_empty()
    }

    fn release_early(&mut self, url: &RelayUrl) {
        let early = self.relays.get_mut(url).map(|holdings| std::mem::take(&mut holdings.early));
        for (author, part) in early.into_iter().flatten().rev() {
            self.arrived.extend(self.assembler.add(author, part));
        }
    }
}

#[cfg(test)]
mod tests {
    use benben_protocol::entry::Secret;
    use benben_protocol::mailbox::{Envelope, Slot};
    use benben_protocol::{Blob, PlayerKey};

    use super::*;

    const NOW: Millis = Millis(1000);
    const RESTED: Millis = Millis(9000);

    fn urls() -> [RelayUrl; 2] {
        ["wss://a.example.org", "wss://b.example.org"].map(|url| url.parse().unwrap())
    }

    fn item(number: u8) -> Item {
        Item::Probe(Secret([number; 32]))
    }

    fn folder(seed: u8) -> Folder {
        let key = PostingKey::from_secret([seed; 32]);
        let mut folder = Folder::new(MailAddress::from_secret(&[9; 32]), Some(key));
        folder.set_relays(&urls());
        urls().iter().for_each(|url| read(&mut folder, url, &[]));
        folder
    }

    fn read(folder: &mut Folder, url: &RelayUrl, letters: &[Event]) {
        folder.note_opened(url);
        folder.begin_reading(url);
        for letter in letters {
            assert!(!folder.receive(url, letter), "nothing arrives before the reading ends");
        }
        folder.end_reading(url);
    }

    #[test]
    fn a_copy_waits_for_a_rested_relay_unless_the_first_is_lost() {
        let ([a, b], mut folder) = (urls(), folder(1));
        let due_at_b = |folder: &Folder| folder.next_letter_at(&b, RESTED, &urls().into());
        let ids = folder.put(&item(1), Keeper::Member, NOW);
        assert_eq!(due_at_b(&folder), Some(NOW));
        let letter = folder.write(&a, NOW, 1).unwrap();
        assert_eq!(due_at_b(&folder), Some(RESTED));
        assert!(!folder.is_held_at(&a, &ids));
        folder.note_outcome(&a, letter.id, false);
        assert_eq!(due_at_b(&folder), Some(NOW));
    }

    #[test]
    fn only_what_a_relay_has_lost_is_posted_again_and_in_batches() {
        let ([a, _], mut folder) = (urls(), folder(1));
        (0..200).for_each(|number| drop(folder.put(&item(number), Keeper::Member, NOW)));
        let letters = Vec::from_iter(std::iter::from_fn(|| folder.write(&a, NOW, 1)));
        assert_eq!(letters.len(), 3);
        read(&mut folder, &a, &letters[1..]);
        assert_eq!(folder.write(&a, NOW, 1).as_ref(), letters.first());
        assert_eq!(folder.write(&a, NOW, 1), None);
    }

    #[test]
    fn a_watchers_copy_delivers_an_item_but_is_not_relied_on() {
        let ([a, _], mut watcher, mut player) = (urls(), folder(1), folder(2));
        watcher.put(&item(1), Keeper::Member, NOW);
        let letters = [watcher.write(&a, NOW, 1).unwrap()];
        player.set_authors([(watcher.own_author(), Keeper::Anyone)]);
        read(&mut player, &a, &letters);
        assert_eq!(player.take_arrived(), [item(1)]);
        let ids = player.put(&item(1), Keeper::Member, NOW);
        assert!(!player.is_held_at(&a, &ids));
        player.set_authors([(watcher.own_author(), Keeper::Member)]);
        read(&mut player, &a, &letters);
        assert!(player.is_held_at(&a, &ids));
    }

    #[test]
    fn a_long_item_is_put_together_from_pieces_at_different_relays() {
        let ([a, b], mut sender, mut reader) = (urls(), folder(1), folder(2));
        let (key, sealed) = (PlayerKey([1; 32]), Blob(vec![7; 4000]));
        let long = Item::Envelope(Envelope { from: key, to: key, slot: Slot([1; 32]), sealed });
        sender.put(&long, Keeper::Anyone, NOW);
        let letters = Vec::from_iter(std::iter::from_fn(|| sender.write(&a, NOW, 1)));
        read(&mut reader, &a, &letters[..1]);
        assert_eq!(reader.take_arrived(), []);
        read(&mut reader, &b, &letters[1..]);
        assert_eq!(reader.take_arrived(), [long]);
    }

    #[test]
    fn nothing_is_posted_until_every_author_has_been_read() {
        let ([a, _], mut folder) = (urls(), folder(1));
        folder.put(&item(1), Keeper::Member, NOW);
        folder.set_authors([(Author([7; 32]), Keeper::Member)]);
        assert_eq!(folder.next_letter_at(&a, NOW, &BTreeSet::new()), None);
        assert_eq!(folder.begin_reading(&a), [Author([7; 32])]);
        folder.end_reading(&a);
        assert_eq!(folder.next_letter_at(&a, NOW, &BTreeSet::new()), Some(NOW));
    }
}
