//! What the mailbox stores, frozen: every release must carry on from it.

use benben_model::call;
use benben_node::{Archive, Change, Keyspace, MemoryArchive};
use benben_protocol::entry::Verified;
use benben_protocol::{GameId, Status};
use data_encoding::HEXLOWER;

use crate::join;
use crate::world::{ANN, BOB, HUB, World, url};

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../samples/mailbox-homes.txt");
const KEYSPACES: [Keyspace; 4] =
    [Keyspace::Live, Keyspace::Past, Keyspace::Challenges, Keyspace::Settings];

/// Ann and Bob have played through a relay. Her rematch waits for him there, and at a hub.
fn write_sample() -> String {
    let mut world = world();
    world.start_hub(&[ANN]);
    for who in [ANN, BOB] {
        world.start(who);
        world.call(who, call::Mailbox { enabled: Some(true), ticket: None });
    }
    let first = world.offer_and_join().id;
    world.finish(first);
    world.stop(BOB);
    world.link(ANN, HUB);
    world.call(ANN, call::Rematch { id: Some(first.to_string()) });
    world.stop(ANN);
    world.stop(HUB);
    let mut text = String::new();
    for who in [ANN, BOB, HUB] {
        let archive = &mut world.homes[who].archive;
        for keyspace in KEYSPACES {
            for (key, value) in archive.scan(keyspace, &[]).unwrap() {
                let value = String::from_utf8(value).unwrap();
                text += &format!("{who} {keyspace:?} {} {value}\n", HEXLOWER.encode(&key));
                let is_game = matches!(keyspace, Keyspace::Live | Keyspace::Past);
                let game = key.try_into().ok().filter(|_| is_game).map(GameId);
                for entry in game.map_or(&[][..], |game| archive.stored(game)) {
                    text += &format!("{who} Entry {}\n", HEXLOWER.encode(&entry.to_bytes()));
                }
            }
        }
    }
    text
}

fn world() -> World {
    let mut world = World::good(1);
    world.homes.iter_mut().for_each(|home| home.config.mailbox.enabled = None);
    world
}

/// The sample's homes, with nothing at the relay and none in any config.
fn thaw() -> World {
    let text = std::fs::read_to_string(SAMPLE).unwrap();
    if text.is_empty() {
        std::fs::write(SAMPLE, write_sample()).unwrap();
        panic!("the sample has been written afresh; run the tests again");
    }
    let mut world = world();
    world.homes.iter_mut().for_each(|home| home.config.mailbox.relays.clear());
    for line in text.lines() {
        let fields = Vec::from_iter(line.splitn(4, ' '));
        let bytes = HEXLOWER.decode(fields[2].as_bytes()).unwrap();
        let change = match KEYSPACES.into_iter().find(|it| format!("{it:?}") == fields[1]) {
            Some(keyspace) => Change::Put(keyspace, bytes, fields[3].into()),
            None => Change::AddEntry(Verified::from_own_store(&bytes).unwrap()),
        };
        let archive: &mut MemoryArchive =
            &mut world.homes[fields[0].parse::<usize>().unwrap()].archive;
        archive.apply([change]);
    }
    world
}

#[test]
fn homes_from_the_sample_play_their_rematch_through_the_relay_that_they_remember() {
    let mut world = thaw();
    world.start(ANN);
    world.wait(5);
    world.start(BOB);
    let id = world.call(BOB, call::Challenges {})[0].id;
    world.call(BOB, join(&id.to_string()));
    let view = world.await_view(ANN, id, |view| view.position.status == Status::Playing);
    assert_eq!(view.mailbox.unwrap().relays, [url(0).to_string()]);
}

#[test]
fn the_hub_from_the_sample_still_holds_its_envelope() {
    let mut world = thaw();
    world.start_hub(&[BOB]);
    world.start(BOB);
    world.link(BOB, HUB);
    world.wait(1);
    assert_eq!(world.call(BOB, call::Challenges {}).len(), 1);
}
