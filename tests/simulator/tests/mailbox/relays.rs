//! Relays with bad habits, and computers with wrong clocks.

use benben_model::call;
use benben_protocol::Millis;
use benben_protocol::table::Delivery;
use benben_simulator::relay::Habits;

use crate::world::{ANN, BOB, CAT, World, url};
use crate::{join, relays_in};

const DAY: Millis = Millis::seconds(86_400);

fn play_through(mut world: World) {
    let id = world.begin().id;
    world.rally(id, 16);
    world.finish(id);
}

#[test]
fn one_relay_carries_a_game_though_it_is_slow_or_nosy_or_sends_junk() {
    let good = Habits::default;
    for habits in [
        Habits { events_a_minute: Some(6), ..good() },
        Habits { demands_auth: true, ..good() },
        Habits { sends_junk: true, page: Some(10), ..good() },
    ] {
        play_through(World::new(&[habits]));
    }
}

#[test]
fn a_clock_that_is_a_day_wrong_stops_nothing() {
    for (demands_auth, is_fast) in [(false, false), (false, true), (true, false), (true, true)] {
        let strict = Habits { date_tolerance: Some(600), demands_auth, ..Habits::default() };
        for (who, habits) in [(ANN, strict.clone()), (BOB, strict), (BOB, Habits::default())] {
            let mut world = World::new(&[habits]);
            let epoch = &mut world.homes[who].epoch;
            *epoch = if is_fast { *epoch + DAY } else { *epoch - DAY };
            play_through(world);
        }
    }
}

#[test]
fn a_game_of_over_five_hundred_events_is_read_whole() {
    let habits = Habits { page: Some(500), until_is_exclusive: true, ..Habits::default() };
    let mut world = World::new(&[habits]);
    let offered = world.begin();
    for line in 0..600 {
        world.call(ANN, call::Chat { text: Some(line.to_string()), ..Default::default() });
        world.wait(u64::from(line % 100 == 0));
    }
    assert!(world.relays[0].events.len() > 600);
    world.kill(ANN);
    world.kill(BOB);
    world.start(CAT);
    world.call(CAT, call::Join { watch: true, ..join(&offered.watch_ticket) });
    assert_eq!(world.call(CAT, call::Chat::default()).len(), 600);
}

#[test]
fn a_relay_that_drops_is_neither_named_nor_said_to_hold_a_move() {
    let good = Habits::default;
    let mut world = World::new(&[Habits { drops: true, ..good() }, good(), good()]);
    let offered = world.begin();
    assert_eq!(relays_in(&offered), [url(1), url(2)]);
    world.kill(BOB);
    world.wait(60);
    world.relays[1].habits.drops = true;
    let view = world.play(ANN, offered.id).unwrap();
    assert_eq!(view.mailbox.unwrap().held_by, [url(2).to_string()]);
}

#[test]
fn a_move_that_no_relay_keeps_is_said_to_be_here_alone_and_is_tried_again() {
    let mut world = World::good(1);
    let id = world.begin().id;
    world.kill(BOB);
    world.relays[0].habits.drops = true;
    assert_eq!(world.play(ANN, id).unwrap().delivery, Some(Delivery::Local));
    world.relays[0].habits.drops = false;
    world.await_view(ANN, id, |view| view.delivery == Some(Delivery::AtHub));
}

#[test]
fn doctor_writes_to_each_relay_and_reads_back() {
    let good = Habits::default;
    let mut world = World::new(&[good(), Habits { drops: true, ..good() }, good()]);
    world.kill_relay(2);
    world.start(ANN);
    let mut findings = world.call(ANN, call::Doctor {});
    findings.retain(|finding| finding.code == "relay");
    assert_eq!(Vec::from_iter(findings.iter().map(|it| it.ok)), [true, false, false]);
    assert!(findings[1].message.contains("does not give them back"));
    assert!(findings[2].message.contains("no connection"));
    assert_eq!((world.relays[0].events.len(), world.connections()), (1, 0));
}
