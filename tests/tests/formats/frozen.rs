//! Today's code reads and writes the samples byte for byte.

use benben_protocol::entry::Signed;
use benben_protocol::record::{self, Chat, Signatures};
use benben_protocol::slide::{Showing, Slide};
use benben_protocol::table::{Effect, LocalState, Table};
use benben_protocol::wire::{Directory, Request, Response, knock_words};
use benben_protocol::{Access, Blob, GameId, Grade, Topic};
use benben_store::key;
use chacha20poly1305::aead::{Aead, Payload};
use data_encoding::HEXLOWER;

use crate::decoders::{NOW, SECRET, channel_cipher, encrypt};
use crate::examples::{self, contact, player};
use crate::text_sample;

fn assert_frozen(name: &str, fresh: &str) {
    assert_eq!(text_sample(name, || fresh.to_owned()), fresh, "{name}");
}

fn hex_line(name: &str, bytes: &[u8]) -> String {
    format!("{name} {}\n", HEXLOWER.encode(bytes))
}

fn variant(value: &impl std::fmt::Debug) -> String {
    format!("{value:?}").chars().take_while(char::is_ascii_alphabetic).collect()
}

#[test]
fn key() {
    let text = key::to_text(&player(0));
    assert_frozen("key.txt", &text);
    assert_eq!(key::from_text(&text).unwrap().key(), player(0).key());
}

#[test]
fn ticket() {
    let ticket = examples::ticket(GameId([1; 32]));
    assert_frozen("ticket.txt", &format!("{ticket}\n"));
    assert_eq!(ticket.to_string().parse(), Ok(ticket));
}

fn assert_record(name: &str, game: &examples::Pair, grade: Grade) {
    let text = record::write(game.ledger(), Chat::Keep);
    assert_frozen(name, &text);
    let ledger = record::read(&text, Signatures::All).unwrap();
    assert_eq!(ledger.verdict().unwrap().outcome.unwrap().grade, grade);
}

#[test]
fn record_of_gnaqush() {
    assert_record("gnaqush.json", &examples::gnaqush(), Grade::Proved);
}

#[test]
fn record_of_eye_of_ra() {
    assert_record("eye-of-ra.json", &examples::eye_of_ra(), Grade::Attested);
}

#[test]
fn entries() {
    let mut lines = String::new();
    for entry in examples::rare_entries() {
        lines += &hex_line(entry.body.kind(), &entry.to_bytes());
        assert_eq!(Signed::from_bytes(&entry.to_bytes()).and_then(Signed::verify), Ok(entry));
    }
    assert_frozen("entries.txt", &lines);
}

#[test]
fn requests_and_responses() {
    let ((requests, responses), mut lines) = (examples::requests_and_responses(), String::new());
    for request in requests {
        lines += &hex_line(&format!("Request::{}", variant(&request)), &request.to_bytes());
        assert_eq!(Request::from_bytes(&request.to_bytes()), Ok(request));
    }
    for response in responses {
        lines += &hex_line(&format!("Response::{}", variant(&response)), &response.to_bytes());
        assert_eq!(Response::from_bytes(&response.to_bytes()), Ok(response));
    }
    assert_frozen("wire.txt", &lines);
}

#[test]
fn requests_that_release_1_refuses() {
    let requests = [
        Request::Advice(Topic([2; 32]), Blob(vec![1, 2, 3])),
        Request::LobbyPage { after: Some(GameId([1; 32])), with_hearsay: true },
    ];
    let mut lines = String::new();
    for request in requests {
        lines += &hex_line(&format!("Request::{}", variant(&request)), &request.to_bytes());
        assert_eq!(Request::from_bytes(&request.to_bytes()), Ok(request));
    }
    assert_frozen("wire-2.txt", &lines);
}

