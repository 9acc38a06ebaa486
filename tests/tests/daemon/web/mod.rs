//! The web server, with a stand-in for the page and clients that say what a browser would.

mod asking;
mod files;
mod guests;
mod owner;

use std::collections::BTreeMap;
use std::fs;
use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;

use benben_tests::{PATIENCE, Player};
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::{self, Error, HandshakeError};

use crate::text;

const INDEX: &str = "<!doctype html><title>A stand-in</title>";
const SETTINGS: &str = "web.port = 0\nweb.listen = '127.0.0.1:0'\nweb.files = '../page'";

type Socket = tungstenite::WebSocket<TcpStream>;

/// A player who has a page to serve, on loopback only.
fn player_with_page(name: &str, settings: &str) -> Player {
    let player = Player::new(name);
    fs::create_dir(player.file("page")).unwrap();
    fs::write(player.file("page/index.html"), INDEX).unwrap();
    player.configure(&format!("{SETTINGS}\n{settings}"));
    player
}

/// A daemon that serves its owner and guests.
struct Host {
    player: Player,
    own: Address,
    guests: Address,
    secret: String,
}

impl Host {
    fn new() -> Self {
        Self::of(player_with_page("Ada", ""))
    }

    fn of(player: Player) -> Self {
        let url = text(&player.json(&["web", "--lan", "--no-open"])["url"]);
        let secret = url.split_once("#secret=").unwrap().1.to_owned();
        Self { own: Address::in_url(&url), guests: Address::of_guests(&player), secret, player }
    }
}

/// A host and a port, such as `127.0.0.1:4749`.
#[derive(Clone, Debug, PartialEq)]
struct Address(String);

struct Response {
    status: u16,
    headers: BTreeMap<String, String>,
    body: Vec<u8>,
}

impl Address {
    fn in_url(url: &str) -> Self {
        Self(url.split('/').nth(2).unwrap().to_owned())
    }

    /// The guests' listener itself, whatever `url` the config gives for it.
    fn of_guests(player: &Player) -> Self {
        let saved = fs::read(player.home().dir().join("web.json")).unwrap();
        let saved: serde_json::Value = serde_json::from_slice(&saved).unwrap();
        Self(format!("127.0.0.1:{}", saved["guest_port"]))
    }

    fn origin(&self) -> String {
        format!("http://{}", self.0)
    }

    fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.0).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
    }

    fn is_closed(&self) -> bool {
        TcpStream::connect(&self.0).is_err()
    }

    fn get(&self, path: &str) -> Response {
        self.ask(&format!("GET {path}"), &[])
    }

    /// `line` is a method and a path. A `host` among `headers` replaces the true one.
    fn ask(&self, line: &str, headers: &[(&str, &str)]) -> Response {
        let mut all = BTreeMap::from([("host", self.0.as_str()), ("connection", "close")]);
        all.extend(headers.iter().copied());
        let all: String = all.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let mut stream = self.connect();
        stream.write_all(format!("{line} HTTP/1.1\r\n{all}\r\n").as_bytes()).unwrap();
        let bytes = read_until_closed(stream);
        let end = bytes.windows(4).position(|four| four == b"\r\n\r\n").unwrap();
        let mut head = str::from_utf8(&bytes[..end]).unwrap().lines();
        let status = head.next().unwrap().split(' ').nth(1).unwrap().parse().unwrap();
        let pairs = head.map(|line| line.split_once(": ").unwrap());
        let headers = pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
        Response { status, headers, body: bytes[end + 4..].to_vec() }
    }

    /// A WebSocket, or the status with which it is refused.
    fn upgrade(&self, path: &str, headers: &[(&'static str, &str)]) -> Result<Socket, u16> {
        let mut request = format!("ws://{}{path}", self.0).into_client_request().unwrap();
        for &(name, value) in headers {
            request.headers_mut().insert(name, value.parse().unwrap());
        }
        match tungstenite::client(request, self.connect()) {
            Ok((socket, _)) => Ok(socket),
            Err(HandshakeError::Failure(Error::Http(refusal))) => Err(refusal.status().as_u16()),
            Err(error) => panic!("{error}"),
        }
    }
}

/// All that comes before the daemon hangs up, which it must.
#[track_caller]
fn read_until_closed(mut stream: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    if let Err(error) = stream.read_to_end(&mut bytes) {
        assert!(!matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut), "{error}");
    }
    bytes
}
