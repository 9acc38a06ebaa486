//! This daemon's dealings with one relay, across connections.

use std::collections::BTreeSet;

use benben_model::{RelayState, RelayView};
use benben_protocol::mailbox::{
    Author, CloseCause, Event, EventId, FromRelay, PostingKey, RelayUrl, SocketCommand,
    SocketEvent, SocketId,
};
use benben_protocol::{Millis, Now, printable};

use super::connection::{Connection, Refusal, Report};
use super::dates::Dates;
use super::pace::Pace;

const FIRST_RETRY: Millis = Millis(250);
const LONGEST_RETRY: Millis = Millis::seconds(300);
/// A connection that lasted this long was a good one, and the pause before the next starts afresh.
const STEADY: Millis = Millis::seconds(30);
/// Nobody waits for a relay that takes longer than this to open, unless the whole link may be slow.
const SLOW: Millis = Millis(2500);
/// A person's command has a relay called early, but no more often than this.
const NUDGE: Millis = Millis::seconds(2);
/// A new connection reads everything again, and so finds what the relay has forgotten.
const RENEWAL: Millis = Millis::seconds(86_400);
const REASON_CHARS: usize = 100;

/// Whether a relay may be called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Permit {
    /// The config names it.
    Anywhere,
    PublicOnly,
    /// Somebody else named it, and it is not `wss` at a public host.
    NotPublic,
    /// It is built in, and discovery is off.
    Avoided,
}

impl Permit {
    /// Why it may not.
    pub(super) fn trouble(self) -> Option<&'static Trouble> {
        match self {
            Self::Anywhere | Self::PublicOnly => None,
            Self::NotPublic => Some(&Trouble::NotPublic),
            Self::Avoided => Some(&Trouble::Avoided),
        }
    }
}

/// What is wrong with a relay.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Trouble {
    #[error("it is not wss at a public address, and only the config may name such a relay")]
    NotPublic,
    #[error("it is a built-in relay, and discovery is off")]
    Avoided,
    #[error(transparent)]
    Connection(CloseCause),
    #[error("it does not answer in time")]
    Silent,
    #[error("it refuses to be read, and says \"{0}\"")]
    Denied(String),
    #[error("it refuses letters, and says \"{0}\"")]
    Refuses(String),
    #[error("it says that it takes letters, but does not give them back")]
    Drops,
}

/// What the folders need to know.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum News {
    /// What the relay holds must be found out afresh.
    Opened,
    Letter(Event),
    Read,
    Kept(EventId),
    NotKept(EventId),
    /// Whatever was under way has come to nothing.
    Closed,
}

#[derive(Debug)]
enum Link {
    Idle,
    Waiting { until: Millis },
    Opening { socket: SocketId, is_slow: bool },
    Open { socket: SocketId, connection: Box<Connection>, has_read: bool },
}

#[derive(Debug)]
pub(super) struct Session {
    url: RelayUrl,
    permit: Permit,
    /// Answers challenges. It is used for nothing else, and is new at each start.
    key: PostingKey,
    link: Link,
    called_at: Millis,
    retry: Millis,
    authors: BTreeSet<Author>,
    read_trouble: Option<Trouble>,
    write_trouble: Option<Trouble>,
    dates: Dates,
    pace: Pace,
    commands: Vec<SocketCommand>,
}

/// A relay's own words, fit to be shown.
fn quote(reason: &str) -> String {
    printable(&String::from_iter(reason.chars().take(REASON_CHARS)).replace('\n', " "))
}

impl Session {
    pub(super) fn new(url: RelayUrl, permit: Permit, key: PostingKey) -> Self {
        Self {
            url,
            permit,
            key,
            link: Link::Idle,
            called_at: Millis::ZERO,
            retry: Millis::ZERO,
            authors: BTreeSet::new(),
            read_trouble: None,
            write_trouble: None,
            dates: Dates::default(),
            pace: Pace::default(),
            commands: Vec::new(),
        }
    }

    pub(super) fn socket(&self) -> Option<SocketId> {
        match self.link {
            Link::Opening { socket, .. } | Link::Open { socket, .. } => Some(socket),
            Link::Idle | Link::Waiting { .. } => None,
        }
    }

