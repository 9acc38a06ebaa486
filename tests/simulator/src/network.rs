//! A network that loses, repeats, delays and reorders, and that is slow to notice a dead link.

use std::collections::{BTreeMap, BTreeSet};
use std::net::Ipv4Addr;

use benben_node::{Input, NetworkCommand, NetworkEvent, RequestId, Token};
use benben_protocol::address::{DialFailure, Multiaddr, Route};
use benben_protocol::entry::Signed;
use benben_protocol::table::Relay;
use benben_protocol::{Millis, Topic};

use crate::computer::Power;
use crate::world::Event;
use crate::{Violation, World};

/// How long a daemon waits for an answer that was lost.
const REQUEST_TIMEOUT: Millis = Millis::seconds(2);
/// Release 1 gives up on an exchange that takes this long.
const EXCHANGE_TIMEOUT: Millis = Millis::seconds(10);
const DIAL_TIMEOUT: Millis = Millis::seconds(1);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Weather {
    pub(crate) loss_percent: u64,
    pub(crate) repeat_percent: u64,
    pub(crate) longest_delay: Millis,
    pub(crate) bytes_per_ms: u64,
    /// The longest that it takes to notice a dead link, or to dial again once there is a way.
    pub(crate) lag: Millis,
}

impl Weather {
    pub(crate) const CALM: Self = Self {
        loss_percent: 0,
        repeat_percent: 0,
        longest_delay: Millis(10),
        bytes_per_ms: u64::MAX,
        lag: Millis::ZERO,
    };
}

/// Two computers, the lower number first.
type Pair = (usize, usize);

fn pair(one: usize, other: usize) -> Pair {
    (one.min(other), one.max(other))
}

#[derive(Debug)]
pub(crate) struct Network {
    pub(crate) weather: Weather,
    /// Whether all are neighbours, who connect unasked. Otherwise one must dial the other.
    pub(crate) is_lan: bool,
    /// The hub without which no two others can reach each other.
    pub(crate) relay: Option<usize>,
    /// Those who believe that they are connected.
    links: BTreeSet<Pair>,
    /// Those for whom that is due to be looked at.
    under_review: BTreeSet<Pair>,
    /// Who waits for each answer, and from whom.
    requests: BTreeMap<(usize, RequestId), usize>,
    questions: BTreeMap<Token, Packet>,
    gossip: BTreeMap<Token, (Topic, Vec<u8>)>,
}

impl Default for Network {
    fn default() -> Self {
        let (links, under_review, requests, questions, gossip) = Default::default();
        Self {
            weather: Weather::CALM,
            is_lan: true,
            relay: None,
            links,
            under_review,
            requests,
            questions,
            gossip,
        }
    }
}

impl Network {
    pub(crate) fn address(who: usize) -> Multiaddr {
        Ipv4Addr::new(10, 0, 0, who as u8).into()
    }

    pub(crate) fn is_connected(&self, one: usize, other: usize) -> bool {
        self.links.contains(&pair(one, other))
    }
}

#[derive(Debug)]
pub(crate) enum Traffic {
    Packet(Packet),
    Review(Pair),
}

#[derive(Clone, Debug)]
pub(crate) struct Packet {
    from: usize,
    to: usize,
    /// The life of the daemon that asked.
    life: u32,
    content: Content,
}

#[derive(Clone, Debug)]
enum Content {
    Gossip(Topic, Vec<u8>),
    /// Gossip that a cheat sends by some other program than its daemon.
    Forgery(Topic, Vec<u8>),
    Request(RequestId, Vec<u8>),
    /// With no bytes, it is the asker's own time-out.
    Response(RequestId, Option<Vec<u8>>),
}

impl World {
    /// Sends an entry that no daemon signed. Its sender counts as dishonest from then on.
    pub fn forge(&mut self, from: usize, to: usize, entry: &Signed) {
        self.computers[from].is_honest = false;
        if let Some(channel) = self.table(to).and_then(|table| table.channel()) {
            let content = Content::Forgery(channel.topic(), channel.wrap_entry(entry));
            self.transmit(Packet { from, to, life: 0, content });
        }
    }

    /// Slows every link to this many kilobits a second.
    pub fn throttle(&mut self, kilobits: u64) {
        self.network.weather.bytes_per_ms = kilobits.div_ceil(8);
    }

