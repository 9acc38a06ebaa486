//! An offer that has been checked.

use std::collections::BTreeSet;
use std::sync::Arc;

use benben_rules::{Position, Setup};

use super::OfferError;
use crate::entry::{Body, Offer, Step, Verified};
use crate::{ClockError, GameId, Line, PlayerKey, Word, limits};

#[derive(Clone, Debug)]
pub(crate) struct Terms {
    pub(crate) entry: Verified,
    pub(crate) offer: Offer,
    /// The game with every seat taken.
    pub(crate) setup: Setup,
    /// The position after the opening.
    pub(crate) first: Arc<Position>,
}

impl Terms {
    pub(crate) fn new(entry: Verified) -> Result<Self, OfferError> {
        let (Body::Offer(offer), None) = (&entry.body, entry.game) else {
            return Err(OfferError::NotAnOffer);
        };
        let setup = offer.setup(offer.players.into())?;
        let is_as_spelled =
            |(key, value): (&Word, &Line<200>)| setup.options().get(key.as_str()) == value.as_str();
        if offer.game.as_str() != setup.about().id || !offer.options.iter().all(is_as_spelled) {
            return Err(OfferError::Spelling);
        }
        let known = setup.about().version;
        if offer.rules != u32::from(known) {
            return Err(OfferError::Rules { offered: offer.rules, known });
        }
        if offer.clock.is_some_and(|clock| !clock.is_in_range()) {
            return Err(ClockError.into());
        }
        let mut keys: BTreeSet<_> = offer.witnesses.iter().collect();
        if keys.len() != offer.witnesses.len() || keys.len() > limits::WITNESSES {
            return Err(OfferError::Witnesses);
        }
        let first = play_opening(&setup, opening(offer))?;
        for (&seat, key) in &offer.kept_for {
            if !first.active().contains(seat) || !keys.insert(key) {
                return Err(OfferError::KeptSeat(seat));
            }
        }
        Ok(Self { offer: Offer::clone(offer), entry, setup, first: Arc::new(first) })
    }

    pub(crate) fn id(&self) -> GameId {
        self.entry.game_id()
    }

    pub(crate) fn host(&self) -> PlayerKey {
        self.entry.author
    }

    pub(crate) fn opening(&self) -> &[Step] {
        opening(&self.offer)
    }

    pub(crate) fn opening_moves(&self) -> impl Iterator<Item = Word> {
        self.opening().iter().filter_map(|step| step.as_move())
    }
}

fn opening(offer: &Offer) -> &[Step] {
    offer.opening.as_ref().map_or(&[], |opening| &opening.steps)
}

fn play_opening(setup: &Setup, steps: &[Step]) -> Result<Position, OfferError> {
    let mut position = setup.start();
    for (index, step) in steps.iter().enumerate() {
        let fail = |why: String| OfferError::Opening { step: index + 1, why };
        match *step {
            Step::Move(word) => {
                let spelling = position.play(word.as_str()).map_err(|why| fail(why.message))?;
                if spelling != word.as_str() {
                    return Err(fail(format!("it is spelled {spelling}")));
                }
            }
            Step::Leave(seat) if position.active().contains(seat) => position.leave(seat),
            Step::Leave(seat) => return Err(fail(format!("seat {seat} is not in the game"))),
        }
    }
    position.to_move().map(|_| position).ok_or(OfferError::OpeningEnds)
}
