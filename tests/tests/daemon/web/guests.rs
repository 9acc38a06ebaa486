//! `p2p`, with the network of a guest at the other end.

use std::cell::RefCell;
use std::sync::mpsc::{Receiver, channel};

use benben_api::call;
use benben_network::{Command, Event, Network, RequestId, Server, start_guest};
use benben_protocol::wire::{Listing, Request, Response};
use benben_protocol::{GameId, Identity, Name, PlayerKey};
use benben_tests::{PATIENCE, Player};
use futures::{SinkExt, StreamExt};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Runtime;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::{Error, Message};

use super::{Address, Host, player_with_page, read_until_closed};
use crate::offer;

const FORWARDED_FOR: &str = "203.0.113.1, 192.0.2.7";

pub(super) struct Guest {
    key: PlayerKey,
    server: PlayerKey,
    network: Network,
    events: Receiver<Event>,
    /// The events that no wait has matched yet.
    unread: RefCell<Vec<Event>>,
    _runtime: Runtime,
}

impl Guest {
    pub(super) fn new(seed: u8, server: &Player, at: &Address) -> Self {
        let (identity, runtime) = (Identity::from_secret(&[seed; 32]), Runtime::new().unwrap());
        let bridge = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let address = format!("/ip4/127.0.0.1/tcp/{}", bridge.local_addr().unwrap().port());
        let (server, at) = (server.start().key, at.clone());
        runtime.spawn(async move {
            while let Ok((stream, _)) = bridge.accept().await {
                tokio::spawn(carry(stream, at.clone()));
            }
        });
        let (sender, events) = channel();
        let network = runtime.block_on(async {
            let server = Server { key: server, address: address.parse().unwrap() };
            start_guest(&identity, Some(server), move |event| drop(sender.send(event))).unwrap()
        });
        let (key, unread) = (identity.key(), RefCell::default());
        let guest = Self { key, server, network, events, unread, _runtime: runtime };
        guest.wait_for_peer(server);
        guest
    }

    #[track_caller]
    fn wait_for(&self, is_wanted: impl Fn(&Event) -> bool) -> Event {
        let mut unread = self.unread.borrow_mut();
        loop {
            if let Some(index) = unread.iter().position(&is_wanted) {
                return unread.remove(index);
            }
            unread.push(self.events.recv_timeout(PATIENCE).unwrap());
        }
    }

    #[track_caller]
    fn wait_for_peer(&self, peer: PlayerKey) {
        self.wait_for(|event| matches!(event, Event::Connected(key, _) if *key == peer));
    }

    fn ask_server(&self, request: &Request) -> Response {
        self.network.send(Command::Request(RequestId(0), self.server, request.to_bytes()));
        match self.wait_for(|event| matches!(event, Event::Response(..))) {
            Event::Response(_, Some(bytes)) => Response::from_bytes(&bytes).unwrap(),
            _ => panic!("the request failed"),
        }
    }

    pub(super) fn offer_private_game(&self) -> GameId {
        let id = GameId([1; 32]);
        self.ask_server(&Request::Announce(vec![Listing {
            id,
            host: self.key,
            name: Name::lossy("Guest"),
            game: "gnaqush".parse().unwrap(),
            players: 2,
            free: 1,
            options: Vec::new(),
            clock: None,
            label: None,
            follows: None,
            ticket: None,
        }]));
        id
    }
}

/// Outside a browser a guest dials by TCP, so this puts its bytes into a WebSocket.
async fn carry(mut stream: TcpStream, to: Address) -> Result<(), Error> {
    let mut request = format!("ws://{}/p2p", to.0).into_client_request()?;
    request.headers_mut().insert("x-forwarded-for", FORWARDED_FOR.parse()?);
    let connection = TcpStream::connect(&to.0).await?;
    let (mut socket, _) = tokio_tungstenite::client_async(request, connection).await?;
    let mut buffer = vec![0; 64 * 1024];
    loop {
        tokio::select! {
            count = stream.read(&mut buffer) => match count? {
                0 => return Ok(()),
                count => socket.send(Message::binary(buffer[..count].to_vec())).await?,
            },
            message = socket.next() => match message.transpose()? {
                Some(Message::Binary(bytes)) => stream.write_all(&bytes).await?,
                _ => return Ok(()),
            },
        }
    }
}

