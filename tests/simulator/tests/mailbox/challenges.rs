//! Challenges and rematches for somebody who is away.

use benben_model::call;
use benben_protocol::{GameId, Status};

use crate::world::{ANN, BOB, HUB, World, key};
use crate::{join, new_game};

fn challenges(world: &mut World) -> Vec<GameId> {
    world.call(BOB, call::Challenges {}).iter().map(|challenge| challenge.id).collect()
}

/// Ann has offered a rematch and gone, while Bob was away.
fn rematch() -> (World, GameId) {
    let mut world = World::good(2);
    let first = world.begin().id;
    world.finish(first);
    world.stop(BOB);
    world.wait(86_400);
    let id = world.call(ANN, call::Rematch { id: Some(first.to_string()) }).id;
    world.stop(ANN);
    (world, id)
}

#[test]
fn a_rematch_waits_at_relays_and_comes_only_once() {
    let (mut world, id) = rematch();
    world.start(BOB);
    assert_eq!(challenges(&mut world), [id]);
    world.call(BOB, join(&id.to_string()));
    world.stop(BOB);
    world.start(ANN);
    world.start(BOB);
    world.await_view(BOB, id, |view| view.position.status == Status::Playing);
    assert_eq!(challenges(&mut world), []);
}

#[test]
fn a_friend_who_is_running_finds_a_rematch_without_asking() {
    let mut world = World::good(1);
    let first = world.begin().id;
    world.finish(first);
    world.wait(86_400);
    let id = world.call(ANN, call::Rematch { id: Some(first.to_string()) }).id;
    world.wait(1801);
    world.kill_relay(0);
    assert_eq!(challenges(&mut world), [id]);
}

#[test]
fn a_refusal_finds_its_way_back() {
    let (mut world, id) = rematch();
    world.start(BOB);
    challenges(&mut world);
    world.call(BOB, call::Decline { id: id.to_string() });
    world.stop(BOB);
    world.start(ANN);
    world.await_view(ANN, id, |view| view.warnings.iter().any(|it| it.contains("declined")));
}

#[test]
fn a_rematch_that_was_cancelled_is_not_shown() {
    let (mut world, id) = rematch();
    world.start(ANN);
    world.call(ANN, call::Leave { id: Some(id.to_string()) });
    world.stop(ANN);
    world.start(BOB);
    assert_eq!(challenges(&mut world), []);
}

#[test]
fn a_hub_holds_a_challenge_across_its_own_restart() {
    let mut world = World::good(0);
    world.start_hub(&[ANN, BOB]);
    world.start(ANN);
    world.link(ANN, HUB);
    let id = world.call(ANN, call::New { challenge: vec![key(BOB).to_string()], ..new_game() }).id;
    world.wait(5);
    world.kill(ANN);
    world.kill(HUB);
    world.start(HUB);
    world.start(BOB);
    world.link(BOB, HUB);
    world.wait(1);
    assert_eq!(challenges(&mut world), [id]);
    assert_eq!(world.call(BOB, join(&id.to_string())).id, id);
}
