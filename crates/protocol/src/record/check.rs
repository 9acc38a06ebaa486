//! Reading a record, and believing nothing in it.

use std::fmt;

use serde::Deserialize;

use super::summary::Summary;
use super::{FORMAT, Line, Record, VERSION, mend};
use crate::entry::{Body, EntryError, Head, Keys, Signed, Verified};
use crate::ledger::{OrderKey, Rejection, names};
use crate::{EntryId, Invalid, Ledger, OfferError, limits, printable};

/// Which signatures are checked. Hashes and rules always are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signatures {
    /// Every one.
    All,
    /// All but those that a later entry by the same author covers by hash.
    Covering,
}

/// Why a record is refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct RecordError {
    /// The move at which it goes wrong, from 1, or 0 before the first.
    pub ply: Option<u32>,
    /// The entry at fault, from 1, and its kind.
    pub entry: Option<(usize, &'static str)>,
    /// What is wrong.
    pub cause: Cause,
}

/// What is wrong with a record.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what each is")]
pub enum Cause {
    #[error("it is larger than the {} MiB that a record may be", limits::RECORD_BYTES >> 20)]
    TooLarge,
    #[error("it is not a Benben record: {0}")]
    NotARecord(String),
    #[error("it is a version {0} record; upgrade Benben to read it")]
    Newer(u32),
    #[error(transparent)]
    Entry(#[from] EntryError),
    #[error(transparent)]
    Offer(#[from] OfferError),
    #[error(transparent)]
    Invalid(#[from] Invalid),
    #[error("it follows an entry that was dropped or changed")]
    Missing,
    #[error("it is out of order, or there twice")]
    OutOfOrder,
    #[error("the id is not that of the offer")]
    WrongId,
    #[error(
        "the summary has {field} {stated}, but the entries give {found}: one was dropped or the summary was changed"
    )]
    Summary { field: &'static str, stated: String, found: String },
    #[error("a record holds no team chat, and the readies and play of only one start")]
    NotOnRecord,
}

impl Cause {
    /// A stable name for the kind of fault.
    pub fn code(&self) -> &'static str {
        match self {
            Self::TooLarge | Self::Entry(EntryError::TooLarge) => "too_large",
            Self::NotARecord(_) | Self::Entry(EntryError::Malformed(_)) => "not_a_record",
            Self::Newer(_) => "newer_version",
            Self::Entry(EntryError::BadSignature) => "bad_signature",
            Self::Offer(_) => "bad_offer",
            Self::Invalid(Invalid::OtherGame | Invalid::NotSeated) => "foreign_entry",
            Self::Invalid(Invalid::IllegalMove(_)) => "illegal_move",
            Self::Invalid(_) | Self::NotOnRecord => "invalid_entry",
            Self::Missing => "missing_entry",
            Self::OutOfOrder => "out_of_order",
            Self::WrongId | Self::Summary { .. } => "summary_mismatch",
        }
    }
}

impl fmt::Display for RecordError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.ply, self.entry) {
            (Some(ply), Some((index, kind))) => write!(f, "ply {ply}, entry {index} ({kind}): ")?,
            (Some(ply), None) => write!(f, "ply {ply}: ")?,
            _ => {}
        }
        self.cause.fmt(f)
    }
}

impl From<Cause> for RecordError {
    fn from(cause: Cause) -> Self {
        Self { ply: None, entry: None, cause }
    }
}

/// Checks a record's signatures, chain, rules and summary, and gives its game. The text may have
/// been quoted, wrapped or put in a letter.
pub fn read(text: &str, signatures: Signatures) -> Result<Ledger, RecordError> {
    let is_unreadable = |error: &RecordError| matches!(error.cause, Cause::NotARecord(_));
    let mut error = match read_json(text, signatures) {
        Err(error) if is_unreadable(&error) => error,
        done => return done,
    };
    for guess in mend::guesses(text) {
        match read_json(&guess, signatures) {
            Ok(ledger) => return Ok(ledger),
            Err(other) if is_unreadable(&error) && !is_unreadable(&other) => error = other,
            Err(_) => {}
        }
    }
    Err(error)
}

fn read_json(text: &str, signatures: Signatures) -> Result<Ledger, RecordError> {
    let record = parse(text)?;
    let count = record.entries.len();
    // Signatures are checked faster in one run than between moves. A changed entry may then show
    // only as a gap further on, so a second reading, in order, names the fault.
    let replayed = replay(record.entries, Signed::vouch).ok();
    let ledger = match replayed.filter(|ledger| signatures_hold(ledger, signatures)) {
        Some(ledger) => ledger,
        None => replay(parse(text)?.entries, Signed::verify)?,
    };
    if record.id != ledger.id() {
        return Err(RecordError { ply: Some(0), entry: None, cause: Cause::WrongId });
    }
    check_contents(&ledger)?;
    check_summary(&record.summary, &Summary::of(&ledger, count))?;
    Ok(ledger)
}

fn parse(text: &str) -> Result<Record, Cause> {
    #[derive(Deserialize)]
    struct Header {
        format: String,
        version: u32,
    }
    if text.len() > limits::RECORD_BYTES {
        return Err(Cause::TooLarge);
    }
    if text.trim().is_empty() {
        return Err(Cause::NotARecord("it is empty".to_owned()));
    }
    let check = |format: &str, version| match version {
        _ if format != FORMAT => Err(Cause::NotARecord(format!("its format is not {FORMAT}"))),
        VERSION => Ok(()),
        other => Err(Cause::Newer(other)),
    };
    match serde_json::from_str::<Record>(text) {
        Ok(record) => check(&record.format, record.version).map(|()| record),
        Err(error) => {
            if let Ok(header) = serde_json::from_str::<Header>(text) {
                check(&header.format, header.version)?;
            }
            Err(Cause::NotARecord(excerpt(&error.to_string())))
        }
    }
}

