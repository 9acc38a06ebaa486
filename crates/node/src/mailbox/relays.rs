//! All the relays and all the folders: which relay is called, read and posted to, and when.

use std::collections::{BTreeMap, BTreeSet};

use benben_model::RelayView;
use benben_protocol::mailbox::{
    Author, PartId, PostingKey, RelayUrl, SOCKETS, SocketCommand, SocketEvent, SocketId,
};
use benben_protocol::{GameId, Millis, Now, PlayerKey};

use super::MailboxConfig;
use super::connection::QUERY_AUTHORS;
use super::folder::{Folder, Keeper};
use super::session::{News, Permit, Session, Trouble};

/// Relays that are remembered though nothing is awaited from them.
const IDLE_SESSIONS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum FolderId {
    Probe,
    Game(GameId),
    Friend(PlayerKey),
}

/// Where a folder is to be kept.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Placement {
    pub(super) named: Vec<RelayUrl>,
    /// While fewer than this work, relays from the config stand in.
    pub(super) wanted: usize,
}

#[derive(Debug)]
pub(super) struct Relays {
    config: MailboxConfig,
    /// The keys that answer challenges derive from this.
    seed: [u8; 32],
    sessions: BTreeMap<RelayUrl, Session>,
    sockets_made: u64,
    folders: BTreeMap<FolderId, Folder>,
    placements: BTreeMap<FolderId, Placement>,
    /// A hello may name any author, so one can belong to several folders.
    owners: BTreeMap<Author, Vec<FolderId>>,
    /// The relays that could be counted on when the folders were last placed.
    working: BTreeSet<RelayUrl>,
    needs_placing: bool,
    is_hurried: bool,
    touched: BTreeSet<FolderId>,
    commands: Vec<(Option<GameId>, SocketCommand)>,
    wake: Option<Millis>,
}

impl Relays {
    pub(super) fn new(config: MailboxConfig, seed: [u8; 32]) -> Self {
        Self {
            config,
            seed,
            sessions: BTreeMap::new(),
            sockets_made: 0,
            folders: BTreeMap::new(),
            placements: BTreeMap::new(),
            owners: BTreeMap::new(),
            working: BTreeSet::new(),
            needs_placing: false,
            is_hurried: false,
            touched: BTreeSet::new(),
            commands: Vec::new(),
            wake: None,
        }
    }

    pub(super) fn config(&self) -> &MailboxConfig {
        &self.config
    }

    /// Whether a relay that somebody has named would be called.
    pub(super) fn may_call(&self, url: &RelayUrl) -> bool {
        self.permit(url).trouble().is_none()
    }

    pub(super) fn add(&mut self, id: FolderId, folder: Folder, placement: Placement) {
        self.folders.insert(id, folder);
        self.placements.insert(id, placement);
        self.needs_placing = true;
    }

    pub(super) fn remove(&mut self, id: FolderId) {
        self.folders.remove(&id);
        self.needs_placing |= self.placements.remove(&id).is_some();
    }

    pub(super) fn folder(&mut self, id: FolderId) -> Option<&mut Folder> {
        self.folders.get_mut(&id)
    }

    pub(super) fn place(&mut self, id: FolderId, placement: Placement) {
        if let Some(old) = self.placements.get_mut(&id).filter(|old| **old != placement) {
            (*old, self.needs_placing) = (placement, true);
        }
    }

    pub(super) fn set_authors(&mut self, id: FolderId, authors: Vec<(Author, Keeper)>) {
        if let Some(folder) = self.folders.get_mut(&id) {
            let before = Vec::from_iter(folder.authors());
            folder.set_authors(authors);
            self.needs_placing |= !folder.authors().eq(before);
        }
    }

    /// The relays at which a folder is kept.
    pub(super) fn urls(&self, id: FolderId) -> impl Iterator<Item = &RelayUrl> {
        self.folders.get(&id).into_iter().flat_map(Folder::relays)
    }

    /// The relays that were seen to hold these parts, and can still be read.
    pub(super) fn holders(&self, id: FolderId, parts: &[PartId]) -> Vec<RelayUrl> {
        let Some(folder) = self.folders.get(&id) else { return Vec::new() };
        if parts.is_empty() {
            return Vec::new();
        }
        let holds = |url: &&RelayUrl| folder.is_held_at(url, parts) && self.is_readable(url);
        folder.relays().filter(holds).cloned().collect()
    }

    pub(super) fn is_working(&self, url: &RelayUrl) -> bool {
        self.sessions.get(url).is_some_and(Session::is_working)
    }

    pub(super) fn trouble_with(&self, url: &RelayUrl) -> Option<&Trouble> {
        self.permit(url).trouble().or_else(|| self.sessions.get(url)?.trouble())
    }

