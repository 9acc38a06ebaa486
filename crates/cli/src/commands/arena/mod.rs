//! `benben arena`

mod outsider;
mod report;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use benben_api::{Code, Failure};
use benben_bots::arena::{self, Fault, Match, Turn};
use benben_bots::{Decision, Level, Search};
use indicatif::ProgressBar;
use serde_json::json;

use self::outsider::Outsider;
use crate::args::{self, GameName, SetupFlags};
use crate::context::Context;
use crate::exit::{Outcome, usage};
use crate::files;

const EXAMPLES: &str = "\
Examples:
  benben arena gnaqush normal easy -o squatters=ignored
  benben arena eye-of-ra --players 5 normal --games 200
  benben arena gnaqush \"python3 my_bot.py --arena\" random";

/// Play bots against each other, and report win rates with confidence intervals
///
/// Each entrant takes one side, and the last takes any that are left. They move on by one side
/// from game to game. An outside program gets one line of JSON for each of its turns, and answers
/// with one line: a move, or `resign`.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The game
    #[arg(value_parser = GameName)]
    game: String,
    #[command(flatten)]
    setup: SetupFlags,
    /// A level (random, easy, normal or hard), or the command that starts an outside program
    #[arg(value_name = "BOT", required = true)]
    entrants: Vec<Entrant>,
    /// The number of games
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    games: u32,
    /// The same seed gives the same games
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The number of games at a time [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// How long an outside program may take for a move
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = args::seconds)]
    move_timeout: Duration,
    /// Write each game's winners and moves to a file, as one line of JSON
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
}

#[derive(Clone, Debug)]
struct Entrant {
    name: String,
    player: Player,
}

#[derive(Clone, Debug)]
enum Player {
    BuiltIn(Level),
    Outside { program: String, args: Vec<String> },
}

impl FromStr for Entrant {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let words = shell_words::split(text).map_err(|error| error.to_string())?;
        let player = match (text.parse(), words.split_first()) {
            (Ok(level), _) => Player::BuiltIn(level),
            (_, Some((program, args))) => {
                Player::Outside { program: program.clone(), args: args.to_vec() }
            }
            (Err(error), None) => return Err(error.to_string()),
        };
        Ok(Self { name: benben_protocol::printable(text), player })
    }
}

/// A match while its games are played.
struct Running<'a> {
    args: &'a Args,
    contest: &'a Match,
    next_game: AtomicU32,
    slowest_ms: Vec<AtomicU64>,
    bar: ProgressBar,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let setup = self.setup.of(&self.game)?;
        let contest = Match::new(setup, self.entrants.len(), self.seed).map_err(usage)?;
        // A log that cannot be written should not show only after hours of play.
        self.write_log(&[])?;
        let running = Running {
            args: &self,
            contest: &contest,
            next_game: AtomicU32::new(0),
            slowest_ms: self.entrants.iter().map(|_| AtomicU64::new(0)).collect(),
            bar: context.out.progress(self.games.into(), "games"),
        };
        let outcomes = running.play_all();
        running.bar.finish_and_clear();
        let outcomes = outcomes?;
        self.write_log(&outcomes)?;
        let summary = report::Summary {
            game: &self.game,
            seed: self.seed,
            names: self.entrants.iter().map(|entrant| entrant.name.as_str()).collect(),
            slowest_move_ms: running.slowest_ms.iter().map(|time| time.load(Relaxed)).collect(),
            report: contest.report(&outcomes),
        };
        context.out.result(&summary, |summary| summary.describe(contest.setup()))
    }

    fn write_log(&self, outcomes: &[arena::Outcome]) -> Result<(), Failure> {
        let line = |game: &arena::Outcome| {
            json!({ "game": game.game, "winners": game.winners, "moves": game.moves }).to_string()
                + "\n"
        };
        let write = |path| files::write(path, outcomes.iter().map(line).collect::<String>());
        self.log.as_deref().map_or(Ok(()), write)
    }
}

impl Running<'_> {
    /// Plain threads, since a `hard` bot fills rayon's pool and an outside program would block it.
    fn play_all(&self) -> Result<Vec<arena::Outcome>, Failure> {
        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let jobs = self.args.jobs.map_or(cores, usize::from).min(self.args.games as usize);
        let mut outcomes = Vec::new();
        std::thread::scope(|scope| {
            let workers: Vec<_> = (0..jobs).map(|_| scope.spawn(|| self.work())).collect();
            workers.into_iter().try_for_each(|worker| {
                let played = worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                played.map(|played| outcomes.extend(played))
            })
        })?;
        outcomes.sort_by_key(|outcome| outcome.game);
        Ok(outcomes)
    }

    fn work(&self) -> Result<Vec<arena::Outcome>, Failure> {
        let next =
            || Some(self.next_game.fetch_add(1, Relaxed)).filter(|&game| game < self.args.games);
        let played =
            std::iter::from_fn(next).map(|game| self.play(game)).inspect(|_| self.bar.inc(1));
        played
            .collect::<Result<_, _>>()
            .inspect_err(|_| self.next_game.store(self.args.games, Relaxed))
    }

    fn play(&self, game: u32) -> Result<arena::Outcome, Failure> {
        let mut outsiders: Vec<Option<Outsider>> =
            self.args.entrants.iter().map(|_| None).collect();
        let played = self.contest.play(game, |turn| {
            let (index, began) = (turn.entrant.0, Instant::now());
            let decision = self.ask(turn, &mut outsiders[index]);
            self.slowest_ms[index].fetch_max(began.elapsed().as_millis() as u64, Relaxed);
            decision.map_err(|cause| (turn.entrant, cause))
        });
        played.map_err(|fault| {
            let (entrant, failure) = match fault {
                Fault::NoAnswer((entrant, cause)) => (entrant, Failure::new(Code::REFUSED, cause)),
                Fault::Illegal { entrant, ply, text, refusal } => {
                    let failure = Failure::from(refusal).at_ply(ply as u32);
                    (entrant, failure.about(format_args!("ply {ply} ({text})")))
                }
            };
            failure.about(format_args!("`{}` in game {game}", self.args.entrants[entrant.0].name))
        })
    }

    fn ask(&self, turn: &Turn<'_>, outsider: &mut Option<Outsider>) -> Result<Decision, String> {
        match &self.args.entrants[turn.entrant.0].player {
            Player::BuiltIn(level) => {
                let search = Search::unhurried(*level, turn.seed);
                Ok(benben_bots::decide(turn.position, &search).unwrap_or(Decision::Resign))
            }
            Player::Outside { program, args } => {
                let outsider = match outsider {
                    Some(outsider) => outsider,
                    None => outsider.insert(Outsider::start(program, args)?),
                };
                outsider.ask(self.contest.setup(), turn, self.args.move_timeout)
            }
        }
    }
}
