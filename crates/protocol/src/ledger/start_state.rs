//! One start, and the game that follows from it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use benben_rules::{Position, Seat, Setup};

use super::chain::Chain;
use super::terms::Terms;
use super::{Invalid, Player};
use crate::entry::{Seating, Secret};
use crate::{EntryId, PlayerKey};

#[derive(Clone, Debug)]
pub(crate) struct StartState {
    pub(crate) start: EntryId,
    pub(crate) setup: Setup,
    /// By seat: as the start lists them, and as drawn once every secret is known.
    pub(crate) players: Vec<Option<Player>>,
    pub(crate) secrets: BTreeMap<PlayerKey, Secret>,
    /// The play, once every seat is ready.
    pub(crate) chain: Option<Chain>,
    pub(crate) first: Arc<Position>,
}

impl StartState {
    pub(super) fn new(
        terms: &Terms,
        start: EntryId,
        players: Vec<Option<Player>>,
    ) -> Result<Self, Invalid> {
        let offer = &terms.offer;
        let (setup, first) = if players.len() == usize::from(offer.players) {
            (terms.setup.clone(), terms.first.clone())
        } else {
            let may_shrink = offer.waiting_room && offer.opening.is_none();
            let setup = offer.setup(players.len()).ok();
            let setup = setup.filter(|setup| may_shrink && setup.players() < offer.players);
            let setup = setup.ok_or(Invalid::BadSeating("it has the wrong number of seats"))?;
            let first = Arc::new(setup.start());
            (setup, first)
        };
        let mut keys: BTreeSet<_> = offer.witnesses.iter().copied().collect();
        for (seat, player) in setup.seats().iter().zip(&players) {
            let key = player.as_ref().map(|player| player.key);
            if key.is_some() != first.active().contains(seat) {
                return Err(Invalid::BadSeating("it does not fill exactly the seats in play"));
            }
            if key.is_some_and(|key| !keys.insert(key)) {
                return Err(Invalid::BadSeating("it seats a witness, or one key twice"));
            }
            if offer.kept_for.get(&seat).is_some_and(|&kept| Some(kept) != key) {
                return Err(Invalid::BadSeating("it gives away a seat that is kept"));
            }
        }
        Ok(Self { start, setup, players, secrets: BTreeMap::new(), chain: None, first })
    }

    pub(crate) fn seated(&self) -> impl Iterator<Item = (Seat, &Player)> {
        let seats = self.setup.seats().iter().zip(&self.players);
        seats.filter_map(|(seat, player)| Some((seat, player.as_ref()?)))
    }

    pub(super) fn add_ready(
        &mut self,
        terms: &Terms,
        author: PlayerKey,
        secret: Secret,
    ) -> Result<(), Invalid> {
        let player = self.players.iter().flatten().find(|player| player.key == author);
        if player.ok_or(Invalid::NotSeated)?.commitment != secret.commitment() {
            return Err(Invalid::BadSecret);
        }
        self.secrets.insert(author, secret);
        if self.secrets.len() == self.seated().count() {
            if terms.offer.seating == Seating::Random {
                self.draw_seats(terms);
            }
            self.chain = Some(Chain::new(terms, self));
        }
        Ok(())
    }

    /// Orders the players whose seats are not kept by a hash that none of them could foresee.
    fn draw_seats(&mut self, terms: &Terms) {
        let mut lot = blake3::Hasher::new_derive_key("benben/seats/1");
        lot.update(&self.start.0);
        for secret in self.secrets.values() {
            lot.update(&secret.0);
        }
        let is_drawn = |(seat, _): &(Seat, &Player)| !terms.offer.kept_for.contains_key(seat);
        let (seats, mut players): (Vec<_>, Vec<_>) =
            self.seated().filter(is_drawn).map(|(seat, player)| (seat, player.clone())).unzip();
        players
            .sort_by_cached_key(|player| *lot.clone().update(&player.key.0).finalize().as_bytes());
        for (seat, player) in seats.into_iter().zip(players) {
            self.players[seat.index()] = Some(player);
        }
    }
}
