//! SIGKILL at random moments during play. `scripts/kill-test` runs many more.

use std::time::Duration;

use benben_api::{Client, Code, Event, Failure, GameView, call};
use benben_protocol::Ledger;
use benben_store::Store;
use benben_tests::{Player, copy_dir, play_moves, start_game};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::players;

const USUAL_KILLS: u32 = 10;
const LONGEST_LIFE_MICROS: u64 = 150_000;

/// A move that a daemon said was played: its seat, the moves before it, and its notation.
type Acknowledged = (usize, usize, String);

/// Moves as fast as the daemons allow, until one of them dies or the game ends.
fn play(
    clients: &mut [Client; 2],
    players: [&Player; 2],
    id: &str,
    rng: &mut ChaCha8Rng,
    acknowledged: &mut Vec<Acknowledged>,
) -> Result<(), Failure> {
    let dead = || Failure::new(Code::DAEMON, "it is dead");
    let mut game = clients[0].call(call::Show { id: Some(id.to_owned()) })?;
    let listen = |player: &Player| {
        Client::connect(player.home())?
            .ok_or_else(dead)?
            .events(call::Events { id: Some(id.to_owned()), single: true })
    };
    let mut events = [listen(players[0])?, listen(players[1])?];
    while let Some(seat) = game.position.to_move.map(|seat| seat.index()) {
        let ply = game.position.ply;
        loop {
            match events[seat].next_event()? {
                Event::Game(seen) if seen.position.ply == ply => break,
                Event::Game(seen) if seen.players.iter().any(|seated| !seated.connected) => {
                    return Err(dead());
                }
                _ => {}
            }
        }
        let text = game.position.legal[rng.random_range(..game.position.legal.len())].clone();
        let (id, ply) = (Some(id.to_owned()), Some(ply));
        game = clients[seat].call(call::Move {
            id,
            text: text.clone(),
            ply,
            yes: true,
            receipt: false,
        })?;
        acknowledged.push((seat, game.moves.len() - 1, text));
    }
    Ok(())
}

/// Reads a copy of the store as the kill left it, so that no peer can make up for a loss.
fn moves_on_disk(player: &Player, id: &str) -> Vec<String> {
    let copy = tempfile::tempdir().unwrap();
    copy_dir(&player.home().store_dir(), &copy.path().join("store"));
    let entries =
        Store::open(&copy.path().join("store")).unwrap().entries(id.parse().unwrap()).unwrap();
    Ledger::from_entries(entries, None).unwrap().moves().iter().map(ToString::to_string).collect()
}

/// Brings both daemons back, and gives the game once they agree on it.
fn converge(players: [&Player; 2], id: &str) -> GameView {
    let ply = players.map(|player| player.game(id).position.ply).into_iter().max().unwrap();
    let is_level = |game: &GameView| {
        game.position.ply >= ply && game.players.iter().all(|seated| seated.connected)
    };
    let [first, second] = players.map(|player| player.wait_for(id, is_level));
    assert_eq!(first.position, second.position);
    assert!(first.signed_twice.is_empty() && second.signed_twice.is_empty());
    first
}

#[test]
fn no_acknowledged_move_is_lost_and_nobody_signs_twice() {
    let wanted = std::env::var("BENBEN_KILLS").map_or(USUAL_KILLS, |kills| kills.parse().unwrap());
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let players = players::<2>();
    let players = players.each_ref();
    let (mut kills, mut moves, mut games) = (0, 0, 0);
    while kills < wanted {
        let id = start_game(&players, &["gnaqush"]);
        let mut acknowledged = Vec::new();
        let mut game = converge(players, &id);
        while kills < wanted && game.position.to_move.is_some() && game.position.ply < 400 {
            let victims = [vec![0], vec![1], vec![0, 1]][rng.random_range(..3_usize)].clone();
            let pids: Vec<_> = victims.iter().map(|&seat| players[seat].pid().unwrap()).collect();
            let life = Duration::from_micros(rng.random_range(..LONGEST_LIFE_MICROS));
            let mut clients = players.map(Player::client);
            let killer = std::thread::spawn(move || {
                std::thread::sleep(life);
                assert!(pids.into_iter().all(benben_tests::kill));
            });
            if let Err(failure) = play(&mut clients, players, &id, &mut rng, &mut acknowledged) {
                assert_eq!(failure.code, Code::DAEMON, "{failure}");
            }
            killer.join().unwrap();
            for &victim in &victims {
                players[victim].wait_for_exit();
                let stored = moves_on_disk(players[victim], &id);
                for (_, ply, text) in acknowledged.iter().filter(|(seat, ..)| *seat == victim) {
                    assert_eq!(stored.get(*ply), Some(text), "move {ply} was lost");
                }
            }
            kills += victims.len() as u32;
            game = converge(players, &id);
        }
        let last = play_moves(&players, game, 1);
        assert!(acknowledged.iter().all(|(_, ply, text)| last.moves[*ply].as_str() == text));
        (moves, games) = (moves + acknowledged.len(), games + 1);
    }
    for player in players {
        assert!(player.call(call::Check {}).iter().all(|finding| finding.ok));
    }
    println!(
        "{kills} kills, {moves} acknowledged moves in {games} games: none lost, none signed twice"
    );
}
