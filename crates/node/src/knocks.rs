//! Joining a private game from the lobby, with a few words that both screens show.

use std::collections::BTreeMap;

use benben_model::view::Knocked;
use benben_model::{Code, Failure, Waiting};
use benben_protocol::entry::{Commitment, Secret};
use benben_protocol::wire::{Request, Response, knock_words};
use benben_protocol::{GameId, Millis, Name, PlayerKey, Ticket};
use benben_rules::Seat;

use crate::Priority;
use crate::outbox::{Outbox, UNKNOWN_GAME, refusal};
use crate::requests::RequestKind;

/// With [`SILENCE`], this bounds how often anyone can try for matching words.
const MAX_KNOCKS: usize = 16;
/// A knock is forgotten when its guest has not asked about it for this long.
const SILENCE: Millis = Millis::seconds(60);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ruling {
    Admit(Option<Seat>),
    /// They have joined and been given a seat.
    Seated,
    Refuse,
}

/// A knock as its host holds it.
#[derive(Debug)]
struct Heard {
    name: Name,
    commitment: Commitment,
    half: Secret,
    words: Option<String>,
    ruling: Option<Ruling>,
    until: Millis,
}

/// A knock as its guest holds it.
#[derive(Debug)]
struct Made {
    host: PlayerKey,
    name: Name,
    half: Secret,
    words: Option<String>,
    answer: Option<Result<Ticket, Failure>>,
    is_forgotten: bool,
    until: Millis,
}

/// How a knock stands when its guest asks.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    /// The host has yet to hear of it, in these words.
    New(String),
    Undecided,
    Admitted,
    Refused,
}

#[derive(Debug)]
pub(crate) struct Knocks {
    me: PlayerKey,
    heard: BTreeMap<(GameId, PlayerKey), Heard>,
    made: BTreeMap<GameId, Made>,
}

impl Knocks {
    pub(crate) fn new(me: PlayerKey) -> Self {
        Self { me, heard: BTreeMap::new(), made: BTreeMap::new() }
    }

    /// As a guest, knocks or asks again. `half` is used only for a new knock.
    pub(crate) fn knock(
        &mut self,
        (id, host): (GameId, PlayerKey),
        name: Name,
        half: Secret,
        out: &mut Outbox,
        now: Millis,
    ) {
        self.made.retain(|&other, knock| other != id || !knock.is_forgotten);
        let fresh =
            Made { host, name, half, words: None, answer: None, is_forgotten: false, until: now };
        let knock = self.made.entry(id).or_insert(fresh);
        knock.until = now + SILENCE;
        ask(id, knock, out);
    }

    pub(crate) fn take_answer(&mut self, id: GameId, response: Option<Response>, out: &mut Outbox) {
        let Some(knock) = self.made.get_mut(&id) else { return };
        match response {
            Some(Response::Nonce(theirs)) if knock.words.is_none() => {
                knock.words = Some(knock_words(id, knock.host, self.me, [theirs, knock.half]));
                ask(id, knock, out);
            }
            // Two clients that knock together each get the nonce.
            Some(Response::Wait | Response::Nonce(_)) => {}
            Some(Response::Ticket(ticket)) if ticket.game == id => knock.answer = Some(Ok(*ticket)),
            Some(Response::Refused(why)) => {
                // A host that has restarted knows nothing of the knock, so the next must be new.
                knock.is_forgotten = why.as_str() == UNKNOWN_GAME;
                let message = format!("the host's daemon says: {why}");
                knock.answer = Some(Err(Failure::new(Code::REFUSED, message)));
            }
            _ => knock.answer = Some(Err(no_answer())),
        }
    }

    /// As a guest, says what the host's last answer was.
    pub(crate) fn outcome(&mut self, id: GameId) -> Result<Knocked, Failure> {
        let knock = self.made.get_mut(&id).ok_or_else(no_answer)?;
        let ticket = knock.answer.take().transpose()?.map(|ticket| ticket.to_string());
        Ok(Knocked { words: knock.words.clone().ok_or_else(no_answer)?, ticket })
    }

    /// As the host, answers a first knock. `half` is used only if it is new.
    pub(crate) fn answer_knock(
        &mut self,
        (id, from): (GameId, PlayerKey),
        name: Name,
        commitment: Commitment,
        half: Secret,
        now: Millis,
    ) -> Response {
        if self.at(id).count() >= MAX_KNOCKS && !self.heard.contains_key(&(id, from)) {
            return refusal("too many are knocking; try again in a minute");
        }
        let until = now + SILENCE;
        let fresh = Heard { name, commitment, half, words: None, ruling: None, until };
        let knock = self.heard.entry((id, from)).or_insert(fresh);
        if knock.commitment == commitment {
            Response::Nonce(knock.half)
        } else {
            refusal("you have knocked already; try again in a minute")
        }
    }