    /// Whether some relay has given all that it holds of a folder.
    pub(super) fn is_read_anywhere(&self, id: FolderId) -> bool {
        self.folders.get(&id).is_some_and(|it| it.relays().any(|url| it.is_read_at(url)))
    }

    /// Whether every relay that is worth waiting for has.
    pub(super) fn is_read(&self, id: FolderId) -> bool {
        let Some(folder) = self.placed(id) else { return !self.folders.contains_key(&id) };
        folder.relays().all(|url| folder.is_read_at(url) || !self.is_readable(url))
    }

    /// Whether every working relay holds all of a folder that is due.
    pub(super) fn is_posted(&self, id: FolderId, now: Millis) -> bool {
        let Some(folder) = self.placed(id) else { return !self.folders.contains_key(&id) };
        folder
            .relays()
            .all(|url| !self.is_working(url) || folder.owed_to(url, now).next().is_none())
    }

    /// Whether every working relay of a folder holds these parts.
    pub(super) fn is_held_everywhere(&self, id: FolderId, parts: &[PartId]) -> bool {
        let Some(folder) = self.placed(id) else { return !self.folders.contains_key(&id) };
        folder.relays().all(|url| !self.is_working(url) || folder.is_held_at(url, parts))
    }

    /// Whether some working relay of a folder would take a letter by `time`.
    pub(super) fn could_post_by(&self, id: FolderId, time: Millis) -> bool {
        let is_open = |session: &Session| session.would_take_a_letter_by(time);
        self.placed(id).is_none()
            || self.urls(id).any(|url| self.sessions.get(url).is_some_and(is_open))
    }

    /// Whether something is due at a working relay that would take a letter by `time`.
    pub(super) fn is_posting(&self, now: Millis, time: Millis) -> bool {
        let is_owed = |url| self.folders.values().any(|it| it.owed_to(url, now).next().is_some());
        let mut open = self.sessions.iter().filter(|(_, it)| it.would_take_a_letter_by(time));
        open.any(|(url, _)| is_owed(url))
    }

    /// The config's relays, and then any others that have been called for.
    pub(super) fn views(&self) -> Vec<RelayView> {
        let others = self.sessions.keys().filter(|url| !self.config.relays.contains(url));
        let view = |url: &RelayUrl| {
            let mut view = self.sessions.get(url).map(Session::view).unwrap_or_default();
            view.url = url.to_string();
            view
        };
        self.config.relays.iter().chain(others).map(view).collect()
    }

    /// The relays from which something is awaited.
    pub(super) fn in_use(&self) -> impl Iterator<Item = &RelayUrl> {
        self.sessions.iter().filter(|(_, session)| !session.is_idle()).map(|(url, _)| url)
    }

    /// Calls again those of a folder's relays that could not be reached.
    pub(super) fn nudge(&mut self, now: Millis, id: FolderId) {
        for url in self.folders.get(&id).into_iter().flat_map(Folder::relays) {
            self.sessions.get_mut(url).into_iter().for_each(|session| session.nudge(now));
        }
    }

    /// Forgets how any relay has failed.
    pub(super) fn start_afresh(&mut self, now: Millis) {
        self.sessions.values_mut().for_each(|session| session.start_afresh(now));
    }

    /// Makes every connection anew, as after a sleep.
    pub(super) fn renew(&mut self, now: Millis) {
        self.tell_sessions(|session| session.renew(now));
    }

    /// From now on nothing waits for a better moment, since the daemon is stopping.
    pub(super) fn hurry(&mut self) {
        self.is_hurried = true;
        self.folders.values_mut().for_each(Folder::hurry);
    }

    pub(super) fn handle_event(&mut self, now: Now, event: SocketEvent) {
        let socket = Some(event.socket());
        let found = self.sessions.iter_mut().find(|(_, session)| session.socket() == socket);
        let Some((url, session)) = found else { return };
        if let Some(news) = session.handle_event(now, event) {
            let url = url.clone();
            self.take_news(&url, news);
        }
    }

    /// Does all that is due.
    pub(super) fn advance(&mut self, now: Now) {
        let is_any_open = self.sessions.values().any(Session::is_open);
        self.tell_sessions(|session| session.handle_time(now, is_any_open));
        if !self.working_now().eq(&self.working) {
            self.needs_placing = true;
        }
        if std::mem::take(&mut self.needs_placing) {
            self.place_folders(now.steady);
        }
        self.wake = None;
        // The relay that has rested longest gets the first chance of a letter.
        let mut urls = Vec::from_iter(self.in_use().cloned());
        urls.sort_by_key(|url| self.sessions.get(url).map(|it| it.pace().last_post()));
        for url in &urls {
            self.open(now.steady, url);
            self.read(now.steady, url);
            self.post(now, url);
        }
        for session in self.sessions.values_mut() {
            self.commands.extend(session.take_commands().into_iter().map(|it| (None, it)));
            // One that is overdue waits on another relay, whose news will bring it round.
            let wake = session.next_wake().filter(|wake| *wake > now.steady);
            self.wake = self.wake.into_iter().chain(wake).min();
        }
    }

