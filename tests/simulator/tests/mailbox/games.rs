//! Who is online when, and by which routes.

use benben_model::{Signing, call};
use benben_protocol::table::Delivery;
use benben_protocol::{GameId, Name, Status};

use crate::world::{ANN, BOB, CAT, HUB, World, url};
use crate::{join, new_game};

impl World {
    /// Starts, looks, moves and is killed at once.
    #[track_caller]
    fn visit(&mut self, who: usize, id: GameId, moves_before: usize) {
        self.start(who);
        let view = self.show(who, id);
        assert_eq!((view.moves.len(), view.stale), (moves_before, false));
        let view = self.play(who, id).unwrap();
        assert_eq!(view.delivery, Some(Delivery::AtHub));
        assert!(view.whereabouts().unwrap().contains(".example.org"));
        self.kill(who);
    }
}

#[test]
fn a_live_game_waits_for_nothing_and_the_relays_take_turns() {
    let mut world = World::good(4);
    let id = world.begin().id;
    world.wait(60);
    let (time, posts) = (world.time, world.posts());
    world.rally(id, 40);
    assert_eq!(world.time, time);
    // Each player's first three go to every relay.
    assert_eq!(world.posts() - posts, 2 * 3 * 4 + 34);
    world.finish(id);
}

#[test]
fn two_who_are_never_online_together_outlast_a_dead_relay_and_a_wiped_one() {
    let mut world = World::good(3);
    world.start(ANN);
    let offered = world.call(ANN, new_game());
    let id = offered.id;
    world.kill(ANN);
    world.start(BOB);
    assert_eq!(world.call(BOB, join(&offered.ticket)).awaited, [Name::lossy("Annabel")]);
    world.kill(BOB);
    world.start(ANN);
    assert_eq!(world.show(ANN, id).awaited, [Name::lossy("Roberto")]);
    world.stop(ANN);
    world.start(BOB);
    assert_eq!(world.show(BOB, id).position.status, Status::Playing);
    world.stop(BOB);
    for ply in 0..12 {
        match ply {
            3 => world.kill_relay(0),
            5 => world.relays[1].events.clear(),
            9 => world.relays[2].events.clear(),
            _ => {}
        }
        world.wait(86_400);
        world.visit(ply % 2, id, ply);
    }
}

#[test]
fn a_relay_that_forgets_is_refilled_within_a_day_and_serves_a_late_watcher() {
    let mut world = World::good(1);
    let offered = world.begin();
    world.rally(offered.id, 30);
    world.kill(BOB);
    world.relays[0].events.clear();
    world.wait(86_400);
    world.kill(ANN);
    assert!(world.relays[0].events.len() <= 4);
    world.start(CAT);
    let view = world.call(CAT, call::Join { watch: true, ..join(&offered.watch_ticket) });
    assert_eq!(view.moves.len(), 30);
}

#[test]
fn a_direct_game_posts_no_move_until_somebody_needs_it() {
    let mut world = World::good(1);
    world.start(ANN);
    world.start(BOB);
    world.link(ANN, BOB);
    let offered = world.offer_and_join();
    world.wait(60);
    let posts = world.posts();
    world.rally(offered.id, 20);
    world.wait(60);
    world.kill(BOB);
    world.wait(60);
    assert!(posts <= 4 && world.posts() == posts, "{posts} and then {}", world.posts());
    world.play(ANN, offered.id).unwrap();
    world.kill(ANN);
    world.visit(BOB, offered.id, 21);
}

#[test]
fn relays_that_never_answer_do_not_hold_up_a_direct_game() {
    let mut world = World::good(2);
    world.is_walled_in = true;
    world.start(ANN);
    world.start(BOB);
    world.link(ANN, BOB);
    let id = world.offer_and_join().id;
    let time = world.time;
    world.rally(id, 10);
    assert_eq!(world.time, time);
}

#[test]
fn a_watcher_with_only_relays_follows_a_direct_game() {
    let mut world = World::good(1);
    world.start(ANN);
    world.start(BOB);
    world.link(ANN, BOB);
    let offered = world.offer_and_join();
    world.rally(offered.id, 6);
    world.start(CAT);
    world.call(CAT, call::Join { watch: true, ..join(&offered.watch_ticket) });
    world.rally(offered.id, 2);
    world.await_view(CAT, offered.id, |view| view.moves.len() == 8);
}