    /// As the host, takes a guest's half of the words.
    pub(crate) fn take_half(
        &mut self,
        (id, from): (GameId, PlayerKey),
        theirs: Secret,
        now: Millis,
    ) -> Option<Standing> {
        let knock = self.heard.get_mut(&(id, from))?;
        if knock.commitment != theirs.commitment() {
            return None;
        }
        if knock.ruling == Some(Ruling::Refuse) {
            return Some(Standing::Refused);
        }
        knock.until = now + SILENCE;
        Some(if knock.ruling.is_some() {
            Standing::Admitted
        } else if knock.words.is_some() {
            Standing::Undecided
        } else {
            let words = knock.words.insert(knock_words(id, self.me, from, [knock.half, theirs]));
            Standing::New(format!("{} knocks. Their screen should say: {words}.", knock.name))
        })
    }

    pub(crate) fn rule(&mut self, id: GameId, key: PlayerKey, ruling: Ruling) {
        if let Some(knock) = self.heard.get_mut(&(id, key)) {
            knock.ruling = Some(ruling);
        }
    }

    /// Those whom the host has yet to let in or turn away.
    pub(crate) fn undecided(&self, id: GameId) -> impl Iterator<Item = Waiting> {
        let undecided = self.at(id).filter(|(_, it)| it.words.is_some() && it.ruling.is_none());
        undecided.map(|(key, it)| Waiting {
            key,
            name: it.name.clone(),
            wish: None,
            words: it.words.clone(),
        })
    }

    /// Those who were let in and have no seat yet, and the seat that each is to have.
    pub(crate) fn admitted(&self, id: GameId) -> Vec<(PlayerKey, Option<Seat>)> {
        let admitted = self.at(id).filter_map(|(key, knock)| match knock.ruling {
            Some(Ruling::Admit(seat)) => Some((key, seat)),
            _ => None,
        });
        admitted.collect()
    }

    pub(crate) fn next_wake(&self) -> Option<Millis> {
        self.heard.values().map(|it| it.until).chain(self.made.values().map(|it| it.until)).min()
    }

    /// Forgets the knocks that nobody asks about, and gives the games that they were heard at.
    pub(crate) fn handle_time(&mut self, now: Millis) -> Vec<GameId> {
        self.made.retain(|_, knock| knock.until > now);
        self.heard.extract_if(.., |_, knock| knock.until <= now).map(|((id, _), _)| id).collect()
    }

    fn at(&self, id: GameId) -> impl Iterator<Item = (PlayerKey, &Heard)> {
        let all = self.heard.range((id, PlayerKey([0; 32]))..=(id, PlayerKey([u8::MAX; 32])));
        all.map(|(&(_, key), knock)| (key, knock))
    }
}

fn ask(game: GameId, knock: &Made, out: &mut Outbox) {
    let request = match knock.words {
        None => {
            Request::Knock { game, name: knock.name.clone(), commitment: knock.half.commitment() }
        }
        Some(_) => Request::Knocking(game, knock.half),
    };
    out.ask(knock.host, RequestKind::Knock(game), Priority::Urgent, &request);
}

fn no_answer() -> Failure {
    Failure::new(Code::UNREACHABLE, "the host does not answer; `benben doctor` may say why")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::key;

    const ID: GameId = GameId([7; 32]);
    const HALF: Secret = Secret([3; 32]);
    const NOW: Millis = Millis::ZERO;

    fn knock_at(host: &mut Knocks, guest: u8) -> Response {
        host.answer_knock(
            (ID, key(guest)),
            Name::lossy("Bo"),
            HALF.commitment(),
            Secret([4; 32]),
            NOW,
        )
    }

    #[test]
    fn both_sides_get_the_same_words_and_only_the_committed_half_counts() {
        let (mut host, mut guest) = (Knocks::new(key(1)), Knocks::new(key(2)));
        let mut out = Outbox::default();
        guest.knock((ID, key(1)), Name::lossy("Bo"), HALF, &mut out, NOW);
        guest.take_answer(ID, Some(knock_at(&mut host, 2)), &mut out);
        assert_eq!(host.take_half((ID, key(2)), Secret([5; 32]), NOW), None);
        assert!(matches!(host.take_half((ID, key(2)), HALF, NOW), Some(Standing::New(_))));
        assert_eq!(
            host.undecided(ID).next().unwrap().words,
            Some(guest.outcome(ID).unwrap().words)
        );

        host.rule(ID, key(2), Ruling::Admit(None));
        assert_eq!(host.take_half((ID, key(2)), HALF, NOW), Some(Standing::Admitted));
    }

    #[test]
    fn only_so_many_knock_in_a_minute() {
        let mut host = Knocks::new(key(1));
        let answers = (2..20).map(|guest| knock_at(&mut host, guest));
        assert_eq!(answers.filter(|it| matches!(it, Response::Nonce(_))).count(), MAX_KNOCKS);
        assert_eq!(host.handle_time(SILENCE).len(), MAX_KNOCKS);
        assert!(matches!(knock_at(&mut host, 19), Response::Nonce(_)));
    }
}
