//! What must hold of each decoder for any bytes. The fuzzer and the property tests share this.

#[path = "letters.rs"]
pub(crate) mod letters;

use std::sync::LazyLock;

use benben_api::call;
use benben_event::{SignedStatement, document};
use benben_protocol::entry::{Secret, Signed, Verified};
use benben_protocol::record::{self, Chat, Signatures};
use benben_protocol::slide::Slide;
use benben_protocol::table::{LocalState, Table};
use benben_protocol::wire::{Directory, Request, Response};
use benben_protocol::{Access, Blob, GameId, Identity, Ledger, Millis, Now, Ticket, printable};
use benben_rules::Setup;
use chacha20poly1305::XChaCha20Poly1305;
use chacha20poly1305::aead::{Aead, KeyInit, Payload};
use data_encoding::{BASE32_NOPAD, HEXLOWER};

pub(crate) struct Decoder {
    pub(crate) name: &'static str,
    /// Inputs that it accepts.
    pub(crate) seeds: fn() -> Vec<Vec<u8>>,
    /// Panics if a promise is broken, and says whether the input was accepted.
    pub(crate) check: fn(&[u8]) -> bool,
}

pub(crate) static DECODERS: [Decoder; 11] = [
    Decoder { name: "entry", seeds: entry_seeds, check: entry },
    Decoder { name: "ticket", seeds: ticket_seeds, check: ticket },
    Decoder { name: "record", seeds: || RECORDS.map(Vec::from).into(), check: record },
    Decoder { name: "notation", seeds: || MOVES.map(Vec::from).into(), check: notation },
    Decoder { name: "request", seeds: || REQUESTS.map(Vec::from).into(), check: request },
    Decoder { name: "wire", seeds: || hex_lines(include_str!("../samples/wire.txt")), check: wire },
    Decoder { name: "sync", seeds: sync_seeds, check: sync },
    Decoder { name: "frame", seeds: letters::frame_seeds, check: letters::frame },
    Decoder { name: "letter", seeds: letters::letter_seeds, check: letters::letter },
    Decoder { name: "event", seeds: || vec![EVENT.into()], check: event },
    Decoder { name: "statement", seeds: statement_seeds, check: statement },
];

/// The ticket's secret and the players' secret keys in the samples.
pub(crate) const SECRET: Secret = Secret([9; 32]);
pub(crate) const PLAYERS: [[u8; 32]; 2] = [[1; 32], [2; 32]];
pub(crate) const NOW: Now = Now { epoch: 1, steady: Millis(1000), wall: Millis(2000) };

const RECORDS: [&str; 2] =
    [include_str!("../samples/gnaqush.json"), include_str!("../samples/eye-of-ra.json")];
const EVENT: &str = include_str!("../samples/event/event.json");
const MOVES: [&str; 4] =
    ["c1-c3,g8f7,C3 D4@1", "b2-c3@1-1,ascend@2", "K4,k3,pass", "D2,ok,challenge"];
const REQUESTS: [&str; 3] = [
    r#"{"version":1,"call":"status"}"#,
    r#"{"version":1,"call":"move","id":"ab","text":"K4","ply":3}"#,
    r#"{"version":1,"call":"new","game":"gnaqush","options":[["leap","on"]],"seating":"random"}"#,
];

static GAME: LazyLock<Ledger> =
    LazyLock::new(|| record::read(RECORDS[0], Signatures::All).unwrap());
static KEYS: LazyLock<[Identity; 2]> =
    LazyLock::new(|| PLAYERS.each_ref().map(Identity::from_secret));

fn hex_lines(text: &str) -> Vec<Vec<u8>> {
    let hex = text.lines().filter_map(|line| line.split(' ').nth(1));
    hex.map(|hex| HEXLOWER.decode(hex.as_bytes()).unwrap()).collect()
}

fn entry_seeds() -> Vec<Vec<u8>> {
    let others = hex_lines(include_str!("../samples/entries.txt"));
    GAME.entries().map(|entry| entry.to_bytes()).chain(others).collect()
}

/// What decodes is signed afresh, so that it gets past the signature to the ledger.
fn entry(bytes: &[u8]) -> bool {
    let Ok(signed) = Signed::from_bytes(bytes) else { return false };
    assert_eq!(signed.to_bytes(), bytes);
    let signer = &KEYS[usize::from(signed.author != KEYS[0].key())];
    let entry = Verified::sign(signer, signed.game, signed.body);
    let mut ledger = Ledger::new(entry.clone()).unwrap_or_else(|_| GAME.clone());
    ledger.extend([entry]);
    let afresh = Ledger::from_entries(ledger.entries().cloned().collect(), None).unwrap();
    assert_eq!(afresh.verdict(), ledger.verdict());
    true
}

fn ticket_seeds() -> Vec<Vec<u8>> {
    let word = include_str!("../samples/ticket.txt").trim();
    let bytes = BASE32_NOPAD.decode(word["benben1".len()..].to_uppercase().as_bytes()).unwrap();
    vec![word.into(), bytes[2..bytes.len() - 4].into()]
}

/// The bytes are tried as text, and as the body of a ticket whose checksum is right.
fn ticket(bytes: &[u8]) -> bool {
    let sum = blake3::derive_key("benben/ticket/1", bytes);
    let framed = [&(bytes.len() as u16).to_be_bytes(), bytes, &sum[..4]].concat();
    let texts =
        [String::from_utf8_lossy(bytes), format!("benben1{}", BASE32_NOPAD.encode(&framed)).into()];
    let Some(ticket) = texts.iter().find_map(|text| text.parse::<Ticket>().ok()) else {
        return false;
    };
    assert_eq!(ticket.to_string().parse(), Ok(ticket));
    true
}

