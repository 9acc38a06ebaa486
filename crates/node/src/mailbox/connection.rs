//! One open connection to a relay, in NIP-01 and NIP-42.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use benben_protocol::Millis;
use benben_protocol::mailbox::{Author, Event, EventId, Filter, FromRelay, ToRelay};

use super::paging::Paging;

/// How long a relay has to answer.
const ANSWER_TIMEOUT: Millis = Millis::seconds(10);
/// Some relays say OK a moment before a query finds the event.
const SECOND_LOOK: Millis = Millis(750);
/// Authors in one query.
pub(super) const QUERY_AUTHORS: usize = 200;
/// Letters that wait to be read back.
const UNCONFIRMED: usize = 8;
/// Own letters whose echo is recognised.
const ECHOES: usize = 64;
/// Challenges that are answered.
const CHALLENGES: usize = 8;

/// What a connection has found out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Report {
    /// A sound event by an author that is followed.
    Letter(Event),
    /// The reading under way is complete.
    Read,
    /// A letter was read back.
    Kept(EventId),
    /// A letter was not stored.
    NotKept(EventId, Refusal),
    /// The relay wants an answer to this.
    Challenge(String),
    /// The relay found fault with that answer, and will not serve without one.
    BadAnswer(String),
    /// The relay has ended a query.
    Denied(String),
    /// The relay has not answered in time.
    Silent,
}

/// Why a relay does not hold a letter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Refusal {
    /// It said OK.
    Dropped,
    /// It came before the answer to a challenge, and may simply be sent again.
    TooEarly,
    TooFast,
    /// It is called invalid. Letters are all alike but for their date.
    Invalid(String),
    Other(String),
}

#[derive(Debug)]
enum QueryKind {
    Follow,
    Read(Paging),
    ReadBack { letter: Event, is_last_look: bool },
}

#[derive(Debug)]
struct Query {
    kind: QueryKind,
    /// When its stored events must have ended.
    deadline: Option<Millis>,
}

#[derive(Debug)]
struct Post {
    letter: Event,
    deadline: Millis,
    is_before_answer: bool,
}

/// One letter at a time awaits its OK, so that what piles up meanwhile goes out as a batch.
#[derive(Debug, Default)]
pub(super) struct Connection {
    authors: BTreeSet<Author>,
    queries: BTreeMap<String, Query>,
    queries_made: u64,
    post: Option<Post>,
    second_looks: VecDeque<(Millis, Event)>,
    posted: VecDeque<EventId>,
    answers: Vec<EventId>,
    /// What was wrong with the last answer. Some relays serve all the same.
    fault: Option<String>,
    frames: Vec<ToRelay>,
}

impl Connection {
    pub(super) fn take_frames(&mut self) -> Vec<ToRelay> {
        std::mem::take(&mut self.frames)
    }

    /// Has these authors' new letters sent as they come.
    pub(super) fn follow(&mut self, now: Millis, authors: &BTreeSet<Author>) {
        if self.authors == *authors {
            return;
        }
        self.authors.clone_from(authors);
        let is_old = |_: &String, query: &mut Query| matches!(query.kind, QueryKind::Follow);
        let old = Vec::from_iter(self.queries.extract_if(.., is_old));
        // The new begin before the old end, so that nothing falls between them. Some relays take
        // a limit of 0 for none at all.
        for chunk in Vec::from_iter(authors.iter().copied()).chunks(QUERY_AUTHORS) {
            self.ask(now, Filter::by(chunk.to_vec(), 1), QueryKind::Follow);
        }
        self.frames.extend(old.into_iter().map(|(name, _)| ToRelay::Close(name)));
    }

    pub(super) fn is_reading(&self) -> bool {
        self.queries.values().any(|query| matches!(query.kind, QueryKind::Read(_)))
    }

    /// Fetches all that is stored by these authors.
    pub(super) fn read(&mut self, now: Millis, authors: Vec<Author>) {
        debug_assert!(!self.is_reading());
        let paging = Paging::new(authors);
        self.ask(now, paging.filter(), QueryKind::Read(paging));
    }

