//! A small Nostr relay on loopback. It checks no signature, and keeps everything.

use std::cmp::Reverse;
use std::sync::{Arc, Mutex};

use benben_protocol::Ticket;
use futures::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::{mpsc, watch};
use tokio_tungstenite::tungstenite::Message;

use crate::{PATIENCE, Player};

/// The most events that answer one filter, as on many public relays.
const PAGE: usize = 500;

/// It serves until it is dropped.
#[derive(Debug)]
pub struct Relay {
    url: String,
    shared: Arc<Shared>,
    runtime: Runtime,
}

/// The connections that a relay has had.
#[derive(Clone, Copy, Debug, Default)]
pub struct Connections {
    /// Since it started.
    pub ever: usize,
    /// Now.
    pub open: usize,
}

#[derive(Debug, Default)]
struct Shared {
    store: Mutex<Store>,
    connections: watch::Sender<Connections>,
}

#[derive(Debug, Default)]
struct Store {
    events: Vec<Value>,
    subscriptions: Vec<Subscription>,
}

type Client = mpsc::UnboundedSender<String>;

#[derive(Debug)]
struct Subscription {
    client: Client,
    id: Value,
    filters: Vec<Value>,
}

impl Relay {
    /// Listens on a free port.
    pub fn start() -> Self {
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("ws://{}", listener.local_addr().unwrap());
        let shared = Arc::<Shared>::default();
        runtime.spawn(accept(listener, Arc::clone(&shared)));
        Self { url, shared, runtime }
    }

    /// Where it listens.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// The setting that names this relay, and leaves the question of consent open.
    pub fn setting(&self) -> String {
        format!("mailbox.relays = [{:?}]", self.url)
    }

    /// A player who has agreed to use this relay.
    pub fn player(&self, name: &str) -> Player {
        let player = Player::new(name);
        player.configure(&format!("mailbox.enabled = true\n{}", self.setting()));
        player
    }

    /// Every event that it has taken, oldest first.
    pub fn events(&self) -> Vec<Value> {
        self.shared.store.lock().unwrap().events.clone()
    }

    /// Counts its connections.
    pub fn connections(&self) -> Connections {
        *self.shared.connections.borrow()
    }

    /// Returns once nobody is connected.
    #[track_caller]
    pub fn wait_until_alone(&self) {
        let mut connections = self.shared.connections.subscribe();
        let alone = connections.wait_for(|connections| connections.open == 0);
        let waited = self.runtime.block_on(async { tokio::time::timeout(PATIENCE, alone).await });
        assert!(waited.is_ok(), "a connection stays open");
    }
}

/// The ticket with no way to its issuer but relays, as if each player were behind a strict NAT.
pub fn only_by_relay(ticket: &str) -> String {
    let mut ticket: Ticket = ticket.parse().unwrap();
    ticket.issuer.addresses.retain(|address| address.0.starts_with(b"ws"));
    ticket.to_string()
}

async fn accept(listener: TcpListener, shared: Arc<Shared>) {
    while let Ok((stream, _)) = listener.accept().await {
        shared.connections.send_modify(|count| {
            count.ever += 1;
            count.open += 1;
        });
        let shared = Arc::clone(&shared);
        tokio::spawn(async move {
            serve(stream, &shared.store).await;
            shared.connections.send_modify(|count| count.open -= 1);
        });
    }
}

/// Ends when the client goes.
async fn serve(stream: TcpStream, store: &Mutex<Store>) -> Option<()> {
    stream.set_nodelay(true).ok()?;
    let mut socket = tokio_tungstenite::accept_async(stream).await.ok()?;
    let (client, mut answers) = mpsc::unbounded_channel();
    loop {
        tokio::select! {
            frame = socket.next() => {
                if let Message::Text(text) = frame?.ok()? {
                    let words: Vec<Value> = serde_json::from_str(&text).unwrap();
                    store.lock().unwrap().handle(&client, &words);
                }
            }
            answer = answers.recv() => socket.send(Message::text(answer?)).await.ok()?,
        }
    }
}

impl Store {
    fn handle(&mut self, client: &Client, words: &[Value]) {
        match (words[0].as_str().unwrap(), &words[1..]) {
            ("EVENT", [event]) => self.publish(client, event),
            ("REQ", [id, filters @ ..]) => self.subscribe(client, id, filters),
            ("CLOSE", [id]) => self.unsubscribe(client, id),
            _ => panic!("a relay cannot read {words:?}"),
        }
    }

    fn publish(&mut self, client: &Client, event: &Value) {
        if self.events.iter().all(|held| held["id"] != event["id"]) {
            self.events.push(event.clone());
            for Subscription { client, id, filters } in &self.subscriptions {
                if filters.iter().any(|filter| fits(filter, event)) {
                    send(client, &json!(["EVENT", id, event]));
                }
            }
        }
        send(client, &json!(["OK", event["id"], true, ""]));
    }

    fn subscribe(&mut self, client: &Client, id: &Value, filters: &[Value]) {
        self.unsubscribe(client, id);
        for filter in filters {
            let mut found: Vec<_> = self.events.iter().filter(|it| fits(filter, it)).collect();
            found.sort_by_key(|event| (Reverse(date(event)), event["id"].as_str()));
            let limit = filter["limit"].as_u64().map_or(PAGE, |limit| PAGE.min(limit as usize));
            for event in found.into_iter().take(limit) {
                send(client, &json!(["EVENT", id, event]));
            }
        }
        send(client, &json!(["EOSE", id]));
        let (client, id, filters) = (client.clone(), id.clone(), filters.to_vec());
        self.subscriptions.push(Subscription { client, id, filters });
    }

    fn unsubscribe(&mut self, client: &Client, id: &Value) {
        self.subscriptions.retain(|other| {
            !(other.client.is_closed() || other.client.same_channel(client) && other.id == *id)
        });
    }
}

/// A client that has gone needs no answer.
fn send(client: &Client, words: &Value) {
    let _ = client.send(words.to_string());
}

fn date(event: &Value) -> Option<u64> {
    event["created_at"].as_u64()
}

fn fits(filter: &Value, event: &Value) -> bool {
    filter.as_object().unwrap().iter().all(|(field, wanted)| {
        let is_wanted = |value: &Value| wanted.as_array().unwrap().contains(value);
        match field.as_str() {
            "ids" => is_wanted(&event["id"]),
            "authors" => is_wanted(&event["pubkey"]),
            "kinds" => is_wanted(&event["kind"]),
            "since" => date(event) >= wanted.as_u64(),
            "until" => date(event) <= wanted.as_u64(),
            "limit" => true,
            tag => {
                let name = tag.strip_prefix('#').expect("a filter has no other fields");
                let tags = event["tags"].as_array().unwrap();
                tags.iter().any(|tag| tag[0] == name && is_wanted(&tag[1]))
            }
        }
    })
}
