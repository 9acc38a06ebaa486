//! `benben wait`

use std::sync::mpsc;
use std::time::Duration;

use benben_api::{Code, Event, Events, Failure, GameView, call};
use benben_model::standing;
use benben_protocol::Status;

use crate::args::{self, GameId};
use crate::context::Context;
use crate::exit::Outcome;
use crate::follow::Follower;
use crate::render;

const EXAMPLES: &str = "\
Examples:
  benben wait
  benben wait 3f9a --ply 0                 Until it starts
  benben wait 3f9a --ply 12 --timeout 30";

/// Wait until a game needs you, reaches a move, or ends
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    game: GameId,
    /// Wait until N moves stand, whoever is on turn
    #[arg(long, value_name = "N")]
    ply: Option<u32>,
    /// Give up after this long, with status 1
    #[arg(long, value_name = "SECONDS", value_parser = args::seconds)]
    timeout: Option<Duration>,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let mut daemon = context.daemon()?;
        let mut game = daemon.call(call::Show { id: self.game.id })?;
        if !is_due(&game, self.ply) {
            let follower = Follower::new(context.home()?, daemon, Some(game.id.to_string()))?;
            let (sender, receiver) = mpsc::channel();
            std::thread::spawn(move || sender.send(until_due(follower, self.ply)).ok());
            let timeout = self.timeout.unwrap_or(Duration::MAX);
            game = receiver.recv_timeout(timeout).map_err(|_| {
                let waited = humantime::format_duration(timeout);
                Failure::new(
                    Code::TIMEOUT,
                    format!("game {} did not get there in {waited}", game.id.short()),
                )
            })??;
        }
        context.out.result(&game, render::game::whole)
    }
}

fn until_due(mut follower: Follower, ply: Option<u32>) -> Result<GameView, Failure> {
    loop {
        if let Event::Game(game) = follower.next(Events::next_event)?
            && is_due(&game, ply)
        {
            return Ok(*game);
        }
    }
}

fn is_due(game: &GameView, ply: Option<u32>) -> bool {
    let status = game.position.status;
    if status.is_over() {
        // The stream goes on with the game that took an offer's place.
        return standing::replacement(game).is_none();
    }
    match ply {
        Some(ply) => status == Status::Playing && game.position.ply >= ply,
        None => game.waiting_on_me,
    }
}
