//! Carrying games through Nostr relays, wherever libp2p cannot deliver.
//!
//! From the bottom up: a `Connection` speaks NIP-01, a `Session` keeps one relay connected, a
//! `Folder` knows what each relay holds at one address, and `Relays` matches the two. `GameMail`,
//! `Searches`, `Boxes` and `Probe` each fill and empty folders. A relay is neither a witness nor a
//! peer: all that a table gets from here is entries, as it would from a file.

mod boxes;
mod connection;
mod consent;
mod dates;
mod folder;
mod game_mail;
mod inbox;
mod pace;
mod paging;
mod probe;
mod relays;
mod roster;
mod route;
mod searches;
mod session;

use std::collections::{BTreeMap, BTreeSet};

use benben_model::view::Finding;
use benben_model::{Failure, GameMailbox, MailboxView};
use benben_protocol::address::{self, Multiaddr};
use benben_protocol::entry::{Secret, Verified};
use benben_protocol::mailbox::{Envelope, MailAddress, PostingKey, RelayUrl, SocketEvent};
use benben_protocol::{GameId, Identity, Millis, Now, PlayerKey, Ticket};

use boxes::Boxes;
use consent::Consent;
use folder::Folder;
use game_mail::{Context, GameMail, readers};
use inbox::Inbox;

use probe::Probe;
use relays::{FolderId, Relays};
pub(crate) use roster::Roster;
use searches::Searches;

use crate::barrier::Scope;
use crate::envelopes::Envelopes;
use crate::game::Game;
use crate::outbox::Outbox;
use crate::{Archive, Output};

/// The longest that a call waits for relays.
pub(crate) const RELAY_TIME: Millis = Millis::seconds(6);
/// How long a call that has signed waits for its letter. It outlasts a relay's rate limit.
pub(crate) const LEAVING_TIME: Millis = Millis::seconds(12);
/// A daemon that is stopping does not wait for a relay that is paused for longer than this.
const STOPPING_TIME: Millis = Millis::seconds(3);
/// How long relays are still read after a game's last seal, for the talk after it.
const LAST_WORDS: Millis = Millis::seconds(30);

/// What the config says of relays.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MailboxConfig {
    /// The user's answer, if the config gives it.
    pub enabled: Option<bool>,
    /// The relays for new games, and the stand-ins for dead ones.
    pub relays: Vec<RelayUrl>,
    /// Whether the user named those, so that they may be private.
    pub are_relays_named: bool,
    /// Relays that are never called, unless they are among those.
    pub avoided: Vec<RelayUrl>,
}

/// What a game is told of its letters.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct MailStatus {
    pub(crate) view: Option<GameMailbox>,
    /// Whether relays that another daemon posts to have been read.
    pub(crate) has_read: bool,
    /// Whether something that was signed here has yet to reach anyone.
    pub(crate) is_owing: bool,
    /// The relays from which the offer was read back.
    pub(crate) ticket_relays: Vec<RelayUrl>,
}

impl MailStatus {
    /// Whether a client would see no difference.
    pub(crate) fn looks_like(&self, other: &Self) -> bool {
        self.view == other.view
            && self.has_read == other.has_read
            && self.ticket_relays == other.ticket_relays
    }
}

/// A game that uses relays.
#[derive(Debug)]
struct Followed {
    /// There is none once the game is settled and quiet.
    mail: Option<GameMail>,
    /// The number of entries when it was found to be settled, and the time to stop reading.
    settled: Option<(usize, Millis)>,
    /// The other players who read its letters.
    friends: Vec<PlayerKey>,
}

impl Followed {
    fn next_wake(&self) -> Option<Millis> {
        let mail = self.mail.as_ref()?;
        let rest = if mail.is_owing() { None } else { self.settled.map(|(_, time)| time) };
        mail.next_wake().into_iter().chain(rest).min()
    }
}

