//! What must hold of a relay's frames, and of what is inside a letter, for any bytes.

use benben_protocol::Access;
use benben_protocol::mailbox::{Assembler, Author, Event, FromRelay, Item, MailAddress, Part};
use data_encoding::{BASE64, HEXLOWER};

use super::{GAME, KEYS, SECRET, encrypt_under};

const SAMPLES: &str = include_str!("../samples/letters.txt");

fn samples(kind: &str) -> impl Iterator<Item = &str> {
    SAMPLES.lines().filter_map(move |line| line.split_once(' ')?.1.strip_prefix(kind))
}

fn address() -> MailAddress {
    MailAddress::of_game(GAME.id(), Access::Player(SECRET))
}

/// The secret of the sample game's letters, written from `docs/letters.md`.
pub(crate) fn secret() -> [u8; 32] {
    let material = [blake3::derive_key("benben/watch/1", &SECRET.0), GAME.id().0].concat();
    let address = blake3::derive_key("benben/mailbox/game/1", &material);
    blake3::derive_key("benben/mailbox/cipher/1", &address)
}

pub(super) fn frame_seeds() -> Vec<Vec<u8>> {
    let events = samples("event ").map(|event| format!(r#"["EVENT","1",{event}]"#));
    let others = [r#"["OK","",false,"invalid: no"]"#, r#"["AUTH","a"]"#, r#"["CLOSED","1",""]"#];
    events.chain(others.map(str::to_owned)).map(String::into_bytes).collect()
}

/// Without the keys, nobody can make a sound event but the samples.
pub(super) fn frame(bytes: &[u8]) -> bool {
    let frame = FromRelay::parse(&String::from_utf8_lossy(bytes));
    if let Some(FromRelay::Event(_, event)) = &frame {
        let is_sample = |sample| serde_json::from_str::<Event>(sample).unwrap().id == event.id;
        assert!(!event.is_sound() || samples("event ").any(is_sample));
        open(address().read(event).unwrap_or_default());
    }
    frame.is_some()
}

pub(super) fn letter_seeds() -> Vec<Vec<u8>> {
    samples("inside ").map(|hex| HEXLOWER.decode(hex.as_bytes()).unwrap()).collect()
}

/// The bytes are the inside of a letter, from someone who holds the ticket.
pub(super) fn letter(bytes: &[u8]) -> bool {
    let mut event: Event = serde_json::from_str(samples("event ").next().unwrap()).unwrap();
    event.content = BASE64.encode(&encrypt_under(&secret(), &event.pubkey.0, bytes));
    address().read(&event).map(open).is_ok()
}

fn open(parts: Vec<Part>) {
    let mut assembler = Assembler::default();
    for part in parts {
        let Some(item) = assembler.add(Author([0; 32]), part.clone()) else { continue };
        assert!(
            matches!(part, Part::Piece { .. })
                || item.to_parts().len() > 1
                || item.to_parts() == [part]
        );
        match item {
            Item::Entry(entry) => drop(entry.verify()),
            Item::Hello(hello) => assert!(!hello.is_sound(GAME.id()) || hello.serial == 1),
            Item::Envelope(envelope) => drop(envelope.open(&KEYS[1])),
            Item::Probe(_) => {}
        }
    }
}