    pub(crate) fn send(&mut self, from: usize, command: NetworkCommand) {
        let life = self.computers[from].life;
        let target = match &command {
            NetworkCommand::Request(_, key, ..)
            | NetworkCommand::Want(key, _)
            | NetworkCommand::WantHub(key, _)
            | NetworkCommand::Unwant(key)
            | NetworkCommand::Ban(key, _) => self.find(*key),
            _ => None,
        };
        let Some(daemon) = &mut self.computers[from].daemon else { return };
        match (command, target) {
            (NetworkCommand::Subscribe(topic), _) => _ = daemon.topics.insert(topic),
            (NetworkCommand::Unsubscribe(topic), _) => _ = daemon.topics.remove(&topic),
            (NetworkCommand::Publish(topic, bytes), _) => self.publish(from, topic, &bytes),
            (NetworkCommand::Judge(token, relay), _) => {
                // A mesh passes a message on to only some peers.
                if let Some((topic, bytes)) = self.network.gossip.remove(&token)
                    && relay == Relay::Forward
                    && self.dice.percent(30)
                {
                    self.publish(from, topic, &bytes);
                }
            }
            (NetworkCommand::Request(id, _, _, bytes), Some(to)) => {
                self.network.requests.insert((from, id), to);
                self.transmit(Packet { from, to, life, content: Content::Request(id, bytes) });
            }
            (NetworkCommand::Request(id, ..), None) => {
                self.give_later(from, Millis(1), Input::Network(NetworkEvent::Response(id, None)));
            }
            (NetworkCommand::Respond(token, bytes), _) => {
                if let Some(Packet { from: to, life, content: Content::Request(id, _), .. }) =
                    self.network.questions.remove(&token)
                {
                    self.transmit(Packet {
                        from,
                        to,
                        life,
                        content: Content::Response(id, Some(bytes)),
                    });
                }
            }
            (NetworkCommand::Want(..) | NetworkCommand::WantHub(..), Some(to)) => {
                daemon.wanted.insert(to);
                self.dial(from, to);
            }
            (NetworkCommand::Unwant(_), Some(to)) => _ = daemon.wanted.remove(&to),
            (NetworkCommand::Redial, _) => {
                daemon.wanted.clone().into_iter().for_each(|to| self.dial(from, to))
            }
            // A cheat is left connected, which is the harder case.
            (NetworkCommand::Ban(_, Some(_)), Some(to))
                if self.computers[from].is_honest && self.computers[to].is_honest =>
            {
                let why = self.computers[from].log.last().cloned().unwrap_or_default();
                self.audit.report(Violation::Blamed(to, why));
            }
            _ => {}
        }
    }

    /// Has every link that should come or go do so, once that has been noticed.
    pub(crate) fn reconnect(&mut self) {
        for other in 0..self.computers.len() {
            (0..other).for_each(|one| self.review_later((one, other)));
        }
    }

    /// Ends a daemon's connections at once, as its system does when it dies.
    pub(crate) fn hang_up(&mut self, who: usize) {
        for peer in 0..self.computers.len() {
            if self.network.is_connected(who, peer)
                && self.computers[who].island == self.computers[peer].island
            {
                self.disconnect(pair(who, peer));
            }
        }
        self.network.requests.retain(|&(asker, _), _| asker != who);
    }

    /// A daemon that starts has none of the connections that its peers may still believe in.
    pub(crate) fn drop_stale_links(&mut self, who: usize) {
        for peer in 0..self.computers.len() {
            if self.network.is_connected(who, peer) {
                self.disconnect(pair(who, peer));
            }
        }
    }

    pub(crate) fn handle_traffic(&mut self, traffic: Traffic) {
        let packet = match traffic {
            Traffic::Packet(packet) => packet,
            Traffic::Review(pair) => return self.review(pair),
        };
        let Packet { from, to, life, .. } = packet;
        let (sender, token) = (self.key(from), Token(self.next_serial()));
        let has_link = self.network.is_connected(from, to) && self.can_reach(from, to);
        let needs_link =
            !matches!(packet.content, Content::Forgery(..) | Content::Response(_, None));
        if needs_link && !has_link {
            return self.lose(&packet);
        }
        let event = match packet.content {
            Content::Gossip(topic, bytes) | Content::Forgery(topic, bytes) => {
                self.network.gossip.insert(token, (topic, bytes.clone()));
                NetworkEvent::Gossip(token, sender, topic, bytes)
            }
            Content::Request(id, bytes) => {
                let content = Content::Request(id, Vec::new());
                self.network.questions.insert(token, Packet { content, ..packet });
                NetworkEvent::Request(token, sender, bytes)
            }
            Content::Response(id, bytes) => {
                if life != self.computers[to].life
                    || self.network.requests.remove(&(to, id)).is_none()
                {
                    return;
                }
                NetworkEvent::Response(id, bytes)
            }
        };
        self.give(to, Input::Network(event));
    }

