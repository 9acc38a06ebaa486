//! The client against servers of the tests' own, on loopback.

#![allow(clippy::unwrap_used, reason = "helpers report a fault by failing the test")]

use std::io::ErrorKind;

use benben_protocol::Millis;
use benben_protocol::mailbox::{CloseCause, FRAME_BYTES, SocketCommand, SocketEvent, SocketId};
use benben_relay::{Arrival, Sockets};
use futures::{SinkExt, StreamExt};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Handle;
use tokio::sync::mpsc;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::handshake::server::{Request, Response};
use tokio_tungstenite::{WebSocketStream, accept_async, accept_hdr_async};

const ID: SocketId = SocketId(7);

struct Client {
    sockets: Sockets,
    arrivals: mpsc::UnboundedReceiver<Arrival>,
}

impl Client {
    fn open(url: &str, may_be_private: bool) -> Self {
        let (sink, arrivals) = mpsc::unbounded_channel();
        let mut sockets = Sockets::new(Handle::current(), move |arrival| drop(sink.send(arrival)));
        let url = url.parse().unwrap();
        sockets.command(SocketCommand::Open { socket: ID, url, may_be_private });
        Self { sockets, arrivals }
    }

    async fn next(&mut self) -> SocketEvent {
        self.arrivals.recv().await.unwrap().take()
    }

    fn send(&mut self, text: impl Into<String>) {
        self.sockets.command(SocketCommand::Send(ID, text.into()));
    }
}

async fn listen() -> (TcpListener, u16) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let port = listener.local_addr().unwrap().port();
    (listener, port)
}

async fn connected() -> (Client, WebSocketStream<TcpStream>) {
    let (listener, port) = listen().await;
    let mut client = Client::open(&format!("ws://127.0.0.1:{port}"), true);
    let server = accept_async(listener.accept().await.unwrap().0).await.unwrap();
    assert_eq!(client.next().await, SocketEvent::Opened(ID));
    (client, server)
}

fn assert_never_called(listener: TcpListener) {
    let accepted = listener.into_std().unwrap().accept();
    assert_eq!(accepted.unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[tokio::test]
async fn text_passes_and_pings_are_answered() {
    let (mut client, mut server) = connected().await;
    for message in [Message::binary(vec![1]), Message::Ping("?".into()), Message::text("in")] {
        server.send(message).await.unwrap();
    }
    assert_eq!(client.next().await, SocketEvent::Text(ID, "in".into()));
    assert_eq!(server.next().await.unwrap().unwrap(), Message::Pong("?".into()));
    client.send("out");
    assert_eq!(server.next().await.unwrap().unwrap(), Message::text("out"));

    drop(server);
    assert_eq!(client.next().await, SocketEvent::Closed(ID, CloseCause::Dropped));
}

#[tokio::test]
#[allow(clippy::result_large_err, reason = "the library sets the callback's type")]
async fn the_relays_date_is_passed_on() {
    let (listener, port) = listen().await;
    let mut client = Client::open(&format!("ws://127.0.0.1:{port}"), true);
    let dated = |_: &Request, mut response: Response| {
        response.headers_mut().insert("Date", "Fri, 02 Jan 1970 00:00:01 GMT".parse().unwrap());
        Ok(response)
    };
    let _server = accept_hdr_async(listener.accept().await.unwrap().0, dated).await.unwrap();
    assert_eq!(client.next().await, SocketEvent::Dated(ID, Millis(86_401_000)));
    assert_eq!(client.next().await, SocketEvent::Opened(ID));
}

#[tokio::test]
async fn what_is_queued_leaves_before_the_close() {
    let (mut client, server) = connected().await;
    (0..100).for_each(|number| client.send(number.to_string()));
    let frames = server.map(Result::unwrap).collect::<Vec<_>>();
    let ((), frames) = tokio::join!(client.sockets.close(), frames);
    let sent = (0..100).map(|number| Message::text(number.to_string()));
    assert_eq!(frames, Vec::from_iter(sent.chain([Message::Close(None)])));
}

#[tokio::test]
async fn a_queue_that_overflows_closes_the_socket() {
    let (mut client, _server) = connected().await;
    (0..1000).for_each(|_| client.send("more"));
    assert_eq!(client.next().await, SocketEvent::Closed(ID, CloseCause::Dropped));
}

#[tokio::test]
async fn a_frame_past_the_limit_closes_the_socket() {
    let (mut client, mut server) = connected().await;
    let largest = "x".repeat(FRAME_BYTES);
    server.send(Message::text(largest.as_str())).await.unwrap();
    assert_eq!(client.next().await, SocketEvent::Text(ID, largest.clone()));
    let _ = server.send(Message::text(largest + "x")).await;
    assert_eq!(client.next().await, SocketEvent::Closed(ID, CloseCause::Oversized));
}

#[tokio::test]
async fn a_flood_waits_for_the_node() {
    let (mut client, mut server) = connected().await;
    for number in 0..1000 {
        server.feed(Message::text(number.to_string())).await.unwrap();
    }
    server.flush().await.unwrap();
    for number in 0..1000 {
        assert_eq!(client.next().await, SocketEvent::Text(ID, number.to_string()));
        tokio::task::yield_now().await;
        assert!(client.arrivals.len() <= 32);
    }
}

#[tokio::test]
async fn a_strangers_url_never_reaches_this_computer() {
    let (listener, port) = listen().await;
    for start in
        ["ws://127.0.0.1", "wss://127.0.0.1", "wss://localhost", "wss://[::ffff:127.0.0.1]"]
    {
        let mut client = Client::open(&format!("{start}:{port}"), false);
        assert_eq!(client.next().await, SocketEvent::Closed(ID, CloseCause::Private), "{start}");
    }
    assert_never_called(listener);
}

#[tokio::test]
async fn a_redirect_is_not_followed() {
    let ((first, first_port), (second, second_port)) = (listen().await, listen().await);
    let mut client = Client::open(&format!("ws://127.0.0.1:{first_port}"), true);
    let mut lines = BufReader::new(first.accept().await.unwrap().0).lines();
    while !lines.next_line().await.unwrap().unwrap().is_empty() {}
    let answer = format!("HTTP/1.1 302 Found\r\nLocation: ws://127.0.0.1:{second_port}\r\n\r\n");
    lines.get_mut().write_all(answer.as_bytes()).await.unwrap();
    assert_eq!(client.next().await, SocketEvent::Closed(ID, CloseCause::NotARelay));
    assert_never_called(second);
}