fn replay(
    lines: Vec<Line>,
    verify: fn(Signed) -> Result<Verified, EntryError>,
) -> Result<Ledger, RecordError> {
    let mut entries = Vec::from_iter(lines.into_iter().map(Signed::from)).into_iter();
    let offer = entries.next().ok_or(Cause::from(OfferError::NotAnOffer))?;
    let entry = Some((1, offer.body.kind()));
    let opened = verify(offer).map_err(Cause::from).and_then(|offer| Ok(Ledger::new(offer)?));
    let mut ledger = opened.map_err(|cause| RecordError { ply: Some(0), entry, cause })?;

    let (mut last, mut ply) = (None, 0);
    for number in 2.. {
        let Some(signed) = entries.next() else { break };
        let is_link = matches!(signed.body, Body::Link(_));
        ply = ledger.ply_before(&signed.body).unwrap_or(ply) + u32::from(is_link);
        let entry = Some((number, signed.body.kind()));
        let added = verify(signed).map_err(Cause::from);
        let added = added.and_then(|entry| add(&mut ledger, &entry, last, entries.as_slice()));
        last = Some(added.map_err(|cause| RecordError { ply: Some(ply), entry, cause })?);
    }
    ledger.recompute_verdict();
    Ok(ledger)
}

fn add(
    ledger: &mut Ledger,
    entry: &Verified,
    last: Option<OrderKey>,
    later: &[Signed],
) -> Result<OrderKey, Cause> {
    match ledger.insert(entry) {
        Ok(mark) => mark.filter(|&mark| Some(mark) > last).ok_or(Cause::OutOfOrder),
        Err(Rejection::Invalid(fault)) => Err(fault.into()),
        Err(Rejection::Missing) => {
            let missing: Vec<EntryId> =
                names(&entry.body).filter(|&id| !ledger.holds(id)).collect();
            let comes_later = |other: &Signed| match other.body {
                Body::Ready(_) => missing.is_empty(),
                _ => missing.contains(&other.id()),
            };
            Err(if later.iter().any(comes_later) { Cause::OutOfOrder } else { Cause::Missing })
        }
    }
}

fn signatures_hold(ledger: &Ledger, signatures: Signatures) -> bool {
    let is_needed = |entry: &&Verified| signatures == Signatures::All || !is_covered(ledger, entry);
    let mut keys = Keys::default();
    ledger.entries().filter(is_needed).all(|entry| entry.is_signed(&entry.message(), &mut keys))
}

/// Whether an entry's author has endorsed it. An endorsement is signed, and names all that leads up
/// to it through a chain of hashes. A ready is not on that chain, but the start and the commitment
/// that are fix all that it says.
fn is_covered(ledger: &Ledger, entry: &Verified) -> bool {
    let start = ledger.start();
    let head = match &entry.body {
        Body::Link(_) => Some(entry.id()),
        Body::Offer(_) => start,
        Body::Start(_) => start.filter(|&start| start == entry.id()),
        Body::Ready(ready) => start.filter(|&start| start == ready.start),
        Body::Join(_) if ledger.seated().any(|(_, it)| it.join == entry.id()) => start,
        _ => None,
    };
    head.zip(ledger.play()).is_some_and(|(head, (chain, _))| {
        let after = chain.find(Head::at(head));
        after.is_some_and(|id| chain[id].endorsers.meets(chain.signer(entry.author)))
    })
}

/// Refuses what a ledger takes, and a record never holds.
fn check_contents(ledger: &Ledger) -> Result<(), RecordError> {
    let stray = (1..).zip(ledger.entries()).find(|(_, entry)| !ledger.is_on_record(entry));
    let Some((number, entry)) = stray else { return Ok(()) };
    let ply = if let Body::Chat(chat) = &entry.body { chat.ply } else { 0 };
    let entry = Some((number, entry.body.kind()));
    Err(RecordError { ply: Some(ply), entry, cause: Cause::NotOnRecord })
}

fn check_summary(stated: &Summary, found: &Summary) -> Result<(), RecordError> {
    if stated == found {
        return Ok(());
    }
    let agreed = stated.moves.iter().zip(&found.moves).take_while(|(a, b)| a == b).count();
    let (ply, difference) = if stated.moves == found.moves {
        (agreed, stated.difference(found))
    } else {
        let show = |summary: &Summary| {
            summary.moves.get(agreed).map_or("none".to_owned(), ToString::to_string)
        };
        (agreed + 1, Some(("the move", show(stated), show(found))))
    };
    let (field, stated, found) = difference.unwrap_or_default();
    let cause = Cause::Summary { field, stated: excerpt(&stated), found: excerpt(&found) };
    Err(RecordError { ply: u32::try_from(ply).ok(), entry: None, cause })
}

/// Enough of a stranger's text to recognise it by, safe to print. The end says where it is.
fn excerpt(text: &str) -> String {
    const HALF: usize = 100;
    let text: Vec<char> = printable(text).chars().collect();
    match text.len().checked_sub(2 * HALF) {
        Some(1..) => text[..HALF].iter().chain(&['…']).chain(&text[text.len() - HALF..]).collect(),
        _ => text.into_iter().collect(),
    }
}