    fn publish(&mut self, from: usize, topic: Topic, bytes: &[u8]) {
        for to in 0..self.computers.len() {
            let follows =
                self.computers[to].daemon.as_ref().is_some_and(|it| it.topics.contains(&topic));
            if follows && self.network.is_connected(from, to) {
                self.transmit(Packet {
                    from,
                    to,
                    life: 0,
                    content: Content::Gossip(topic, bytes.to_vec()),
                });
            }
        }
    }

    fn dial(&mut self, from: usize, to: usize) {
        self.review_later(pair(from, to));
        if self.network.is_connected(from, to) {
            self.say_what_it_is(from, to);
        } else if !self.can_reach(from, to) {
            let event = NetworkEvent::Unreachable(self.key(to), DialFailure::Silent);
            self.give_later(from, DIAL_TIMEOUT, Input::Network(event));
        }
    }

    fn say_what_it_is(&mut self, who: usize, peer: usize) {
        let event = NetworkEvent::IsHub(self.key(peer), self.computers[peer].is_hub());
        self.give_later(who, Millis(1), Input::Network(event));
    }

    fn review_later(&mut self, pair: Pair) {
        if self.needs_change(pair) && self.network.under_review.insert(pair) {
            let lag = self.dice.within(0..self.network.weather.lag.0 + 1);
            self.schedule(Millis(lag), Event::Traffic(Traffic::Review(pair)));
        }
    }

    fn review(&mut self, pair: Pair) {
        self.network.under_review.remove(&pair);
        if !self.needs_change(pair) {
            return;
        }
        if !self.network.links.insert(pair) {
            return self.disconnect(pair);
        }
        // Neither side's first word can be lost to the other's not knowing of the link yet.
        for (who, peer) in [pair, (pair.1, pair.0)] {
            let key = self.key(peer);
            if self.network.is_lan {
                self.give(who, Input::Network(NetworkEvent::Nearby(key, true)));
            }
            if self.network.is_connected(who, peer) {
                let route = Route::new(Network::address(peer));
                self.give(who, Input::Network(NetworkEvent::Connected(key, route)));
                self.say_what_it_is(who, peer);
            }
        }
    }

    fn needs_change(&self, (one, other): Pair) -> bool {
        let wants = |who: usize, peer| {
            self.computers[who].daemon.as_ref().is_some_and(|daemon| daemon.wanted.contains(&peer))
        };
        if self.network.is_connected(one, other) {
            !self.can_reach(one, other)
        } else {
            self.can_reach(one, other)
                && (self.network.is_lan || wants(one, other) || wants(other, one))
        }
    }

    fn disconnect(&mut self, pair: Pair) {
        self.network.links.remove(&pair);
        for (who, peer) in [pair, (pair.1, pair.0)] {
            self.give(who, Input::Network(NetworkEvent::Disconnected(self.key(peer))));
            let abandoned =
                self.network.requests.extract_if(.., |&(asker, _), to| (asker, *to) == (who, peer));
            for ((_, id), _) in Vec::from_iter(abandoned) {
                self.give(who, Input::Network(NetworkEvent::Response(id, None)));
            }
        }
    }

    fn can_reach(&self, one: usize, other: usize) -> bool {
        let island = self.computers[one].island;
        let is_there = |who: usize| {
            self.computers[who].power == Power::On && self.computers[who].island == island
        };
        one != other && [one, other].into_iter().chain(self.network.relay).all(is_there)
    }

    fn transmit(&mut self, packet: Packet) {
        let Weather { loss_percent, repeat_percent, longest_delay, bytes_per_ms, .. } =
            self.network.weather;
        let size = match &packet.content {
            Content::Gossip(_, bytes) | Content::Forgery(_, bytes) | Content::Request(_, bytes) => {
                bytes.len()
            }
            Content::Response(_, bytes) => bytes.as_ref().map_or(0, Vec::len),
        };
        let on_wire = Millis(size as u64 / bytes_per_ms);
        if on_wire > EXCHANGE_TIMEOUT || self.dice.percent(loss_percent) {
            return self.lose(&packet);
        }
        if self.dice.percent(repeat_percent) {
            let delay = on_wire + Millis(self.dice.within(1..4 * longest_delay.0));
            self.schedule(delay, Event::Traffic(Traffic::Packet(packet.clone())));
        }
        let delay = on_wire + Millis(self.dice.within(1..longest_delay.0));
        self.schedule(delay, Event::Traffic(Traffic::Packet(packet)));
    }

    fn lose(&mut self, packet: &Packet) {
        let (to, from, id) = match packet.content {
            Content::Request(id, _) => (packet.from, packet.to, id),
            Content::Response(id, _) => (packet.to, packet.from, id),
            _ => return,
        };
        let silence = Packet { from, to, life: packet.life, content: Content::Response(id, None) };
        self.schedule(REQUEST_TIMEOUT, Event::Traffic(Traffic::Packet(silence)));
    }
}