    pub(super) fn is_idle(&self) -> bool {
        self.authors.is_empty()
    }

    pub(super) fn trouble(&self) -> Option<&Trouble> {
        self.permit.trouble().or(self.read_trouble.as_ref()).or(self.write_trouble.as_ref())
    }

    /// Whether it is worth waiting to read from it.
    pub(super) fn is_readable(&self) -> bool {
        self.permit.trouble().is_none()
            && self.read_trouble.is_none()
            && !matches!(self.link, Link::Opening { is_slow: true, .. })
    }

    /// Whether it can be counted on to hold letters.
    pub(super) fn is_working(&self) -> bool {
        self.is_readable() && self.write_trouble.is_none()
    }

    pub(super) fn would_take_a_letter_by(&self, time: Millis) -> bool {
        self.is_working() && self.pace.open_at() <= time
    }

    pub(super) fn pace(&self) -> &Pace {
        &self.pace
    }

    pub(super) fn view(&self) -> RelayView {
        let mut view = RelayView::default();
        view.url = self.url.to_string();
        view.trouble = self.trouble().map(ToString::to_string);
        view.state = match self.link {
            _ if view.trouble.is_some() => RelayState::Failing,
            Link::Idle => RelayState::Idle,
            Link::Waiting { .. } | Link::Opening { .. } => RelayState::Connecting,
            Link::Open { .. } => RelayState::Connected,
        };
        view
    }

    /// Sets whose letters are awaited. With nobody's, there is no connection.
    pub(super) fn follow(&mut self, now: Millis, authors: BTreeSet<Author>) {
        let may_call = self.permit.trouble().is_none();
        match &mut self.link {
            _ if authors.is_empty() => self.hang_up(Link::Idle),
            Link::Idle if may_call => {
                self.link = Link::Waiting { until: now };
                self.start_afresh(now);
            }
            Link::Open { connection, .. } => connection.follow(now, &authors),
            _ => {}
        }
        self.authors = authors;
    }

    /// Forgets how it has failed, and tries it again now.
    pub(super) fn start_afresh(&mut self, now: Millis) {
        (self.read_trouble, self.write_trouble, self.retry) = (None, None, Millis::ZERO);
        self.pace.forgive();
        if let Link::Waiting { until } = &mut self.link {
            *until = now;
        }
    }

    /// A person is waiting, so a relay that could not be reached gets another chance.
    pub(super) fn nudge(&mut self, now: Millis) {
        if matches!(self.link, Link::Waiting { .. }) && self.called_at + NUDGE <= now {
            self.link = Link::Waiting { until: now };
            self.read_trouble = None;
        }
    }

    /// Drops a connection that may be dead, and makes another.
    pub(super) fn renew(&mut self, now: Millis) -> Option<News> {
        if matches!(self.link, Link::Idle) {
            return None;
        }
        self.hang_up(Link::Waiting { until: now });
        self.read_trouble = None;
        Some(News::Closed)
    }

    pub(super) fn is_due_to_open(&self, now: Millis) -> bool {
        matches!(self.link, Link::Waiting { until } if until <= now)
    }

    pub(super) fn open(&mut self, now: Millis, socket: SocketId) {
        let (url, may_be_private) = (self.url.clone(), self.permit == Permit::Anywhere);
        self.commands.push(SocketCommand::Open { socket, url, may_be_private });
        (self.link, self.called_at) = (Link::Opening { socket, is_slow: false }, now);
    }

    pub(super) fn can_read(&self) -> bool {
        matches!(&self.link, Link::Open { connection, .. } if !connection.is_reading())
    }

    pub(super) fn read(&mut self, now: Millis, authors: Vec<Author>) {
        if let Link::Open { connection, .. } = &mut self.link {
            connection.read(now, authors);
        }
    }

    /// Whether only its pace stands in the way of a post.
    pub(super) fn can_post(&self) -> bool {
        matches!(&self.link, Link::Open { connection, .. } if connection.can_post())
    }

    /// The date that a letter for this relay must bear.
    pub(super) fn date(&self, now: Now) -> u64 {
        self.dates.stamp(now.wall)
    }

