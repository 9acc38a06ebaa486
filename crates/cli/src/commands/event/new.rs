//! `benben event new`

use benben_api::{TournamentFormat, call, game_title};
use benben_model::defaults;
use benben_protocol::Clock;

use crate::args::{GameName, SetupFlags};
use crate::context::Context;
use crate::exit::Outcome;
use crate::{consent, naming, render};

#[derive(Debug, clap::Args)]
#[command(mut_arg("players", |arg| arg.help("The number of players to a table [default: 2]")))]
pub(super) struct Args {
    /// The game to play
    #[arg(value_parser = GameName)]
    game: String,
    /// What to call the event
    #[arg(long, value_name = "TEXT")]
    name: Option<String>,
    /// How players are paired
    #[arg(long, default_value = "round-robin", ignore_case = true)]
    format: Format,
    /// The number of rounds [default: as many as the format needs]
    #[arg(long, value_name = "N")]
    rounds: Option<u8>,
    #[command(flatten)]
    setup: SetupFlags,
    /// Use the settings that `benben rules GAME` recommends, for each option that you do not set
    #[arg(long)]
    recommended: bool,
    /// The clock of every game, such as 30s/move, 3d/move or 10m+5s
    #[arg(long, value_name = "SPEC")]
    clock: Option<Clock>,
    /// List the event in the lobby, for anyone to sign up
    #[arg(long)]
    public: bool,
    /// Sign up yourself too
    #[arg(long)]
    play: bool,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Format {
    /// Everybody meets everybody
    RoundRobin,
    /// Players meet others with as many points
    Swiss,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Outcome {
        let (SetupFlags { players, options }, game) = (self.setup, self.game);
        let mut table = call::New { game, players, options, ..Default::default() };
        if self.recommended {
            table = defaults::with_recommended(table)?;
        }
        let flaw = defaults::flaw(&table);
        let new = call::NewTournament {
            name: self.name.unwrap_or_else(|| format!("{} event", game_title(&table.game))),
            game: table.game,
            players: table.players,
            options: table.options,
            clock: self.clock.map(|clock| clock.to_string()),
            format: match self.format {
                Format::RoundRobin => TournamentFormat::RoundRobin,
                Format::Swiss => TournamentFormat::Swiss,
            },
            rounds: self.rounds,
            public: self.public,
            play: self.play,
        };
        naming::ask_before(context, new.clone())?;
        let offered = context.call(new)?;
        if let Some(flaw) = flaw {
            context.out.warn(format_args!("{flaw} `--recommended` applies them."));
        }
        let offered = consent::ask_after_offering(context, offered)?;
        context.out.result(&offered, render::tournament::opened)
    }
}
