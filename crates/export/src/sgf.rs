//! A game of Eye of Ra as SGF, version 4.

use benben_protocol::entry::{Speech, Step};
use benben_protocol::record::Chat;
use benben_protocol::{EndedBy, Grade, Ledger, Name, PlayerKey};
use benben_rules::eye_of_ra::{Colour, EyeOfRa, Move, Point};
use benben_rules::{Game, Seat};

use crate::{ExportError, caption};

/// One SGF node: the root, a stone or a pass.
struct Node {
    properties: String,
    /// The number of Benben moves that stand here. A referee's answers have no node.
    ply: usize,
    comment: Vec<String>,
}

/// Writes a game as one line of play, for Go programs.
///
/// Every stone is a move of its own, so a colour may move several times in a row. What was taken
/// back or rightly challenged is left out. Departures, challenges and chat become comments.
pub fn sgf(ledger: &Ledger, chat: Chat) -> Result<String, ExportError> {
    let start = ledger.setup().start();
    let mut game =
        start.downcast::<EyeOfRa>().ok_or(ExportError::NotGo(start.about().title))?.clone();
    let mut nodes = vec![root(ledger, &game)];
    let mut ply = 0;
    for step in ledger.steps() {
        let remark = match step {
            Step::Leave(seat) => {
                game.leave(seat);
                Some(format!("Seat {seat} ({}) leaves the game.", game.seat_name(seat)))
            }
            Step::Move(word) => {
                ply += 1;
                let mv = word.as_str().parse().ok();
                mv.and_then(|mv| record(&mut game, mv, ply, &mut nodes))
            }
        };
        comment_at(&mut nodes, ply, remark);
    }
    if chat == Chat::Keep {
        for (ply, line) in conversation(ledger) {
            comment_at(&mut nodes, ply, Some(line));
        }
    }
    comment_at(&mut nodes, ply, caption::outcome(ledger).map(|_| caption::result(ledger)));

    let write = |Node { properties, comment, .. }: &Node| {
        if comment.is_empty() {
            format!(";{properties}\n")
        } else {
            format!(";{properties}{}\n", property("C", &comment.join("\n")))
        }
    };
    Ok(format!("({})\n", nodes.iter().map(write).collect::<String>()))
}

/// Plays a move and brings `nodes` up to date. It gives a remark on what they cannot show.
fn record(game: &mut EyeOfRa, mv: Move, ply: usize, nodes: &mut Vec<Node>) -> Option<String> {
    let colour = game.colour(game.to_move()?);
    let answered = game.stone_to_answer().zip(game.answer_key());
    game.play(mv).ok()?;
    let value = match (mv, answered) {
        (Move::Stone(point), _) => coordinates(point),
        (Move::Pass, _) => String::new(),
        (Move::Challenge, Some((stone, true))) => {
            return Some(format!("White challenges {stone}, which is legal, and loses a move."));
        }
        (Move::Challenge, Some((stone, false))) => {
            let mut remarks = nodes.pop()?.comment;
            remarks.push(format!("White challenges {stone}, which is illegal and is taken back."));
            return Some(remarks.join("\n"));
        }
        _ => return None,
    };
    let properties = property(letter(colour), &value);
    nodes.push(Node { properties, ply, comment: Vec::new() });
    None
}

/// Adds to the comment on the last node that stood at `ply`.
fn comment_at(nodes: &mut [Node], ply: usize, line: Option<String>) {
    if let Some(node) = nodes.iter_mut().rev().find(|node| node.ply <= ply) {
        node.comment.extend(line);
    }
}

fn root(ledger: &Ledger, game: &EyeOfRa) -> Node {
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
    let details = [
        ("GN", EyeOfRa::ABOUT.title.to_owned()),
        ("EV", label.unwrap_or_default()),
        ("PB", team(Colour::Black)),
        ("PW", team(Colour::White)),
        ("RE", result(ledger, game.white()).unwrap_or_default()),
        ("GC", about.join("\n")),
    ];
    let mut properties =
        concat!("FF[4]GM[1]CA[UTF-8]SZ[19]KM[0]AP[Benben:", env!("CARGO_PKG_VERSION"), "]")
            .to_owned();
    for (name, value) in details.iter().filter(|(_, value)| !value.is_empty()) {
        properties += &format!("\n{}", property(name, value));
    }
    Node { properties, ply: 0, comment: Vec::new() }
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
