//! `benben games`

use benben_api::view::GameBrief;
use benben_api::{call, game_title};
use benben_model::standing::is_current;
use console::style;

use crate::context::Context;
use crate::exit::Outcome;
use crate::render::{counted, paragraphs, table};

const RECENT_PAST_GAMES: usize = 10;

const EXAMPLES: &str = "\
Examples:
  benben games
  benben games --all";

/// List your games, those waiting on you first
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// List every finished and archived game too. JSON always does
    #[arg(long)]
    all: bool,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        context.out.result(&context.call(call::Games {})?, |games| self.list(games))
    }

    fn list(&self, games: &[GameBrief]) -> String {
        if games.is_empty() {
            return "No games yet. `benben new GAME` offers one, and `benben play` opens a board."
                .to_owned();
        }
        let past = games.iter().filter(|game| !is_current(game) && (self.all || !game.archived));
        let past = past.take(if self.all { usize::MAX } else { RECENT_PAST_GAMES });
        let rows: Vec<_> =
            games.iter().filter(|game| is_current(game)).chain(past).map(row).collect();
        let more = match games.len() - rows.len() {
            0 => String::new(),
            hidden => format!("--all lists {}.", counted(hidden, "more game")),
        };
        paragraphs([table(["", "ID", "GAME", "PLAYERS", "MOVES", "STATE"], rows), more])
    }
}

fn row(game: &GameBrief) -> [String; 6] {
    let state = match (game.archived, game.waiting_on_me) {
        (true, _) => "Archived.".to_owned(),
        (false, true) => style(&game.headline).bold().to_string(),
        (false, false) => game.headline.clone(),
    };
    let flag = if game.waiting_on_me { "*" } else { "" };
    let title = game_title(game.game.as_str()).to_owned();
    [flag.to_owned(), game.id.short(), title, game.names(), game.ply.to_string(), state]
}
