//! What can be read from a ledger.

use std::collections::btree_map::Range;
use std::fmt;
use std::ops::Bound;

use benben_rules::{Position, Seat, Setup};
use serde::{Deserialize, Serialize};

use super::chain::Chain;
use super::head_node::Transition;
use super::start_state::StartState;
use super::walk::{self, Walk};
use super::{Ledger, OrderKey, Player};
use crate::entry::{Body, Chat, Offer, Speech, Step, Verified};
use crate::{Clock, EntryId, GameId, Grade, Millis, PlayerKey, Verdict, Word};

/// How far a game has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// Not every seat is ready.
    Open,
    /// It will never begin.
    Cancelled,
    /// It has begun and has no result.
    Playing,
    /// It has a result, or is disputed.
    Finished,
}

impl Status {
    /// Whether the game has a result, or will never begin.
    pub fn is_over(self) -> bool {
        matches!(self, Self::Finished | Self::Cancelled)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Open => "open",
            Self::Cancelled => "cancelled",
            Self::Playing => "playing",
            Self::Finished => "finished",
        })
    }
}

impl Ledger {
    /// The game's id.
    pub fn id(&self) -> GameId {
        self.terms.id()
    }

    /// The terms.
    pub fn offer(&self) -> &Offer {
        &self.terms.offer
    }

    /// Who signed the offer.
    pub fn host(&self) -> PlayerKey {
        self.terms.host()
    }

    /// The game and its options, for as many players as the start seats.
    pub fn setup(&self) -> &Setup {
        self.start_state().map_or(&self.terms.setup, |start_state| &start_state.setup)
    }

    /// How far the game has come.
    pub fn status(&self) -> Status {
        match self.verdict() {
            Some(Verdict { outcome: Some(_), .. }) => Status::Finished,
            Some(_) => Status::Playing,
            None if self.withdrawn.contains(&None) => Status::Cancelled,
            None if self.seated().any(|(_, player)| self.is_withdrawn(player)) => Status::Cancelled,
            None => Status::Open,
        }
    }

    /// The verdict, once play has begun.
    pub fn verdict(&self) -> Option<&Verdict> {
        self.walk.as_ref().map(|walk| &walk.verdict)
    }

    /// The position at the verdict, or the one that play will begin from.
    pub fn position(&self) -> &Position {
        match (&self.walk, self.start_state()) {
            (Some(walk), _) => &walk.position,
            (None, Some(start_state)) => &start_state.first,
            (None, None) => &self.terms.first,
        }
    }

    /// The moves and departures that stand, from the first position, opening included.
    pub fn steps(&self) -> Vec<Step> {
        let mut steps = Vec::new();
        if let Some((chain, walk)) = self.play() {
            let last = walk.verdict.departures.iter().rev();
            let off_turn =
                last.take_while(|departure| chain[walk.end].active.contains(departure.seat));
            steps.extend(off_turn.map(|departure| Step::Leave(departure.seat)));
            steps.extend(chain.line(walk.end).filter_map(|id| chain[id].step()));
        }
        steps.extend(self.terms.opening().iter().rev());
        steps.reverse();
        steps
    }

    /// The moves that stand.
    pub fn moves(&self) -> Vec<Word> {
        self.walk
            .as_ref()
            .map_or_else(|| self.terms.opening_moves().collect(), |walk| walk.moves.clone())
    }

    /// The players that the start seats. Under a draw their seats are not final until play begins.
    pub fn seated(&self) -> impl Iterator<Item = (Seat, &Player)> {
        self.start_state().into_iter().flat_map(StartState::seated)
    }

    /// Who has a seat.
    pub fn player(&self, seat: Seat) -> Option<&Player> {
        self.start_state()?.players.get(seat.index())?.as_ref()
    }

    /// The seat that a key has.
    pub fn seat_of(&self, key: PlayerKey) -> Option<Seat> {
        self.seated().find(|(_, player)| player.key == key).map(|(seat, _)| seat)
    }

    /// Whether a seated player has accepted the start.
    pub fn is_ready(&self, key: PlayerKey) -> bool {
        self.start_state().is_some_and(|start_state| start_state.secrets.contains_key(&key))
    }

    /// Everyone who has asked for a seat, and has neither left nor been turned away.
    pub fn applicants(&self) -> impl Iterator<Item = &Player> {
        self.joins.values().filter(|player| !self.is_withdrawn(player))
    }

    /// The start that is followed.
    pub fn start(&self) -> Option<EntryId> {
        self.start_state().map(|start_state| start_state.start)
    }

