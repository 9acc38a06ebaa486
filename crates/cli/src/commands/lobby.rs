//! `benben lobby`

use benben_api::call;
use benben_api::view::OpenGame;

use crate::context::Context;
use crate::exit::Outcome;
use crate::render;

const EXAMPLES: &str = "\
Examples:
  benben lobby";

/// List the open games on this network and on your hubs
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        context.out.result(context.call(call::Lobby {})?.as_slice(), list)
    }
}

fn list(games: &[OpenGame]) -> String {
    if games.is_empty() {
        return "No open games. `benben new GAME --public` lists one for everyone nearby."
            .to_owned();
    }
    let mut advice = Vec::new();
    if games.iter().any(|game| game.public) {
        advice.push("`benben join ID` takes a seat.");
    }
    if games.iter().any(|game| !game.public) {
        advice.push("`benben knock ID` asks the host of a private game to let you in.");
    }
    render::paragraphs([render::lists::open_games(games), advice.join("\n")])
}

#[cfg(test)]
mod tests {
    use benben_protocol::Identity;
    use serde_json::json;

    use super::*;

    #[test]
    fn the_advice_fits_the_games_that_are_listed() {
        let game = |public: bool| -> OpenGame {
            let listing = json!({
                "id": "ab".repeat(32), "game": "gnaqush", "name": "Ann", "players": 2, "free": 1,
                "host": Identity::from_secret(&[1; 32]).key(), "options": {}, "public": public,
            });
            serde_json::from_value(listing).unwrap()
        };
        let advice = |games: &[OpenGame]| {
            let text = list(games);
            (text.contains("benben join"), text.contains("benben knock"))
        };
        assert_eq!(advice(&[game(true)]), (true, false));
        assert_eq!(advice(&[game(false)]), (false, true));
        assert_eq!(advice(&[game(false), game(true)]), (true, true));
    }
}
