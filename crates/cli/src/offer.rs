//! The terms of a new game, as flags.

use benben_api::{Failure, call};
use benben_bots::Level;
use benben_model::defaults;
use benben_protocol::entry::Seating;
use benben_protocol::{Clock, Label};

use crate::args::{self, SetupFlags};

#[derive(Debug, clap::Args)]
pub(crate) struct Terms {
    #[command(flatten)]
    setup: SetupFlags,
    /// Use the settings that `benben rules GAME` recommends, for each option that you do not set
    #[arg(long)]
    recommended: bool,
    /// A limit for each move (30s/move, 3d/move), or a bank with an increment (10m+5s)
    #[arg(long, value_name = "SPEC")]
    clock: Option<Clock>,
    /// List the game in the lobby, for anyone to join
    #[arg(long)]
    public: bool,
    /// A note that is signed with the game, such as an event and a round
    #[arg(long, value_name = "TEXT")]
    label: Option<Label>,
    /// Allow `benben hint`
    #[arg(long)]
    hints: bool,
    /// Let this key judge timeouts in place of the players. It can be repeated
    #[arg(long = "witness", value_name = "WHO")]
    witnesses: Vec<String>,
    /// Begin after these moves, separated by spaces or commas
    #[arg(long, value_name = "MOVES")]
    opening: Option<String>,
    #[command(flatten)]
    seats: Seats,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Seats")]
struct Seats {
    /// How seats are given out
    #[arg(long = "seats", value_name = "HOW", default_value = "in-order", ignore_case = true)]
    order: Order,
    /// Your own seat, by number or by name
    #[arg(long)]
    seat: Option<String>,
    /// Give a seat to a bot. It can be repeated
    #[arg(long = "bot", value_name = "LEVEL", value_parser = args::level(), ignore_case = true)]
    bots: Vec<Level>,
    /// Give a seat to another person at this keyboard. It can be repeated
    #[arg(long = "guest", value_name = "NAME")]
    guests: Vec<String>,
    /// Keep a seat for one friend or key. It can be repeated
    #[arg(long, value_name = "SEAT=WHO", value_parser = args::pair)]
    reserve: Vec<(String, String)>,
    /// Keep a seat for a friend, and invite them. It can be repeated
    #[arg(long, value_name = "WHO")]
    challenge: Vec<String>,
    /// Take no seat yourself
    #[arg(long, conflicts_with = "seat")]
    host_only: bool,
    /// Admit each player yourself, and start when you choose
    #[arg(long)]
    waiting_room: bool,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Order {
    /// By wish, and then in the order of joining
    InOrder,
    /// By a draw that no player controls
    Random,
}

impl Terms {
    /// The offer of a game, with a first challenge to `invited`.
    pub(crate) fn offer(self, game: String, invited: Option<String>) -> Result<call::New, Failure> {
        let Self { setup, recommended, clock, public, label, hints, witnesses, opening, seats } =
            self;
        let opening = opening.unwrap_or_default().replace(',', " ");
        let new = call::New {
            game,
            players: setup.players,
            options: setup.options,
            seating: match seats.order {
                Order::InOrder => Seating::InOrder,
                Order::Random => Seating::Random,
            },
            seat: seats.seat,
            clock: clock.map(|clock| clock.to_string()),
            public,
            label: label.map(|label| label.to_string()),
            bots: seats.bots.iter().map(ToString::to_string).collect(),
            guests: seats.guests,
            reserve: seats.reserve,
            challenge: invited.into_iter().chain(seats.challenge).collect(),
            witnesses,
            host_only: seats.host_only,
            waiting_room: seats.waiting_room,
            hints,
            opening: opening.split_whitespace().map(str::to_owned).collect(),
        };
        if recommended { defaults::with_recommended(new) } else { Ok(new) }
    }
}
