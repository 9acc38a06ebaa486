//! What a new game is like where nobody has said otherwise.

use std::collections::BTreeSet;

use benben_rules::{About, Recommendation, Setup};

use crate::call::{self, Call};
use crate::{Code, Failure};

/// The number of seats, unless more people than this are named.
pub const DEFAULT_PLAYERS: usize = 2;

/// The bots' levels that a face offers, the default first, with what to expect of each.
pub const BOT_LEVELS: [(&str, &str); 3] = [
    ("easy", "makes a beginner's mistakes"),
    ("normal", "looks a little way ahead"),
    ("hard", "searches on all cores"),
];

/// The settings that make a close game for so many players.
pub fn recommended(about: &About, players: usize) -> Option<&'static Recommendation> {
    about.recommended.iter().find(|settings| usize::from(settings.players) == players)
}

/// The smallest game of a kind, with its recommended settings.
pub fn first_game(about: &About) -> call::New {
    let mut new = call::New { game: about.id.to_owned(), ..call::New::default() };
    add_recommended(&mut new, about, usize::from(*about.players.start()));
    new
}

/// The same game, with the recommended settings for its number of players where none is given.
pub fn with_recommended(mut new: call::New) -> Result<call::New, Failure> {
    let players = seats(&new);
    new.players = Some(players);
    let about = Setup::standard(&new.game, players)?.about();
    add_recommended(&mut new, about, players);
    Ok(new)
}

/// A warning, if one side of a game is known to be able to force its result.
pub fn flaw(new: &call::New) -> Option<&'static str> {
    let setup = Setup::new(&new.game, seats(new), new.options.iter().cloned()).ok()?;
    match (setup.about().id, setup.players()) {
        ("gnaqush", 2) if setup.options().get("squatters") == "block" => Some(
            "With these settings either player can force a draw. The recommended ones prevent that.",
        ),
        ("eye-of-ra", 5) if setup.options().get("eyes") == "anywhere" => {
            Some("With these settings Black can force a win. The recommended ones prevent that.")
        }
        _ => None,
    }
}

/// The same game, with a bot in every seat that nobody at this computer takes. If no game is
/// named, the first that fits is chosen, with its recommended settings.
pub fn against_bots(mut new: call::New) -> Result<call::New, Failure> {
    let players = *new.players.get_or_insert(local_players(&new).max(DEFAULT_PLAYERS));
    if new.game.is_empty() {
        let about = benben_rules::games()
            .find(|about| u8::try_from(players).is_ok_and(|count| about.players.contains(&count)))
            .ok_or_else(|| Failure::new(Code::USAGE, format!("no game is for {players}")))?;
        about.id.clone_into(&mut new.game);
        add_recommended(&mut new, about, players);
    }
    // This also bounds the number of bots.
    Setup::new(&new.game, players, new.options.iter().cloned())?;
    let level = new.bots.last().map_or(BOT_LEVELS[0].0, String::as_str).to_owned();
    new.bots.resize(new.bots.len() + players.saturating_sub(local_players(&new)), level);
    Ok(new)
}

/// Whether a call shows the player's name at another computer, so that one should be chosen first.
pub fn shows_name(call: &Call) -> bool {
    match call {
        Call::New(new) => {
            !new.challenge.is_empty()
                || !new.reserve.is_empty()
                || local_players(new) < new.players.unwrap_or(DEFAULT_PLAYERS)
        }
        Call::Join(join) => !join.watch,
        Call::Knock(_) | Call::NewTournament(_) => true,
        _ => false,
    }
}

/// The number of seats that an offer asks for, or else that those whom it names need.
fn seats(new: &call::New) -> usize {
    let others: BTreeSet<_> =
        new.challenge.iter().chain(new.reserve.iter().map(|(_, who)| who)).collect();
    new.players.unwrap_or((local_players(new) + others.len()).max(DEFAULT_PLAYERS))
}

/// The people and bots whom an offer seats at this computer.
fn local_players(new: &call::New) -> usize {
    usize::from(!new.host_only) + new.guests.len() + new.bots.len()
}

/// An option that the player has given stays as it is.
fn add_recommended(new: &mut call::New, about: &About, players: usize) {
    for &(key, value) in recommended(about, players).map_or(&[][..], |found| found.options) {
        if new.options.iter().all(|(given, _)| !given.trim().eq_ignore_ascii_case(key)) {
            new.options.push((key.into(), value.into()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gnaqush() -> call::New {
        call::New { game: "gnaqush".into(), ..Default::default() }
    }

    #[test]
    fn free_seats_get_bots_and_a_named_game_keeps_its_own_rules() {
        let fill = |new| against_bots(new).unwrap();
        assert!(fill(gnaqush()).options.is_empty());
        let with_guest = call::New { guests: vec!["Bo".into()], ..gnaqush() };
        assert!(fill(with_guest.clone()).bots.is_empty());
        let hard = call::New { players: Some(4), bots: vec!["hard".into()], ..with_guest };
        assert_eq!(fill(hard).bots, ["hard", "hard"]);
        assert_eq!(fill(call::New { players: Some(5), ..Default::default() }).game, "eye-of-ra");
        assert!(against_bots(call::New { players: Some(usize::MAX), ..gnaqush() }).is_err());
    }

    #[test]
    fn no_recommended_game_has_a_known_flaw() {
        let mut flawed = Vec::new();
        for about in benben_rules::games() {
            for players in about.players.clone() {
                let (game, count) = (about.id.to_owned(), Some(players.into()));
                let new = call::New { game, players: count, ..Default::default() };
                flawed.extend(flaw(&new).map(|_| (about.id, players)));
                assert_eq!(flaw(&with_recommended(new).unwrap()), None, "{} {players}", about.id);
            }
        }
        assert_eq!(flawed, [("gnaqush", 2), ("eye-of-ra", 5)]);
    }

    #[test]
    fn the_recommended_settings_are_for_all_who_are_named_and_yield_to_those_given() {
        let three =
            call::New { challenge: vec!["Bo".into()], bots: vec!["easy".into()], ..gnaqush() };
        let options = |new| with_recommended(new).unwrap().options;
        assert_eq!(options(three.clone()), [("nirvana".into(), "3".into())]);
        let given = vec![("Nirvana".to_owned(), "2".to_owned())];
        assert_eq!(options(call::New { options: given.clone(), ..three }), given);
    }

    #[test]
    fn a_name_is_shown_only_where_someone_plays_from_elsewhere() {
        let with_bot = call::New { bots: vec!["easy".into()], ..gnaqush() };
        assert!(!shows_name(&with_bot.clone().into()));
        assert!(!shows_name(&call::Join { watch: true, ..Default::default() }.into()));
        assert!(shows_name(&gnaqush().into()));
        assert!(shows_name(&call::New { players: Some(3), ..with_bot.clone() }.into()));
        assert!(shows_name(&call::New { challenge: vec!["Bo".into()], ..with_bot }.into()));
        assert!(shows_name(&call::Join::default().into()));
    }
}
