//! Finding the game or the person that a client means.

use std::collections::{BTreeMap, BTreeSet};

use benben_model::view::GameBrief;
use benben_model::{Code, Failure, IdPrefix};
use benben_protocol::wire::Listing;
use benben_protocol::{GameId, Name, PlayerKey, address, printable};

use crate::challenges::Challenges;
use crate::contacts::Contacts;
use crate::game::Game;
use crate::games::Games;
use crate::lobby::Lobby;
use crate::peers::Peers;
use crate::{Archive, Keyspace, schema};

const MOST_NAMED: usize = 8;

/// What makes a game the likely one, when no id is given.
pub(crate) type Preference = fn(&Game) -> bool;

/// The game with an id. With none, it is the only live game that passes the first of `preferences`
/// that any passes, or else the only unfinished game, or else the only game.
pub(crate) fn find_game(
    id: Option<&str>,
    preferences: &[Preference],
    games: &Games,
    archive: &mut impl Archive,
) -> Result<GameId, Failure> {
    let Some(text) = id else {
        let fallbacks: [Preference; 2] = [|game| !game.is_over(), |_| true];
        for fits in preferences.iter().chain(&fallbacks) {
            let current =
                games.live().filter(|it| it.meta().replaced_by.is_none() && !it.is_hall());
            let ids: BTreeSet<_> = current.filter(|game| fits(game)).map(Game::id).collect();
            if !ids.is_empty() {
                return only_game(ids, String::new);
            }
        }
        let none = || "you have no games yet; `benben new` offers one".to_owned();
        let mut ids = held_ids(&[], games, archive)?;
        ids.retain(|&id| !games.get(id).is_some_and(Game::is_hall));
        return only_game(ids, none);
    };
    let prefix = game_prefix(text)?;
    if let Some(id) = prefix.as_str().parse().ok().filter(|&id| games.get(id).is_some()) {
        return Ok(id);
    }
    let mut ids = held_ids(&prefix.whole_bytes(), games, archive)?;
    ids.retain(|id| prefix.fits(id));
    only_game(ids, || format!("no game's id starts with {prefix}; `benben games` lists them"))
}

/// The event with an id. With none, it is the only one that is going on, or else the one that ended
/// last, which is `past` if none is live.
pub(crate) fn find_hall(
    id: Option<&str>,
    past: Option<GameId>,
    games: &Games,
    archive: &mut impl Archive,
) -> Result<GameId, Failure> {
    let halls = || games.live().filter(|game| game.is_hall());
    let mut going_on = halls().filter(|hall| !hall.is_over());
    let (code, cause) = match (id, going_on.next(), going_on.next()) {
        (Some(id), ..) => match find_game(Some(id), &[], games, archive) {
            Err(failure) if failure.code == Code::NOT_FOUND => {
                (Code::NOT_FOUND, format!("no event's id starts with {:?}", excerpt(id)))
            }
            found => return found,
        },
        (None, Some(only), None) => return Ok(only.id()),
        (None, Some(_), Some(_)) => {
            (Code::AMBIGUOUS, "more than one event is going on, so give the id".to_owned())
        }
        (None, None, _) => {
            match halls().max_by_key(|it| it.meta().updated_ms).map(Game::id).or(past) {
                Some(last) => return Ok(last),
                None => (Code::NOT_FOUND, "no event is going on".to_owned()),
            }
        }
    };
    Err(Failure::new(code, format!("{cause}; `benben event list` lists them")))
}

/// The one of `listings` that an id means. `place` is the command that lists them.
pub(crate) fn find_listing<'a>(
    id: &str,
    listings: impl Iterator<Item = &'a Listing>,
    place: &str,
) -> Result<Listing, Failure> {
    let prefix = game_prefix(id)?;
    let mut fitting: Vec<_> = listings.filter(|listing| prefix.fits(&listing.id)).collect();
    let ids = fitting.iter().map(|listing| listing.id).collect();
    only_game(ids, || format!("no open game's id starts with {prefix}; {place} lists them"))?;
    Ok(fitting.swap_remove(0).clone())
}

/// The one among `people` that a name, a fingerprint or `name #fingerprint` means.
pub(crate) fn only_person(
    who: &str,
    people: &[(PlayerKey, Name)],
) -> Option<Result<PlayerKey, Failure>> {
    let who = printable(who.trim());
    let prefix = IdPrefix::parse(who.rsplit('#').next().unwrap_or(&who));
    let fits = |(key, name): &&(PlayerKey, Name)| {
        name.as_str().to_lowercase() == who.to_lowercase()
            || prefix.as_ref().is_some_and(|prefix| prefix.fits(key))
    };
    let keys: BTreeSet<_> = people.iter().filter(fits).map(|(key, _)| *key).collect();
    if keys.len() <= 1 {
        return keys.first().copied().map(Ok);
    }
    let named: Vec<_> = keys.iter().take(MOST_NAMED).map(PlayerKey::fingerprint).collect();
    let message =
        format!("more than one key fits {who:?}; give a fingerprint: {}", named.join(", "));
    Some(Err(Failure::new(Code::AMBIGUOUS, message)))
}

/// Everyone whom the node knows of.
#[derive(Clone, Copy)]
pub(crate) struct People<'a> {
    pub(crate) me: PlayerKey,
    pub(crate) contacts: &'a Contacts,
    pub(crate) games: &'a Games,
    pub(crate) challenges: &'a Challenges,
    pub(crate) lobby: &'a Lobby,
    pub(crate) peers: &'a Peers,
}