    pub(super) fn post(&mut self, now: Millis, letter: Event) {
        if let Link::Open { connection, .. } = &mut self.link {
            connection.post(now, letter);
            self.pace.note_post(now);
        }
    }

    pub(super) fn handle_event(&mut self, now: Now, event: SocketEvent) -> Option<News> {
        match (event, &mut self.link) {
            (SocketEvent::Dated(_, theirs), _) => {
                self.dates.note_relay_time(now.wall, theirs);
                None
            }
            (SocketEvent::Opened(socket), Link::Opening { .. }) => {
                let mut connection = Box::<Connection>::default();
                connection.follow(now.steady, &self.authors);
                self.link = Link::Open { socket, connection, has_read: false };
                Some(News::Opened)
            }
            (SocketEvent::Text(_, text), Link::Open { connection, .. }) => {
                let report = connection.handle_frame(now.steady, FromRelay::parse(&text)?)?;
                self.take_report(now, report)
            }
            (SocketEvent::Closed(_, cause), link) => {
                // Relays restart, and drop idle clients. That is no trouble unless calling fails.
                let was_working = matches!(link, Link::Open { has_read: true, .. });
                *link = Link::Idle;
                let is_trouble = !was_working || cause != CloseCause::Dropped;
                Some(self.fail(now.steady, is_trouble.then_some(Trouble::Connection(cause))))
            }
            _ => None,
        }
    }

    pub(super) fn is_open(&self) -> bool {
        matches!(self.link, Link::Open { .. })
    }

    pub(super) fn handle_time(&mut self, now: Now, is_another_open: bool) -> Option<News> {
        match &mut self.link {
            Link::Opening { is_slow, .. } => {
                let has_failed = self.retry > Millis::ZERO;
                *is_slow = self.called_at + SLOW <= now.steady && (is_another_open || has_failed);
                None
            }
            Link::Open { .. } if self.called_at + RENEWAL <= now.steady => self.renew(now.steady),
            Link::Open { connection, .. } => {
                let report = connection.handle_time(now.steady)?;
                self.take_report(now, report)
            }
            Link::Idle | Link::Waiting { .. } => None,
        }
    }

    pub(super) fn next_wake(&self) -> Option<Millis> {
        match &self.link {
            Link::Idle | Link::Opening { is_slow: true, .. } => None,
            Link::Waiting { until } => Some(*until),
            Link::Opening { .. } => Some(self.called_at + SLOW),
            Link::Open { connection, .. } => {
                connection.next_wake().into_iter().chain([self.called_at + RENEWAL]).min()
            }
        }
    }

    pub(super) fn take_commands(&mut self) -> Vec<SocketCommand> {
        if let Link::Open { socket, connection, .. } = &mut self.link {
            let frames = connection.take_frames().into_iter();
            self.commands.extend(frames.map(|frame| SocketCommand::Send(*socket, frame.to_text())));
        }
        std::mem::take(&mut self.commands)
    }

    fn take_report(&mut self, now: Now, report: Report) -> Option<News> {
        let Link::Open { connection, has_read, .. } = &mut self.link else { return None };
        Some(match report {
            Report::Letter(letter) => {
                self.dates.note_letter(now.wall, letter.created_at);
                News::Letter(letter)
            }
            Report::Read => {
                (*has_read, self.read_trouble) = (true, None);
                News::Read
            }
            Report::Kept(id) => {
                self.write_trouble = None;
                self.pace.forgive();
                self.dates.note_accepted();
                News::Kept(id)
            }
            Report::NotKept(id, refusal) => self.take_refusal(now.steady, id, refusal),
            Report::Challenge(challenge) => {
                let date = self.dates.stamp(now.wall);
                let answer = self.key.authenticate(&self.url, &challenge, date);
                connection.authenticate(now.steady, answer);
                return None;
            }
            Report::BadAnswer(_) if self.dates.try_another() => self.renew(now.steady)?,
            Report::BadAnswer(reason) | Report::Denied(reason) => {
                self.fail(now.steady, Some(Trouble::Denied(quote(&reason))))
            }
            Report::Silent => self.fail(now.steady, Some(Trouble::Silent)),
        })
    }