#[derive(Debug)]
pub(crate) struct Mailbox {
    me: Identity,
    consent: Consent,
    relays: Relays,
    games: BTreeMap<GameId, Followed>,
    searches: Searches,
    boxes: Boxes,
    probe: Option<Probe>,
    probe_findings: Vec<Finding>,
    is_stopping: bool,
}

impl Mailbox {
    pub(crate) fn new(me: Identity, config: MailboxConfig, seed: &[u8; 32]) -> Self {
        Self {
            me,
            consent: Consent::new(config.enabled),
            relays: Relays::new(config, blake3::derive_key("benben/mailbox/auth/1", seed)),
            games: BTreeMap::new(),
            searches: Searches::default(),
            boxes: Boxes::new(),
            probe: None,
            probe_findings: Vec::new(),
            is_stopping: false,
        }
    }

    pub(crate) fn load(&mut self, archive: &mut impl Archive) -> Result<(), Failure> {
        self.consent.load(archive)?;
        self.boxes.load(archive)
    }

    pub(crate) fn consent(&self) -> Option<bool> {
        self.consent.get()
    }

    /// Every game must be reviewed after this.
    pub(crate) fn set_consent(&mut self, answer: bool, out: &mut Outbox) -> Result<(), Failure> {
        self.consent.set(answer, out)
    }

    /// Whether there are relays that a ticket, or else a new game, would use.
    pub(crate) fn could_use(&self, ticket: Option<&Ticket>) -> bool {
        match ticket {
            Some(ticket) => RelayUrl::all_in(ticket).iter().any(|url| self.relays.may_call(url)),
            None => !self.relays.config().relays.is_empty(),
        }
    }

    pub(crate) fn view(&self) -> MailboxView {
        let mut view = MailboxView::default();
        view.enabled = self.consent.get();
        view.needs_consent = view.enabled.is_none() && self.could_use(None);
        view.relays = self.relays.views();
        view
    }

    pub(crate) fn handle_event(&mut self, now: Now, event: SocketEvent) {
        self.relays.handle_event(now, event);
    }

    /// After a sleep every connection may be dead, and what was read is out of date.
    pub(crate) fn handle_wake(&mut self, now: Millis) {
        self.relays.renew(now);
        self.mails().for_each(GameMail::handle_wake);
    }

    /// Lets out all that was waiting for a better moment. Every game must be reviewed after this.
    pub(crate) fn handle_stop(&mut self) {
        self.is_stopping = true;
        self.relays.hurry();
        self.mails().for_each(GameMail::hurry);
    }

    pub(crate) fn next_wake(&self) -> Option<Millis> {
        let games = self.games.values().filter_map(Followed::next_wake);
        let boxes = if self.consent.is_given() { self.boxes.next_wake() } else { None };
        let probe = self.probe.as_ref().map(Probe::deadline);
        games.chain(boxes).chain(probe).chain(self.relays.next_wake()).min()
    }

    /// The games and searches that are to be reviewed.
    pub(crate) fn take_due(&mut self, now: Millis) -> BTreeSet<GameId> {
        let game = |id| if let FolderId::Game(game) = id { Some(game) } else { None };
        let touched = self.relays.take_touched().into_iter().filter_map(game);
        let is_due = |it: &Followed| it.next_wake().is_some_and(|wake| wake <= now);
        touched.chain(self.games.iter().filter(|(_, it)| is_due(it)).map(|(&id, _)| id)).collect()
    }

    /// Whether [`Self::take_due`] has something that [`Self::advance`] has just brought.
    pub(crate) fn has_news(&self) -> bool {
        self.relays.has_news()
    }

    /// Whether a review could change anything.
    pub(crate) fn concerns(&self, game: &Game) -> bool {
        (self.consent.is_given() && self.suits(game))
            || self.games.contains_key(&game.id())
            || self.searches.contains(game.id())
            || *game.mail() != self.unused_status(game)
    }

