//! What an organiser can ask of a record.

use std::str::FromStr;

use benben_api::{Code, Failure, GameView};
use benben_model::IdPrefix;
use benben_model::defaults::DEFAULT_PLAYERS;
use benben_protocol::{Clock, Grade, PlayerKey, Status, printable};
use benben_rules::{SeatSet, Setup};

/// A fingerprint has 8, and a key that matches so few can be made in hours.
const FEWEST_KEY_DIGITS: usize = 16;
const CHECKS: &str = "the checks are finished, proved, attested, claimed, sealed, witnessed, witness=KEY, \
    player=KEY, seat:SEAT=KEY, host=KEY, game=GAME, players=N, clock=SPEC, label=TEXT, \
    option:KEY=VALUE, no-bots, no-hints and no-opening";

pub(crate) const HELP: &str = "\
Checks for --require:
  finished             The game has ended
  proved, attested, claimed
                       Its result has that grade or a better one
  sealed               Every player sealed the result
  witnessed            A witness sealed the result
  witness=KEY          That witness did
  player=KEY           That key has a seat
  seat:SEAT=KEY        That key has that seat
  host=KEY             That key made the offer
  game=GAME, players=N, clock=SPEC, label=TEXT, option:KEY=VALUE
  no-bots, no-hints, no-opening";

#[derive(Debug, clap::Args)]
pub(crate) struct Requirements {
    /// Ask more of every game than a valid record. It can be repeated
    #[arg(long = "require", value_name = "CHECK")]
    checks: Vec<Requirement>,
}

