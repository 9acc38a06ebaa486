//! The connection from the owner's page to their daemon.

use std::rc::Rc;

use benben_guest::{Socket, SocketEvent, refuse};
use benben_model::page::{Absence, FromPage, ToPage};
use futures::StreamExt;
use futures::channel::mpsc::{self, UnboundedSender};
use gloo_timers::callback::Timeout;

const FIRST_PAUSE_MS: u32 = 100;
const LONGEST_PAUSE_MS: u32 = 2000;

enum Message {
    Dial,
    Socket(SocketEvent),
    Page(FromPage),
}

/// Stays connected to `calls` beside the page, until the daemon refuses the secret.
pub(crate) fn connect(
    page_url: &str,
    secret: String,
    deliver: Rc<dyn Fn(ToPage)>,
) -> Rc<dyn Fn(FromPage)> {
    let (inbox, mut messages) = mpsc::unbounded();
    let mut connection = Connection {
        url: format!("{}calls", page_url.replacen("http", "ws", 1)),
        secret,
        deliver,
        inbox: inbox.clone(),
        socket: None,
        presence: Presence::Unknown,
        pause_ms: FIRST_PAUSE_MS,
    };
    wasm_bindgen_futures::spawn_local(async move {
        connection.dial();
        while let Some(message) = messages.next().await {
            connection.handle(message);
        }
    });
    Rc::new(move |message| _ = inbox.unbounded_send(Message::Page(message)))
}

/// What the page was last told.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Presence {
    Unknown,
    Here,
    Away,
    Locked,
}

struct Connection {
    url: String,
    secret: String,
    deliver: Rc<dyn Fn(ToPage)>,
    inbox: UnboundedSender<Message>,
    socket: Option<Socket>,
    presence: Presence,
    pause_ms: u32,
}

impl Connection {
    fn handle(&mut self, message: Message) {
        match message {
            Message::Dial => self.dial(),
            Message::Socket(SocketEvent::Opened) => self.send(&self.secret),
            Message::Socket(SocketEvent::Text(text)) => self.receive(&text),
            Message::Socket(SocketEvent::Closed) => self.dial_later(),
            Message::Page(message) if self.presence == Presence::Here => {
                self.send(&serde_json::to_string(&message).unwrap_or_default());
            }
            Message::Page(message) => refuse(message).into_iter().for_each(&*self.deliver),
        }
    }

    fn dial(&mut self) {
        let inbox = self.inbox.clone();
        let hear = move |event| _ = inbox.unbounded_send(Message::Socket(event));
        self.socket = Socket::open(&self.url, hear);
        if self.socket.is_none() {
            self.dial_later();
        }
    }

    fn dial_later(&mut self) {
        self.socket = None;
        match self.presence {
            Presence::Locked => return,
            Presence::Away => {}
            Presence::Unknown | Presence::Here => {
                self.presence = Presence::Away;
                (self.deliver)(ToPage::Away(Absence::Reconnecting));
            }
        }
        let inbox = self.inbox.clone();
        Timeout::new(self.pause_ms, move || _ = inbox.unbounded_send(Message::Dial)).forget();
        self.pause_ms = LONGEST_PAUSE_MS.min(2 * self.pause_ms);
    }

    fn receive(&mut self, text: &str) {
        // A daemon that was upgraded under an open page may say more than this one knows.
        let Ok(message) = serde_json::from_str(text) else { return };
        match message {
            ToPage::Here(_) => (self.presence, self.pause_ms) = (Presence::Here, FIRST_PAUSE_MS),
            ToPage::Away(Absence::Locked) => self.presence = Presence::Locked,
            ToPage::Away(_) => self.presence = Presence::Away,
            _ => {}
        }
        (self.deliver)(message);
    }

    fn send(&self, text: &str) {
        if let Some(socket) = &self.socket {
            socket.send(text);
        }
    }
}
