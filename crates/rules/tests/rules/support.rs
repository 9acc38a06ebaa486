//! What the tests share.

use benben_rules::{About, Position, Seat, Setup, SetupError, Values};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub(crate) type Rng = ChaCha8Rng;

pub(crate) fn rng(seed: u64) -> Rng {
    Rng::seed_from_u64(seed)
}

/// Reads words such as `gnaqush 3 suction=on`.
pub(crate) fn try_setup(words: &str) -> Result<Setup, SetupError> {
    let mut words = words.split_whitespace();
    let (game, players) = (words.next().unwrap(), words.next().unwrap().parse().unwrap());
    Setup::new(game, players, words.map(|option| option.split_once('=').unwrap()))
}

pub(crate) fn setup(words: &str) -> Setup {
    try_setup(words).unwrap()
}

/// The words that [`setup`] reads back.
pub(crate) fn describe(setup: &Setup) -> String {
    let options: String = setup.options().iter().map(|(k, v)| format!(" {k}={v}")).collect();
    format!("{} {}{options}", setup.about().id, setup.players())
}

/// Every number of players with every combination of choices that the game accepts. Numbers and
/// lists are drawn at random for each.
pub(crate) fn every_setup(about: &About, rng: &mut Rng) -> Vec<Setup> {
    let mut all: Vec<_> = about.players.clone().map(|n| format!("{} {n}", about.id)).collect();
    for spec in about.options {
        let Values::Choice(choices) = spec.values else { continue };
        let extend =
            |words| choices.iter().map(move |c| format!("{words} {}={}", spec.key, c.value));
        all = all.into_iter().flat_map(extend).collect();
    }
    all.retain(|words| try_setup(words).is_ok());
    all.into_iter().map(|words| setup(&with_random_values(about, words, rng))).collect()
}

fn with_random_values(about: &About, mut words: String, rng: &mut Rng) -> String {
    for spec in about.options {
        let mut draw = || match &spec.values {
            Values::Choice(_) => None,
            // Small numbers make short games.
            Values::Number { range, .. } => {
                (0..4).map(|_| rng.random_range(range.clone())).min().map(|n| n.to_string())
            }
            Values::List { items, .. } => {
                let length = rng.random_range(1..=4);
                let list: Vec<_> = (0..length).map(|_| *items.choose(rng).unwrap()).collect();
                Some(list.join(","))
            }
        };
        let tries =
            std::iter::from_fn(&mut draw).map(|value| format!("{words} {}={value}", spec.key));
        words = { tries }.find(|words| try_setup(words).is_ok()).unwrap_or(words.clone());
    }
    words
}

/// Plays moves, and departures written `leave:2`.
#[track_caller]
pub(crate) fn after(mut position: Position, moves: &str) -> Position {
    for mv in moves.split_whitespace() {
        match mv.strip_prefix("leave:") {
            Some(seat) => position.leave(Seat(seat.parse().unwrap())),
            None => drop(position.play(mv).map_err(|why| format!("{mv}: {why}")).unwrap()),
        }
    }
    position
}

/// Short ways to question a position.
pub(crate) trait Probe {
    /// The position after some moves.
    fn then(&self, moves: &str) -> Position;
    /// The code with which a move is refused, or `ok`.
    fn answer(&self, mv: &str) -> String;
    /// The sentence with which a move is refused.
    fn reason(&self, mv: &str) -> String;
    fn mover(&self) -> Option<u8>;
    fn won_by(&self) -> Vec<u8>;

    /// Checks words such as `K4:ok K9:too_far`.
    #[track_caller]
    fn answers(&self, expected: &str) {
        for (mv, code) in expected.split_whitespace().map(|word| word.split_once(':').unwrap()) {
            assert_eq!(self.answer(mv), code, "{mv}");
        }
    }
}

impl Probe for Position {
    #[track_caller]
    fn then(&self, moves: &str) -> Position {
        after(self.clone(), moves)
    }

    fn answer(&self, mv: &str) -> String {
        self.clone().play(mv).map_or_else(|refusal| refusal.code, |_| "ok".to_owned())
    }

    #[track_caller]
    fn reason(&self, mv: &str) -> String {
        self.clone().play(mv).unwrap_err().message
    }

    fn mover(&self) -> Option<u8> {
        self.to_move().map(|seat| seat.0)
    }

    fn won_by(&self) -> Vec<u8> {
        self.winners().iter().map(|seat| seat.0).collect()
    }
}