    pub(super) fn can_post(&self) -> bool {
        let is_read_back = |query: &&Query| matches!(query.kind, QueryKind::ReadBack { .. });
        let unconfirmed = self.queries.values().filter(is_read_back).count();
        self.post.is_none() && unconfirmed + self.second_looks.len() < UNCONFIRMED
    }

    pub(super) fn post(&mut self, now: Millis, letter: Event) {
        debug_assert!(self.can_post());
        if self.posted.len() == ECHOES {
            self.posted.pop_front();
        }
        self.posted.push_back(letter.id);
        self.frames.push(ToRelay::Event(letter.clone()));
        self.post = Some(Post { letter, deadline: now + ANSWER_TIMEOUT, is_before_answer: false });
    }

    /// Answers a challenge, and asks again whatever the relay may have refused for want of that.
    pub(super) fn authenticate(&mut self, now: Millis, answer: Event) {
        self.answers.push(answer.id);
        self.frames.push(ToRelay::Auth(answer));
        if let Some(post) = &mut self.post {
            post.is_before_answer = true;
        }
        for (name, query) in std::mem::take(&mut self.queries) {
            self.frames.push(ToRelay::Close(name));
            match query.kind {
                QueryKind::Follow => {}
                QueryKind::Read(paging) => self.ask(now, paging.filter(), QueryKind::Read(paging)),
                QueryKind::ReadBack { letter, .. } => self.read_back(now, letter, false),
            }
        }
        let authors = std::mem::take(&mut self.authors);
        self.follow(now, &authors);
    }

    pub(super) fn handle_frame(&mut self, now: Millis, frame: FromRelay) -> Option<Report> {
        match frame {
            FromRelay::Event(name, event) => self.take_event(now, &name, event),
            FromRelay::EndOfStored(name) => self.take_end(now, name),
            FromRelay::Ok { id, is_accepted, reason } => self.take_ok(now, id, is_accepted, reason),
            FromRelay::Closed(name, reason) => {
                let query = self.queries.get_mut(&name)?;
                if reason.starts_with("auth-required") && self.answers.is_empty() {
                    // The challenge may be right behind.
                    query.deadline.get_or_insert(now + ANSWER_TIMEOUT);
                    return None;
                }
                Some(self.fault.take().map_or(Report::Denied(reason), Report::BadAnswer))
            }
            // One kind of relay answers an AUTH, and refuses a query, only by a notice.
            FromRelay::Notice(words)
                if words.starts_with("invalid") && !self.answers.is_empty() =>
            {
                self.fault = Some(words);
                None
            }
            FromRelay::Notice(words) => self.fault_behind(&words),
            FromRelay::Auth(challenge) => {
                (self.answers.len() < CHALLENGES).then_some(Report::Challenge(challenge))
            }
        }
    }

    pub(super) fn handle_time(&mut self, now: Millis) -> Option<Report> {
        while let Some((_, letter)) = self.second_looks.pop_front_if(|(due, _)| *due <= now) {
            self.read_back(now, letter, true);
        }
        self.deadline().is_some_and(|deadline| deadline <= now).then_some(Report::Silent)
    }

    pub(super) fn next_wake(&self) -> Option<Millis> {
        self.deadline().into_iter().chain(self.second_looks.front().map(|(due, _)| *due)).min()
    }

    fn fault_behind(&mut self, refusal: &str) -> Option<Report> {
        let wants_answer =
            refusal.starts_with("auth-required") || refusal.starts_with("restricted");
        self.fault.take_if(|_| wants_answer).map(Report::BadAnswer)
    }

    fn deadline(&self) -> Option<Millis> {
        let queries = self.queries.values().filter_map(|query| query.deadline);
        queries.chain(self.post.as_ref().map(|post| post.deadline)).min()
    }

    fn ask(&mut self, now: Millis, filter: Filter, kind: QueryKind) {
        self.queries_made += 1;
        let name = self.queries_made.to_string();
        self.frames.push(ToRelay::Request(name.clone(), filter));
        self.queries.insert(name, Query { kind, deadline: Some(now + ANSWER_TIMEOUT) });
    }

    fn read_back(&mut self, now: Millis, letter: Event, is_last_look: bool) {
        self.ask(now, Filter::only(letter.id), QueryKind::ReadBack { letter, is_last_look });
    }

