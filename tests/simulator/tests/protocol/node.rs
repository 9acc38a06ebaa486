//! What players do through the node's calls, with the faults that real daemons are slow to show.

use benben_model::view::{GameBrief, Offered, OpenGame};
use benben_model::{Code, GameView, Remedy, Reply, call};
use benben_protocol::{Millis, Status};
use benben_simulator::World;

use crate::game::minutes;

const MOMENT: Millis = Millis(500);

fn gnaqush(players: usize) -> call::New {
    call::New { game: "gnaqush".into(), players: Some(players), ..Default::default() }
}

fn join(ticket: &str) -> call::Join {
    call::Join { ticket: ticket.to_owned(), ..Default::default() }
}

fn view(world: &mut World, who: usize, call: impl Into<call::Call>) -> GameView {
    match world.call(who, call) {
        Ok(Reply::Game(view)) => *view,
        other => panic!("{other:?}\n{world}"),
    }
}

fn show(world: &mut World, who: usize) -> GameView {
    view(world, who, call::Show { id: world.id() })
}

fn games(world: &mut World, who: usize) -> Vec<GameBrief> {
    let Ok(Reply::Games(games)) = world.call(who, call::Games {}) else { panic!("no list") };
    games
}

fn challenges(world: &mut World, who: usize) -> Vec<OpenGame> {
    let Ok(Reply::OpenGames(all)) = world.call(who, call::Challenges {}) else { panic!("no list") };
    all
}

fn rematch(world: &mut World, who: usize) -> Offered {
    match world.call(who, call::Rematch { id: world.id() }) {
        Ok(Reply::Offered(offered)) => offered,
        other => panic!("{other:?}\n{world}"),
    }
}

/// Plays the legal move at this index.
fn play(world: &mut World, who: usize, index: usize) -> GameView {
    let text = show(world, who).position.legal.swap_remove(index);
    view(world, who, call::Move { id: world.id(), text, receipt: true, ..Default::default() })
}

/// Computer 0 offers the game, and the next few take its seats. With `has_hub`, the last is a hub.
fn start(offer: call::New, has_hub: bool) -> World {
    let players = offer.players.unwrap();
    let mut world = World::new(1, players + usize::from(has_hub));
    if has_hub {
        world.make_hub(players);
        world.configure_hub(0, players);
        [players, 0].into_iter().for_each(|who| world.reboot(who));
    }
    let (ticket, _) = world.offer(0, offer).unwrap();
    (1..players).for_each(|who| drop(view(&mut world, who, join(&ticket))));
    world.wait(MOMENT);
    world
}

#[test]
fn a_join_is_answered_with_its_seat_in_whatever_order_the_host_is_heard() {
    for seed in 0..50 {
        let mut world = World::new(seed, 3);
        let (ticket, _) = world.offer(0, gnaqush(4)).unwrap();
        for who in [1, 2] {
            let began = world.now(who).steady;
            let joined = view(&mut world, who, join(&ticket));
            let seated = joined.players.iter().filter(|seat| seat.name.is_some()).count();
            assert_eq!(seated, who + 1, "seed {seed}");
            assert!(
                world.now(who).steady - began < Millis::seconds(2),
                "seed {seed} waited in vain"
            );
        }
    }
}

#[test]
fn a_guest_knocks_anew_at_a_host_who_has_restarted() {
    let mut world = World::new(1, 2);
    world.offer(0, gnaqush(2)).unwrap();
    world.wait(MOMENT);
    let knock = |world: &mut World| world.call(1, call::Knock { id: world.id().unwrap() });
    knock(&mut world).unwrap();
    world.reboot(0);
    world.wait(Millis::seconds(20));
    assert_eq!(knock(&mut world).unwrap_err().code, Code::REFUSED);
    knock(&mut world).unwrap();
    world.call(0, call::Admit { id: world.id(), ..Default::default() }).unwrap();
}

#[test]
fn the_first_look_after_a_start_has_the_opponents_move_or_says_that_it_may_not() {
    let mut world = start(gnaqush(2), true);
    world.stop(1);
    play(&mut world, 0, 0);
    world.stop(0);
    world.strand(1, 1);
    world.revive(1);
    let cut_off = show(&mut world, 1);
    assert!(cut_off.stale && cut_off.warnings.concat().contains("may be moves"));

    world.stop(1);
    world.strand(1, 0);
    world.revive(1);
    assert!(games(&mut world, 1)[0].waiting_on_me && !show(&mut world, 1).stale);
}

#[test]
fn a_move_on_the_computer_that_was_left_behind_is_dropped_and_not_signed_twice() {
    let mut world = start(gnaqush(2), false);
    world.change_computer(0);
    let first = play(&mut world, 0, 0).moves;
    world.strand(0, 1);
    world.change_computer(0);
    assert!(play(&mut world, 0, 1).warnings.concat().contains("another computer"));

    world.strand(0, 0);
    world.wait(MOMENT);
    for who in [0, 1] {
        let game = show(&mut world, who);
        assert_eq!((&game.moves, game.signed_twice.len()), (&first, 0));
    }
    assert!(show(&mut world, 0).warnings.concat().contains("dropped"));
}

