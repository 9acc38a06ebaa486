//! Today's code reads and writes the sample letters byte for byte.

use benben_protocol::entry::{Secret, Signed};
use benben_protocol::mailbox::{
    Envelope, Event, Greeting, Hello, Item, MailAddress, Notice, Part, PartId, PostingKey, RelayUrl,
};
use benben_protocol::wire::Request;
use benben_protocol::{Access, Blob, Millis, Ticket, address};
use chacha20poly1305::aead::{Aead, Payload};
use data_encoding::{BASE64, HEXLOWER};

use crate::decoders::{SECRET, cipher_under, letters};
use crate::examples::{self, contact, player};
use crate::text_sample;

fn relay() -> RelayUrl {
    "wss://relay.example.org".parse().unwrap()
}

/// What is inside a letter, by the manual's cipher.
fn inside(event: &Event) -> Vec<u8> {
    let sealed = BASE64.decode(event.content.as_bytes()).unwrap();
    let (nonce, msg) = sealed.split_first_chunk::<24>().unwrap();
    let payload = Payload { msg, aad: &event.pubkey.0 };
    cipher_under(&letters::secret()).0.decrypt(&(*nonce).into(), payload).unwrap()
}

#[test]
fn a_letter_of_each_kind() {
    let game = examples::gnaqush();
    let id = game.ledger().id();
    let address = MailAddress::of_game(id, Access::Player(SECRET));
    let (shared, own) = (address.shared_key(), &PostingKey::for_game(&player(0), id));
    let link = game.ledger().entries().find(|entry| entry.body.kind() == "link").unwrap();
    let (author, addresses) = (own.author(), contact(0).addresses);
    let greeting = Greeting { author, addresses, relays: vec![relay()], is_at_hub: true };
    let (requests, _) = examples::requests_and_responses();
    let listing = requests.into_iter().find_map(|request| match request {
        Request::Challenge(listing) => Some(listing),
        _ => None,
    });
    let envelope = |notice| {
        let envelope = Envelope::seal(&player(0), player(1).key(), notice, Millis(7)).unwrap();
        Item::Envelope(envelope).to_parts()
    };
    let piece = Part::Piece { item: PartId([4; 32]), index: 1, count: 2, bytes: Blob(vec![5]) };
    let letters = [
        ("entry", own, Item::Entry(Signed::clone(link)).to_parts()),
        ("hello", shared, Item::Hello(Hello::sign(&player(0), id, 1, greeting)).to_parts()),
        ("challenge", shared, envelope(Notice::Challenge(listing.unwrap()))),
        ("decline", shared, envelope(Notice::Decline(id))),
        ("probe", shared, Item::Probe(Secret([3; 32])).to_parts()),
        ("piece", own, vec![piece]),
    ];
    let mut lines = String::new();
    for (name, key, parts) in letters {
        let event = address.write(key, &Vec::from_iter(&parts), 1_800_000_000);
        assert!(event.is_sound());
        assert_eq!(address.read(&event), Ok(parts));
        lines += &format!("{name} event {}\n", serde_json::to_string(&event).unwrap());
        lines += &format!("{name} inside {}\n", HEXLOWER.encode(&inside(&event)));
    }
    let friends = MailAddress::of_friends(&player(0), player(1).key()).unwrap();
    lines += &format!("box key {}\n", friends.shared_key().author());
    let mut ticket = examples::ticket(id);
    RelayUrl::add_to(&mut ticket, [relay()]);
    lines += &format!("ticket text {ticket}\n");
    assert_eq!(text_sample("letters.txt", || lines.clone()), lines);

    let read: Ticket = ticket.to_string().parse().unwrap();
    assert_eq!(RelayUrl::all_in(&read), [relay()]);
    let direct = |ticket: Ticket| address::from_blobs(&ticket.issuer.addresses);
    assert_eq!(direct(read), direct(examples::ticket(id)));
}
