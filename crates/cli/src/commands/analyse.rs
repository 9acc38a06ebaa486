//! `benben analyse`

use std::path::PathBuf;
use std::thread::available_parallelism;

use benben_api::{Code, Failure, GameView, call};
use benben_bots::analysis::{self, Judgement};
use benben_model::defaults::DEFAULT_PLAYERS;
use benben_model::standing;
use benben_platform::process;
use benben_protocol::Word;
use benben_protocol::entry::Step;
use benben_rules::{Position, Seat, Setup};
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;
use serde::Serialize;

use crate::args::SetupFlags;
use crate::context::Context;
use crate::exit::{Outcome, usage};
use crate::line::Line;
use crate::records::{GameFile, GameOrFile};
use crate::render::{joined, or_blank, paragraphs, table, wrapped};

const EXAMPLES: &str = "\
Examples:
  benben analyse 3f9a
  benben analyse game.json --json
  benben analyse eye-of-ra --players 3 --moves game.txt";

/// Give each side's chances after every move, what the move cost, and a better one
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A game's id, a record, Benben's own SGF, or the name of a game and then its moves
    #[arg(value_name = "ID|FILE|GAME")]
    subject: Option<String>,
    #[command(flatten)]
    setup: SetupFlags,
    /// The moves, from the first
    #[arg(value_name = "MOVE")]
    typed: Vec<String>,
    /// Read the moves from a file, or from standard input for -
    #[arg(long = "moves", value_name = "FILE", conflicts_with = "typed")]
    file: Option<PathBuf>,
}

#[derive(Serialize)]
struct Report {
    moves: Vec<Judged>,
    /// The plies of the costliest moves, the worst first.
    mistakes: Vec<usize>,
}

#[derive(Serialize)]
struct Judged {
    ply: usize,
    seat: Seat,
    #[serde(rename = "move")]
    mv: Word,
    #[serde(flatten)]
    judgement: Judgement,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let (setup, steps) = self.game(context)?;
        let turns = turns(&setup, &steps)?;
        // A bot in the daemon may be thinking against its clock. A low priority is not enough,
        // since Linux often shares the cores between sessions first, so one is left free too.
        let spare_cores = available_parallelism().map_or(0, |cores| cores.get() - 1);
        let pool = ThreadPoolBuilder::new().num_threads(spare_cores.max(1));
        let pool = pool.start_handler(|_| process::give_way()).build();
        let pool = pool.map_err(|error| Failure::new(Code::LIMIT, error))?;
        let bar = context.out.progress(turns.len() as u64, "moves");
        let judge = |(index, (before, mv)): (usize, &(Position, Word))| {
            let (seat, judgement) = (before.to_move()?, analysis::judge(before, mv.as_str())?);
            bar.inc(1);
            Some(Judged { ply: index + 1, seat, mv: *mv, judgement })
        };
        let moves: Option<Vec<_>> =
            pool.install(|| turns.par_iter().enumerate().with_max_len(1).map(judge).collect());
        bar.finish_and_clear();
        let moves =
            moves.ok_or_else(|| Failure::new(Code::REFUSED, "this game has no analysis"))?;
        let mistakes = analysis::mistakes(moves.iter().map(|judged| judged.judgement.loss));
        context.out.result(&Report { moves, mistakes }, |report| report.text(&setup))
    }

    fn game(self, context: &Context) -> Result<(Setup, Vec<Step>), Failure> {
        let Self { subject, setup, typed, file } = self;
        let has_moves = !typed.is_empty() || file.is_some();
        if has_moves || setup.players.is_some() || !setup.options.is_empty() {
            let name = subject.ok_or_else(|| usage("name the game that the moves are of"))?;
            let game = Setup::standard(&name, DEFAULT_PLAYERS)?.about().id.to_owned();
            let reached = Line { game, setup, typed, file }.play()?;
            return Ok((reached.setup, reached.steps));
        }
        if subject.as_ref().is_some_and(|name| Setup::standard(name, DEFAULT_PLAYERS).is_ok()) {
            return Err(usage("give the moves too, after the game's name or with --moves FILE"));
        }
        let subject = GameOrFile { id: subject };
        let view = match subject.file()? {
            Some(GameFile::Sgf(study)) => {
                let setup = study.setup().map_err(|error| Failure::new(Code::BAD_FILE, error))?;
                return Ok((setup, study.steps));
            }
            Some(GameFile::Record(ledger)) => GameView::of(&ledger),
            None => {
                let view = context.call(call::Show { id: subject.id })?;
                if let Some(why) = standing::why_no_analysis(&view) {
                    return Err(Failure::new(Code::REFUSED, why));
                }
                view
            }
        };
        Ok((view.setup()?, view.steps()))
    }
}

/// Each move, with the position that it was made in.
fn turns(setup: &Setup, steps: &[Step]) -> Result<Vec<(Position, Word)>, Failure> {
    let (mut position, mut turns) = (setup.start(), Vec::new());
    for step in steps {
        turns.extend(step.as_move().map(|mv| (position.clone(), mv)));
        step.apply(&mut position)?;
    }
    Ok(turns)
}

impl Report {
    fn text(&self, setup: &Setup) -> String {
        if self.moves.is_empty() {
            return "No move has been made yet.".to_owned();
        }
        let percent = |chance: &f32| format!("{:.0}%", 100.0 * chance);
        let row = |Judged { ply, seat, mv, judgement }: &Judged| {
            let chances = judgement.chances.iter().map(|chance| format!("{:>4}", percent(chance)));
            let mistake = judgement.is_mistake().then_some(judgement);
            [
                ply.to_string(),
                setup.seat_name(*seat).to_owned(),
                mv.to_string(),
                joined(chances, " "),
                or_blank(mistake.map(|it| percent(&it.loss))),
                or_blank(mistake.and_then(|it| it.better.as_ref())),
            ]
        };
        let mistake = |&ply: &usize| {
            let Judged { seat, mv, judgement, .. } = &self.moves[ply - 1];
            let (who, loss) = (setup.seat_name(*seat), percent(&judgement.loss));
            let (better, reason) = (or_blank(judgement.better.as_ref()), &judgement.reason);
            let words = format!("{ply}. {mv} cost {who} {loss}; {better} was better.");
            wrapped(format!("{words} {}", or_blank(reason.as_ref())).trim_end(), "  ")
        };
        let seats = joined(setup.seats().iter().map(|seat| setup.seat_name(seat)), ", ");
        let costliest = match &self.mistakes[..] {
            [] => "No move cost much.".to_owned(),
            plies => format!("The costliest moves:\n{}", joined(plies.iter().map(mistake), "\n")),
        };
        paragraphs([
            table(["PLY", "SEAT", "MOVE", "CHANCES", "COST", "BETTER"], self.moves.iter().map(row)),
            format!("The chances are those of {seats}."),
            costliest,
        ])
    }
}