    fn take_event(&mut self, now: Millis, name: &str, event: Event) -> Option<Report> {
        let is_wanted = self.authors.contains(&event.pubkey);
        match self.queries.get_mut(name) {
            Some(Query { kind: QueryKind::ReadBack { letter, .. }, .. }) => (*letter == event)
                .then(|| {
                    self.queries.remove(name);
                    self.frames.push(ToRelay::Close(name.to_owned()));
                    Report::Kept(event.id)
                }),
            Some(Query { kind: QueryKind::Read(paging), deadline }) => {
                if !(is_wanted && event.is_sound() && paging.add(event.id, event.created_at)) {
                    return None;
                }
                *deadline = Some(now + ANSWER_TIMEOUT);
                Some(Report::Letter(event))
            }
            // A query that was just replaced still counts. An echo does not: a relay may pass on
            // what it does not store.
            _ => (is_wanted && !self.posted.contains(&event.id) && event.is_sound())
                .then_some(Report::Letter(event)),
        }
    }

    fn take_end(&mut self, now: Millis, name: String) -> Option<Report> {
        let Query { kind, .. } = self.queries.remove(&name)?;
        match kind {
            QueryKind::Follow => {
                self.queries.insert(name, Query { kind, deadline: None });
                None
            }
            QueryKind::Read(mut paging) => {
                self.frames.push(ToRelay::Close(name));
                if !paging.turn() {
                    return Some(Report::Read);
                }
                self.ask(now, paging.filter(), QueryKind::Read(paging));
                None
            }
            QueryKind::ReadBack { letter, is_last_look } => {
                self.frames.push(ToRelay::Close(name));
                if is_last_look {
                    return Some(Report::NotKept(letter.id, Refusal::Dropped));
                }
                self.second_looks.push_back((now + SECOND_LOOK, letter));
                None
            }
        }
    }

    fn take_ok(
        &mut self,
        now: Millis,
        id: Option<EventId>,
        is_accepted: bool,
        reason: String,
    ) -> Option<Report> {
        if id.is_some_and(|id| self.answers.contains(&id)) {
            self.fault = (!is_accepted).then_some(reason);
            return None;
        }
        let post = self.post.take_if(|post| id.map_or(!is_accepted, |id| id == post.letter.id))?;
        let prefix = reason.split(':').next().unwrap_or_default();
        if is_accepted || prefix == "duplicate" {
            self.read_back(now, post.letter, false);
            return None;
        }
        if let Some(report) = self.fault_behind(&reason) {
            return Some(report);
        }
        let refusal = match prefix {
            "rate-limited" => Refusal::TooFast,
            _ if post.is_before_answer => Refusal::TooEarly,
            "auth-required" if self.answers.is_empty() => Refusal::TooFast,
            "invalid" => Refusal::Invalid(reason),
            _ if reason.contains("expired") => Refusal::Invalid(reason),
            _ => Refusal::Other(reason),
        };
        Some(Report::NotKept(post.letter.id, refusal))
    }
}

#[cfg(test)]
mod tests {
    use benben_protocol::entry::Secret;
    use benben_protocol::mailbox::{Item, MailAddress};

    use super::*;

    const NOW: Millis = Millis(1000);

    fn letter(seed: u8) -> Event {
        let address = MailAddress::from_secret(&[seed; 32]);
        address.write(address.shared_key(), &[&Item::Probe(Secret([0; 32])).to_parts()[0]], 5)
    }

    /// The name of the last query that was sent.
    fn last_query(connection: &mut Connection) -> String {
        let name = |frame| if let ToRelay::Request(name, _) = frame { Some(name) } else { None };
        connection.take_frames().into_iter().filter_map(name).next_back().unwrap()
    }

    fn following(letter: &Event) -> (Connection, String) {
        let mut connection = Connection::default();
        connection.follow(NOW, &[letter.pubkey].into());
        let name = last_query(&mut connection);
        connection.handle_frame(NOW, FromRelay::EndOfStored(name.clone()));
        (connection, name)
    }