    /// How many starts the host has signed. An honest host signs one.
    pub fn starts(&self) -> usize {
        self.start_states.len()
    }

    /// The witnesses who sealed the result.
    pub fn sealing_witnesses(&self) -> Vec<PlayerKey> {
        let Some((chain, walk)) = self.play() else { return Vec::new() };
        let result = walk.verdict.outcome.filter(|outcome| outcome.grade != Grade::Disputed);
        let sealers =
            result.map(|result| walk::sealers(chain, &walk.path, result)).unwrap_or_default();
        self.offer()
            .witnesses
            .iter()
            .copied()
            .filter(|&key| sealers.meets(chain.signer(key)))
            .collect()
    }

    /// The time that each seat has for its next move, by the times that the links declare.
    pub fn banks(&self) -> Vec<Millis> {
        self.charged_banks(|_| Millis::ZERO)
    }

    /// The same, if each link took `charge` longer. What was taken back costs and earns nothing.
    pub(crate) fn charged_banks(&self, charge: impl Fn(EntryId) -> Millis) -> Vec<Millis> {
        let Some(clock) = self.offer().clock else { return Vec::new() };
        let mut banks = vec![clock.initial(); self.setup().players().into()];
        let (Clock::Bank { .. }, Some((chain, walk))) = (clock, self.play()) else { return banks };
        let line: Vec<_> = chain.line(walk.end).collect();
        for node in line.into_iter().rev().map(|id| &chain[id]) {
            let Some(mover) = chain[node.parent].to_move else { continue };
            let (bank, spent) = (&mut banks[mover.index()], node.spent + charge(node.head.entry));
            match node.via {
                Transition::Move(_) => *bank = clock.after_move(*bank, spent),
                Transition::Draw | Transition::Pause => *bank = *bank - spent,
                Transition::Start | Transition::Departure(_) | Transition::Takeback(_) => {}
            }
        }
        banks
    }

    /// The chat, in the order in which it was said.
    pub fn chat(&self) -> Vec<(&Verified, &Chat)> {
        fn open(entry: &Verified) -> Option<(&Verified, &Chat)> {
            if let Body::Chat(chat) = &entry.body { Some((entry, chat)) } else { None }
        }
        let mut chat: Vec<_> = self.chats.iter().filter_map(open).collect();
        chat.sort_by_key(|(entry, chat)| (chat.number, entry.id()));
        chat
    }

    /// Every entry, each after what it names. The order is the same on all peers.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = &Verified> {
        self.ordered.values()
    }

    /// Whether an entry is held.
    pub fn holds(&self, id: EntryId) -> bool {
        self.places.contains_key(&id)
    }

    pub(crate) fn entries_after(&self, mark: Option<OrderKey>) -> Range<'_, OrderKey, Verified> {
        self.ordered.range((mark.map_or(Bound::Unbounded, Bound::Excluded), Bound::Unbounded))
    }

    /// Whether an entry goes into a record: not team chat, nor play under another start.
    pub(crate) fn is_on_record(&self, entry: &Verified) -> bool {
        match &entry.body {
            Body::Chat(chat) => !matches!(chat.speech, Speech::Team { .. }),
            Body::Start(_) => true,
            _ => self.start_of(entry.id()).is_none_or(|index| Some(index) == self.chosen),
        }
    }

    /// The number of moves that stood at the head that an entry names.
    pub(crate) fn ply_before(&self, body: &Body) -> Option<u32> {
        let head = body.head()?;
        let chain = self.start_states[self.start_of(head.entry)?].chain.as_ref()?;
        Some(chain[chain.find(crate::entry::Head::at(head.entry))?].ply)
    }

    /// Every start, with whom it seats and who has accepted it.
    pub(crate) fn start_states(&self) -> impl Iterator<Item = &StartState> {
        self.starts_by_preference().into_iter().map(|index| &self.start_states[index])
    }

    pub(crate) fn joins(&self) -> impl Iterator<Item = &Player> {
        self.joins.values()
    }

    pub(crate) fn is_withdrawn(&self, player: &Player) -> bool {
        self.withdrawn.contains(&Some(player.join))
    }

    pub(crate) fn play(&self) -> Option<(&Chain, &Walk)> {
        self.start_state()?.chain.as_ref().zip(self.walk.as_ref())
    }

    fn start_state(&self) -> Option<&StartState> {
        self.chosen.map(|index| &self.start_states[index])
    }
}