impl<'a> People<'a> {
    /// A key, an address or a friend, for which no past game need be read. A friend comes before
    /// anyone else of that name.
    pub(crate) fn find_directly(self, who: &str) -> Option<Result<PlayerKey, Failure>> {
        let has_id =
            |&key: &PlayerKey| address::peer_id(key).is_some_and(|id| id.to_string() == who.trim());
        let typed = who.parse().ok().or_else(|| Some(address::parse_hub(who)?.0));
        if let Some(key) = typed.or_else(|| self.peers.iter().map(|(key, _)| key).find(has_id)) {
            return Some(Ok(key));
        }
        let friends: Vec<_> = self.contacts.iter().map(|it| (it.key, it.name.clone())).collect();
        only_person(who, &friends)
    }

    pub(crate) fn find(self, who: &str, history: &[GameBrief]) -> Result<PlayerKey, Failure> {
        let found = self.find_directly(who).or_else(|| only_person(who, &self.all(history)));
        found.unwrap_or_else(|| {
            let message = format!(
                "you know nobody called {:?}; give the name of a friend or of someone you have \
                 played, or their whole key",
                excerpt(who)
            );
            Err(Failure::new(Code::NOT_FOUND, message))
        })
    }

    /// Everyone who has been met, with the best name for each first.
    pub(crate) fn all(self, history: &[GameBrief]) -> Vec<(PlayerKey, Name)> {
        let present = self.present().map(|(key, name)| (key, name.clone()));
        let seated = history.iter().flat_map(|brief| &brief.players).filter(|it| it.bot.is_none());
        let past = seated.filter_map(|seated| seated.key.zip(seated.name.clone()));
        let hubs = self.peers.own_hubs().into_iter().map(|key| (key, Name::lossy("hub")));
        let nameless = self.peers.iter().map(|(key, _)| (key, Name::lossy(&key.fingerprint())));
        present.chain(past).chain(hubs).chain(nameless).filter(|(key, _)| *key != self.me).collect()
    }

    /// The best name for each key that is in memory.
    pub(crate) fn names(self) -> BTreeMap<PlayerKey, &'a Name> {
        let mut names = BTreeMap::new();
        for (key, name) in self.present() {
            names.entry(key).or_insert(name);
        }
        names
    }

    pub(crate) fn label(self, key: PlayerKey) -> String {
        label(key, self.present().find(|&(known, _)| known == key).map(|(_, name)| name))
    }

    fn present(self) -> impl Iterator<Item = (PlayerKey, &'a Name)> {
        let friends = self.contacts.iter().map(|friend| (friend.key, &friend.name));
        let players = self.games.iter().map(Game::ledger).flat_map(|ledger| {
            let people = ledger.applicants().filter(|player| player.key == player.daemon);
            people.map(|it| (it.key, &it.name)).chain([(ledger.host(), &ledger.offer().host)])
        });
        let listings = self.challenges.open(self.contacts).chain(self.lobby.heard());
        friends.chain(players).chain(listings.map(|listing| (listing.host, &listing.name)))
    }
}

/// What to call a key in a message.
pub(crate) fn label(key: PlayerKey, name: Option<&Name>) -> String {
    match name {
        Some(name) => format!("{name} #{}", key.fingerprint()),
        None => format!("#{}", key.fingerprint()),
    }
}

/// A game that is not yet written is only in memory.
fn held_ids(
    prefix: &[u8],
    games: &Games,
    archive: &mut impl Archive,
) -> Result<BTreeSet<GameId>, Failure> {
    let mut ids: BTreeSet<_> = games.with_prefix(prefix).map(Game::id).collect();
    for keyspace in [Keyspace::Live, Keyspace::Past] {
        ids.extend(schema::games(archive, keyspace, prefix)?.into_iter().map(|(id, _)| id));
    }
    Ok(ids)
}

fn game_prefix(text: &str) -> Result<IdPrefix, Failure> {
    IdPrefix::parse(text).ok_or_else(|| {
        let (text, fewest) = (excerpt(text), IdPrefix::FEWEST_DIGITS);
        let message =
            format!("{text:?} is not a game's id; give {fewest} or more of its first characters");
        Failure::new(Code::NOT_FOUND, message)
    })
}

pub(crate) fn excerpt(text: &str) -> String {
    text.trim().chars().take(70).collect()
}

fn only_game(ids: BTreeSet<GameId>, if_none: impl FnOnce() -> String) -> Result<GameId, Failure> {
    match ids.first() {
        None => Err(Failure::new(Code::NOT_FOUND, if_none())),
        Some(&id) if ids.len() == 1 => Ok(id),
        Some(_) => {
            let named: Vec<_> = ids.iter().take(MOST_NAMED).map(GameId::short).collect();
            let message =
                format!("{} games fit, such as {}; give the id", ids.len(), named.join(", "));
            Err(Failure::new(Code::AMBIGUOUS, message))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::MemoryArchive;
    use crate::fixtures::{at, identity, key, offered_game};

    #[test]
    fn a_game_is_found_before_it_is_written() {
        let (mut archive, game) = (MemoryArchive::default(), offered_game());
        let (mut games, id) = (Games::load(identity(1), &mut archive, at(0)).unwrap(), game.id());
        games.insert(game);
        assert_eq!(find_game(Some(&id.to_string()[..5]), &[], &games, &mut archive), Ok(id));
    }

    #[test]
    fn two_of_one_name_are_told_apart_by_fingerprint() {
        let people = [1, 2].map(|number| (key(number), Name::lossy("Bo")));
        assert_eq!(only_person("bo", &people).unwrap().unwrap_err().code, Code::AMBIGUOUS);
        assert_eq!(only_person(&label(key(2), Some(&people[1].1)), &people), Some(Ok(key(2))));
    }
}
