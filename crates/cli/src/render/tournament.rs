//! A club's event.

use benben_api::view::Offered;
use benben_api::{BoardView, EntrantView, RoundView, TournamentStatus, TournamentView};
use console::style;

use super::game::warnings;
use super::{joined, or_blank, paragraphs, table, wrapped};

/// Which rounds to show.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Rounds {
    Latest,
    All,
}

/// The terms, the pairings, the table and the organiser's word.
pub(crate) fn whole(event: &TournamentView, rounds: Rounds) -> String {
    let name = style(format!("{} {}", event.name, event.id.short())).bold();
    let title = format!("{name}\n{}\n{}", wrapped(&event.terms(), ""), event.headline());
    let skipped = match rounds {
        Rounds::Latest => event.rounds.len().saturating_sub(1),
        Rounds::All => 0,
    };
    let rounds = event.rounds.iter().skip(skipped).map(round);
    let rest = [standings(event), rulings(event), warnings(&event.warnings)];
    paragraphs([title].into_iter().chain(rounds).chain(rest))
}

/// The same, and what the reader can do next.
pub(crate) fn with_advice(event: &TournamentView, rounds: Rounds) -> String {
    paragraphs([whole(event, rounds), wrapped(&advice(event), "")])
}

/// What an organiser sends to the players. The ticket is never wrapped, so that it can be copied.
pub(crate) fn opened(offered: &Offered) -> String {
    let next = "`benben event ticket --link` gives a link and a QR code. `benben event show` lists \
        who has signed up, and `benben event round` starts a round.";
    paragraphs([
        format!(
            "Event {} is open. Send this line to each player:",
            style(offered.id.short()).bold()
        ),
        format!("benben join {}", offered.ticket),
        wrapped(next, ""),
        warnings(&offered.warnings),
    ])
}

pub(crate) fn list(events: &[TournamentView]) -> String {
    if events.is_empty() {
        return "No events yet. `benben event new GAME` opens one.".to_owned();
    }
    let row = |event: &TournamentView| {
        let players = event.standings.len().to_string();
        [event.id.short(), event.name.to_string(), players, event.headline()]
    };
    table(["ID", "NAME", "PLAYERS", "STATE"], events.iter().map(row))
}

fn round(round: &RoundView) -> String {
    let row = |board: &BoardView| {
        let state = board.note.clone().unwrap_or_else(|| board.result());
        [board.number.to_string(), board.id.short(), board.names(), state]
    };
    let boards = table(["BOARD", "GAME", "PLAYERS", "RESULT"], round.boards.iter().map(row));
    let byes = (!round.byes.is_empty()).then(|| format!("\nBye: {}", round.byes.join(", ")));
    format!("{}\n{boards}{}", style(format!("Round {}", round.number)).bold(), or_blank(byes))
}

fn standings(event: &TournamentView) -> String {
    if event.rounds.is_empty() {
        return wrapped(&joined(event.standings.iter().map(|line| &line.name), ", "), "");
    }
    let row = |line: &EntrantView| {
        let name =
            if line.withdrawn { format!("{} (withdrawn)", line.name) } else { line.name.clone() };
        let [rank, won, drawn, lost, byes, forfeits] =
            [line.rank, line.won, line.drawn, line.lost, line.byes, line.forfeits]
                .map(|it| it.to_string());
        [
            rank,
            name,
            line.points.to_string(),
            line.tiebreak.to_string(),
            won,
            drawn,
            lost,
            byes,
            forfeits,
        ]
    };
    let header = ["#", "PLAYER", "POINTS", "TIEBREAK", "WON", "DRAWN", "LOST", "BYES", "FORFEITS"];
    table(header, event.standings.iter().map(row))
}

fn rulings(event: &TournamentView) -> String {
    if event.rulings.is_empty() {
        return String::new();
    }
    format!("On the organiser's word:\n  {}", event.rulings.join("\n  "))
}

fn advice(event: &TournamentView) -> String {
    let is_playing = event.standings.iter().any(|it| Some(it.key) == event.me && !it.withdrawn);
    if let Some(board) = event.my_board() {
        let (number, id) = (board.number, board.id.short());
        let accept = format!("`benben accept {id}` takes your seat, and ");
        let accept = if event.is_organiser || board.note.is_some() { "" } else { &accept };
        return format!("You play at board {number}. {accept}`benben open {id}` shows the game.");
    }
    match event.status {
        TournamentStatus::Finished if event.is_organiser && !event.rounds.is_empty() => {
            "`benben event export DIR` writes a folder that anyone can check."
        }
        TournamentStatus::Playing if event.is_organiser => {
            "Results come in by themselves. `benben event forfeit NAME` records a no-show."
        }
        TournamentStatus::Finished => "",
        _ if event.is_organiser => "`benben event round` starts the next round.",
        _ if is_playing => "You are signed up. Each of your games comes as a challenge.",
        _ => "",
    }
    .to_owned()
}
