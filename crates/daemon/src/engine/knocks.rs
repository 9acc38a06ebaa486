//! Joining a private game from the lobby, with a few words that both screens show.

use benben_api::view::Knocked;
use benben_api::{Code, Failure, call};
use benben_protocol::entry::{Commitment, Secret};
use benben_protocol::wire::{Request, Response, knock_words};
use benben_protocol::{GameId, Millis, Name, PlayerKey, Ticket};
use benben_rules::Seat;

use super::Engine;
use super::calls::random_secret;
use super::outbox::{Purpose, refusal};
use super::waiting::{Outcome, wait};

/// With [`SILENCE`], this bounds how often anyone can try for matching words.
const MAX_KNOCKS: usize = 16;
/// A knock is forgotten when its guest has not asked about it for this long.
const SILENCE: Millis = Millis::seconds(60);
const KNOCK_PATIENCE: Millis = Millis::seconds(12);

/// A knock as its host holds it.
#[derive(Debug)]
pub(super) struct Knock {
    pub(super) name: Name,
    pub(super) ruling: Option<Ruling>,
    commitment: Commitment,
    half: Secret,
    words: Option<String>,
    heard: Millis,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ruling {
    Admit(Option<Seat>),
    /// They have joined and been given a seat.
    Seated,
    Refuse,
}

impl Knock {
    pub(super) fn undecided_words(&self) -> Option<&str> {
        self.words.as_deref().filter(|_| self.ruling.is_none())
    }
}

/// A knock as its guest holds it.
#[derive(Debug)]
pub(super) struct MyKnock {
    host: PlayerKey,
    half: Secret,
    words: Option<String>,
    answer: Option<Result<Ticket, Failure>>,
    asked: Millis,
}

impl Engine {
    pub(super) fn knock(&mut self, call: call::Knock) -> Outcome<Knocked> {
        let listing = self.find_listing(&call.id)?;
        let id = listing.id;
        if let Some(ticket) = listing.ticket {
            return Ok(Knocked { words: String::new(), ticket: Some(ticket.to_string()) }.into());
        }
        let (host, half, asked) = (listing.host, random_secret()?, self.now.steady);
        let fresh = MyKnock { host, half, words: None, answer: None, asked };
        self.knocking.entry(id).or_insert(fresh).asked = asked;
        self.send_knock(id);
        wait(
            KNOCK_PATIENCE,
            move |engine| !engine.outbox.is_asking_anyone(Purpose::Knock(id)),
            move |engine| {
                let knock = engine.knocking.get_mut(&id).ok_or_else(no_answer)?;
                let ticket = knock.answer.take().transpose()?.map(|ticket| ticket.to_string());
                Ok(Knocked { words: knock.words.clone().ok_or_else(no_answer)?, ticket })
            },
        )
    }

    fn send_knock(&mut self, game: GameId) {
        let Some(knock) = self.knocking.get(&game) else { return };
        let request = match knock.words {
            None => Request::Knock {
                game,
                name: self.name.clone(),
                commitment: knock.half.commitment(),
            },
            Some(_) => Request::Knocking(game, knock.half),
        };
        self.outbox.ask(knock.host, Purpose::Knock(game), &request);
    }

    pub(super) fn take_knock_answer(&mut self, id: GameId, response: Option<Response>) {
        let Some(knock) = self.knocking.get_mut(&id) else { return };
        match response {
            Some(Response::Nonce(theirs)) if knock.words.is_none() => {
                knock.words =
                    Some(knock_words(id, knock.host, self.me.key(), [theirs, knock.half]));
                self.send_knock(id);
            }
            Some(Response::Wait) => {}
            Some(Response::Ticket(ticket)) if ticket.game == id => knock.answer = Some(Ok(*ticket)),
            Some(Response::Refused(why)) => {
                knock.answer = Some(Err(Failure::new(
                    Code::REFUSED,
                    format!("the host's daemon says: {why}"),
                )));
            }
            _ => knock.answer = Some(Err(no_answer())),
        }
    }

    pub(super) fn answer_knock(
        &mut self,
        from: PlayerKey,
        id: GameId,
        name: Name,
        commitment: Commitment,
    ) -> Option<Response> {
        let game = self
            .games
            .note(id)
            .filter(|game| game.is_live() && game.is_seating() && game.is_hosted_here())?;
        if game.knocks.len() >= MAX_KNOCKS && !game.knocks.contains_key(&from) {
            return Some(refusal("too many are knocking; try again in a minute"));
        }
        let (half, heard) = (random_secret().ok()?, self.now.steady);
        let knock = game.knocks.entry(from).or_insert(Knock {
            name,
            ruling: None,
            commitment,
            half,
            words: None,
            heard,
        });
        Some(match knock.commitment == commitment {
            true => Response::Nonce(knock.half),
            false => refusal("you have knocked already; try again in a minute"),
        })
    }

    pub(super) fn answer_knocking(
        &mut self,
        from: PlayerKey,
        id: GameId,
        theirs: Secret,
    ) -> Option<Response> {
        let knock = self
            .games
            .note(id)?
            .knocks
            .get_mut(&from)
            .filter(|knock| knock.commitment == theirs.commitment())?;
        let words = knock_words(id, self.me.key(), from, [knock.half, theirs]);
        let message = format!("{} knocks. Their screen should say: {words}.", knock.name);
        let (is_first, ruling) = (knock.words.replace(words).is_none(), knock.ruling);
        if ruling != Some(Ruling::Refuse) {
            knock.heard = self.now.steady;
        }
        if is_first {
            self.games.change(id);
            self.alert(id, "knock", message);
        }
        let game = self.games.get(id)?;
        Some(match ruling {
            Some(Ruling::Admit(_) | Ruling::Seated) => {
                Response::Ticket(Box::new(self.ticket(game, game.table.notes().access?)))
            }
            Some(Ruling::Refuse) => refusal("you were turned away"),
            None if game.is_seating() => Response::Wait,
            None => refusal("the game is no longer open"),
        })
    }

    /// The host of a waiting room, having let someone in, is not asked again when they join.
    pub(super) fn admit_those_who_knocked(&mut self, id: GameId) {
        let Some(game) = self.games.get(id).filter(|game| game.table.ledger().offer().waiting_room)
        else {
            return;
        };
        let due = game.knocks.iter().filter_map(|(&key, knock)| match knock.ruling {
            Some(Ruling::Admit(seat)) if game.has_applicant(key) => Some((key, seat)),
            _ => None,
        });
        for (key, seat) in due.collect::<Vec<_>>() {
            let Some(game) = self.games.touch(id) else { return };
            game.knocks.entry(key).and_modify(|knock| knock.ruling = Some(Ruling::Seated));
            // If the seat has gone meanwhile, they stay in the waiting room.
            let _ = game.table.admit(self.now, key, seat);
        }
    }

    pub(super) fn forget_old_knocks(&mut self) {
        let oldest = self.now.steady - SILENCE;
        self.knocking.retain(|_, knock| knock.asked >= oldest);
        for id in self.games.ids(|game| game.knocks.values().any(|knock| knock.heard < oldest)) {
            self.games
                .change(id)
                .into_iter()
                .for_each(|game| game.knocks.retain(|_, knock| knock.heard >= oldest));
        }
    }
}

fn no_answer() -> Failure {
    Failure::new(Code::UNREACHABLE, "the host does not answer; `benben doctor` may say why")
}
