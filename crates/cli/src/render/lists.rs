//! Lists that more than one command prints.

use benben_api::game_title;
use benben_api::view::{ChatLine, Finding, Friend, OpenGame, Peer};
use benben_protocol::entry::Audience;
use benben_protocol::printable;
use console::style;

use super::{joined, mark, or_blank, table};

pub(crate) fn open_games(games: &[OpenGame]) -> String {
    let row = |game: &OpenGame| {
        let title = game_title(game.game.as_str()).to_owned();
        // A challenge keeps a seat for its reader, which no stranger could take.
        let free = if game.free == 0 { "yours".to_owned() } else { game.free.to_string() };
        [game.id.short(), title, free, game.describe()]
    };
    table(["ID", "GAME", "FREE", "HOST AND TERMS"], games.iter().map(row))
}

pub(crate) fn peers(peers: &[Peer]) -> String {
    let row = |peer: &Peer| {
        let traits = [
            (peer.connected, "connected"),
            (!peer.connected, "not connected"),
            (peer.relayed, "relayed"),
            (peer.nearby, "nearby"),
            (peer.hub, "hub"),
        ];
        let state = joined(traits.iter().filter(|(holds, _)| *holds).map(|(_, word)| word), ", ");
        let address = or_blank(peer.address.as_deref().map(printable));
        [peer.key.fingerprint(), or_blank(peer.name.as_ref()), state, address]
    };
    table(["KEY", "NAME", "STATE", "ADDRESS"], peers.iter().map(row))
}

pub(crate) fn friends(friends: &[Friend]) -> String {
    if friends.is_empty() {
        return "No friends yet. `benben friends add NAME` keeps someone you have played."
            .to_owned();
    }
    let row = |friend: &Friend| {
        let state = match (friend.blocked, friend.connected) {
            (true, _) => "blocked",
            (false, true) => "connected",
            (false, false) => "not connected",
        };
        [friend.key.fingerprint(), friend.name.to_string(), state.to_owned()]
    };
    table(["KEY", "NAME", "STATE"], friends.iter().map(row))
}

pub(crate) fn findings(findings: &[Finding]) -> String {
    let lines = |finding: &Finding| {
        let advice = finding
            .advice
            .as_deref()
            .map(|advice| format!("\n{}", super::wrapped(&printable(advice), "      ")));
        let message = super::wrapped(&printable(&finding.message), "      ");
        format!("{}  {}{}", mark(finding.ok), message.trim_start(), or_blank(advice))
    };
    joined(findings.iter().map(lines), "\n")
}

pub(crate) fn chat_line(line: &ChatLine) -> String {
    let audience = match line.audience {
        Audience::Team => " (to the team)",
        Audience::Watchers => " (to the watchers)",
        _ => "",
    };
    format!("{}{audience}: {}", style(printable(&line.name)).bold(), line.text)
}