fn record(bytes: &[u8]) -> bool {
    match record::read(&String::from_utf8_lossy(bytes), Signatures::All) {
        Ok(ledger) => assert!(RECORDS.contains(&record::write(&ledger, Chat::Keep).as_str())),
        Err(error) => {
            assert_eq!(printable(&error.to_string()), error.to_string());
            return false;
        }
    }
    true
}

fn event(bytes: &[u8]) -> bool {
    let Ok(tournament) = document::read(&String::from_utf8_lossy(bytes)) else { return false };
    assert!(document::read(EVENT).unwrap().statements().starts_with(tournament.statements()));
    true
}

fn statement_seeds() -> Vec<Vec<u8>> {
    document::read(EVENT).unwrap().statements().iter().map(SignedStatement::to_bytes).collect()
}

fn statement(bytes: &[u8]) -> bool {
    SignedStatement::from_bytes(bytes).map(|read| assert_eq!(read.to_bytes(), bytes)).is_ok()
}

/// Moves between commas are tried in each game.
fn notation(bytes: &[u8]) -> bool {
    static SETUPS: LazyLock<Vec<Setup>> = LazyLock::new(|| {
        let refereed = Setup::new("eye-of-ra", 3, [("referee", "white")]);
        let standard = benben_rules::games().map(|game| Setup::standard(game.id, 2));
        standard.chain([refereed]).map(Result::unwrap).collect()
    });
    let mut is_accepted = false;
    for mut position in SETUPS.iter().map(Setup::start) {
        for text in String::from_utf8_lossy(bytes).split(',') {
            let mut twin = position.clone();
            if let Ok(spelling) = position.play(text) {
                assert_eq!(twin.play(&spelling), Ok(spelling));
                is_accepted = true;
            }
            assert_eq!(position.digest(), twin.digest());
        }
    }
    is_accepted
}

fn request(bytes: &[u8]) -> bool {
    let Ok(request) = serde_json::from_slice::<call::Request>(bytes) else { return false };
    let line = serde_json::to_string(&request).unwrap();
    let again: call::Request = serde_json::from_str(&line).unwrap();
    assert_eq!(serde_json::to_string(&again).unwrap(), line);
    true
}

fn wire(bytes: &[u8]) -> bool {
    let request = Request::from_bytes(bytes).map(|request| assert_eq!(request.to_bytes(), bytes));
    let response =
        Response::from_bytes(bytes).map(|response| assert_eq!(response.to_bytes(), bytes));
    request.or(response).is_ok()
}

fn sync_seeds() -> Vec<Vec<u8>> {
    let slides = hex_lines(include_str!("../samples/slides.txt")).into_iter().take(2);
    hex_lines(include_str!("../samples/sync.txt")).into_iter().chain(slides).collect()
}

/// The bytes are a message in the game's channel, from someone who holds the ticket.
fn sync(bytes: &[u8]) -> bool {
    let (peer, access) = (KEYS[1].key(), Some(Access::Player(SECRET)));
    let entries = GAME.entries().take(10).cloned().collect();
    let mut table = Table::load(KEYS[0].clone(), entries, LocalState::new(access), NOW).unwrap();
    let sealed = encrypt(GAME.id(), &peer.0, bytes);
    table.handle_connected(NOW, peer);
    table.handle_answer(NOW, peer, Some(&sealed));
    table.handle_gossip(NOW, peer, &encrypt(GAME.id(), b"gossip", bytes));
    let answer = table.handle_question(NOW, peer, &sealed);
    let (channel, sealed) = (table.channel().unwrap(), Blob(sealed));
    answer.is_some()
        || Directory::unwrap(channel, peer, &sealed).is_ok()
        || Slide::unwrap(channel, peer, &sealed).is_ok_and(|slide| slide.is_sound(GAME.id()))
        || table.has_caught_up()
        || table.ledger().entries().len() > 10
}

/// A channel's cipher, written from `docs/protocol.md`.
pub(crate) fn channel_cipher(game: GameId) -> (XChaCha20Poly1305, [u8; 32]) {
    cipher_under(&channel_secret(game))
}

fn channel_secret(game: GameId) -> [u8; 32] {
    let material = [blake3::derive_key("benben/watch/1", &SECRET.0), game.0].concat();
    blake3::derive_key("benben/channel/1", &material)
}

pub(crate) fn cipher_under(secret: &[u8; 32]) -> (XChaCha20Poly1305, [u8; 32]) {
    let key = blake3::derive_key("benben/cipher/1", secret);
    (XChaCha20Poly1305::new(&key.into()), blake3::derive_key("benben/nonce/1", secret))
}

pub(crate) fn encrypt(game: GameId, context: &[u8], message: &[u8]) -> Vec<u8> {
    encrypt_under(&channel_secret(game), context, message)
}

fn encrypt_under(secret: &[u8; 32], context: &[u8], message: &[u8]) -> Vec<u8> {
    let (cipher, nonce_key) = cipher_under(secret);
    let hash =
        blake3::keyed_hash(&nonce_key, &[blake3::hash(context).as_bytes(), message].concat());
    let nonce: [u8; 24] = hash.as_bytes()[..24].try_into().unwrap();
    let body = cipher.encrypt(&nonce.into(), Payload { msg: message, aad: context }).unwrap();
    [&nonce[..], &body].concat()
}
