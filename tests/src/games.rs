//! Starting and playing games between real daemons.

use benben_api::{GameView, call};
use benben_bots::{Decision, Level, Search, decide};
use benben_protocol::Status;

use crate::Player;

/// The first player runs `new` with `arguments`, and the others join in order. Gives the id once
/// the game has begun for all.
#[track_caller]
pub fn start_game(players: &[&Player], arguments: &[&str]) -> String {
    let count = players.len().to_string();
    let seats = ["--players", &count].into_iter().filter(|_| !arguments.contains(&"--players"));
    let new: Vec<_> = ["new"].iter().chain(arguments).copied().chain(seats).collect();
    let offered = players[0].json(&new);
    let (id, ticket) = (offered["id"].as_str().unwrap(), offered["ticket"].as_str().unwrap());
    for player in &players[1..] {
        player.json(&["join", ticket]);
    }
    for player in players {
        player.wait_for(id, |game| game.position.status == Status::Playing);
    }
    id.to_owned()
}

/// The easy bot's move, which depends only on the position, or `None` if it would resign.
pub fn choose_move(game: &GameView) -> Option<String> {
    let search = Search::unhurried(Level::Easy, game.position.ply.into());
    match decide(&game.replay().unwrap(), &search)? {
        Decision::Move(text) => Some(text),
        Decision::Resign => None,
    }
}

/// Plays up to `count` moves, with `players` in seat order, and gives the game as the last mover
/// sees it. Only the player on turn is spoken to, so the others may be down. `game` is where it
/// stands now.
#[track_caller]
pub fn play_moves(players: &[&Player], mut game: GameView, count: usize) -> GameView {
    let id = game.id.to_string();
    for _ in 0..count {
        let Some(seat) = game.position.to_move else { break };
        let (mover, known) = (players[seat.index()], &game.position);
        game = mover.wait_for(&id, |seen| {
            (seen.position.ply, seen.position.digest) == (known.ply, known.digest)
        });
        let (id, ply) = (Some(id.clone()), Some(game.position.ply));
        game = match choose_move(&game) {
            Some(text) => mover.call(call::Move { id, text, ply, yes: true, receipt: false }),
            None => mover.call(call::Resign { id, seat: None }),
        };
    }
    game
}

/// Plays to the end, and gives the game once every player holds every seal and the same digest.
#[track_caller]
pub fn play_out(players: &[&Player], game: GameView) -> GameView {
    let end = play_moves(players, game, usize::MAX);
    let is_sealed = |game: &GameView| game.sealed_by.len() == players.len();
    let mut views: Vec<_> =
        players.iter().map(|player| player.wait_for(&end.id.to_string(), is_sealed)).collect();
    for view in &views {
        assert_eq!(view.position, end.position);
        assert_eq!(view.moves, end.moves);
    }
    views.swap_remove(0)
}
