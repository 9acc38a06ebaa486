//! Sees all that every computer stores, and notes the first broken promise.

use std::collections::{BTreeMap, BTreeSet};

use benben_protocol::entry::{Body, Head, Verified};
use benben_protocol::table::Table;
use benben_protocol::{EntryId, GameId, Grade, Ledger, Millis, PlayerKey, Verdict};
use benben_rules::{Position, Seat};

use crate::computer::{Computer, Write};

/// A broken promise. The numbers are those of computers.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say what each is")]
pub enum Violation {
    #[error("signed twice: honest computer {0} signed a {1} that conflicts with its own entry")]
    SignedTwice(usize, &'static str),
    #[error("accused: the verdict says that honest computer {0} signed twice")]
    Accused(usize),
    #[error("blamed: honest computer {0} was banned: {1}")]
    Blamed(usize, String),
    #[error("fooled: honest computer {0} stored an invalid {1}")]
    Fooled(usize, &'static str),
    #[error("leaked: an entry left honest computer {0} before it was durable there")]
    Leaked(usize),
    #[error("clock rule 1: honest computer {0} voted late only {1:?} after the head had come")]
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
    Unloadable(usize, String),
    #[error("clock rule {0}: {1}")]
    Clock(u8, String),
    #[error("refused: computer {0} would not do what it should: {1}")]
    Refused(usize, String),
    #[error("answered twice: computer {0} replied to a call that it had answered")]
    AnsweredTwice(usize),
    #[error("no rematch: in place of the one game, computer {0} has {1}")]
    NoRematch(usize, String),
    #[error("expiry: whether hub {0} has the game should be {1}")]
    Expiry(usize, bool),
    #[error("rude: computer {0} misused a relay: {1}")]
    Rude(usize, String),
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
    /// The true time at which each computer first held each entry.
    pub(crate) arrived: BTreeMap<(EntryId, usize), Millis>,
    /// What honest computers have signed and may yet drop, since it has not left them.
    withheld: BTreeMap<EntryId, (usize, Verified)>,
    /// The votes that a player asked for, by `claim`.
    pub(crate) claims: BTreeSet<EntryId>,
}

impl Audit {
    pub(crate) fn report(&mut self, violation: Violation) {
        self.violation.get_or_insert(violation);
    }

    /// Notes what an offer's host had signed before its game was watched.
    pub(crate) fn note_offered(&mut self, who: usize, entries: &[Verified], time: Millis) {
        for entry in entries {
            self.arrived.entry((entry.id(), who)).or_insert(Millis::ZERO);
            self.born.entry(entry.id()).or_insert(time);
        }
    }

    /// A daemon has taken in an entry, and asks for it to be written.
    pub(crate) fn note_held(
        &mut self,
        who: usize,
        entry: &Verified,
        computers: &[Computer],
        time: Millis,
    ) {
        self.arrived.entry((entry.id(), who)).or_insert(time);
        if computers[who].is_honest && self.invalid.contains(&entry.id()) {
            self.report(Violation::Fooled(who, entry.body.kind()));
        }
        let author = computers.iter().position(|it| it.key == entry.author && it.is_honest);
        let Some(author) = author.filter(|&author| author != who) else { return };
        if !self.born.contains_key(&entry.id()) {
            self.report(Violation::Leaked(author));
        }
        if let Some((signer, entry)) = self.withheld.remove(&entry.id()) {
            self.note_signed(signer, entry);
        }
    }

    /// A write has reached a disk, which is that of an honest `signer` if there is one.
    pub(crate) fn note_durable<'a>(
        &mut self,
        signer: Option<usize>,
        table: &Table,
        entries: impl Iterator<Item = &'a Verified>,
        write: &Write,
        time: Millis,
    ) {
        for entry in entries {
            if self.born.contains_key(&entry.id()) {
                continue;
            }
            self.born.insert(entry.id(), time);
            let Some(who) = signer.filter(|_| table.is_local(entry.author)) else { continue };
            if write.is_claim {
                self.claims.insert(entry.id());
            }
            if write.is_withheld {
                self.withheld.insert(entry.id(), (who, entry.clone()));
            } else {
                self.note_signed(who, entry.clone());
            }
        }
    }

    /// Whether a disk holds something that was withheld, and that nobody else has seen.
    pub(crate) fn has_withheld(&self, who: usize, stored: &[Verified]) -> bool {
        self.withheld.values().any(|(signer, entry)| *signer == who && stored.contains(entry))
    }

    fn note_signed(&mut self, who: usize, entry: Verified) {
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
        self.signed.push((who, entry));
    }

    /// Looks at a verdict that may have changed.
    pub(crate) fn watch(&mut self, who: usize, game: GameId, computers: &[Computer]) {
        let table = computers[who].daemon.as_ref().and_then(|daemon| daemon.node.table(game));
        // What is withheld may yet be dropped, and no cheat can have seen it.
        let Some(ledger) = table.filter(|it| !it.is_withholding()).map(Table::ledger) else {
            return;
        };
        let Some(verdict) = ledger.verdict() else { return };
        if self.moments.iter().rev().all(|moment| moment.head != verdict.head) {
            let mover = verdict.to_move.and_then(|seat| ledger.player(seat));
            self.moments.push(Moment {
                head: verdict.head,
                mover: mover.map(|player| player.key),
                position: ledger.position().clone(),
            });
        }
        let honest_owner = |seat| honest_owner(ledger, seat, computers);
        if let Some(accused) = verdict.signed_twice.iter().find_map(honest_owner) {
            self.report(Violation::Accused(accused));
        }
    }

    /// Looks at a verdict that an honest computer has on its disk.
    pub(crate) fn watch_result(&mut self, ledger: &Ledger, computers: &[Computer]) {
        let Some(verdict) = ledger.verdict() else { return };
        let sealed = sealed(ledger, verdict).filter(|sealed| !self.sealed.contains(sealed));
        let winners = verdict.outcome.map(|outcome| outcome.winners).unwrap_or_default();
        // A seat can win before its resignation takes effect, but it has given up its say.
        let has_resigned = |seat| {
            let mut resignations =
                self.signed.iter().filter(|(_, entry)| matches!(entry.body, Body::Resign(_)));
            resignations.any(|(_, entry)| ledger.seat_of(entry.author) == Some(seat))
        };
        let defends = |seat| honest_owner(ledger, seat, computers).is_some() && !has_resigned(seat);
        // Those who are left can always rewrite their own game together, a draw included.
        if winners.iter().all(defends) && ledger.position().active().iter().any(defends) {
            self.sealed.extend(sealed);
        }
    }
}

fn honest_owner(ledger: &Ledger, seat: Seat, computers: &[Computer]) -> Option<usize> {
    let daemon = ledger.player(seat)?.daemon;
    computers.iter().position(|computer| computer.key == daemon && computer.is_honest)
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