/// The sample holds what is inside the encryption, which is checked against the manual's.
#[test]
fn messages_in_a_channel() {
    let game = examples::gnaqush();
    let (id, entries) = (game.ledger().id(), Vec::from_iter(game.ledger().entries().cloned()));
    let table = |who, count| {
        let notes = LocalState::new(Some(Access::Player(SECRET)));
        Table::load(player(who), entries[..count].to_vec(), notes, NOW).unwrap()
    };
    let (mut behind, mut ahead) = (table(0, 10), table(1, 12));
    let (ann, bob) = (player(0).key(), player(1).key());
    behind.handle_connected(NOW, bob);
    let Some(Effect::Ask(_, question)) = behind.take_effects().pop() else { panic!("no question") };
    let answer = ahead.handle_question(NOW, ann, &question).unwrap();
    behind.handle_answer(NOW, bob, Some(&answer));
    assert!(behind.ledger().holds(entries[11].id()));

    let channel = ahead.channel().unwrap();
    let directory = Directory { members: vec![contact(0)], hubs: vec![contact(1)] };
    let messages = [
        ("question", &ann.0[..], question),
        ("answer", &bob.0, answer),
        ("directory", &bob.0, directory.wrap(channel, bob).0),
        ("gossip", b"gossip", channel.wrap_entry(&entries[10])),
    ];
    let mut lines = String::new();
    for (name, aad, bytes) in messages {
        lines += &hex_line(name, &decrypt(id, aad, &bytes));
    }
    assert_frozen("sync.txt", &lines);
}

#[test]
fn slides_of_a_review() {
    let (id, ann) = (examples::gnaqush().ledger().id(), player(0).key());
    let channel = Access::Player(SECRET).channel(id);
    let (tried, comment) = (vec!["b2-c3".parse().unwrap()], "Why not this?".parse().ok());
    let mut lines = String::new();
    for (name, showing) in [("showing", Some(Showing { steps: 2, tried, comment })), ("end", None)]
    {
        let slide = Slide::sign(&player(0), id, NOW.wall.0, showing);
        let sealed = slide.wrap(&channel, ann);
        assert_eq!(Slide::unwrap(&channel, ann, &sealed), Ok(slide));
        lines += &hex_line(name, &decrypt(id, &ann.0, &sealed.0));
    }
    let request = Request::Slide(Topic([2; 32]), Blob(vec![1, 2, 3]));
    assert_frozen("slides.txt", &(lines + &hex_line("Request::Slide", &request.to_bytes())));
}

fn decrypt(id: GameId, aad: &[u8], bytes: &[u8]) -> Vec<u8> {
    let (nonce, msg) = bytes.split_first_chunk::<24>().unwrap();
    let plain = channel_cipher(id).0.decrypt(&(*nonce).into(), Payload { msg, aad }).unwrap();
    assert_eq!(encrypt(id, aad, &plain), bytes);
    plain
}

#[test]
fn the_vectors_in_the_manual() {
    let game = examples::shortest_game();
    let (ledger, keys) = (game.ledger(), [player(0).key(), player(1).key()]);
    let find = |kind| ledger.entries().find(|entry| entry.body.kind() == kind).unwrap();
    let (offer, link) = (find("offer"), find("link"));
    let vectors = [
        ("Ann's key", keys[0].to_string()),
        ("door", ledger.offer().door.to_string()),
        ("lock", ledger.offer().lock.to_string()),
        ("offer's message", HEXLOWER.encode(&offer.message())),
        ("game's id", ledger.id().to_string()),
        ("topic", game.tables[0].channel().unwrap().topic().to_string()),
        ("first digest", ledger.setup().start().digest().to_string()),
        ("link's message", HEXLOWER.encode(&link.message())),
        ("link's id", link.id().to_string()),
        ("link's signature", link.signature.to_string()),
        ("ticket", examples::ticket(ledger.id()).to_string()),
        ("knock", knock_words(ledger.id(), keys[0], keys[1], [SECRET, SECRET])),
    ];
    let squeeze = |text: &str| text.split_whitespace().collect::<String>();
    let block = vectors.map(|(name, value)| format!("{name}: {value}")).join("\n");
    let manual = squeeze(include_str!("../../../docs/protocol.md"));
    assert!(manual.contains(&squeeze(&block)), "docs/protocol.md should hold:\n{block}");
}