    pub(super) fn next_wake(&self) -> Option<Millis> {
        self.wake
    }

    pub(super) fn has_news(&self) -> bool {
        !self.touched.is_empty()
    }

    /// The folders of which something new is known.
    pub(super) fn take_touched(&mut self) -> BTreeSet<FolderId> {
        std::mem::take(&mut self.touched)
    }

    /// What the driver must do. A command that carries a game's entries names the game.
    pub(super) fn take_commands(&mut self) -> Vec<(Option<GameId>, SocketCommand)> {
        std::mem::take(&mut self.commands)
    }

    /// A folder, unless its relays or authors are about to change.
    fn placed(&self, id: FolderId) -> Option<&Folder> {
        let is_current = !self.needs_placing && self.working_now().eq(&self.working);
        if is_current { self.folders.get(&id) } else { None }
    }

    fn working_now(&self) -> impl Iterator<Item = &RelayUrl> {
        let is_working = |(_, it): &(_, &Session)| !it.is_idle() && it.is_working();
        self.sessions.iter().filter(is_working).map(|(url, _)| url)
    }

    fn is_readable(&self, url: &RelayUrl) -> bool {
        self.sessions.get(url).is_some_and(Session::is_readable)
    }

    fn permit(&self, url: &RelayUrl) -> Permit {
        let is_listed = self.config.relays.contains(url);
        if is_listed && self.config.are_relays_named {
            Permit::Anywhere
        } else if !is_listed && self.config.avoided.contains(url) {
            Permit::Avoided
        } else if url.looks_public() {
            Permit::PublicOnly
        } else {
            Permit::NotPublic
        }
    }

    fn tell_sessions(&mut self, mut tell: impl FnMut(&mut Session) -> Option<News>) {
        let told = self.sessions.iter_mut();
        let news = told.filter_map(|(url, session)| tell(session).map(|news| (url.clone(), news)));
        for (url, news) in Vec::from_iter(news) {
            self.take_news(&url, news);
        }
    }

    fn take_news(&mut self, url: &RelayUrl, news: News) {
        if let News::Letter(letter) = &news {
            for id in self.owners.get(&letter.pubkey).into_iter().flatten() {
                if self.folders.get_mut(id).is_some_and(|folder| folder.receive(url, letter)) {
                    self.touched.insert(*id);
                }
            }
            return;
        }
        for (&id, folder) in &mut self.folders {
            let is_touched = match news {
                News::Read => folder.end_reading(url),
                News::Kept(letter) => folder.note_outcome(url, letter, true),
                News::NotKept(letter) => folder.note_outcome(url, letter, false),
                News::Closed => {
                    folder.note_closed(url);
                    folder.relays().any(|other| other == url)
                }
                News::Opened => {
                    folder.note_opened(url);
                    false
                }
                News::Letter(_) => false,
            };
            if is_touched {
                self.touched.insert(id);
            }
        }
    }

    /// A placement's relays, with as many stand-ins as it needs. One that is untried counts as
    /// working, and one that has failed stays, in case it comes back.
    fn with_stand_ins(&self, placement: &Placement) -> Vec<RelayUrl> {
        let may_work = |url: &RelayUrl| match self.sessions.get(url) {
            Some(session) if !session.is_idle() => session.is_working(),
            _ => self.may_call(url),
        };
        let mut urls = placement.named.clone();
        for url in &self.config.relays {
            let has_enough = urls.iter().filter(|url| may_work(url)).count() >= placement.wanted;
            if !has_enough && !urls.contains(url) {
                urls.push(url.clone());
            }
        }
        urls
    }

    fn place_folders(&mut self, now: Millis) {
        let placed = self.placements.iter().map(|(&id, it)| (id, self.with_stand_ins(it)));
        let mut awaited = BTreeMap::<RelayUrl, BTreeSet<Author>>::new();
        let mut owners = BTreeMap::new();
        for (id, urls) in Vec::from_iter(placed) {
            let Some(folder) = self.folders.get_mut(&id) else { continue };
            folder.set_relays(&urls);
            for author in folder.authors() {
                owners.entry(author).or_insert_with(Vec::new).push(id);
            }
            urls.into_iter()
                .for_each(|url| awaited.entry(url).or_default().extend(folder.authors()));
            self.touched.insert(id);
        }
        self.owners = owners;
        for url in awaited.keys() {
            if !self.sessions.contains_key(url) {
                let key = blake3::keyed_hash(&self.seed, url.as_str().as_bytes());
                let key = PostingKey::from_secret(key.into());
                self.sessions.insert(url.clone(), Session::new(url.clone(), self.permit(url), key));
            }
        }
        let mut idle = 0;
        self.sessions.retain(|url, session| {
            let had_socket = session.socket().is_some();
            session.follow(now, awaited.remove(url).unwrap_or_default());
            idle += usize::from(session.is_idle());
            !session.is_idle() || had_socket || idle <= IDLE_SESSIONS
        });
        self.working = self.working_now().cloned().collect();
    }