    /// Takes in a game's letters and has its own posted. It gives the addresses that hellos bring.
    pub(crate) fn review(
        &mut self,
        game: &mut Game,
        addresses: &[Multiaddr],
        out: &mut Outbox,
        now: Now,
    ) -> Vec<(PlayerKey, Vec<Multiaddr>)> {
        let id = game.id();
        if !self.consent.is_given() || !self.suits(game) {
            self.forget(id);
            game.set_mail(self.unused_status(game));
            return Vec::new();
        }
        if game.is_hosted_here() {
            self.give_relays(game);
        }
        self.follow(game, now.steady);
        let Some(Followed { mail: Some(mail), friends, .. }) = self.games.get_mut(&id) else {
            return Vec::new();
        };
        let hellos = mail.review(game, &mut self.relays, &Context { me: &self.me, addresses, now });
        let (roster, ledger) = (&game.meta().roster, game.ledger());
        let daemons = || readers(roster, self.me.key()).map(|hello| hello.daemon);
        if game.table().local_seats().next().is_some() {
            *friends = daemons().filter(|&key| ledger.seat_of(key).is_some()).collect();
        }
        for &friend in friends.iter() {
            self.boxes.note(friend, &roster.placement(ledger).named, out, now);
        }
        let mut view = GameMailbox::default();
        view.relays = roster.placement(ledger).named.iter().map(ToString::to_string).collect();
        view.held_by = mail.holders(&self.relays).iter().map(ToString::to_string).collect();
        let has_read =
            daemons().next().is_some() && self.relays.is_read_anywhere(FolderId::Game(id));
        let mut ticket_relays = self.relays.holders(FolderId::Game(id), mail.offer_parts());
        ticket_relays.sort_by_key(|url| !self.relays.is_working(url));
        game.set_mail(MailStatus {
            view: Some(view),
            has_read,
            is_owing: mail.is_owing(),
            ticket_relays,
        });
        self.review_settled(game, now.steady);
        let public =
            |blobs| address::from_blobs(blobs).into_iter().filter(address::is_public).collect();
        hellos.iter().map(|hello| (hello.daemon, public(&hello.greeting.addresses))).collect()
    }

    /// Gives a game that has no relays those of the config, so that its tickets can name them.
    pub(crate) fn give_relays(&self, game: &mut Game) {
        let relays = &self.relays.config().relays;
        if self.consent.is_given() && !relays.is_empty() && !game.meta().roster.has_relays() {
            game.meta_mut().roster.learn(relays);
        }
    }

    /// Drops all that is held of a game. Whatever it was about to post may never reach the disk.
    pub(crate) fn forget(&mut self, id: GameId) {
        self.end_search(id);
        if self.games.remove(&id).is_some() {
            self.relays.remove(FolderId::Game(id));
        }
    }

    pub(crate) fn end_search(&mut self, id: GameId) {
        if self.searches.end(id).is_some() {
            self.relays.remove(FolderId::Game(id));
        }
    }

    /// Looks for a game on its ticket's relays.
    pub(crate) fn search(&mut self, ticket: &Ticket) {
        if self.consent.is_given() && !self.games.contains_key(&ticket.game) {
            self.searches.begin(&self.me, ticket, &mut self.relays);
        }
    }

    pub(crate) fn found_offer(&mut self, id: GameId) -> Option<Verified> {
        self.searches.review(id, &mut self.relays)
    }

    /// Why a ticket's relays did not give its game, if it names any.
    pub(crate) fn explain_search(&self, ticket: &Ticket) -> Option<String> {
        let urls = RelayUrl::all_in(ticket);
        match self.consent.get() {
            _ if urls.is_empty() => return None,
            None if self.could_use(Some(ticket)) => {
                return Some(format!("The ticket names relays. {}", MailboxView::SETTING));
            }
            Some(false) => {
                return Some("The ticket names relays, and the mailbox is off".to_owned());
            }
            _ => {}
        }
        let explain = |url: &RelayUrl| match self.relays.trouble_with(url) {
            Some(trouble) => format!("{url} cannot be used: {trouble}"),
            None => format!("{url} did not give the game"),
        };
        Some(Vec::from_iter(urls.iter().map(explain)).join("; "))
    }

