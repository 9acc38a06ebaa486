//! The life of one socket.

use std::sync::Arc;
use std::time::Duration;

use benben_protocol::mailbox::{CloseCause, SocketEvent, SocketId};
use futures::stream::{SplitSink, SplitStream};
use futures::{SinkExt, StreamExt};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc, oneshot};
use tokio::time::{Instant, MissedTickBehavior, interval_at, timeout};
use tokio_tungstenite::tungstenite::{Error, Message};

use crate::dial::{Dialled, WebSocket};

/// The frames of one socket that may wait for the node. Reading stops while so many do.
const WAITING_FRAMES: usize = 32;
/// Pings are the WebSocket's own, so a relay stores and counts none.
const PING_PERIOD: Duration = Duration::from_secs(30);
/// A socket that brings nothing for so long, not even the answer to a ping, is dead.
const SILENCE: Duration = Duration::from_secs(50);
/// How long a relay has to answer our goodbye.
pub(crate) const GOODBYE_TIME: Duration = Duration::from_secs(1);
const LOGGED_BYTES: usize = 140;

/// An event of a socket, which holds its place in that socket's queue until it is taken.
#[derive(Debug)]
pub struct Arrival {
    event: SocketEvent,
    _place: Option<OwnedSemaphorePermit>,
}

impl Arrival {
    /// Gives the event, and lets the socket read another frame.
    pub fn take(self) -> SocketEvent {
        self.event
    }
}

pub(crate) type Sink = Arc<dyn Fn(Arrival) + Send + Sync>;

/// The task's end of a socket. The other end closes it by dropping both senders.
pub(crate) struct Socket {
    pub(crate) id: SocketId,
    pub(crate) outgoing: mpsc::Receiver<String>,
    pub(crate) overflowed: oneshot::Receiver<()>,
    pub(crate) sink: Sink,
}

impl Socket {
    pub(crate) async fn run(mut self, dial: impl Future<Output = Result<Dialled, CloseCause>>) {
        let dialled = tokio::select! {
            dialled = dial => dialled,
            _ = &mut self.overflowed => Err(CloseCause::Dropped),
        };
        let cause = match dialled {
            Ok(dialled) => self.carry(dialled).await,
            Err(cause) => cause,
        };
        tracing::debug!(?cause, "closed");
        self.report(SocketEvent::Closed(self.id, cause));
    }

    fn report(&self, event: SocketEvent) {
        (self.sink)(Arrival { event, _place: None });
    }

    async fn carry(&mut self, Dialled { websocket, date }: Dialled) -> CloseCause {
        if let Some(date) = date {
            self.report(SocketEvent::Dated(self.id, date));
        }
        tracing::debug!("opened");
        self.report(SocketEvent::Opened(self.id));
        let (mut writer, mut reader) = websocket.split();
        let written = tokio::select! {
            cause = read(self.id, &mut reader, &self.sink, SILENCE) => return cause,
            Ok(()) = &mut self.overflowed => return CloseCause::Dropped,
            written = write(&mut self.outgoing, &mut writer, PING_PERIOD) => written,
        };
        if written.is_ok() {
            // Closing with bytes unread resets the connection, which can lose what was last sent.
            let drained = async { while let Some(Ok(_)) = reader.next().await {} };
            let _ = timeout(GOODBYE_TIME, drained).await;
        }
        CloseCause::Dropped
    }
}

async fn read(
    id: SocketId,
    reader: &mut SplitStream<WebSocket>,
    sink: &Sink,
    silence: Duration,
) -> CloseCause {
    let places = Arc::new(Semaphore::new(WAITING_FRAMES));
    loop {
        let place = Arc::clone(&places).acquire_owned().await.ok();
        match timeout(silence, reader.next()).await {
            Ok(Some(Ok(Message::Text(text)))) => {
                tracing::debug!("read {:?}", beginning(&text));
                let event = SocketEvent::Text(id, text.as_str().to_owned());
                sink(Arrival { event, _place: place });
            }
            // The library answers pings, and nothing in Nostr is binary.
            Ok(Some(Ok(_))) => {}
            Ok(Some(Err(Error::Capacity(_)))) => return CloseCause::Oversized,
            Ok(Some(Err(_)) | None) | Err(_) => return CloseCause::Dropped,
        }
    }
}

/// Sends all that is queued, and says goodbye once the queue is closed.
async fn write(
    outgoing: &mut mpsc::Receiver<String>,
    writer: &mut SplitSink<WebSocket, Message>,
    ping_period: Duration,
) -> Result<(), Error> {
    let mut pings = interval_at(Instant::now() + ping_period, ping_period);
    pings.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        let message = tokio::select! {
            text = outgoing.recv() => text.map_or(Message::Close(None), Message::text),
            _ = pings.tick() => Message::Ping(Default::default()),
        };
        if let Message::Text(text) = &message {
            tracing::debug!("sending {:?}", beginning(text));
        }
        let is_last = message.is_close();
        timeout(SILENCE, writer.send(message)).await.map_err(|late| Error::Io(late.into()))??;
        if is_last {
            return Ok(());
        }
    }
}

/// Enough of a frame to tell its kind, and a relay's reason for a refusal.
fn beginning(frame: &str) -> &str {
    &frame[..frame.floor_char_boundary(LOGGED_BYTES)]
}

#[cfg(test)]
mod tests {
    use tokio_tungstenite::tungstenite::protocol::Role;

    use super::*;

    const MOMENT: Duration = Duration::from_millis(1);

    async fn pair() -> (WebSocket, WebSocket) {
        let (near, far) = tokio::io::duplex(1024);
        let client = WebSocket::from_raw_socket(Box::new(near), Role::Client, None).await;
        (client, WebSocket::from_raw_socket(Box::new(far), Role::Server, None).await)
    }

    #[tokio::test]
    async fn a_relay_that_falls_silent_is_dropped() {
        let (client, _server) = pair().await;
        let sink: Sink = Arc::new(drop);
        let cause = read(SocketId(0), &mut client.split().1, &sink, MOMENT).await;
        assert_eq!(cause, CloseCause::Dropped);
    }

    #[tokio::test]
    async fn an_idle_socket_pings() {
        let (client, mut server) = pair().await;
        let (_queue, mut outgoing) = mpsc::channel(1);
        tokio::spawn(async move { write(&mut outgoing, &mut client.split().0, MOMENT).await });
        assert!(server.next().await.unwrap().unwrap().is_ping());
    }
}
