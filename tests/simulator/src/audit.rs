//! Sees all that every computer stores, and notes the first broken promise.

use std::collections::{BTreeMap, BTreeSet};

use benben_protocol::entry::{Body, Head, Verified};
use benben_protocol::table::{Offence, Table};
use benben_protocol::{EntryId, Grade, Ledger, Millis, OfferError, PlayerKey, Verdict};
use benben_rules::Position;

use crate::computer::Computer;

/// A broken promise. The numbers are those of computers.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say what each is")]
pub enum Violation {
    #[error("signed twice: honest computer {0} signed a {1} that conflicts with its own entry")]
    SignedTwice(usize, &'static str),
    #[error("accused: the verdict says that honest computer {0} signed twice")]
    Accused(usize),
    #[error("blamed: honest computer {0} was blamed for {1}")]
    Blamed(usize, Offence),
    #[error("fooled: honest computer {0} stored an invalid {1}")]
    Fooled(usize, &'static str),
    #[error("leaked: an entry left honest computer {0} before it was durable there")]
    Leaked(usize),
    #[error("hasty: honest computer {0} voted late after only {1:?}")]
    Hasty(usize, Millis),
    #[error("disagreement: computer {0} has {2:?}, and computer {1} has {3:?}")]
    Disagreement(usize, usize, Option<Box<Verdict>>, Option<Box<Verdict>>),
    #[error("lost: computer {0} lacks an acknowledged {1}")]
    Lost(usize, &'static str),
    #[error("undone: a move by honest computer {0} no longer stands in {1:?}")]
    Undone(usize, Box<Verdict>),
    #[error("overturned: the sealed {0:?} became {1:?}")]
    Overturned(Box<Verdict>, Option<Box<Verdict>>),
    #[error("stuck: honest players cannot go on from {0:?}")]
    Stuck(Option<Box<Verdict>>),
    #[error("impure: computer {0}'s entries give another verdict when read {1}")]
    Impure(usize, &'static str),
    #[error("unloadable: computer {0} cannot open its own disk: {1}")]
    Unloadable(usize, OfferError),
    #[error("restless: the daemons never stop talking")]
    Restless,
}

/// A head that some daemon has stood at, or that a cheat has made.
#[derive(Clone, Debug)]
pub(crate) struct Moment {
    pub(crate) head: Head,
    pub(crate) mover: Option<PlayerKey>,
    pub(crate) position: Position,
}

/// A result that its honest winners have sealed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sealed {
    pub(crate) start: Option<EntryId>,
    pub(crate) verdict: Verdict,
    /// Whether every witness has sealed it too and, with more than two players, every seat.
    pub(crate) is_final: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Audit {
    pub(crate) violation: Option<Violation>,
    /// What honest computers have signed and made durable.
    pub(crate) signed: Vec<(usize, Verified)>,
    /// Forgeries that nobody may store.
    pub(crate) invalid: BTreeSet<EntryId>,
    pub(crate) moments: Vec<Moment>,
    pub(crate) sealed: Vec<Sealed>,
    /// The true time at which each entry was first stored.
    pub(crate) born: BTreeMap<EntryId, Millis>,
    /// The votes that a player asked for, by `claim`.
    pub(crate) claims: BTreeSet<EntryId>,
}

impl Audit {
    pub(crate) fn report(&mut self, violation: Violation) {
        self.violation.get_or_insert(violation);
    }

    pub(crate) fn note_time(&mut self, entry: &Verified, time: Millis) {
        self.born.entry(entry.id()).or_insert(time);
    }

    pub(crate) fn note_stored(&mut self, who: usize, table: &Table, entry: &Verified) {
        if self.invalid.contains(&entry.id()) {
            self.report(Violation::Fooled(who, entry.body.kind()));
        }
        if self.born.contains_key(&entry.id()) || !table.is_local(entry.author) {
            return;
        }
        let conflicts = |(_, earlier): &(usize, Verified)| {
            earlier.author == entry.author
                && match (&earlier.body, &entry.body) {
                    (Body::Link(first), Body::Link(second)) => first.head == second.head,
                    (Body::Resign(_), Body::Link(_))
                    | (Body::Start(_), Body::Start(_))
                    | (Body::Ready(_), Body::Ready(_)) => true,
                    _ => false,
                }
        };
        if self.signed.iter().any(conflicts) {
            self.report(Violation::SignedTwice(who, entry.body.kind()));
        }
        self.signed.push((who, entry.clone()));
    }

    /// Looks at a verdict that may have changed.
    pub(crate) fn watch(&mut self, who: usize, computers: &[Computer]) {
        let Some(ledger) = computers[who].table.as_ref().map(Table::ledger) else { return };
        let Some(verdict) = ledger.verdict() else { return };
        if self.moments.iter().rev().all(|moment| moment.head != verdict.head) {
            let mover = verdict.to_move.and_then(|seat| ledger.player(seat));
            self.moments.push(Moment {
                head: verdict.head,
                mover: mover.map(|player| player.key),
                position: ledger.position().clone(),
            });
        }
        let honest_owner = |seat| {
            let daemon = ledger.player(seat)?.daemon;
            computers.iter().position(|computer| computer.key == daemon && computer.is_honest)
        };
        if let Some(accused) = verdict.signed_twice.iter().find_map(honest_owner) {
            self.report(Violation::Accused(accused));
        }
        let sealed = sealed(ledger, verdict).filter(|sealed| !self.sealed.contains(sealed));
        let winners = verdict.outcome.map(|outcome| outcome.winners).unwrap_or_default();
        // A seat can win before its resignation takes effect, but it has given up its say.
        let has_resigned = |seat| {
            let mut resignations =
                self.signed.iter().filter(|(_, entry)| matches!(entry.body, Body::Resign(_)));
            resignations.any(|(_, entry)| ledger.seat_of(entry.author) == Some(seat))
        };
        let defends = |seat| honest_owner(seat).is_some() && !has_resigned(seat);
        // Those who are left can always rewrite their own game together, a draw included.
        if winners.iter().all(defends) && ledger.position().active().iter().any(defends) {
            self.sealed.extend(sealed);
        }
    }
}

fn sealed(ledger: &Ledger, verdict: &Verdict) -> Option<Sealed> {
    let outcome = verdict.outcome?;
    let witnesses = ledger.offer().witnesses.len();
    let is_firm =
        outcome.grade == Grade::Proved || (outcome.grade == Grade::Attested && witnesses > 0);
    let holdouts = ledger.seated().count() - verdict.sealed_by.len();
    // A draw has no winners to stand up for it, so it takes everyone.
    let is_sealed = match outcome.winners.is_empty() {
        true => holdouts == 0,
        false => verdict.sealed_by.covers(outcome.winners),
    };
    (is_firm && is_sealed).then(|| Sealed {
        start: ledger.start(),
        verdict: verdict.clone(),
        is_final: (holdouts == 0 || ledger.seated().count() == 2)
            && ledger.sealing_witnesses().len() == witnesses,
    })
}