    /// Whether every relay that works holds a game's offer.
    pub(crate) fn is_ticket_ready(&self, id: GameId) -> bool {
        let parts = self.mail(id).map_or(&[][..], GameMail::offer_parts);
        parts.is_empty() || self.relays.is_held_everywhere(FolderId::Game(id), parts)
    }

    /// Whether a game has all that its relays can be expected to give.
    pub(crate) fn is_current(&self, id: GameId) -> bool {
        self.mail(id).is_none_or(|mail| mail.is_current(&self.relays))
    }

    /// Whether what was signed in a game has left, or has no chance of leaving soon.
    pub(crate) fn has_left(&self, id: GameId, now: Millis) -> bool {
        self.mail(id).is_none_or(|mail| {
            let has_chance = self.relays.could_post_by(FolderId::Game(id), now + LEAVING_TIME);
            !mail.is_owing() || !has_chance
        })
    }

    /// Whether some relay has given all that it holds of a game.
    pub(crate) fn has_read(&self, id: GameId) -> bool {
        self.relays.is_read_anywhere(FolderId::Game(id))
    }

    pub(crate) fn is_in_use(&self) -> bool {
        self.relays.in_use().next().is_some()
    }

    /// Whether a game has letters that are due, or may turn out to.
    pub(crate) fn is_posting_for(&self, id: GameId, now: Millis) -> bool {
        self.mail(id)
            .is_some_and(|mail| mail.is_owing() || !self.relays.is_posted(FolderId::Game(id), now))
    }

    /// Whether a daemon that is stopping has letters that could still get out.
    pub(crate) fn is_sending(&self, now: Millis) -> bool {
        let is_deciding = |&id: &GameId| self.mail(id).is_some_and(GameMail::is_deciding);
        self.games.keys().any(is_deciding) || self.relays.is_posting(now, now + STOPPING_TIME)
    }

    /// A person is waiting on a game.
    pub(crate) fn nudge(&mut self, id: GameId, now: Millis) {
        if let Some(mail) = self.games.get(&id).and_then(|it| it.mail.as_ref()) {
            mail.nudge(&mut self.relays, now);
        }
    }

    /// Looks into the friends' boxes now.
    pub(crate) fn look(&mut self, now: Millis) {
        if self.consent.is_given() {
            self.boxes.look_now(now);
        }
    }

    /// Looks into them unless it has just done so, and says whether to wait for that.
    pub(crate) fn look_if_stale(&mut self, now: Millis) -> bool {
        if self.boxes.is_stale(now) {
            self.look(now);
        }
        self.is_looking(now)
    }

    pub(crate) fn is_looking(&self, now: Millis) -> bool {
        self.consent.is_given() && self.boxes.is_looking(now)
    }

    pub(crate) fn has_box(&self, friend: PlayerKey) -> bool {
        self.consent.is_given() && self.boxes.has(friend)
    }

    pub(crate) fn begin_probe(&mut self, secret: Secret, now: Millis) {
        let has_relays = self.could_use(None) || self.is_in_use();
        if self.probe.is_none() {
            self.probe_findings.clear();
            if self.consent.is_given() && has_relays {
                self.probe = Some(Probe::begin(&mut self.relays, secret, now));
            }
        }
    }

    pub(crate) fn is_probing(&self) -> bool {
        self.probe.is_some()
    }

    /// How the mailbox stands, by the last probe.
    pub(crate) fn findings(&self) -> Vec<Finding> {
        probe::summarise(self.consent.get(), self.could_use(None), &self.probe_findings)
    }