impl Requirements {
    /// Fails with every way in which a game falls short.
    pub(crate) fn check(&self, game: &GameView) -> Result<(), Failure> {
        let unmet: Vec<_> = self.checks.iter().filter_map(|check| check.shortfall(game)).collect();
        if unmet.is_empty() {
            Ok(())
        } else {
            Err(Failure::new(Code::REQUIREMENT, unmet.join("; ")))
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Requirement {
    Finished,
    Grade(Grade),
    Sealed,
    Witness(Option<KeyPrefix>),
    Player(KeyPrefix),
    Seat(String, KeyPrefix),
    Host(KeyPrefix),
    Game(&'static str),
    Players(usize),
    Clock(Clock),
    Label(String),
    Option(String, String),
    NoBots,
    NoHints,
    NoOpening,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct KeyPrefix(IdPrefix);

impl KeyPrefix {
    fn fits(&self, key: &PlayerKey) -> bool {
        self.0.fits(key)
    }
}

impl FromStr for KeyPrefix {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Some(prefix) = IdPrefix::parse(text)
            && prefix.as_str().len() >= FEWEST_KEY_DIGITS
        {
            return Ok(Self(prefix));
        }
        Err(format!(
            "give a public key as `benben name` prints it, or {FEWEST_KEY_DIGITS} or more of its \
             digits; a name or a fingerprint can be imitated"
        ))
    }
}

impl FromStr for Requirement {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (check, value) =
            text.split_once('=').map_or((text, None), |(a, b)| (a, Some(b.trim())));
        let check = check.trim().to_lowercase();
        let (check, subject) =
            check.split_once(':').map_or((&*check, None), |(a, b)| (a, Some(b.trim())));
        Ok(match (check, subject, value) {
            ("finished", None, None) => Self::Finished,
            ("proved", None, None) => Self::Grade(Grade::Proved),
            ("attested", None, None) => Self::Grade(Grade::Attested),
            ("claimed", None, None) => Self::Grade(Grade::Claimed),
            ("sealed", None, None) => Self::Sealed,
            ("witnessed", None, None) => Self::Witness(None),
            ("no-bots", None, None) => Self::NoBots,
            ("no-hints", None, None) => Self::NoHints,
            ("no-opening", None, None) => Self::NoOpening,
            ("witness", None, key) => Self::Witness(key.map(str::parse).transpose()?),
            ("player", None, Some(key)) => Self::Player(key.parse()?),
            ("host", None, Some(key)) => Self::Host(key.parse()?),
            ("seat", Some(seat), Some(key)) => Self::Seat(seat.to_owned(), key.parse()?),
            ("game", None, Some(game)) => {
                Self::Game(Setup::standard(game, DEFAULT_PLAYERS).map_err(text_of)?.about().id)
            }
            ("players", None, Some(count)) => Self::Players(count.parse().map_err(text_of)?),
            ("clock", None, Some(spec)) => Self::Clock(spec.parse().map_err(text_of)?),
            ("label", None, Some(label)) => Self::Label(printable(label)),
            ("option", Some(key), Some(value)) => {
                Self::Option(key.to_owned(), value.to_lowercase().replace(' ', ""))
            }
            _ => return Err(CHECKS.to_owned()),
        })
    }
}

fn text_of(error: impl ToString) -> String {
    error.to_string()
}

impl Requirement {
    /// How a game falls short, if it does.
    fn shortfall(&self, game: &GameView) -> Option<String> {
        let unless = |is_met: bool, complaint: String| (!is_met).then_some(complaint);
        let seated = || game.players.iter().filter(|seated| seated.name.is_some());
        let status = game.position.status;
        match self {
            Self::Finished => {
                unless(status == Status::Finished, format!("the game is {status}, not finished"))
            }
            Self::Grade(least) if game.grade.is_none() => {
                Some(format!("there is no result to be {least}"))
            }
            Self::Grade(least) => {
                differs("the result's grade", game.grade.map(|grade| grade.min(*least)), least)
            }
            Self::Sealed if game.grade.is_none() => {
                Some("there is no result to be sealed".to_owned())
            }
            Self::Sealed => {
                let silent: SeatSet = seated()
                    .map(|seated| seated.seat)
                    .filter(|&seat| !game.sealed_by.contains(seat))
                    .collect();
                unless(silent.is_empty(), format!("{} did not seal the result", game.names(silent)))
            }
            Self::Witness(None) => {
                unless(!game.witnessed_by.is_empty(), "no witness sealed the result".to_owned())
            }
            Self::Witness(Some(key)) => unless(
                game.witnessed_by.iter().any(|witness| key.fits(witness)),
                format!("witness {} did not seal the result", key.0),
            ),
            Self::Player(key) => unless(
                seated().filter_map(|seated| seated.key).any(|player| key.fits(&player)),
                format!("{} has no seat", key.0),
            ),
            Self::Seat(seat, key) => match game.setup().and_then(|setup| setup.parse_seat(seat)) {
                Ok(place) => unless(
                    seated().any(|seated| {
                        seated.seat == place && seated.key.is_some_and(|held| key.fits(&held))
                    }),
                    format!("seat {seat} is not held by {}", key.0),
                ),
                Err(error) => Some(error.to_string()),
            },
            Self::Host(key) => unless(key.fits(&game.host), format!("the host is not {}", key.0)),
            Self::Game(id) => differs("the game", Some(game.game), id),
            Self::Players(count) => {
                differs("the number of players", Some(game.players.len()), count)
            }
            Self::Clock(clock) => {
                differs("the clock", game.clocks.as_ref().map(|clocks| &clocks.spec), clock)
            }
            Self::Label(label) => differs("the label", game.label.as_ref(), label),
            Self::Option(key, value) if has_option(game, key, value) => None,
            Self::Option(key, value) => {
                differs(&format!("option {key}"), game.options.get(key), value)
            }
            Self::NoBots => {
                unless(seated().all(|seated| seated.bot.is_none()), "a bot played".to_owned())
            }
            Self::NoHints => unless(!game.hints, "the offer allowed hints".to_owned()),
            Self::NoOpening => unless(
                game.opening_moves == 0
                    && game.departures.iter().all(|departure| departure.by.is_some()),
                "the game began from an opening".to_owned(),
            ),
        }
    }
}

/// Whether that value would make the same game. `handicap=2` and `handicap=2,2` can, and since
/// offers may hold either, they are compared by the first position, which covers every option.
fn has_option(game: &GameView, key: &str, value: &str) -> bool {
    let mut options = game.options.clone();
    options.insert(key.to_owned(), value.to_owned());
    let wanted = Setup::new(game.game.as_str(), game.players.len(), &options);
    matches!((wanted, game.setup()), (Ok(a), Ok(b)) if a.start().digest() == b.start().digest())
}

fn differs(what: &str, found: Option<impl ToString>, wanted: &impl ToString) -> Option<String> {
    let wanted = wanted.to_string();
    match found.map(|found| found.to_string()) {
        Some(found) if found == wanted => None,
        Some(found) => Some(format!("{what} is {found}, not {wanted}")),
        None => Some(format!("{what} is missing, and must be {wanted}")),
    }
}
