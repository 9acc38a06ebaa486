//! A Nostr relay in memory, with the habits that real ones have.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};

use benben_protocol::Millis;
use benben_protocol::mailbox::{Event, Filter, LETTER_CHARS};
use serde_json::{Value, from_value, json};

const MINUTE: Millis = Millis::seconds(60);
const CHALLENGE: &str = "who goes there";

/// How a relay behaves. By default it is a good one.
#[derive(Clone, Debug, Default)]
pub struct Habits {
    /// It says OK and passes a letter on, but does not store it.
    pub drops: bool,
    /// It serves nobody who has not answered its challenge.
    pub demands_auth: bool,
    /// It sends junk, and a forgery, beside each event.
    pub sends_junk: bool,
    /// `until` leaves out its own second.
    pub until_is_exclusive: bool,
    /// The most events that it takes from one connection in a minute.
    pub events_a_minute: Option<usize>,
    /// The most events that it gives to a query.
    pub page: Option<usize>,
    /// How many seconds an event's date may be out by.
    pub date_tolerance: Option<u64>,
}

#[derive(Debug, Default)]
struct Client {
    subscriptions: BTreeMap<String, Filter>,
    is_known: bool,
    posts: VecDeque<Millis>,
}

/// A relay. `C` names a connection.
#[derive(Debug)]
pub struct Relay<C> {
    /// How it behaves from now on.
    pub habits: Habits,
    /// What it holds.
    pub events: Vec<Event>,
    /// How many events it has been sent.
    pub posts: usize,
    clients: BTreeMap<C, Client>,
}

fn fits(filter: &Filter, event: &Event) -> bool {
    (filter.ids.is_empty() || filter.ids.contains(&event.id))
        && (filter.authors.is_empty() || filter.authors.contains(&event.pubkey))
        && filter.kinds.contains(&event.kind)
}

impl<C: Copy + Ord> Relay<C> {
    /// A relay that holds nothing.
    pub fn new(habits: Habits) -> Self {
        Self { habits, events: Vec::new(), posts: 0, clients: BTreeMap::new() }
    }

    /// Its open connections.
    pub fn clients(&self) -> Vec<C> {
        self.clients.keys().copied().collect()
    }

    /// A connection opens.
    pub fn connect(&mut self, client: C) {
        self.clients.insert(client, Client::default());
    }

    /// A connection ends.
    pub fn disconnect(&mut self, client: C) {
        self.clients.remove(&client);
    }

    /// Takes a frame at the true time since 1970, and gives the frames that it sends, in order.
    pub fn handle(
        &mut self,
        wall: Millis,
        from: C,
        frame: &str,
    ) -> Result<Vec<(C, String)>, String> {
        let bad = |why: serde_json::Error| format!("a relay was sent {frame}: {why}");
        let mut fields = serde_json::from_str::<Vec<Value>>(frame).map_err(bad)?.into_iter();
        let mut next = || fields.next().unwrap_or_default();
        let Some(client) = self.clients.get_mut(&from) else { return Ok(Vec::new()) };
        let is_stranger = self.habits.demands_auth && !client.is_known;
        let mut passed_on = Vec::new();
        let mut answers = match next().as_str() {
            Some("CLOSE") => {
                client.subscriptions.remove(next().as_str().unwrap_or_default());
                return Ok(Vec::new());
            }
            Some("AUTH") => {
                return Ok(vec![(
                    from,
                    self.authenticate(wall, from, &from_value(next()).map_err(bad)?),
                )]);
            }
            Some("REQ") if is_stranger => vec![json!(["CLOSED", next(), "auth-required: who?"])],
            Some("REQ") => {
                let name: String = from_value(next()).map_err(bad)?;
                let filter: Filter = from_value(next()).map_err(bad)?;
                client.subscriptions.insert(name.clone(), filter.clone());
                self.query(&name, &filter)
            }
            Some("EVENT") => {
                let event: Event = from_value(next()).map_err(bad)?;
                if !event.is_sound() || event.content.len() > LETTER_CHARS {
                    return Err(format!("a relay was sent a bad event: {frame}"));
                }
                self.posts += 1;
                let refusal = if is_stranger {
                    Some("auth-required: who?")
                } else {
                    self.refusal(wall, from, &event)
                };
                if refusal.is_none() {
                    passed_on = self.accept(&event);
                }
                vec![json!(["OK", event.id, refusal.is_none(), refusal.unwrap_or_default()])]
            }
            _ => return Err(format!("a relay was sent {frame}")),
        };
        if is_stranger {
            answers.insert(0, json!(["AUTH", CHALLENGE]));
        }
        let frames = answers.into_iter().map(|answer| (from, answer)).chain(passed_on);
        Ok(frames.map(|(to, frame)| (to, frame.to_string())).collect())
    }

    fn is_misdated(&self, wall: Millis, event: &Event) -> bool {
        self.habits.date_tolerance.is_some_and(|it| event.created_at.abs_diff(wall.0 / 1000) > it)
    }

    fn authenticate(&mut self, wall: Millis, from: C, event: &Event) -> String {
        let is_good = event.is_sound()
            && event.tags.iter().any(|tag| *tag == ["challenge", CHALLENGE])
            && !self.is_misdated(wall, event);
        self.clients.entry(from).and_modify(|client| client.is_known |= is_good);
        json!(["OK", event.id, is_good, if is_good { "" } else { "invalid: no" }]).to_string()
    }

    fn refusal(&mut self, wall: Millis, from: C, event: &Event) -> Option<&'static str> {
        if self.is_misdated(wall, event) {
            return Some("invalid: the date is too far off");
        }
        let posts = &mut self.clients.get_mut(&from)?.posts;
        posts.retain(|&time| wall - time < MINUTE);
        if self.habits.events_a_minute.is_some_and(|most| posts.len() >= most) {
            return Some("rate-limited: slow down");
        }
        posts.push_back(wall);
        None
    }

    fn accept(&mut self, event: &Event) -> Vec<(C, Value)> {
        if !self.habits.drops && !self.events.contains(event) {
            self.events.push(event.clone());
        }
        let mut frames = Vec::new();
        for (&to, client) in &self.clients {
            let is_live = |filter: &Filter| filter.until.is_none() && fits(filter, event);
            for (name, _) in client.subscriptions.iter().filter(|(_, filter)| is_live(filter)) {
                frames.extend(self.frames_for(name, event).into_iter().map(|frame| (to, frame)));
            }
        }
        frames
    }

    fn query(&self, name: &str, filter: &Filter) -> Vec<Value> {
        let end = filter.until.map(|until| until + u64::from(!self.habits.until_is_exclusive));
        let is_found = |it: &&Event| fits(filter, it) && end.is_none_or(|end| it.created_at < end);
        let mut found = Vec::from_iter(self.events.iter().filter(is_found));
        found.sort_by_key(|event| (Reverse(event.created_at), event.id));
        found.truncate(filter.limit.min(self.habits.page.unwrap_or(usize::MAX)));
        let frames = found.into_iter().flat_map(|event| self.frames_for(name, event));
        frames.chain([json!(["EOSE", name])]).collect()
    }

    fn frames_for(&self, name: &str, event: &Event) -> Vec<Value> {
        let frame = json!(["EVENT", name, event]);
        if !self.habits.sends_junk {
            return vec![frame];
        }
        let mut forgery = event.clone();
        forgery.created_at = 0;
        vec![json!({}), json!(["EVENT", name, forgery]), json!(["EOSE"]), frame.clone(), frame]
    }
}
