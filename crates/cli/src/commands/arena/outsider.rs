//! A program that plays one game in the arena, over its standard input and output.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use benben_api::PositionView;
use benben_bots::Decision;
use benben_bots::arena::Turn;
use benben_platform::path::expand_tilde;
use benben_rules::{Seat, Setup};
use serde::Serialize;

const ANSWER_BYTES: u64 = 200;

#[derive(Debug)]
pub(super) struct Outsider {
    child: Child,
    questions: Sender<String>,
    answers: Receiver<String>,
}

/// The fields are named as in a game, so that one bot can serve the arena and the daemon.
#[derive(Serialize)]
struct Question<'a> {
    game: &'a str,
    options: BTreeMap<&'a str, &'a str>,
    seats: u8,
    my_seat: Seat,
    moves: &'a [String],
    seed: u32,
    #[serde(flatten)]
    position: PositionView,
}

impl Outsider {
    pub(super) fn start(program: &str, args: &[String]) -> Result<Self, String> {
        let mut command = Command::new(expand_tilde(program));
        command.args(args.iter().map(expand_tilde));
        let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = spawned.map_err(|error| {
            format!("it is neither a level (random, easy, normal, hard) nor a program that starts: {error}")
        })?;
        let (questions, asked) = mpsc::channel::<String>();
        let (answered, answers) = mpsc::channel();
        let pipes = child.stdin.take().zip(child.stdout.take());
        // Writing can block as well as reading, so both happen where a timeout can abandon them.
        std::thread::spawn(move || -> Option<()> {
            let (mut input, output) = pipes?;
            let mut output = BufReader::new(output);
            loop {
                writeln!(input, "{}", asked.recv().ok()?).ok()?;
                let mut line = Vec::new();
                let read = output.by_ref().take(ANSWER_BYTES).read_until(b'\n', &mut line);
                read.ok().filter(|&count| count > 0)?;
                answered.send(String::from_utf8_lossy(&line).trim().to_owned()).ok()?;
            }
        });
        Ok(Self { child, questions, answers })
    }

    pub(super) fn ask(
        &self,
        setup: &Setup,
        turn: &Turn<'_>,
        timeout: Duration,
    ) -> Result<Decision, String> {
        let question = Question {
            game: setup.about().id,
            options: setup.stated_options().collect(),
            seats: setup.players(),
            my_seat: turn.seat,
            moves: turn.moves,
            // Half of it, since some languages read every number as a float.
            seed: turn.seed as u32,
            position: PositionView::of(turn.position, turn.moves.len() as u32),
        };
        let question = serde_json::to_string(&question).map_err(|error| error.to_string())?;
        // If the program has gone, the wait for its answer says so.
        let _ = self.questions.send(question);
        match self.answers.recv_timeout(timeout) {
            Ok(answer) if answer.eq_ignore_ascii_case("resign") => Ok(Decision::Resign),
            Ok(answer) => Ok(Decision::Move(answer)),
            Err(RecvTimeoutError::Disconnected) => Err("it exited without answering".to_owned()),
            Err(RecvTimeoutError::Timeout) => Err(format!(
                "it gave no answer in {}; flush each line, or raise --move-timeout",
                humantime::format_duration(timeout)
            )),
        }
    }
}

impl Drop for Outsider {
    fn drop(&mut self) {
        // It may have exited already.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
