//! `benben demo`

mod cast;
mod play;

use std::path::PathBuf;
use std::sync::mpsc;
use std::time::Duration;

use benben_api::{Code, Failure, GameView};
use benben_bots::Level;
use benben_platform::signal::{self, Stop};
use benben_protocol::record::{self, Signatures};
use indicatif::ProgressBar;
use serde::Serialize;

use self::cast::Cast;
use self::play::{Ending, Script};
use crate::args::{self, GameName, SetupFlags};
use crate::context::Context;
use crate::exit::Outcome;
use crate::files;
use crate::render::{self, counted, paragraphs};

const EXAMPLES: &str = "\
Examples:
  benben demo
  benben demo eye-of-ra --players 5 --record demo.json";

/// How long the daemons may go without any progress.
const PATIENCE: Duration = Duration::from_secs(120);

/// Watch real daemons play a whole game on this computer, and verify its record
///
/// Each player gets a daemon process, a key and a temporary home. The moves cross the loopback
/// network. Your own home is not touched, and nothing is left behind.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The game
    #[arg(value_parser = GameName, default_value = "gnaqush")]
    game: String,
    #[command(flatten)]
    setup: SetupFlags,
    /// How well the moves are chosen
    #[arg(long, value_name = "LEVEL", default_value = "normal", value_parser = args::level(), ignore_case = true)]
    bot: Level,
    /// The same seed gives the same moves
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Keep the record in this file
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

/// What the main thread hears while it guards the daemons.
#[derive(Debug)]
enum News {
    Step(String),
    Move(String),
    Over(Result<Ending, Failure>),
    Interrupted(Stop),
}

#[derive(Serialize)]
struct Verified {
    valid: bool,
    daemons: usize,
    #[serde(flatten)]
    game: GameView,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let setup = self.setup.of(&self.game)?;
        let (tell, news) = mpsc::channel();
        forward_signals(tell.clone())?;
        let cast = Cast::start(setup.players().into())?;
        let script =
            Script { setup, level: self.bot, seed: self.seed, actors: cast.actors(), tell };
        std::thread::spawn(move || script.perform());
        let spinner = ProgressBar::new_spinner();
        let last = loop {
            match news.recv_timeout(PATIENCE) {
                Ok(News::Move(text)) => spinner.set_message(text),
                Ok(News::Step(text)) if !context.out.is_json() => {
                    spinner.suspend(|| context.out.line(&text))?;
                }
                Ok(News::Step(_)) => {}
                other => break other,
            }
        };
        spinner.finish_and_clear();
        drop(cast);
        match last {
            Ok(News::Over(ending)) => self.verify(context, &ending?),
            // Dying of the signal tells a shell to stop its script too.
            Ok(News::Interrupted(stop)) => stop.exit(),
            _ => Err(failed("its daemons stopped making progress").into()),
        }
    }

    /// The daemons and their homes are gone by now, so the record stands alone.
    fn verify(&self, context: &Context, ending: &Ending) -> Outcome {
        let ledger = record::read(&ending.record, Signatures::All)?;
        let game = GameView::of(&ledger);
        if ending.digests.iter().any(|&digest| digest != game.position.digest) {
            return Err(failed("its daemons ended in different positions").into());
        }
        if let Some(path) = &self.record {
            files::write(path, &ending.record)?;
        }
        let verified = Verified { valid: true, daemons: ending.digests.len(), game };
        context.out.result(&verified, |Verified { daemons, game, .. }| {
            let proof = format!(
                "The {daemons} daemons ended in the same position, and are gone with their homes. \
                 The record verifies without them: {}, the chain, the rules and the result.",
                counted(ledger.entries().len(), "signature")
            );
            format!("\n{}", paragraphs([render::game::whole(game), render::wrapped(&proof, "")]))
        })
    }
}

fn forward_signals(tell: mpsc::Sender<News>) -> Result<(), Failure> {
    signal::on_stop(move |stop| drop(tell.send(News::Interrupted(stop)))).map_err(failed)
}

fn failed(cause: impl std::fmt::Display) -> Failure {
    Failure::new(Code::DAEMON, format!("the demo failed: {cause}"))
}