#[test]
fn a_guest_is_a_neighbour_who_sees_a_private_game_but_not_its_ticket() {
    let host = Host::new();
    let (id, _) = offer(&host.player, &["new", "gnaqush"]);
    let guest = Guest::new(1, &host.player, &host.guests);
    let Response::Lobby(listings) = guest.ask_server(&Request::Lobby) else { panic!("no lobby") };
    let [listing] = &listings[..] else { panic!("{listings:?}") };
    assert_eq!((listing.id.to_string(), &listing.ticket), (id, &None));
    let [peer] = &host.player.call(call::Peers {})[..] else { panic!("not one peer") };
    assert!(peer.key == guest.key && peer.nearby && !peer.relayed, "{peer:?}");
}

#[test]
fn guests_reach_each_other_again_after_a_restart_and_not_after_a_stop() {
    let host = Host::new();
    let [ann, bob] = [1, 2].map(|seed| Guest::new(seed, &host.player, &host.guests));
    let is_gone =
        |peer| move |event: &Event| matches!(event, Event::Disconnected(key) if *key == peer);
    ann.wait_for_peer(bob.key);
    host.player.kill();
    ann.wait_for(is_gone(bob.key));
    ann.wait_for(is_gone(ann.server));
    ann.unread.take();

    host.player.start();
    ann.wait_for_peer(bob.key);
    host.player.json(&["web", "--stop"]);
    ann.wait_for(is_gone(ann.server));
}

#[test]
fn a_proxy_is_believed_about_a_guests_address_only_where_the_config_has_one() {
    for (settings, ip) in [("", "127.0.0.1"), ("web.url = 'https://club.invalid'", "192.0.2.7")] {
        let host = Host::of(player_with_page("Ada", settings));
        let guest = Guest::new(1, &host.player, &host.guests);
        guest.ask_server(&Request::Lobby);
        let address = crate::text(&host.player.json(&["peers"])[0]["address"]);
        assert!(address.starts_with(&format!("/ip4/{ip}/tcp/")), "{address}");
    }
}

#[test]
fn a_player_takes_guests_only_from_its_own_page_and_a_hub_from_any() {
    let host = Host::of(player_with_page("Ada", "web.url = 'https://club.invalid/go/'"));
    let refusal = |at: &Address, origin: &str| at.upgrade("/p2p", &[("origin", origin)]).err();
    assert_eq!(refusal(&host.guests, &host.guests.origin()), None);
    assert_eq!(refusal(&host.guests, "https://club.invalid"), None);
    assert_eq!(refusal(&host.guests, "https://other.invalid"), Some(403));
    assert_eq!(host.guests.get("/p2p").status, 400);

    let hub = player_with_page("hub", "");
    hub.start_hub();
    assert_eq!(refusal(&Address::of_guests(&hub), "https://other.invalid"), None);
}

#[test]
fn there_is_room_for_64_guests_and_one_who_sends_a_bad_frame_makes_room() {
    let host = Host::new();
    let mut sockets = Vec::from_iter((0..64).map(|_| host.guests.upgrade("/p2p", &[]).unwrap()));
    assert_eq!(host.guests.upgrade("/p2p", &[]).err(), Some(503));
    assert_eq!(host.guests.get("/").status, 200);

    // Each begins as libp2p does, so that only the frame is at fault, and would be answered.
    let greeting = "\x13/multistream/1.0.0\n";
    let long = [greeting.as_bytes(), &[0; 128 * 1024]].concat();
    for message in [Message::text(greeting), Message::binary(long)] {
        let mut socket = sockets.pop().unwrap();
        let _ = socket.send(message);
        let answer = read_until_closed(socket.get_ref());
        assert!(!String::from_utf8_lossy(&answer).contains("multistream"));
    }
    let mut socket = host.guests.upgrade("/p2p", &[]).unwrap();
    socket.send(Message::binary(greeting)).unwrap();
    assert_eq!(socket.read().unwrap().into_data(), greeting);
}