    fn open(&mut self, now: Millis, url: &RelayUrl) {
        let sockets = self.sessions.values().filter_map(Session::socket).count();
        let Some(session) = self.sessions.get_mut(url) else { return };
        if session.is_due_to_open(now) && sockets < SOCKETS {
            self.sockets_made += 1;
            session.open(now, SocketId(self.sockets_made));
        }
    }

    fn read(&mut self, now: Millis, url: &RelayUrl) {
        let Some(session) = self.sessions.get_mut(url).filter(|it| it.can_read()) else { return };
        let mut authors = Vec::new();
        for folder in self.folders.values_mut() {
            if authors.len() + folder.authors().count() <= QUERY_AUTHORS {
                authors.extend(folder.begin_reading(url));
            }
        }
        if !authors.is_empty() {
            session.read(now, authors);
        }
    }

    fn post(&mut self, now: Now, url: &RelayUrl) {
        let Some(session) = self.sessions.get_mut(url).filter(|it| it.can_post()) else { return };
        let rested_at = if self.is_hurried { Millis::ZERO } else { session.pace().rested_at() };
        let due = self.folders.iter_mut().filter_map(|(&id, folder)| {
            Some((folder.next_letter_at(url, rested_at, &self.working)?, id, folder))
        });
        let Some((due, id, folder)) = due.min_by_key(|(due, ..)| *due) else { return };
        let due = due.max(session.pace().open_at());
        if due > now.steady {
            self.wake = self.wake.into_iter().chain([due]).min();
        } else if let Some(letter) = folder.write(url, now.steady, session.date(now)) {
            self.commands.extend(session.take_commands().into_iter().map(|it| (None, it)));
            session.post(now.steady, letter);
            let game = if let FolderId::Game(game) = id { Some(game) } else { None };
            self.commands.extend(session.take_commands().into_iter().map(|it| (game, it)));
        }
    }
}

#[cfg(test)]
mod tests {
    use benben_protocol::mailbox::{CloseCause, MailAddress};

    use super::*;
    use crate::fixtures::at;

    fn url(number: usize) -> RelayUrl {
        format!("wss://r{number}.example.org").parse().unwrap()
    }

    fn placed(config: MailboxConfig, named: Vec<RelayUrl>) -> Relays {
        let mut relays = Relays::new(config, [0; 32]);
        let folder = Folder::new(MailAddress::from_secret(&[1; 32]), None);
        relays.add(FolderId::Probe, folder, Placement { wanted: named.len(), named });
        relays
    }

    fn opened(relays: &mut Relays) -> Vec<(SocketId, RelayUrl, bool)> {
        relays.advance(at(0));
        let open = |(_, command)| match command {
            SocketCommand::Open { socket, url, may_be_private } => {
                Some((socket, url, may_be_private))
            }
            _ => None,
        };
        relays.take_commands().into_iter().filter_map(open).collect()
    }

    #[test]
    fn only_a_relay_that_the_user_named_may_be_private() {
        let [own, other] =
            ["ws://10.0.0.1", "ws://10.0.0.2"].map(|url| url.parse::<RelayUrl>().unwrap());
        let config = MailboxConfig {
            relays: vec![own.clone()],
            are_relays_named: true,
            ..Default::default()
        };
        let calls = opened(&mut placed(config, vec![own.clone(), other, url(1)]));
        assert_eq!(calls, [(SocketId(1), own, true), (SocketId(2), url(1), false)]);
    }

    #[test]
    fn a_stand_in_is_called_only_once_a_relay_has_failed() {
        let config = MailboxConfig { relays: vec![url(2), url(3)], ..Default::default() };
        let mut relays = placed(config, vec![url(1)]);
        assert_eq!(opened(&mut relays), [(SocketId(1), url(1), false)]);
        relays.handle_event(at(0), SocketEvent::Closed(SocketId(1), CloseCause::Unresolved));
        assert_eq!(opened(&mut relays), [(SocketId(2), url(2), false)]);
    }

    #[test]
    fn a_relay_past_the_limit_waits_for_a_socket() {
        let mut relays = placed(MailboxConfig::default(), (0..=SOCKETS).map(url).collect());
        assert_eq!(opened(&mut relays).len(), SOCKETS);
        relays.handle_event(at(0), SocketEvent::Closed(SocketId(1), CloseCause::Unreachable));
        assert_eq!(opened(&mut relays).len(), 1);
    }
}
