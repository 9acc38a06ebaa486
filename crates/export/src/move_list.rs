//! A game as a plain list of moves.

use benben_protocol::Ledger;
use benben_protocol::entry::Step;
use benben_rules::{Position, Refusal, Seat, Setup, SetupError};

use crate::caption;

const HEADER: &str = "# benben replay ";
const LEAVE: &str = "leave";
/// The most words that one move can be typed as, as in `c3 - d4 @ 2 - 4`.
const WORDS_PER_MOVE: usize = 7;
const QUOTED_CHARS: usize = 40;

/// Writes the moves that stand, one to a line, under comments that say how to replay them.
pub fn move_list(ledger: &Ledger) -> String {
    let setup = ledger.setup();
    let options: String = setup.settings().iter().map(|set| format!(" -o {set}")).collect();
    let (game, players) = (setup.about().id, setup.players());
    let mut lines = vec![format!("{HEADER}{game} --players {players}{options} --moves FILE")];
    lines.push(format!("# Game {}", ledger.id()));
    lines.extend(caption::players(ledger).map(|line| format!("# {line}")));
    lines.push(format!("# {}", caption::result(ledger)));
    lines.extend(ledger.steps().into_iter().map(|step| match step {
        Step::Move(word) => word.to_string(),
        Step::Leave(seat) => format!("{LEAVE} {seat}"),
    }));
    lines.join("\n") + "\n"
}

/// A list of moves, as [`move_list`] writes it or as a person types it.
///
/// Spaces, commas and line breaks separate moves. Move numbers are skipped, and so are comments:
/// from `#` or `//` to the end of the line, and between braces on one line. `leave SEAT` takes out
/// a seat that resigned or ran out of time.
#[derive(Clone, Copy, Debug)]
pub struct MoveList<'a>(&'a str);

/// The first move of a list that cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("move {ply} ({text:?}, on line {line}): {refusal}")]
#[non_exhaustive]
pub struct ReplayError {
    /// Its place among the list's moves, from 1.
    pub ply: usize,
    /// Its line, from 1.
    pub line: usize,
    /// The move as it was written, cut short if it is long.
    pub text: String,
    /// Why it is refused.
    pub refusal: Refusal,
}

impl<'a> MoveList<'a> {
    /// Takes any text. What is wrong with it shows when it is replayed.
    pub fn new(text: &'a str) -> Self {
        Self(text.trim_start_matches('\u{feff}'))
    }

    /// The game, players and options in the header of an exported list, if there is one.
    pub fn setup(&self) -> Option<Result<Setup, SetupError>> {
        let header = self.lines().find_map(|line| line.trim_start().strip_prefix(HEADER))?;
        let words: Vec<_> = header.split_whitespace().collect();
        let after = |flag| words.windows(2).filter(move |pair| pair[0] == flag).map(|pair| pair[1]);
        let players = after("--players").next().map_or(Some(2), |count| count.parse().ok())?;
        let options = after("-o").map(|option| option.split_once('=').unwrap_or((option, "")));
        Some(Setup::new(words.first()?, players, options))
    }

    /// Plays the list, and gives its moves in their one spelling. After an error, `position` is the
    /// one in which the move was refused.
    pub fn replay(&self, position: &mut Position) -> Result<Vec<String>, ReplayError> {
        let moves = self.steps(position)?.into_iter().filter_map(Step::as_move);
        Ok(moves.map(|word| word.to_string()).collect())
    }

    /// The same, with the departures among the moves.
    #[doc(hidden)]
    pub fn steps(&self, position: &mut Position) -> Result<Vec<Step>, ReplayError> {
        let numbered = self.lines().zip(1..);
        let (words, lines): (Vec<_>, Vec<_>) =
            numbered.flat_map(|(text, line)| words(text).map(move |word| (word, line))).unzip();
        let (mut steps, mut next) = (Vec::<Step>::new(), 0);
        while let Some(&word) = words.get(next) {
            let (count, played) = if word.bytes().all(|byte| byte.is_ascii_digit()) {
                (1, Ok(None))
            } else if word.eq_ignore_ascii_case(LEAVE) {
                (2, leave(position, words.get(next + 1).unwrap_or(&"")).map(Some))
            } else {
                let (count, played) = play(position, &words[next..]);
                (count, played.map(|notation| notation.parse().ok().map(Step::Move)))
            };
            let step = played.map_err(|refusal| {
                let ply = steps.iter().filter_map(|step| step.as_move()).count() + 1;
                let text = words[next..words.len().min(next + count)].join(" ");
                let text = text.chars().take(QUOTED_CHARS).collect();
                ReplayError { ply, line: lines[next], text, refusal }
            })?;
            steps.extend(step);
            next += count;
        }
        Ok(steps)
    }

    fn lines(&self) -> impl Iterator<Item = &'a str> {
        self.0.lines().flat_map(|line| line.split('\r'))
    }
}

/// The words of a line, less its comments and punctuated move numbers.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let line = ["#", "//"].iter().fold(line, |line, mark| line.split(mark).next().unwrap_or(line));
    let outside_braces = line.split('}').map(|part| part.split('{').next().unwrap_or(part));
    let is_separator = |c: char| c.is_whitespace() || ",;\"[]".contains(c);
    let words = outside_braces.flat_map(move |part| part.split(is_separator));
    words.map(without_number).filter(|word| !word.is_empty())
}

fn without_number(word: &str) -> &str {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let unmarked = rest.trim_start_matches(['.', ')', ':']);
    if unmarked.len() < rest.len() { unmarked } else { word }
}

/// Plays the longest run of words that the game reads as one move, and says how many it took.
fn play(position: &mut Position, words: &[&str]) -> (usize, Result<String, Refusal>) {
    let mut count = if position.to_move().is_some() { words.len().min(WORDS_PER_MOVE) } else { 1 };
    loop {
        match position.play(&words[..count].join(" ")) {
            Err(refusal) if count > 1 && refusal.code == "unreadable" => count -= 1,
            played => return (count, played),
        }
    }
}

fn leave(position: &mut Position, name: &str) -> Result<Step, Refusal> {
    let active = position.active();
    let is_named = |&seat: &Seat| {
        name.parse() == Ok(seat.0) || position.seat_name(seat).eq_ignore_ascii_case(name)
    };
    let seat = active.iter().find(is_named).ok_or_else(|| {
        let seats: Vec<_> = active.iter().map(|seat| seat.to_string()).collect();
        let message = format!("only a seat that is still playing can leave: {}", seats.join(", "));
        Refusal { code: "unknown_seat".to_owned(), message }
    })?;
    position.leave(seat);
    Ok(Step::Leave(seat))
}
