//! Finding the game or the person that a client means.

use std::collections::BTreeSet;

use benben_api::{Code, Failure};
use benben_network::address;
use benben_protocol::wire::Listing;
use benben_protocol::{GameId, Name, PlayerKey};
use benben_store::Shelf;
use serde::de::IgnoredAny;

use super::Engine;
use super::game::Game;
use crate::shelves;

/// Shorter than this, an id could be taken for a square.
const SHORTEST_PREFIX: usize = 4;
const MOST_NAMED: usize = 8;

/// The start of an id or a key, as a person typed it.
pub(super) struct Prefix(String);

impl Prefix {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let digits = text.trim().trim_start_matches('#').to_ascii_lowercase();
        let is_hex = digits.bytes().all(|byte| byte.is_ascii_hexdigit());
        (is_hex && (SHORTEST_PREFIX..=64).contains(&digits.len())).then_some(Self(digits))
    }

    fn of_game(text: &str) -> Result<Self, Failure> {
        Self::parse(text).ok_or_else(|| {
            let message = format!(
                "{:?} is not a game's id; give {SHORTEST_PREFIX} or more of its first characters",
                excerpt(text)
            );
            Failure::new(Code::NOT_FOUND, message)
        })
    }

    fn fits(&self, whole: &impl ToString) -> bool {
        whole.to_string().starts_with(&self.0)
    }

    fn whole_bytes(&self) -> Vec<u8> {
        let pairs = (0..self.0.len() / 2).map(|index| &self.0[2 * index..2 * index + 2]);
        pairs.flat_map(|pair| u8::from_str_radix(pair, 16)).collect()
    }
}

fn excerpt(text: &str) -> String {
    text.trim().chars().take(70).collect()
}

fn only_game(ids: BTreeSet<GameId>, if_none: impl FnOnce() -> String) -> Result<GameId, Failure> {
    let named: Vec<_> = ids.iter().take(MOST_NAMED).map(GameId::short).collect();
    match ids.first() {
        None => Err(Failure::new(Code::NOT_FOUND, if_none())),
        Some(&id) if ids.len() == 1 => Ok(id),
        Some(_) => {
            let message =
                format!("{} games fit, such as {}; give the id", ids.len(), named.join(", "));
            Err(Failure::new(Code::AMBIGUOUS, message))
        }
    }
}

/// The one among `people` that a name, a fingerprint or `name #fingerprint` means.
pub(super) fn only_person(
    who: &str,
    people: &[(PlayerKey, Name)],
) -> Option<Result<PlayerKey, Failure>> {
    let who = who.trim();
    let prefix = Prefix::parse(who.rsplit('#').next().unwrap_or(who));
    let fits = |(key, name): &&(PlayerKey, Name)| {
        name.as_str().to_lowercase() == who.to_lowercase()
            || prefix.as_ref().is_some_and(|prefix| prefix.fits(key))
    };
    let keys: BTreeSet<_> = people.iter().filter(fits).map(|(key, _)| *key).collect();
    let named: Vec<_> = keys.iter().take(MOST_NAMED).map(PlayerKey::fingerprint).collect();
    let message =
        format!("more than one key fits {who:?}; give a fingerprint: {}", named.join(", "));
    keys.first().map(|&key| {
        if keys.len() == 1 { Ok(key) } else { Err(Failure::new(Code::AMBIGUOUS, message)) }
    })
}

impl Engine {
    /// The game with an id. With none, it is the only live game that passes the first of
    /// `preferences` that any passes, or else the only unfinished game, or else the only game.
    pub(super) fn find(
        &mut self,
        id: Option<&str>,
        preferences: &[fn(&Game) -> bool],
    ) -> Result<GameId, Failure> {
        let Some(text) = id else {
            let fallbacks: [fn(&Game) -> bool; 2] = [|game| !game.is_over(), |_| true];
            let passing = |fits: &fn(&Game) -> bool| {
                self.games.live().filter(|game| fits(game)).map(Game::id).collect()
            };
            let live = preferences
                .iter()
                .chain(&fallbacks)
                .map(passing)
                .find(|ids: &BTreeSet<_>| !ids.is_empty());
            let ids = live.map_or_else(|| self.stored_ids(&[]), Ok)?;
            return only_game(ids, || "you have no games yet; `benben new` offers one".to_owned());
        };
        let prefix = Prefix::of_game(text)?;
        if let Some(id) = prefix.0.parse().ok().filter(|&id| self.games.get(id).is_some()) {
            return Ok(id);
        }
        let mut ids = self.stored_ids(&prefix.whole_bytes())?;
        ids.retain(|id| prefix.fits(id));
        only_game(ids, || {
            format!("no game's id starts with {}; `benben games` lists them", prefix.0)
        })
    }

