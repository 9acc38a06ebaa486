//! One game.

use benben_api::view::Offered;
use benben_api::{GameView, Seated, span, titled};
use benben_protocol::Status;
use benben_protocol::table::Delivery;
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
        "Game {} is open. Each player gets a challenge once you are both online, and answers with \
         `benben accept`. `benben ticket {id}` is another way in.",
        style(&id).bold()
    );
    paragraphs([wrapped(&news, ""), warnings(&offered.warnings)])
}

fn warnings(warnings: &[String]) -> String {
    let line = |warning| wrapped(&format!("{} {warning}", style("Note:").yellow().bold()), "");
    joined(warnings.iter().map(line), "\n")
}

fn title(game: &GameView) -> String {
    let name = format!("{} {}", titled(game.game.as_str()), game.id.short());
    let mut parts = vec![style(name).bold().to_string()];
    parts.extend(game.setup().iter().flat_map(Setup::settings));
    parts.extend(game.clocks.as_ref().map(|clocks| clocks.spec.clone()));
    parts.extend(game.label.as_ref().map(|label| format!("\"{label}\"")));
    parts.extend(game.continues.map(|earlier| format!("continues {}", earlier.short())));
    parts.join(", ")
}

fn seats(game: &GameView) -> String {
    if game.is_gathering() {
        return String::new();
    }
    let row = |seated: &Seated| {
        let is_on_turn = game.position.to_move == Some(seated.seat);
        let time =
            game.clocks.as_ref().and_then(|clocks| clocks.remaining_ms.get(seated.seat.index()));
        [
            format!("{} {}", if is_on_turn { '>' } else { ' ' }, seated.seat_name),
            seated.name.as_ref().map_or_else(|| "-".to_owned(), |_| game.name(seated.seat)),
            or_blank(time.filter(|_| game.position.status == Status::Playing).copied().map(span)),
            style(presence(game, seated)).dim().to_string(),
        ]
    };
    table([""; 4], game.players.iter().map(row))
}

fn presence(game: &GameView, seated: &Seated) -> String {
    let departure = game.departure(seated.seat);
    let is_live = matches!(game.position.status, Status::Open | Status::Playing);
    let mut words = Vec::from_iter(seated.bot.map(|level| format!("{level} bot")));
    words.retain(|role| !game.name(seated.seat).starts_with(role));
    words.extend(match (&seated.name, seated.key) {
        _ if departure.is_some() => departure.map(|departure| departure.cause().to_owned()),
        _ if game.resigning.contains(seated.seat) => Some("resigned".to_owned()),
        (None, Some(key)) => Some(format!("kept for #{}", key.fingerprint())),
        (None, None) => Some("free".to_owned()),
        _ if game.my_seats.contains(seated.seat) => Some("you".to_owned()),
        _ if !is_live => None,
        _ if seated.connected => seated.bot.is_none().then(|| "connected".to_owned()),
        _ => Some("not connected".to_owned()),
    });
    words.join(", ")
}

fn standing(game: &GameView) -> String {
    let mut lines = Vec::from_iter(recent_moves(game));
    lines.push(style(game.headline()).bold().to_string());
    lines.extend(game.basis());
    lines.extend(
        game.clocks
            .iter()
            .filter(|clocks| clocks.paused)
            .map(|_| "The clock is paused until the next move.".to_owned()),
    );
    lines.extend(game.proposals.iter().map(|proposal| game.proposal_line(proposal)));
    let is_settled = game.grade.is_some() && game.delivery == Some(Delivery::Delivered);
    lines.extend(game.delivery_line().filter(|_| !is_settled).map(str::to_owned));
    lines.extend(game.hubs.iter().map(|hub| {
        let state = if hub.connected { "connected" } else { "not connected" };
        format!("Hub #{} is {state}.", hub.key.fingerprint())
    }));
    lines.extend(game.waiting.iter().filter(|_| !game.is_gathering()).map(|waiting| {
        let who = format!("{} #{}", waiting.name, waiting.key.fingerprint());
        match &waiting.words {
            Some(words) => format!("{who} knocks. Their screen should show: {words}"),
            None => format!("{who} is waiting for a seat."),
        }
    }));
    lines.extend(next_step(game));
    let prose = joined(lines.iter().map(|line| wrapped(line, "")), "\n");
    paragraphs([prose, warnings(&game.warnings)])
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
    if awaits_my_answer(game) {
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

pub(crate) fn awaits_my_answer(game: &GameView) -> bool {
    let mut open = game.proposals.iter().filter(|proposal| proposal.declined.is_empty());
    open.any(|proposal| proposal.waiting_on.iter().any(|seat| game.my_seats.contains(seat)))
}
