//! Where the node's replies and events go.

use std::collections::HashMap;
use std::sync::Arc;

use benben_api::{Event, Failure};
use benben_driver::{event_line, reply_line};
use benben_model::Reply;
use benben_node::ClientId;
use tokio::sync::{mpsc, oneshot};

pub(crate) enum Sink {
    Reply(oneshot::Sender<Result<Reply, Failure>>),
    Events(mpsc::Sender<Arc<str>>),
}

struct Stream {
    lines: mpsc::Sender<Arc<str>>,
    /// The lines up to `ready`. They go as one, since a hub has more games than a queue has places.
    opening: Option<String>,
}

#[derive(Default)]
pub(crate) struct Clients {
    callers: HashMap<ClientId, oneshot::Sender<Result<Reply, Failure>>>,
    streams: HashMap<ClientId, Stream>,
}

impl Clients {
    pub(crate) fn add(&mut self, client: ClientId, sink: Sink) {
        match sink {
            Sink::Reply(sender) => _ = self.callers.insert(client, sender),
            Sink::Events(lines) => _ = self.streams.insert(client, Stream { lines, opening: None }),
        }
    }

    pub(crate) fn remove(&mut self, client: ClientId) {
        self.callers.remove(&client);
        self.streams.remove(&client);
    }

    pub(crate) fn reply(&mut self, client: ClientId, result: Result<Reply, Failure>) {
        if let Some(caller) = self.callers.remove(&client) {
            let _ = caller.send(result);
        } else if let Some(mut stream) = self.streams.remove(&client) {
            if result.is_ok() {
                stream.opening = Some(reply_line(result));
                self.streams.insert(client, stream);
            } else {
                let _ = stream.lines.try_send(reply_line(result).into());
            }
        }
    }

    /// A listener that has fallen behind is cut off, and then says that it has gone.
    pub(crate) fn tell(&mut self, clients: &[ClientId], event: &Event) {
        let text: Arc<str> = event_line(event).into();
        for client in clients {
            let Some(stream) = self.streams.get_mut(client) else { continue };
            let mut text = text.clone();
            if let Some(opening) = &mut stream.opening {
                opening.push_str(&text);
                if *event != Event::Ready {
                    continue;
                }
                text = stream.opening.take().unwrap_or_default().into();
            }
            if stream.lines.try_send(text).is_err() {
                self.streams.remove(client);
            }
        }
    }
}