#[test]
fn after_a_backup_a_move_made_offline_still_arrives_by_itself() {
    let mut world = start(gnaqush(2), false);
    world.change_computer(0);
    world.strand(0, 1);
    world.change_computer(0);
    let moves = play(&mut world, 0, 1).moves;
    world.reboot(0);
    world.strand(0, 0);
    world.wait(MOMENT);
    assert_eq!((show(&mut world, 1).moves, show(&mut world, 0).warnings), (moves, vec![]));
}

#[test]
fn a_restored_home_whose_first_write_fails_still_signs_nothing() {
    let mut world = start(gnaqush(2), false);
    let (backup, text) = (world.stored(0).len(), show(&mut world, 0).position.legal.remove(1));
    play(&mut world, 0, 0);
    world.crash(1);
    world.crash(0);
    world.fill_disk(0, 1);
    world.restore(0, backup);
    world.wait(minutes(1));
    let refusal = world.call(0, call::Move { text, ..Default::default() }).unwrap_err();
    assert_eq!(refusal.remedy, Some(Remedy::Trust));
}

#[test]
fn a_move_that_cannot_be_stored_is_refused_and_never_sent() {
    let mut world = start(gnaqush(2), false);
    let text = show(&mut world, 0).position.legal.remove(0);
    world.fill_disk(0, 1);
    let refusal = world.call(0, call::Move { text, ..Default::default() }).unwrap_err();
    world.wait(minutes(2));
    assert_eq!((refusal.code, show(&mut world, 1).position.ply), (Code::STORAGE, 0));
    assert_eq!(play(&mut world, 0, 1).position.ply, 1);
}

#[test]
fn a_waiting_room_starts_with_fewer_than_its_handicaps_list() {
    let mut world = World::new(1, 3);
    let offer = call::New {
        game: "eye-of-ra".into(),
        players: Some(5),
        seat: Some("white".into()),
        waiting_room: true,
        options: vec![("handicap".into(), "2,0,0,0".into())],
        ..Default::default()
    };
    let (ticket, _) = world.offer(0, offer).unwrap();
    for who in [1, 2] {
        view(&mut world, who, join(&ticket));
        view(&mut world, 0, call::Admit::default());
    }
    let room = show(&mut world, 1);
    let taken = Vec::from_iter(room.players.iter().map(|seated| seated.name.is_some()));
    assert_eq!((taken, room.waiting), (vec![true, true, false, false, true], vec![]));

    view(&mut world, 0, call::Start::default());
    world.wait(MOMENT);
    for (who, seat) in [(1, 0), (2, 1), (0, 2)] {
        let game = show(&mut world, who);
        assert_eq!((game.position.status, game.my_seat.unwrap().0), (Status::Playing, seat));
        assert_eq!((game.options["handicap"].as_str(), games(&mut world, who).len()), ("2,0", 1));
    }
}

#[test]
fn a_player_who_was_away_is_pointed_to_the_resumed_game_even_from_the_archive() {
    let mut world = start(gnaqush(3), false);
    play(&mut world, 0, 0);
    world.stop(1);
    let resume = call::Resume { without: vec!["1".into()], ..Default::default() };
    let Ok(Reply::Offered(resumed)) = world.call(0, resume) else { panic!("not resumed") };
    world.wait(MOMENT);
    for who in [0, 2] {
        let id = world.id();
        view(&mut world, who, call::Archive { id, undo: false });
    }
    world.revive(1);
    let old = show(&mut world, 1);
    assert_eq!((old.successor, old.waiting_on_me), (Some(resumed.id), false));
}

#[test]
fn whoever_loses_the_race_for_the_last_seat_has_no_open_game() {
    let mut world = World::new(1, 3);
    let (ticket, _) = world.offer(0, gnaqush(2)).unwrap();
    let calls = [1, 2].map(|who| (who, world.start_call(who, join(&ticket))));
    let refused = calls.iter().filter(|&&(who, call)| world.finish_call(who, call).is_err());
    let [(loser, _)] = Vec::from_iter(refused.copied())[..] else { panic!("not one loser") };
    world.wait(MOMENT);
    assert!(games(&mut world, loser).iter().all(|game| game.status == Status::Cancelled));

    let watched = view(&mut world, loser, call::Join { watch: true, ..join(&ticket) });
    assert_eq!(watched.position.status, Status::Playing);
}

#[test]
fn a_guests_rematch_keeps_the_hosts_hub() {
    let mut world = start(gnaqush(2), true);
    view(&mut world, 1, call::Resign::default());
    let id = rematch(&mut world, 1).id;
    world.watch(id);
    assert!(!world.stored(2).is_empty());
}

