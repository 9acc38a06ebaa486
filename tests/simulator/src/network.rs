//! A network that loses, repeats, delays and reorders.

use benben_protocol::Millis;
use benben_protocol::entry::Signed;
use benben_protocol::table::Relay;

use crate::World;

/// How long a daemon waits for an answer that was lost.
const PATIENCE: Millis = Millis::seconds(2);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Weather {
    pub(crate) loss_percent: u64,
    pub(crate) repeat_percent: u64,
    pub(crate) longest_delay: Millis,
}

impl Weather {
    pub(crate) const CALM: Self =
        Self { loss_percent: 0, repeat_percent: 0, longest_delay: Millis(10) };
}

#[derive(Clone, Debug)]
pub(crate) struct Packet {
    from: usize,
    to: usize,
    /// The life of the daemon that put the question.
    life: u32,
    content: Content,
}

#[derive(Clone, Debug)]
enum Content {
    Gossip(Vec<u8>),
    /// Gossip that a cheat sends by some other program than its daemon.
    Forgery(Vec<u8>),
    Question(Vec<u8>),
    Answer(Vec<u8>),
    /// The asker's own time-out.
    Silence,
}

impl World {
    /// Sends an entry that no daemon signed. Its sender counts as dishonest from then on.
    pub fn forge(&mut self, from: usize, to: usize, entry: &Signed) {
        self.computers[from].is_honest = false;
        if let Some(channel) = self.table(to).and_then(|table| table.channel()) {
            let content = Content::Forgery(channel.wrap_entry(entry));
            self.send(Packet { from, to, life: 0, content });
        }
    }

    pub(crate) fn gossip(&mut self, from: usize, bytes: &[u8]) {
        for to in 0..self.computers.len() {
            if self.connections.contains(&(from, to)) {
                self.send(Packet { from, to, life: 0, content: Content::Gossip(bytes.to_vec()) });
            }
        }
    }

    pub(crate) fn ask(&mut self, from: usize, to: usize, bytes: Vec<u8>) {
        let life = self.computers[from].life;
        self.send(Packet { from, to, life, content: Content::Question(bytes) });
    }

    /// Tells each daemon of the connections that have come and gone.
    pub(crate) fn reconnect(&mut self) {
        let count = self.computers.len();
        for (who, peer) in (0..count).flat_map(|who| (0..count).map(move |peer| (who, peer))) {
            let key = self.key(peer);
            if self.can_reach(who, peer) {
                if self.connections.insert((who, peer)) {
                    self.act(who, |table, now| table.handle_connected(now, key));
                }
            } else if self.connections.remove(&(who, peer))
                && let Some(table) = &mut self.computers[who].table
            {
                table.handle_disconnected(key);
            }
        }
    }

    pub(crate) fn deliver(&mut self, packet: Packet) {
        let Packet { from, to, life, .. } = packet;
        let sender = self.key(from);
        let is_cut = !self.connections.contains(&(from, to));
        let is_asker = life == self.computers[to].life;
        match &packet.content {
            Content::Gossip(_) | Content::Question(_) | Content::Answer(_) if is_cut => {
                self.lose(&packet);
            }
            Content::Gossip(bytes) | Content::Forgery(bytes) => {
                let relay = self.act(to, |table, now| table.handle_gossip(now, sender, bytes));
                // A mesh passes a message on to only some peers.
                if relay == Some(Relay::Forward) && self.dice.percent(30) {
                    self.gossip(to, bytes);
                }
            }
            Content::Question(bytes) => {
                match self.act(to, |table, now| table.handle_question(now, sender, bytes)).flatten()
                {
                    Some(answer) => self.send(Packet {
                        from: to,
                        to: from,
                        life,
                        content: Content::Answer(answer),
                    }),
                    None => self.lose(&packet),
                }
            }
            Content::Answer(bytes) if is_asker => {
                self.act(to, |table, now| table.handle_answer(now, sender, Some(bytes)));
            }
            Content::Silence if is_asker => {
                self.act(to, |table, now| table.handle_answer(now, sender, None));
            }
            Content::Answer(_) | Content::Silence => {}
        }
    }

    fn can_reach(&self, who: usize, peer: usize) -> bool {
        let pair = [&self.computers[who], &self.computers[peer]];
        who != peer
            && pair[0].island == pair[1].island
            && pair.iter().all(|computer| computer.is_online())
    }

    fn send(&mut self, packet: Packet) {
        let Weather { loss_percent, repeat_percent, longest_delay } = self.weather;
        if self.dice.percent(loss_percent) {
            return self.lose(&packet);
        }
        if self.dice.percent(repeat_percent) {
            let delay = Millis(self.dice.within(1..4 * longest_delay.0));
            self.schedule(delay, packet.clone());
        }
        let delay = Millis(self.dice.within(1..longest_delay.0));
        self.schedule(delay, packet);
    }

    fn lose(&mut self, packet: &Packet) {
        let (asker, asked) = match packet.content {
            Content::Question(_) => (packet.from, packet.to),
            Content::Answer(_) => (packet.to, packet.from),
            _ => return,
        };
        let silence =
            Packet { from: asked, to: asker, life: packet.life, content: Content::Silence };
        self.schedule(PATIENCE, silence);
    }

    fn schedule(&mut self, delay: Millis, packet: Packet) {
        self.packets_sent += 1;
        self.in_flight.insert((self.time + delay, self.packets_sent), packet);
    }
}