    fn verdict(id: Option<EventId>, reason: &str) -> FromRelay {
        FromRelay::Ok { id, is_accepted: reason.is_empty(), reason: reason.to_owned() }
    }

    #[test]
    fn a_letter_is_kept_only_once_it_is_read_back_unchanged() {
        let letter = letter(1);
        let (mut connection, live) = following(&letter);
        connection.post(NOW, letter.clone());
        assert_eq!(connection.handle_frame(NOW, verdict(Some(letter.id), "")), None);
        assert_eq!(connection.handle_frame(NOW, FromRelay::Event(live, letter.clone())), None);
        let (name, mut spoilt) = (last_query(&mut connection), letter.clone());
        spoilt.content.clear();
        assert_eq!(connection.handle_frame(NOW, FromRelay::Event(name.clone(), spoilt)), None);
        let report = connection.handle_frame(NOW, FromRelay::Event(name, letter.clone()));
        assert_eq!(report, Some(Report::Kept(letter.id)));
        assert_eq!(connection.next_wake(), None);
    }

    #[test]
    fn a_relay_that_says_ok_and_drops_is_found_out_on_the_second_look() {
        let (letter, mut connection) = (letter(1), Connection::default());
        connection.post(NOW, letter.clone());
        connection.handle_frame(NOW, verdict(Some(letter.id), ""));
        let first = FromRelay::EndOfStored(last_query(&mut connection));
        assert_eq!(connection.handle_frame(NOW, first), None);
        assert_eq!(connection.handle_time(NOW + SECOND_LOOK), None);
        let second = FromRelay::EndOfStored(last_query(&mut connection));
        let report = connection.handle_frame(NOW + SECOND_LOOK, second);
        assert_eq!(report, Some(Report::NotKept(letter.id, Refusal::Dropped)));
    }

    #[test]
    fn forged_events_and_strangers_are_ignored() {
        let (true_one, mut forged) = (letter(1), letter(1));
        forged.created_at += 1;
        let (mut connection, live) = following(&true_one);
        let mut hear = |event| connection.handle_frame(NOW, FromRelay::Event(live.clone(), event));
        assert_eq!((hear(forged), hear(letter(2))), (None, None));
        assert_eq!(hear(true_one.clone()), Some(Report::Letter(true_one)));
    }

    #[test]
    fn what_was_refused_before_a_challenge_was_answered_is_asked_again() {
        let (letter, answer) = (letter(1), letter(2));
        let (mut connection, _) = following(&letter);
        connection.read(NOW, vec![letter.pubkey]);
        let refused = FromRelay::Closed(last_query(&mut connection), "auth-required: no".into());
        connection.post(NOW, letter.clone());
        assert_eq!(connection.handle_frame(NOW, refused.clone()), None);
        connection.authenticate(NOW, answer);
        let frames = connection.take_frames();
        assert_eq!(frames.iter().filter(|it| matches!(it, ToRelay::Request(..))).count(), 2);
        assert_eq!(connection.handle_frame(NOW, refused), None);
        let report = connection.handle_frame(NOW, verdict(None, "restricted: who are you?"));
        assert_eq!(report, Some(Report::NotKept(letter.id, Refusal::TooEarly)));
    }

    #[test]
    fn a_refused_answer_matters_only_if_the_relay_then_refuses_to_serve() {
        let (letter, answer) = (letter(1), letter(2));
        let (mut connection, _) = following(&letter);
        connection.authenticate(NOW, answer.clone());
        assert_eq!(connection.handle_frame(NOW, verdict(Some(answer.id), "invalid: old")), None);
        let report = connection.handle_frame(NOW, FromRelay::Notice("restricted: no".into()));
        assert_eq!(report, Some(Report::BadAnswer("invalid: old".into())));
    }

    #[test]
    fn junk_does_not_keep_a_silent_relay_alive() {
        let (letter, mut connection) = (letter(1), Connection::default());
        connection.read(NOW, vec![letter.pubkey]);
        let junk = FromRelay::Event(last_query(&mut connection), self::letter(2));
        connection.handle_frame(NOW + Millis(9000), junk);
        assert_eq!(connection.handle_time(NOW + ANSWER_TIMEOUT), Some(Report::Silent));
    }
}