#[test]
fn a_player_with_a_hub_and_relays_bridges_between_those_with_only_one() {
    let mut world = World::good(1);
    world.homes[BOB].config.mailbox.enabled = Some(false);
    world.start_hub(&[ANN]);
    (ANN..=CAT).for_each(|who| world.start(who));
    world.link(ANN, HUB);
    world.link(BOB, HUB);
    let new = call::New { game: "eye-of-ra".into(), players: Some(3), ..new_game() };
    let offered = world.call(ANN, new);
    world.call(BOB, join(&offered.ticket));
    world.call(CAT, join(&offered.ticket));
    for ply in 0..9 {
        for who in ANN..=CAT {
            let is_current = |view: &benben_model::GameView| {
                view.position.status == Status::Playing && view.moves.len() == ply
            };
            world.await_view(who, offered.id, is_current);
        }
        (ANN..=CAT).find_map(|who| world.play(who, offered.id)).unwrap();
    }
}

#[test]
fn what_a_shared_hub_holds_is_not_posted() {
    let mut world = World::good(1);
    world.start_hub(&[ANN]);
    for who in [ANN, BOB] {
        world.start(who);
        world.link(who, HUB);
    }
    let id = world.offer_and_join().id;
    world.wait(60);
    world.kill(BOB);
    let posts = world.posts();
    world.play(ANN, id).unwrap();
    world.wait(60);
    assert_eq!((world.posts(), world.show(ANN, id).delivery), (posts, Some(Delivery::AtHub)));
}

#[test]
fn when_every_relay_of_a_ticket_dies_the_next_in_the_config_takes_over() {
    let mut world = World::good(5);
    let id = world.begin().id;
    (0..4).for_each(|relay| world.kill_relay(relay));
    world.rally(id, 4);
    assert!(world.show(BOB, id).mailbox.unwrap().relays.contains(&url(4).to_string()));
}

#[test]
fn a_hello_brings_a_friend_to_a_relay_that_their_config_lacks() {
    let mut world = World::good(5);
    world.homes[BOB].config.mailbox.relays.clear();
    let id = world.begin().id;
    world.kill_relay(0);
    world.wait(5);
    (1..4).for_each(|relay| world.kill_relay(relay));
    world.rally(id, 4);
}

#[test]
fn relays_do_not_free_a_restored_home_but_do_show_it_its_own_moves() {
    let mut world = World::good(1);
    let id = world.begin().id;
    world.stop(ANN);
    let backup = world.homes[ANN].archive.clone();
    world.start(ANN);
    world.rally(id, 4);
    world.kill(ANN);
    world.homes[ANN].archive = backup;
    world.homes[ANN].archive.is_restored = true;
    world.start(ANN);
    world.wait(600);
    let view = world.show(ANN, id);
    assert_eq!((view.moves.len(), view.signing), (4, Signing::NeedsTrust));
    world.call(ANN, call::Trust::default());
    world.rally(id, 2);
}

#[test]
fn a_key_that_is_on_two_computers_still_plays_by_relays_alone() {
    let mut world = World::good(1);
    world.homes[ANN].archive.is_key_shared = true;
    let id = world.begin().id;
    world.rally(id, 4);
}

#[test]
fn relays_time_nobody_out_and_new_says_so() {
    let mut world = World::good(1);
    world.start(ANN);
    world.start(BOB);
    let mut warnings = |clock: &str| {
        let offered = world.call(ANN, call::New { clock: Some(clock.into()), ..new_game() });
        (offered.warnings.join(" "), offered)
    };
    let ((slow, _), (fast, offered)) = (warnings("3d/move"), warnings("30s/move"));
    assert!(slow.contains("cannot judge time") && !slow.contains("too fast"), "{slow}");
    assert!(fast.contains("cannot judge time") && fast.contains("too fast"), "{fast}");
    world.call(BOB, join(&offered.ticket));
    world.await_view(BOB, offered.id, |view| view.position.status == Status::Playing);
    world.play(ANN, offered.id).unwrap();
    world.kill(BOB);
    world.wait(3600);
    assert_eq!(world.show(ANN, offered.id).position.status, Status::Playing);
}
