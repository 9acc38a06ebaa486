//! Relays, and the connections to them. They lose, delay, repeat and forget.

use std::collections::BTreeMap;

use benben_model::call;
use benben_node::{Input, MailboxConfig};
use benben_protocol::Millis;
use benben_protocol::mailbox::{
    CloseCause, RelayUrl, SOCKETS, SocketCommand, SocketEvent, SocketId,
};
use benben_protocol::table::Table;

use crate::computer::WALL_ORIGIN;
use crate::relay::{Habits, Relay};
use crate::world::Event;
use crate::{Violation, World};

const CALM_DELAY: Millis = Millis(20);

/// A computer, the life of its daemon, and that daemon's name for the connection.
type Client = (usize, u32, SocketId);

/// A frame on its way to a relay.
#[derive(Debug)]
pub(crate) struct Frame(Client, String);

#[derive(Debug)]
struct Socket {
    relay: usize,
    /// When the last frame arrives, each way. A connection keeps their order.
    up: Millis,
    down: Millis,
}

#[derive(Debug, Default)]
pub(crate) struct Mailbox {
    relays: Vec<Relay<Client>>,
    down: Vec<usize>,
    sockets: BTreeMap<Client, Socket>,
    extra_delay: Millis,
    /// How often a frame breaks its connection, and is lost with all behind it.
    loss_percent: u64,
    /// How often an old letter is sent again behind a frame.
    repeat_percent: u64,
}

fn url(relay: usize) -> Option<RelayUrl> {
    format!("wss://r{relay}.example.org").parse().ok()
}

impl World {
    /// Sets up relays with habits that a game must be able to live with, and has all agree to them.
    pub(crate) fn open_mailbox(&mut self) {
        let count = 1 + self.dice.below(3);
        for _ in 0..count {
            self.mailbox.relays.push(Relay::new(Habits {
                demands_auth: self.dice.percent(20),
                sends_junk: self.dice.percent(10),
                until_is_exclusive: self.dice.percent(50),
                date_tolerance: self.dice.percent(40).then_some(600),
                ..Habits::default()
            }));
        }
        let relays = (0..count).filter_map(url).collect();
        let config = MailboxConfig { enabled: Some(true), relays, ..Default::default() };
        for computer in &mut self.computers {
            computer.config.mailbox = config.clone();
        }
    }

    pub(crate) fn has_mailbox(&self) -> bool {
        !self.mailbox.relays.is_empty()
    }

    /// Leaves everyone with nothing but the relays.
    pub(crate) fn part_everyone(&mut self) {
        (0..self.computers.len()).for_each(|who| self.strand(who, who));
    }

    /// Restarts each daemon whose game is over, since it may have stopped reading.
    pub(crate) fn look_in(&mut self) {
        for who in 0..self.computers.len() {
            if self.table(who).is_some_and(Table::is_settled) {
                self.reboot(who);
            }
        }
    }

    /// No relay frees a home that is in doubt, so its owner does, having seen all that it signed.
    pub(crate) fn vouch(&mut self) {
        for who in 0..self.computers.len() {
            if self.table(who).is_some_and(|table| table.notes().doubtful) {
                self.start_call(who, call::Trust { id: self.id() });
            }
        }
    }