    pub(super) fn stored_ids(&mut self, prefix: &[u8]) -> Result<BTreeSet<GameId>, Failure> {
        let mut ids = BTreeSet::new();
        for shelf in [Shelf::Live, Shelf::Past] {
            ids.extend(
                shelves::scan::<IgnoredAny>(&mut self.store, shelf, prefix)?
                    .into_iter()
                    .map(|(id, _)| GameId(id)),
            );
        }
        Ok(ids)
    }

    /// A challenge, or a game in the lobby.
    pub(super) fn find_listing(&self, id: &str) -> Result<Listing, Failure> {
        only_listing(id, self.friends.challenges().chain(self.lobby.heard()), "`benben lobby`")
    }

    pub(super) fn find_challenge(&self, id: &str) -> Result<Listing, Failure> {
        only_listing(id, self.friends.challenges(), "`benben challenges`")
    }

    /// A friend comes before anyone else of that name.
    pub(super) fn find_person(&mut self, who: &str) -> Result<PlayerKey, Failure> {
        if let Some(key) = who.parse().ok().or(address::parse_hub(who).map(|(key, _)| key)) {
            return Ok(key);
        }
        let has_peer_id =
            |&key: &PlayerKey| address::peer_id(key).is_some_and(|id| id.to_string() == who.trim());
        if let Some(key) = self.peers.iter().map(|(key, _)| key).find(has_peer_id) {
            return Ok(key);
        }
        let friends: Vec<_> =
            self.friends.iter().map(|friend| (friend.key, friend.name.clone())).collect();
        if let Some(found) = only_person(who, &friends) {
            return found;
        }
        only_person(who, &self.known_people()?).unwrap_or_else(|| {
            let message = format!(
                "you know nobody called {:?}; give the name of a friend or of someone you have \
                 played, or their whole key",
                excerpt(who)
            );
            Err(Failure::new(Code::NOT_FOUND, message))
        })
    }

    /// Everyone who has been met, with the best name for each first.
    pub(super) fn known_people(&mut self) -> Result<Vec<(PlayerKey, Name)>, Failure> {
        let briefs = self.past_games()?.into_iter().filter_map(|(_, saved)| saved.brief);
        let seated = briefs.flat_map(|brief| brief.players).filter(|seated| seated.bot.is_none());
        let past = seated.filter_map(|seated| seated.key.zip(seated.name));
        let hub = Name::lossy("hub");
        let hubs = self.peers.my_hubs().into_iter().map(|key| (key, hub.clone()));
        let nameless = self.peers.iter().map(|(key, _)| (key, Name::lossy(&key.fingerprint())));
        let present = self.present_people().map(|(key, name)| (key, name.clone()));
        Ok(present
            .chain(past)
            .chain(hubs)
            .chain(nameless)
            .filter(|(key, _)| *key != self.me.key())
            .collect())
    }

    fn present_people(&self) -> impl Iterator<Item = (PlayerKey, &Name)> {
        let friends = self.friends.iter().map(|friend| (friend.key, &friend.name));
        let players = self.games.iter().flat_map(|game| {
            let ledger = game.table.ledger();
            let people = ledger.applicants().filter(|player| player.key == player.daemon);
            people
                .map(|player| (player.key, &player.name))
                .chain([(ledger.host(), &ledger.offer().host)])
        });
        let hosts = self
            .friends
            .challenges()
            .chain(self.lobby.heard())
            .map(|listing| (listing.host, &listing.name));
        friends.chain(players).chain(hosts)
    }

    pub(super) fn name_of(&self, key: PlayerKey) -> Option<Name> {
        self.present_people().find(|(known, _)| *known == key).map(|(_, name)| name.clone())
    }

    /// What to call a key in a message.
    pub(super) fn label(&self, key: PlayerKey) -> String {
        match self.name_of(key) {
            Some(name) => format!("{name} #{}", key.fingerprint()),
            None => format!("#{}", key.fingerprint()),
        }
    }
}

fn only_listing<'a>(
    id: &str,
    listings: impl Iterator<Item = &'a Listing>,
    command: &str,
) -> Result<Listing, Failure> {
    let prefix = Prefix::of_game(id)?;
    let mut fitting: Vec<_> = listings.filter(|listing| prefix.fits(&listing.id)).collect();
    let ids = fitting.iter().map(|listing| listing.id).collect();
    only_game(ids, || format!("no open game's id starts with {}; {command} lists them", prefix.0))?;
    Ok(fitting.swap_remove(0).clone())
}
