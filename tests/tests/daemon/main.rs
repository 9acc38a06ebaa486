//! Real daemons playing each other over loopback.

#![allow(clippy::unwrap_used, clippy::panic, reason = "helpers report a fault by failing the test")]

mod agreement;
mod bad_peers;
mod clocks;
mod durability;
mod friends;
mod hubs;
mod kills;
mod led_reviews;
mod lobby;
mod mailbox;
mod mock;
#[cfg(unix)]
mod notifications;
#[cfg(unix)]
mod process;
mod seating;
mod socket;
mod tournaments;
mod web;
mod whole_games;

use benben_api::GameView;
use benben_protocol::Status;
use benben_tests::Player;
use serde_json::Value;

const NAMES: [&str; 5] = ["Ada", "Bo", "Cy", "Di", "Ed"];

fn players<const N: usize>() -> [Player; N] {
    std::array::from_fn(|index| Player::new(NAMES[index]))
}

/// Runs a command that offers a game, and gives its id and its ticket.
#[track_caller]
fn offer(host: &Player, arguments: &[&str]) -> (String, String) {
    let offered = host.json(arguments);
    (text(&offered["id"]), text(&offered["ticket"]))
}

#[track_caller]
fn text(value: &Value) -> String {
    value.as_str().unwrap().to_owned()
}

fn is_playing(game: &GameView) -> bool {
    game.position.status == Status::Playing
}

fn is_finished(game: &GameView) -> bool {
    game.position.status == Status::Finished
}

fn at_ply(ply: u32) -> impl Fn(&GameView) -> bool {
    move |game| game.position.ply == ply && game.position.status != Status::Open
}

fn names(game: &GameView) -> Vec<String> {
    game.players
        .iter()
        .map(|seated| seated.name.as_ref().map(ToString::to_string).unwrap_or_default())
        .collect()
}

/// Plays the first legal move once it is the player's turn, and gives what `move` prints.
#[track_caller]
fn move_once(player: &Player, id: &str) -> Value {
    let game = player.wait_for(id, |game| game.waiting_on_me);
    player.json(&["move", id, &game.position.legal[0]])
}
