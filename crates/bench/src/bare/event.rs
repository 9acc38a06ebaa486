//! One event through a relay, from a client's socket to another's, with no work at either end.

use std::net::TcpStream;
use std::time::{Duration, Instant};

use benben_tests::{PATIENCE, Relay};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

use crate::Result;

const TAG: &str = "bare";

pub(crate) struct BareEvents {
    sender: WebSocket<TcpStream>,
    receiver: WebSocket<TcpStream>,
    event: Value,
    count: usize,
}

impl BareEvents {
    /// The events are copies of `sample`, under ids and a tag of their own.
    pub(crate) fn new(relay: &Relay, mut sample: Value) -> Result<Self> {
        sample["tags"] = json!([["t", TAG]]);
        let (sender, mut receiver) = (connect(relay)?, connect(relay)?);
        receiver.send(Message::text(json!(["REQ", TAG, { "#t": [TAG] }]).to_string()))?;
        receiver.read()?;
        Ok(Self { sender, receiver, event: sample, count: 0 })
    }

    pub(crate) fn play(&mut self) -> Result<Duration> {
        self.count += 1;
        let id = format!("{:064}", self.count);
        self.event["id"] = id.as_str().into();
        let frame = Message::text(json!(["EVENT", self.event]).to_string());

        let began = Instant::now();
        self.sender.send(frame)?;
        let received = self.receiver.read()?;
        let time = began.elapsed();

        self.sender.read()?;
        if received.to_text()?.contains(&id) { Ok(time) } else { Err("an event was lost".into()) }
    }
}

fn connect(relay: &Relay) -> Result<WebSocket<TcpStream>> {
    let stream = TcpStream::connect(relay.url().trim_start_matches("ws://"))?;
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(PATIENCE))?;
    Ok(tungstenite::client(relay.url(), stream)?.0)
}