#[test]
fn a_finished_game_points_to_its_rematch_until_that_is_cancelled() {
    let mut world = start(gnaqush(2), false);
    view(&mut world, 1, call::Resign::default());
    let cancelled = rematch(&mut world, 0).id;
    assert_eq!(show(&mut world, 0).successor, Some(cancelled));
    view(&mut world, 0, call::Leave { id: Some(cancelled.to_string()) });
    world.wait(MOMENT);
    assert_eq!(show(&mut world, 0).successor, None);

    let played = rematch(&mut world, 0).id;
    world.wait(minutes(60));
    assert_eq!(rematch(&mut world, 1).id, played);
    view(&mut world, 1, call::Resign { id: Some(played.to_string()), seat: None });
    world.wait(minutes(60));
    for who in [0, 1] {
        world.reboot(who);
        assert_eq!(show(&mut world, who).successor, Some(played));
    }
}

#[test]
fn going_back_to_a_rematch_that_gave_way_makes_it_the_one() {
    let mut world = start(gnaqush(3), false);
    for who in [0, 1] {
        view(&mut world, who, call::Resign::default());
    }
    world.wait(MOMENT);
    let mut offers = [0, 1].map(|host| {
        world.strand(host, host + 1);
        (rematch(&mut world, host), host)
    });
    offers.sort_by_key(|(offer, _)| offer.id);
    let [(lower, lower_host), (higher, higher_host)] = offers;
    world.strand(2, higher_host + 1);
    world.wait(MOMENT);
    assert_eq!(rematch(&mut world, 2).id, higher.id);
    world.strand(2, lower_host + 1);
    world.wait(MOMENT);
    assert_eq!(show(&mut world, 2).successor, Some(lower.id));

    view(&mut world, 2, join(&higher.ticket));
    for id in [lower.id, higher.id] {
        assert_eq!(view(&mut world, 2, call::Show { id: Some(id.to_string()) }).id, higher.id);
    }
    assert_eq!(show(&mut world, 2).successor, Some(higher.id));
}

#[test]
fn a_restored_home_that_asks_again_for_its_seat_out_of_touch_finds_it_later() {
    let mut world = World::new(1, 2);
    let (ticket, _) = world.offer(0, gnaqush(3)).unwrap();
    view(&mut world, 1, join(&ticket));
    world.strand(1, 1);
    world.restore(1, 1);
    assert_eq!(world.call(1, join(&ticket)).unwrap_err().remedy, Some(Remedy::Trust));
    world.strand(1, 0);
    world.wait(MOMENT);
    assert!(!show(&mut world, 1).left_out && world.table(1).unwrap().takes_part());
}

#[test]
fn a_challenge_that_could_not_be_stored_comes_again_and_lasts_two_weeks() {
    let mut world = World::new(1, 2);
    world.wait(MOMENT);
    world.fill_disk(1, 1);
    let challenge = vec![world.key(1).to_string()];
    world.offer(0, call::New { challenge, ..gnaqush(2) }).unwrap();
    world.wait(MOMENT);
    assert!(challenges(&mut world, 1).is_empty() && show(&mut world, 0).warnings.is_empty());
    world.wait(minutes(2));
    assert!(!challenges(&mut world, 1)[0].public);

    world.crash(0);
    for (days, left) in [(13, 1), (2, 0)] {
        world.wait(minutes(days * 24 * 60));
        assert_eq!(challenges(&mut world, 1).len(), left);
    }
}

#[test]
fn a_hubs_lobby_is_whole_past_one_message() {
    let mut world = World::new(1, 3);
    world.make_hub(2);
    (0..2).for_each(|who| world.configure_hub(who, 2));
    (0..3).for_each(|who| world.reboot(who));
    for _ in 0..130 {
        world.offer(0, call::New { public: true, ..gnaqush(2) }).unwrap();
    }
    world.wait(Millis::seconds(3));
    assert!(matches!(world.call(1, call::Lobby {}), Ok(Reply::OpenGames(all)) if all.len() == 130));
}

#[test]
fn a_daemon_that_is_no_hub_is_not_taken_for_one() {
    let mut world = World::new(1, 2);
    let address = "/ip4/10.0.0.1".parse().unwrap();
    let address = benben_protocol::address::with_key(&address, world.key(1)).to_string();
    let refusal = world.call(0, call::SetHub { address, forget: false }).unwrap_err();
    assert!(refusal.message.contains("not a hub"), "{refusal}");
    assert_eq!(world.call(0, call::Hubs {}), Ok(Reply::Peers(vec![])));
}

#[test]
fn a_long_game_arrives_over_a_slow_link() {
    let mut world = start(gnaqush(2), false);
    world.stop(1);
    for number in 0..400 {
        let text = Some(format!("{number} {}", "x".repeat(490)));
        world.call(0, call::Chat { text, ..Default::default() }).unwrap();
    }
    world.throttle(64);
    world.revive(1);
    assert!(world.wait_until(minutes(1), |world| world.stored(1).len() == world.stored(0).len()));
}
