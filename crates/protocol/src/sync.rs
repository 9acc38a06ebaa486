//! Finding and fetching what a peer holds and we lack, in one round trip for each page.
//!
//! The asker cuts its entries into runs, short at the recent end and longer further back, and sends
//! a hash of each. The answer holds every entry of each run that differs, and all that come after.

use serde::{Deserialize, Serialize};

use crate::entry::{Head, Signed, Verified};
use crate::ledger::OrderKey;
use crate::{Blob, Channel, EntryId, GameId, Ledger, Millis, PlayerKey, Ticket};

const MAX_RUN_ENTRIES: usize = 64;
const MAX_RUNS: usize = 1024;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Message {
    Question(Question),
    Answer(Answer),
    Directory(crate::wire::Directory),
    Advice(Advice),
    Slide(Box<crate::slide::Slide>),
}

/// What one daemon knows of a game, and the entries do not show.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Advice {
    /// From a hub: the time that links took and did not declare.
    Charges(Vec<(EntryId, Millis)>),
    /// From the host: the join that has each seat so far. `epoch` and `steady` say when, since
    /// requests can overtake each other.
    Seats { epoch: u64, steady: Millis, joins: Vec<Option<EntryId>> },
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Question {
    /// Comes back in the answer, so that an old answer cannot pass for a fresh one.
    pub(crate) nonce: u64,
    /// Where the last page ended.
    pub(crate) after: Option<OrderKey>,
    pub(crate) runs: Vec<Run>,
    /// Whether it was set off by the peer's own question. It then sets off none in turn.
    pub(crate) is_echo: bool,
    pub(crate) head: Option<Head>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Run {
    last: OrderKey,
    hash: [u8; 16],
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Answer {
    pub(crate) nonce: u64,
    pub(crate) entries: Vec<Blob>,
    /// Where to go on from, if the page filled up.
    pub(crate) more: Option<OrderKey>,
    /// Whether the asker may hold something that the answerer lacks.
    pub(crate) differs: bool,
    pub(crate) head: Option<Head>,
    pub(crate) timing: Option<Timing>,
}

/// How much time a peer counts against the seat whose clock is running.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Timing {
    pub(crate) head: Head,
    pub(crate) certain: Millis,
    pub(crate) likely: Millis,
}

fn hash<'a>(entries: impl IntoIterator<Item = &'a (&'a OrderKey, &'a Verified)>) -> [u8; 16] {
    let ids: Vec<u8> = entries.into_iter().flat_map(|(_, entry)| entry.id().0).collect();
    let mut hash = [0; 16];
    blake3::Hasher::new().update(&ids).finalize_xof().fill(&mut hash);
    hash
}

pub(crate) fn runs(ledger: &Ledger, after: Option<OrderKey>) -> Vec<Run> {
    let entries: Vec<_> = ledger.entries_after(after).collect();
    let longest = MAX_RUN_ENTRIES.max(entries.len().div_ceil(MAX_RUNS / 2));
    let (mut rest, mut length, mut runs) = (&entries[..], 1, Vec::new());
    while let Some(&(&last, _)) = rest.last() {
        let (earlier, run) = rest.split_at(rest.len().saturating_sub(length));
        runs.push(Run { last, hash: hash(run) });
        (rest, length) = (earlier, longest.min(2 * length));
    }
    runs.reverse();
    runs
}

/// Answers from the entries that `may_leave`, with one at least and otherwise `page_bytes` at most.
pub(crate) fn answer(
    ledger: &Ledger,
    question: &Question,
    page_bytes: usize,
    may_leave: impl Fn(EntryId) -> bool,
) -> Answer {
    let entries = ledger.entries_after(question.after);
    let entries: Vec<_> = entries.filter(|(_, entry)| may_leave(entry.id())).collect();
    let (mut rest, mut wanted, mut differs) = (&entries[..], Vec::new(), false);
    for run in question.runs.iter().take(MAX_RUNS) {
        let (ours, later) = rest.split_at(rest.partition_point(|(mark, _)| **mark <= run.last));
        if hash(ours) != run.hash {
            wanted.extend_from_slice(ours);
            differs = true;
        }
        rest = later;
    }
    let head = ledger.verdict().map(|verdict| verdict.head);
    let mut answer = Answer {
        nonce: question.nonce,
        entries: Vec::new(),
        more: None,
        differs,
        head,
        timing: None,
    };
    let (mut size, mut sent) = (0, None);
    for (&mark, entry) in wanted.iter().chain(rest).copied() {
        let bytes = entry.to_bytes();
        size += bytes.len();
        if size > page_bytes && sent.is_some() {
            answer.more = sent;
            break;
        }
        sent = Some(mark);
        answer.entries.push(Blob(bytes));
    }
    answer
}

/// The first contact with a game, when a ticket is all that is held.
#[derive(Debug)]
pub struct OfferRequest {
    game: GameId,
    channel: Channel,
}

impl OfferRequest {
    /// The request for the offer of a ticket's game.
    pub fn new(ticket: &Ticket) -> Self {
        Self { game: ticket.game, channel: ticket.access.channel(ticket.game) }
    }

    /// The game's channel.
    pub fn channel(&self) -> &Channel {
        &self.channel
    }

    /// The question to put to anyone who holds the game.
    pub fn question(&self, me: PlayerKey) -> Vec<u8> {
        self.channel.wrap(me, &Message::Question(Question::default()))
    }

    /// The offer, if an answer holds it.
    pub fn offer(&self, from: PlayerKey, answer: &[u8]) -> Option<Verified> {
        let Ok(Message::Answer(answer)) = self.channel.unwrap(from, answer) else { return None };
        let offer = Signed::from_bytes(&answer.entries.first()?.0).ok()?.verify().ok()?;
        (offer.id() == self.game.into()).then_some(offer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::codec;

    #[test]
    fn advice_keeps_its_bytes() {
        let (id, hash) = (EntryId([7; 32]), [7; 32]);
        let charges = Advice::Charges(vec![(id, Millis(9))]);
        let seats = Advice::Seats { epoch: 4, steady: Millis(5), joins: vec![None, Some(id)] };
        let bytes = |advice| codec::encode(&Message::Advice(advice));
        assert_eq!(bytes(charges), [&[3, 0, 1][..], &hash, &[9]].concat());
        assert_eq!(bytes(seats), [&[3, 1, 4, 5, 2, 0, 1][..], &hash].concat());
    }
}
