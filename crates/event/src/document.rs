//! An event as a JSON file that anyone can check.

use benben_protocol::entry::{EntryError, Signed};
use benben_protocol::{GameId, Ledger, OfferError, printable};
use serde::{Deserialize, Serialize};

use crate::{Charter, CharterError, Fault, SignedStatement, Tournament};

/// The document's name in an event's folder.
pub const FILE_NAME: &str = "event.json";
/// More than the largest event takes, however it is indented.
pub const MAX_BYTES: u64 = 4 * 1024 * 1024;

const FORMAT: &str = "benben-event";
const VERSION: u32 = 1;

/// Why text is not an event's document.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say what each is")]
pub enum DocumentError {
    #[error("it is not an event's document: {0}")]
    Malformed(String),
    #[error("it was made by a newer version of Benben; upgrade to check it")]
    Newer,
    #[error("its charter is not sound: {0}")]
    Entry(#[from] EntryError),
    #[error("its charter is not sound: {0}")]
    Offer(#[from] OfferError),
    #[error("its charter is not sound: {0}")]
    Charter(#[from] CharterError),
    #[error("its id is not that of its charter")]
    Id,
    #[error("statement {0} does not hold: {1}")]
    Statement(usize, Fault),
}

/// What every version begins with.
#[derive(Deserialize)]
struct Header {
    format: String,
    version: u32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    #[serde(rename = "format")]
    _format: String,
    #[serde(rename = "version")]
    _version: u32,
    id: GameId,
    charter: Signed,
    statements: Vec<SignedStatement>,
}

/// Writes an event, with one statement on each line.
pub fn write(tournament: &Tournament) -> String {
    let (id, charter) = (tournament.charter().id(), json::<Signed>(tournament.charter().entry()));
    let statements = Vec::from_iter(tournament.statements().iter().map(json)).join(",\n    ");
    format!(
        "{{\n  \"format\": \"{FORMAT}\",\n  \"version\": {VERSION},\n  \"id\": \"{id}\",\n  \
         \"charter\": {charter},\n  \"statements\": [\n    {statements}\n  ]\n}}\n"
    )
}

/// Whether text says that it is an event's document, of any version.
pub fn is_document(text: &str) -> bool {
    serde_json::from_str(text).is_ok_and(|header: Header| header.format == FORMAT)
}

/// Reads an event, and checks every signature and every pairing.
pub fn read(text: &str) -> Result<Tournament, DocumentError> {
    let malformed = |why: serde_json::Error| DocumentError::Malformed(printable(&why.to_string()));
    let header: Header = serde_json::from_str(text).map_err(malformed)?;
    if header.format != FORMAT {
        return Err(DocumentError::Malformed(format!("its format is not {FORMAT}")));
    }
    if header.version != VERSION {
        return Err(DocumentError::Newer);
    }
    let document: Document = serde_json::from_str(text).map_err(malformed)?;
    let charter = Charter::of(&Ledger::new(document.charter.verify()?)?)?;
    if charter.id() != document.id {
        return Err(DocumentError::Id);
    }
    let mut tournament = Tournament::new(charter);
    for (number, statement) in (1..).zip(document.statements) {
        tournament.add(statement).map_err(|fault| DocumentError::Statement(number, fault))?;
    }
    Ok(tournament)
}

/// No type here has a map with a key that JSON cannot hold, so this cannot fail.
fn json<T: Serialize>(value: &T) -> String {
    serde_json::to_string(value).unwrap_or_default()
}
