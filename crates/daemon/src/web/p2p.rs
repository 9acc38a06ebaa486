//! A guest's WebSocket as the stream of bytes that libp2p wants.

use std::io;
use std::sync::Arc;

use futures::future::ready;
use futures::{AsyncRead, AsyncWrite, SinkExt, StreamExt, TryStreamExt};
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use rw_stream_sink::RwStreamSink;
use tokio::sync::OwnedSemaphorePermit;
use tokio_tungstenite::tungstenite::Message;

use super::listener::Visit;

/// A guest sends at most half of this at a time.
const MAX_FRAME_BYTES: usize = 128 * 1024;

/// The stream ends when its listener closes, and holds the guest's `place` until it is dropped.
pub(super) async fn bytes(
    stream: TokioIo<Upgraded>,
    visit: Arc<Visit>,
    place: OwnedSemaphorePermit,
) -> impl AsyncRead + AsyncWrite + Send + Unpin {
    let ended = Box::pin(async move {
        let _place = place;
        visit.ended().await;
    });
    let chunks = super::websocket(stream, MAX_FRAME_BYTES)
        .await
        .sink_map_err(io::Error::other)
        .with(|bytes: Vec<u8>| ready(io::Result::Ok(Message::binary(bytes))))
        .map_err(io::Error::other)
        .try_filter_map(|message| ready(payload(message)))
        .take_until(ended);
    RwStreamSink::new(chunks)
}

fn payload(message: Message) -> io::Result<Option<Vec<u8>>> {
    match message {
        Message::Binary(bytes) => Ok(Some(bytes.into())),
        Message::Text(_) => Err(io::Error::new(io::ErrorKind::InvalidData, "a frame of text")),
        _ => Ok(None),
    }
}
