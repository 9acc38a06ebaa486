//! A game of Eye of Ra as SGF, version 4.

mod study;
mod tree;

use benben_protocol::entry::Speech;
use benben_protocol::record::Chat;
use benben_protocol::{EndedBy, Grade, Ledger, Name, PlayerKey};
use benben_rules::eye_of_ra::{Colour, EyeOfRa, Point};
use benben_rules::{Game, Seat};

use crate::notes::Notes;
use crate::{ExportError, caption};
pub use study::{Study, StudyError};
use tree::Tree;

/// The properties of the root that tell of the game.
const DETAILS: [&str; 6] = ["GN", "EV", "PB", "PW", "RE", "GC"];
/// The name of a variation's first node. At the end of the game, nothing else tells it from a move.
const VARIATION: &str = "Variation";

/// Writes a game as one line of play, for Go programs.
///
/// Every stone is a move of its own, so a colour may move several times in a row. What was taken
/// back or rightly challenged is left out. Departures, challenges and chat become comments.
pub fn sgf(ledger: &Ledger, chat: Chat) -> Result<String, ExportError> {
    annotated_sgf(ledger, chat, &Notes::default())
}

/// The same, with a reviewer's comments and variations.
pub fn annotated_sgf(ledger: &Ledger, chat: Chat, notes: &Notes) -> Result<String, ExportError> {
    let start = ledger.setup().start();
    let game = start.downcast::<EyeOfRa>().ok_or(ExportError::NotGo(start.about().title))?;
    let mut tree = Tree::new(root(&details(ledger, game)), game.clone(), &ledger.steps());
    if chat == Chat::Keep {
        conversation(ledger).for_each(|(ply, line)| tree.comment(ply, line));
    }
    if caption::outcome(ledger).is_some() {
        tree.comment(usize::MAX, caption::result(ledger));
    }
    tree.annotate(notes);
    Ok(tree.write())
}

/// A step that SGF has no node for, and that a line of a comment tells of instead.
#[derive(Clone, Copy)]
enum Remark {
    Leaves(Seat),
    WrongChallenge(Point),
    RightChallenge(Point),
}

impl Remark {
    fn words(self, game: &EyeOfRa) -> String {
        match self {
            Self::Leaves(seat) => {
                format!("Seat {seat} ({}) leaves the game.", game.seat_name(seat))
            }
            Self::WrongChallenge(stone) => {
                format!("White challenges {stone}, which is legal, and loses a move.")
            }
            Self::RightChallenge(stone) => {
                format!("White challenges {stone}, which is illegal and is taken back.")
            }
        }
    }

    /// The remark that has just these words. Chat has a name before it, so it is never one.
    fn read(line: &str, game: &EyeOfRa) -> Option<Self> {
        let stone = line.split([' ', ',']).nth(2).and_then(|word| word.parse().ok());
        let challenges = [stone.map(Self::WrongChallenge), stone.map(Self::RightChallenge)];
        let mut all =
            game.active().iter().map(Self::Leaves).chain(challenges.into_iter().flatten());
        all.find(|remark| remark.words(game) == line)
    }
}

/// The values of [`DETAILS`].
fn details(ledger: &Ledger, game: &EyeOfRa) -> [String; 6] {
    let team = |colour| {
        let seats = ledger.seated().filter(|&(seat, _)| game.colour(seat) == colour);
        seats.map(|(_, player)| player.name.as_str()).collect::<Vec<_>>().join(" & ")
    };
    let about: Vec<_> = [format!("{}, game {}", EyeOfRa::ABOUT.title, ledger.id())]
        .into_iter()
        .chain(ledger.setup().settings())
        .chain(caption::players(ledger))
        .collect();
    let label = ledger.offer().label.as_ref().map(ToString::to_string);
    [
        EyeOfRa::ABOUT.title.to_owned(),
        label.unwrap_or_default(),
        team(Colour::Black),
        team(Colour::White),
        result(ledger, game.white()).unwrap_or_default(),
        about.join("\n"),
    ]
}

fn root(details: &[String]) -> String {
    let mut properties =
        concat!("FF[4]GM[1]CA[UTF-8]SZ[19]KM[0]AP[Benben:", env!("CARGO_PKG_VERSION"), "]")
            .to_owned();
    for (name, value) in DETAILS.iter().zip(details).filter(|(_, value)| !value.is_empty()) {
        properties += &format!("\n{}", property(name, value));
    }
    properties
}

fn result(ledger: &Ledger, white: Seat) -> Option<String> {
    let outcome = caption::outcome(ledger)?;
    let winner =
        letter(if outcome.winners.contains(white) { Colour::White } else { Colour::Black });
    Some(match outcome.ended_by {
        _ if outcome.grade == Grade::Disputed => "Void".to_owned(),
        _ if outcome.winners.is_empty() => "0".to_owned(),
        EndedBy::Resignation => format!("{winner}+R"),
        EndedBy::Timeout => format!("{winner}+T"),
        _ => format!("{winner}+"),
    })
}

/// What everyone may read, each line with its ply. The watchers' chat waits for the game's end.
fn conversation(ledger: &Ledger) -> impl Iterator<Item = (usize, String)> {
    let is_over = caption::outcome(ledger).is_some();
    ledger.chat().into_iter().filter_map(move |(entry, chat)| {
        let text = match &chat.speech {
            Speech::Table(text) => text,
            Speech::Watchers(text) if is_over => text,
            _ => return None,
        };
        Some((chat.ply as usize, format!("{}: {text}", speaker(ledger, entry.author, &chat.name))))
    })
}

/// Anyone can add chat to a record, under any name. So a watcher is marked before the name, which
/// could itself be made to look like a player's whole line.
fn speaker(ledger: &Ledger, key: PlayerKey, given: &Name) -> String {
    let Some(player) = ledger.seat_of(key).and_then(|seat| ledger.player(seat)) else {
        return format!("(watching) {given} #{}", key.fingerprint());
    };
    if ledger.seated().any(|(_, other)| other.key != key && other.name == player.name) {
        format!("{} #{}", player.name, key.fingerprint())
    } else {
        player.name.to_string()
    }
}

fn property(name: &str, text: &str) -> String {
    format!("{name}[{}]", text.replace('\\', "\\\\").replace(']', "\\]"))
}

fn letter(colour: Colour) -> &'static str {
    match colour {
        Colour::Black => "B",
        Colour::White => "W",
    }
}

/// SGF counts rows from the north.
fn coordinates(point: Point) -> String {
    [point.column(), Point::SIDE - 1 - point.row()].map(|n| char::from(b'a' + n)).iter().collect()
}
