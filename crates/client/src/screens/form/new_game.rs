//! The questions of a new game.

use benben_model::defaults::{self, BOT_LEVELS};
use benben_model::{Code, Failure, call};
use benben_protocol::Clock;
use benben_protocol::entry::Seating;
use benben_rules::{About, Setup};

use super::{Field, Sheet, options};
use crate::{Action, State, offers};

const BY_TICKET: &str = "someone with a ticket";
const GUEST: &str = "at this keyboard";
const RANDOM: &str = "drawn at random";
const NO_SEAT: &str = "none: I only host";
const NO_CLOCK: &str = "none";

const CLOCKS: [(&str, &str); 7] = [
    (NO_CLOCK, "take as long as you like"),
    ("30s/move", "30 seconds for each move"),
    ("2m/move", ""),
    ("5m+3s", "5 minutes in all, and 3 seconds more with each move"),
    ("15m+10s", ""),
    ("1d/move", "a move a day"),
    ("3d/move", ""),
];

/// Asks each question in turn, and gives what submitting would do.
pub(super) fn ask(sheet: &mut Sheet, state: &State) -> Result<Action, Failure> {
    let games = benben_rules::games().map(|about| (about.title, about.summary));
    let title = sheet.ask(Field::new("Game", "What to play.", games));
    let about = benben_rules::games().find(|about| about.title == title);
    let about = about.ok_or(Failure::new(Code::USAGE, "choose a game"))?;
    let counts = about.players.clone().map(|count| (count, ""));
    let players =
        sheet.ask(Field::new("Players", "How many play, counting you and any bots.", counts));
    let players = players.parse().unwrap_or(*about.players.start());

    let mut new = call::New {
        game: about.id.to_owned(),
        players: Some(players.into()),
        ..Default::default()
    };
    ask_seat(sheet, about, players, &mut new)?;
    let numbers = if new.host_only { 1..=players } else { 2..=players };
    let tickets = numbers.filter(|&number| ask_player(sheet, state, number, &mut new)).count();
    let help = "A limit for each move, or a bank of time with an increment.";
    let clock = sheet.ask(Field::new("Clock", help, CLOCKS).typed());
    new.clock = (clock != NO_CLOCK).then_some(clock);
    if tickets + new.challenge.len() > 0 {
        ask_door(sheet, &mut new);
    }
    new.options = options::ask(sheet, about, players);

    sheet.warning = defaults::flaw(&new);
    Setup::new(about.id, players.into(), new.options.iter().cloned())?;
    let clock = new.clock.as_deref().map(str::parse::<Clock>).transpose();
    clock.map_err(|error| Failure::new(Code::USAGE, error))?;
    Ok(offers::offer(new, Action::Replace))
}

fn ask_seat(
    sheet: &mut Sheet,
    about: &About,
    players: u8,
    new: &mut call::New,
) -> Result<(), Failure> {
    let setup = Setup::standard(about.id, players.into())?;
    let name = |seat: benben_rules::Seat| format!("{}: {}", seat.0 + 1, setup.seat_name(seat));
    let others = [
        (RANDOM.to_owned(), "by a draw that no player controls"),
        (NO_SEAT.to_owned(), "others play, and you watch"),
    ];
    let choices = setup.seats().iter().map(|seat| (name(seat), "")).chain(others);
    let help = "Your place in the order of play. The others follow as they join.";
    let answer = sheet.ask(Field::new("Your seat", help, choices));
    new.seat = setup.seats().iter().find(|&seat| name(seat) == answer).map(|seat| seat.to_string());
    new.seating = if answer == RANDOM { Seating::Random } else { Seating::InOrder };
    new.host_only = answer == NO_SEAT;
    Ok(())
}

/// Asks who takes a seat, and says whether it is left for a ticket.
fn ask_player(sheet: &mut Sheet, state: &State, number: u8, new: &mut call::New) -> bool {
    let friends = || {
        state
            .friends
            .iter()
            .filter(|friend| !friend.blocked)
            .map(|friend| (format!("friend {}", friend.name), friend))
    };
    let mut choices = vec![
        (BY_TICKET.to_owned(), "you get a ticket to send"),
        (GUEST.to_owned(), "you take turns here"),
    ];
    choices.extend(BOT_LEVELS.map(|(level, help)| (format!("{level} bot"), help)));
    choices.extend(friends().map(|(name, _)| (name, "gets a challenge, and needs no ticket")));
    let answer = sheet.ask(Field::new(&format!("Player {number}"), "Who else plays.", choices));
    if answer == GUEST {
        let field = Field::new("name", "What to call them.", [(format!("Guest {number}"), "")]);
        let id = format!("guest {number}");
        new.guests.push(sheet.ask(Field { id, is_detail: true, ..field.typed() }));
    } else if let Some((_, friend)) = friends().find(|(name, _)| *name == answer) {
        new.challenge.push(friend.key.to_string());
    } else if let Some(level) = answer.strip_suffix(" bot") {
        new.bots.push(level.to_owned());
    }
    answer == BY_TICKET
}

/// The questions that matter only when someone joins from elsewhere.
fn ask_door(sheet: &mut Sheet, new: &mut call::New) {
    let mut is_second = |label, help, choices: [(&str, &str); 2]| {
        sheet.ask(Field::new(label, help, choices)) == choices[1].0
    };
    new.public = is_second(
        "Lobby",
        "Who can join from the lobby, on your network or your hubs.",
        [("private", "they knock, and you let them in"), ("public", "anyone can join or watch")],
    );
    new.waiting_room = is_second(
        "Start",
        "When the game begins.",
        [
            ("when full", "as soon as the seats are taken"),
            ("waiting room", "you admit each player, and start with those who came"),
        ],
    );
    new.hints = is_second(
        "Hints",
        "Whether players may ask the computer for a move. Against bots alone they always may.",
        [("off", ""), ("on", "")],
    );
}