    /// Makes one thing go wrong with a relay, and names it.
    pub(crate) fn strike_mailbox(&mut self) -> &'static str {
        let relay = self.dice.below(self.mailbox.relays.len());
        let Self { mailbox, dice, .. } = self;
        match dice.below(7) {
            0 => {
                mailbox.loss_percent = dice.within(1..8);
                "relay loses"
            }
            1 => {
                mailbox.extra_delay = Millis(dice.within(100..3000));
                "relay delays"
            }
            2 => {
                mailbox.repeat_percent = dice.within(10..60);
                "relay repeats"
            }
            3 => {
                let percent = [30, 100][dice.below(2)];
                mailbox.relays[relay].events.retain(|_| !dice.percent(percent));
                "relay forgets"
            }
            4 => {
                mailbox.relays[relay].habits.drops = true;
                "relay drops"
            }
            5 => {
                mailbox.relays[relay].habits.events_a_minute = Some(6);
                "relay limits"
            }
            _ => {
                mailbox.down.push(relay);
                self.cut_sockets(|other| other == relay);
                "relay dies"
            }
        }
    }

    /// Ends every fault. The relays restart, since a daemon takes a day to notice one that forgot.
    pub(crate) fn heal_mailbox(&mut self) {
        self.cut_sockets(|_| true);
        let mut relays = std::mem::take(&mut self.mailbox.relays);
        for relay in &mut relays {
            (relay.habits.drops, relay.habits.events_a_minute) = (false, None);
        }
        self.mailbox = Mailbox { relays, ..Mailbox::default() };
    }

    pub(crate) fn use_socket(&mut self, who: usize, command: SocketCommand) {
        let life = self.computers[who].life;
        match command {
            SocketCommand::Open { socket, url: called, .. } => {
                self.open_socket((who, life, socket), &called)
            }
            SocketCommand::Send(socket, text) => {
                let (client, due) = ((who, life, socket), self.time + self.relay_delay());
                if let Some(socket) = self.mailbox.sockets.get_mut(&client) {
                    socket.up = socket.up.max(due);
                    let delay = socket.up - self.time;
                    self.schedule(delay, Event::Frame(Frame(client, text)));
                }
            }
            SocketCommand::Close(socket) => drop(self.remove_socket((who, life, socket))),
        }
    }

    pub(crate) fn handle_frame(&mut self, Frame(client, text): Frame) {
        let Some(&Socket { relay, .. }) = self.mailbox.sockets.get(&client) else { return };
        if self.dice.percent(self.mailbox.loss_percent) {
            return self.cut_socket(client);
        }
        let wall = Millis(WALL_ORIGIN) + self.time;
        let frames = match self.mailbox.relays[relay].handle(wall, client, &text) {
            Ok(frames) => frames,
            Err(why) => return self.audit.report(Violation::Rude(client.0, why)),
        };
        for (to, frame) in frames {
            if self.dice.percent(self.mailbox.loss_percent) {
                self.cut_socket(to);
            }
            self.send_down(to, SocketEvent::Text(to.2, frame));
            if self.dice.percent(self.mailbox.repeat_percent)
                && let Some(old) = self.dice.pick(&self.mailbox.relays[relay].events)
            {
                let frame = serde_json::json!(["EVENT", "1", old]).to_string();
                self.send_down(to, SocketEvent::Text(to.2, frame));
            }
        }
    }

    fn open_socket(&mut self, client: Client, called: &RelayUrl) {
        let (who, life, id) = client;
        if self.mailbox.sockets.keys().filter(|it| (it.0, it.1) == (who, life)).count() >= SOCKETS {
            self.audit.report(Violation::Rude(who, "it opened too many connections".to_owned()));
        }
        let is_up = |relay: &usize| {
            url(*relay).as_ref() == Some(called) && !self.mailbox.down.contains(relay)
        };
        let Some(relay) = (0..self.mailbox.relays.len()).find(is_up) else {
            let delay = self.relay_delay();
            return self.give_later(
                who,
                delay,
                Input::Relay(SocketEvent::Closed(id, CloseCause::Unreachable)),
            );
        };
        self.mailbox.relays[relay].connect(client);
        self.mailbox.sockets.insert(client, Socket { relay, up: self.time, down: self.time });
        // These clocks are wrong by any amount, which no guess would mend.
        self.send_down(client, SocketEvent::Dated(id, Millis(WALL_ORIGIN) + self.time));
        self.send_down(client, SocketEvent::Opened(id));
    }

    fn relay_delay(&mut self) -> Millis {
        Millis(self.dice.within(1..(CALM_DELAY + self.mailbox.extra_delay).0))
    }

    fn send_down(&mut self, client: Client, event: SocketEvent) {
        let ((who, life, _), due) = (client, self.time + self.relay_delay());
        if let Some(socket) = self.mailbox.sockets.get_mut(&client) {
            socket.down = socket.down.max(due);
            let delay = socket.down - self.time;
            self.schedule(delay, Event::Input { who, life, input: Input::Relay(event) });
        }
    }

    fn cut_sockets(&mut self, is_cut: impl Fn(usize) -> bool) {
        let cut = self.mailbox.sockets.iter().filter(|(_, socket)| is_cut(socket.relay));
        for client in Vec::from_iter(cut.map(|(&client, _)| client)) {
            self.cut_socket(client);
        }
    }

    fn cut_socket(&mut self, client: Client) {
        self.send_down(client, SocketEvent::Closed(client.2, CloseCause::Dropped));
        self.remove_socket(client);
    }

    fn remove_socket(&mut self, client: Client) -> Option<Socket> {
        let socket = self.mailbox.sockets.remove(&client)?;
        self.mailbox.relays[socket.relay].disconnect(client);
        Some(socket)
    }
}
