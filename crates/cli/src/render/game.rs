//! One game.

use benben_api::view::{Offered, OpenGame};
use benben_api::{GameView, Seated, Waiting, format_duration, game_title};
use benben_model::standing::{self, SeatState};
use benben_protocol::Status;
use benben_rules::Setup;
use console::style;

use super::{counted, joined, or_blank, paragraphs, table, wrapped};

const RECENT_MOVES: usize = 6;

/// The terms, the board, the players and where the game stands.
pub(crate) fn whole(game: &GameView) -> String {
    let board = game.replay().map(|position| super::board(&position)).unwrap_or_default();
    paragraphs([title(game), board, seats(game), standing(game)])
}

/// The same without the board, for a command that does not change it.
pub(crate) fn brief(game: &GameView) -> String {
    paragraphs([title(game), seats(game), standing(game)])
}

/// The game, and the invitation to the one that follows it.
pub(crate) fn with_invitation(game: &GameView, invitation: &OpenGame) -> String {
    let (host, id) = (&invitation.name, invitation.id.short());
    let news = format!("{host} offers a rematch, game {id}. `benben accept {id}` joins it.");
    paragraphs([whole(game), wrapped(&news, "")])
}

/// What a host sends to the others. The ticket is never wrapped, so that it can be copied.
pub(crate) fn offered(offered: &Offered) -> String {
    let id = offered.id.short();
    paragraphs([
        format!("Game {} is open. Send this line to each player:", style(&id).bold()),
        format!("benben join {}", offered.ticket),
        format!(
            "`benben open {id}` shows the table, and `benben ticket {id} --watch` invites watchers."
        ),
        warnings(&offered.warnings),
    ])
}

/// A game whose empty seats are all kept for people who get a challenge.
pub(crate) fn invited(offered: &Offered) -> String {
    let id = offered.id.short();
    let news = format!(
        "Game {} is open. Each player gets a challenge as soon as it can reach them, and answers \
         with `benben accept`. `benben ticket {id}` is another way in.",
        style(&id).bold()
    );
    paragraphs([wrapped(&news, ""), warnings(&offered.warnings)])
}

pub(super) fn warnings(warnings: &[String]) -> String {
    let line = |warning| wrapped(&format!("{} {warning}", style("Note:").yellow().bold()), "");
    joined(warnings.iter().map(line), "\n")
}

fn title(game: &GameView) -> String {
    let name = format!("{} {}", game_title(game.game.as_str()), game.id.short());
    let mut parts = vec![style(name).bold().to_string()];
    parts.extend(game.setup().iter().flat_map(Setup::settings));
    parts.extend(game.clocks.as_ref().map(|clocks| clocks.spec.clone()));
    parts.extend(game.label.as_ref().map(|label| format!("\"{label}\"")));
    parts.extend(game.continues.map(|earlier| format!("continues {}", earlier.short())));
    parts.join(", ")
}

fn seats(game: &GameView) -> String {
    // Whoever was left out no longer follows the game, and so does not know who sits in it.
    if game.is_gathering() || game.left_out {
        return String::new();
    }
    let row = |seated: &Seated| {
        let is_on_turn = game.position.to_move == Some(seated.seat);
        let time = match &game.clocks {
            Some(clocks) if game.position.status == Status::Playing => {
                clocks.remaining_ms.get(seated.seat.index()).copied()
            }
            _ => None,
        };
        [
            format!("{} {}", if is_on_turn { '>' } else { ' ' }, seated.seat_name),
            seated.name.as_ref().map_or_else(|| "-".to_owned(), |_| game.name(seated.seat)),
            or_blank(time.map(format_duration)),
            style(presence(game, seated)).dim().to_string(),
        ]
    };
    table([""; 4], game.players.iter().map(row))
}

fn presence(game: &GameView, seated: &Seated) -> String {
    let mut words = Vec::from_iter(seated.bot.map(|level| format!("{level} bot")));
    words.retain(|role| !game.name(seated.seat).starts_with(role));
    words.extend(match standing::seat_state(game, seated) {
        SeatState::Departed(departure) => Some(departure.cause().to_owned()),
        SeatState::Resigning => Some("resigned".to_owned()),
        SeatState::KeptFor(key) => Some(format!("kept for #{}", key.fingerprint())),
        SeatState::Free => Some("free".to_owned()),
        SeatState::Mine => Some("you".to_owned()),
        _ if game.position.status.is_over() => None,
        SeatState::Connected => seated.bot.is_none().then(|| "connected".to_owned()),
        SeatState::Disconnected => Some("not connected".to_owned()),
    });
    words.join(", ")
}

fn standing(game: &GameView) -> String {
    let mut lines = Vec::from_iter(recent_moves(game));
    lines.push(style(game.headline()).bold().to_string());
    lines.extend(game.basis());
    if game.clocks.as_ref().is_some_and(|clocks| clocks.paused) {
        lines.push("The clock is paused until the next move.".to_owned());
    }
    lines.extend(game.proposals.iter().map(|proposal| game.proposal_line(proposal)));
    if standing::delivery_to_report(game).is_some() {
        lines.extend(game.whereabouts());
    }
    lines.extend(game.awaited_note());
    lines.extend(game.hubs.iter().map(|hub| {
        let state = if hub.connected { "connected" } else { "not connected" };
        format!("Hub #{} is {state}.", hub.key.fingerprint())
    }));
    if !game.is_gathering() && !game.left_out {
        lines.extend(game.waiting.iter().map(at_the_door));
    }
    lines.extend(next_step(game));
    let prose = joined(lines.iter().map(|line| wrapped(line, "")), "\n");
    paragraphs([prose, warnings(&game.warnings)])
}

fn at_the_door(waiting: &Waiting) -> String {
    let who = format!("{} #{}", waiting.name, waiting.key.fingerprint());
    match &waiting.words {
        Some(words) => format!("{who} knocks. Their screen should show: {words}"),
        None => format!("{who} is waiting for a seat."),
    }
}

fn recent_moves(game: &GameView) -> Option<String> {
    let skipped = game.moves.len().saturating_sub(RECENT_MOVES);
    let recent = joined(game.moves.iter().skip(skipped), " ");
    let gap = if skipped > 0 { "... " } else { "" };
    (!recent.is_empty()).then(|| format!("{}: {gap}{recent}", counted(game.moves.len(), "move")))
}

/// The command that does what the game waits for, where that is not simply a move.
fn next_step(game: &GameView) -> Option<String> {
    let id = game.id.short();
    if let Some(next) = game.successor.map(|next| next.short()) {
        Some(format!(
            "`benben show {next}` shows the new game, or `benben accept {next}` joins it if you were invited."
        ))
    } else if game.unanswered().next().is_some() {
        Some(format!("Answer with `benben accept {id}` or `benben decline {id}`."))
    } else if game.hosting && !game.waiting.is_empty() {
        Some(format!("`benben admit {id} NAME` lets them in."))
    } else if game.hosting && game.position.status == Status::Open && is_full(game) {
        Some(format!("`benben start {id}` starts it."))
    } else {
        None
    }
}

fn is_full(game: &GameView) -> bool {
    game.players.iter().all(|seated| seated.name.is_some() && seated.connected)
}