    fn take_refusal(&mut self, now: Millis, id: EventId, refusal: Refusal) -> News {
        match refusal {
            Refusal::TooEarly => {}
            Refusal::TooFast => self.pace.slow_down(now),
            // Some relays slow a connection down for good after a refusal, so a new one is made.
            Refusal::Invalid(_) if self.dates.try_another() => {
                self.renew(now);
                return News::Closed;
            }
            Refusal::Invalid(reason) | Refusal::Other(reason) => {
                self.write_trouble = Some(Trouble::Refuses(quote(&reason)));
                self.pace.back_off(now);
            }
            Refusal::Dropped => {
                self.write_trouble = Some(Trouble::Drops);
                self.pace.back_off(now);
            }
        }
        News::NotKept(id)
    }

    fn fail(&mut self, now: Millis, trouble: Option<Trouble>) -> News {
        if trouble.is_none() && self.called_at + STEADY <= now {
            self.retry = Millis::ZERO;
        }
        self.retry = (self.retry + self.retry).clamp(FIRST_RETRY, LONGEST_RETRY);
        self.read_trouble = trouble;
        self.hang_up(Link::Waiting { until: now + self.retry });
        News::Closed
    }

    fn hang_up(&mut self, then: Link) {
        self.commands.extend(self.socket().map(SocketCommand::Close));
        self.link = then;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOCKET: SocketId = SocketId(1);

    fn at(steady: Millis) -> Now {
        Now { epoch: 0, steady, wall: steady }
    }

    fn wanted(permit: Permit) -> Session {
        let key = PostingKey::from_secret([1; 32]);
        let mut session = Session::new("wss://relay.example.org".parse().unwrap(), permit, key);
        session.follow(Millis::ZERO, [Author([2; 32])].into());
        session
    }

    #[test]
    fn a_relay_that_may_not_be_called_never_is() {
        for permit in [Permit::NotPublic, Permit::Avoided] {
            let mut session = wanted(permit);
            session.start_afresh(STEADY);
            session.nudge(STEADY);
            session.renew(STEADY);
            assert!(!session.is_due_to_open(STEADY));
            assert_eq!(session.view().state, RelayState::Failing);
        }
    }

    #[test]
    fn a_dead_relay_is_called_ever_more_rarely_until_a_person_waits() {
        let (mut session, mut now) = (wanted(Permit::PublicOnly), Millis::ZERO);
        let mut pauses = Vec::new();
        for _ in 0..13 {
            now = session.next_wake().unwrap();
            session.open(now, SOCKET);
            session.handle_event(at(now), SocketEvent::Closed(SOCKET, CloseCause::Unreachable));
            pauses.push(session.next_wake().unwrap() - now);
        }
        assert_eq!((pauses[0], pauses[1], pauses[12]), (FIRST_RETRY, Millis(500), LONGEST_RETRY));
        assert_eq!(session.trouble(), Some(&Trouble::Connection(CloseCause::Unreachable)));
        session.nudge(now + NUDGE);
        assert!(session.is_due_to_open(now + NUDGE));
    }

    #[test]
    fn a_slow_relay_is_waited_for_unless_another_has_opened() {
        let mut session = wanted(Permit::PublicOnly);
        session.open(Millis::ZERO, SOCKET);
        session.handle_time(at(SLOW), false);
        assert!(session.is_working());
        session.handle_time(at(SLOW), true);
        assert!(!session.is_working());
    }

    #[test]
    fn the_connection_ends_when_nothing_is_awaited() {
        let mut session = wanted(Permit::Anywhere);
        session.open(Millis::ZERO, SOCKET);
        session.take_commands();
        session.follow(Millis::ZERO, BTreeSet::new());
        assert_eq!(session.take_commands(), [SocketCommand::Close(SOCKET)]);
        assert_eq!((session.next_wake(), session.view().state), (None, RelayState::Idle));
    }

    #[test]
    fn a_relays_words_stay_short_plain_text() {
        let words = quote(&format!("\u{1b}[2J\n{}", "x".repeat(5000)));
        assert!(words.len() < 2 * REASON_CHARS && !words.contains(char::is_control));
    }
}