    /// Does all that is due at the relays, and gives the envelopes that have come. The games'
    /// changes must be in the batch by now, so that the barrier holds the letters that carry them.
    pub(crate) fn advance(
        &mut self,
        envelopes: &Envelopes,
        out: &mut Outbox,
        now: Now,
    ) -> Vec<Envelope> {
        let mut arrived = Vec::new();
        if self.consent.is_given() {
            let live = self.games.values().filter(|it| it.mail.is_some());
            let playing = live.flat_map(|it| it.friends.iter().copied()).collect();
            arrived = self.boxes.review(&self.me, &playing, envelopes, &mut self.relays, now);
        } else {
            self.boxes.close_all(&mut self.relays);
            self.searches.end_all(&mut self.relays);
        }
        let findings = self.probe.as_ref().and_then(|it| it.findings(&self.relays, now.steady));
        if self.probe.take_if(|_| findings.is_some() || !self.consent.is_given()).is_some() {
            self.probe_findings = findings.unwrap_or_default();
            self.relays.remove(FolderId::Probe);
        }
        self.relays.advance(now);
        for (game, command) in self.relays.take_commands() {
            out.emit(game.map_or(Scope::Nothing, Scope::Game), Output::Relay(command));
        }
        arrived
    }

    fn mail(&self, id: GameId) -> Option<&GameMail> {
        self.games.get(&id)?.mail.as_ref()
    }

    fn mails(&mut self) -> impl Iterator<Item = &mut GameMail> {
        self.games.values_mut().filter_map(|followed| followed.mail.as_mut())
    }

    /// Whether a game has anyone to write to, and any relay to do it through.
    fn suits(&self, game: &Game) -> bool {
        let has_relays = game.meta().roster.has_relays();
        game.is_live()
            && game.topic().is_some()
            && game.meta().hosted_for.is_none()
            && (has_relays || (self.could_use(None) && !game.is_all_local()))
    }

    fn unused_status(&self, game: &Game) -> MailStatus {
        let roster = &game.meta().roster;
        let would_call = roster.own_relays().iter().any(|url| self.relays.may_call(url))
            || (game.is_hosted_here() && self.could_use(None));
        let mut view = GameMailbox::default();
        view.needs_consent =
            self.consent.get().is_none() && would_call && self.suits(game) && !game.is_over();
        MailStatus { view: view.needs_consent.then_some(view), ..MailStatus::default() }
    }

    /// Opens a game's folder, unless it is open or the game has been quiet since it was settled.
    fn follow(&mut self, game: &Game, now: Millis) {
        let (id, ledger) = (game.id(), game.ledger());
        let followed = self.games.entry(id).or_insert(Followed {
            mail: None,
            settled: None,
            friends: Vec::new(),
        });
        followed.settled.take_if(|(entries, _)| *entries != ledger.entries().len());
        let (None, None, Some(access)) =
            (&followed.mail, followed.settled, game.table().notes().access)
        else {
            return;
        };
        let inbox = self.searches.end(id).unwrap_or_else(|| {
            let key = PostingKey::for_game(&self.me, id);
            let folder = Folder::new(MailAddress::of_game(id, access), Some(key));
            self.relays.add(FolderId::Game(id), folder, game.meta().roster.placement(ledger));
            Inbox::new(id)
        });
        let mail = followed.mail.insert(GameMail::new(id, inbox, now));
        if self.is_stopping {
            mail.hurry();
        }
    }

    fn review_settled(&mut self, game: &Game, now: Millis) {
        let Some(followed) = self.games.get_mut(&game.id()) else { return };
        if !game.table().is_settled() && !game.is_left_out() {
            followed.settled = None;
            return;
        }
        let entries = game.ledger().entries().len();
        followed.settled.take_if(|(before, _)| *before != entries);
        let (_, time) = *followed.settled.get_or_insert((entries, now + LAST_WORDS));
        if followed.mail.take_if(|mail| time <= now && !mail.is_owing()).is_some() {
            self.relays.remove(FolderId::Game(game.id()));
        }
    }
}
