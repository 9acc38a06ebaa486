//! The one word that lets someone into a game.

use std::fmt;
use std::str::FromStr;

use data_encoding::BASE32_NOPAD_NOCASE;
use serde::{Deserialize, Serialize};

use crate::{Access, Blob, GameId, PlayerKey, codec, limits};

const PREFIX: &str = "benben";
const VERSION: char = '1';
const LENGTH_BYTES: usize = 2;
const CHECKSUM_BYTES: usize = 4;

/// A daemon, and where it may be found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contact {
    /// Its key.
    pub key: PlayerKey,
    /// Multiaddrs in binary form, without its own peer id.
    pub addresses: Vec<Blob>,
}

/// An invitation to play or watch.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ticket {
    /// The game.
    pub game: GameId,
    /// The secret.
    pub access: Access,
    /// The daemon that wrote the ticket.
    pub issuer: Contact,
    /// The hubs that keep the game, and relay to the issuer.
    pub hubs: Vec<Contact>,
}

/// Why text is not a [`Ticket`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what each is")]
pub enum TicketError {
    #[error("that is not a ticket; a ticket is one long word that starts with {PREFIX}{VERSION}")]
    NotATicket,
    #[error("that is far longer than a ticket; paste only the word that starts with {PREFIX}")]
    TooLong,
    #[error("the ticket is cut short; copy all of it")]
    CutShort,
    #[error("the ticket has a wrong or missing character; copy it again")]
    Damaged,
    #[error("the ticket was made by a newer version of Benben; upgrade to use it")]
    Newer,
}

fn checksum(bytes: &[u8]) -> [u8; CHECKSUM_BYTES] {
    let [a, b, c, d, ..] = blake3::derive_key("benben/ticket/1", bytes);
    [a, b, c, d]
}

impl fmt::Display for Ticket {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let body = codec::encode(self);
        let length = u16::try_from(body.len()).unwrap_or(u16::MAX).to_be_bytes();
        let bytes = [&length[..], &body, &checksum(&body)].concat();
        write!(f, "{PREFIX}{VERSION}{}", BASE32_NOPAD_NOCASE.encode(&bytes).to_lowercase())
    }
}

/// Finds a ticket in whatever mail or chat made of it: wrapped, quoted, or inside a sentence.
impl FromStr for Ticket {
    type Err = TicketError;

    fn from_str(text: &str) -> Result<Self, TicketError> {
        if text.len() > limits::TICKET_BYTES {
            return Err(TicketError::TooLong);
        }
        let text = text.replace(|c: char| !c.is_ascii_alphanumeric(), "").to_ascii_lowercase();
        let mut error = TicketError::NotATicket;
        for (index, _) in text.match_indices(PREFIX) {
            let rest = &text[index + PREFIX.len()..];
            match rest.strip_prefix(VERSION).map(decode) {
                Some(Ok(ticket)) => return Ok(ticket),
                Some(Err(fault)) => error = fault,
                None if rest.starts_with(char::is_numeric) => error = TicketError::Newer,
                None => {}
            }
        }
        Err(error)
    }
}

/// The length comes first, so that words after the ticket are left alone.
fn decode(text: &str) -> Result<Ticket, TicketError> {
    let read = |count: usize| {
        let digits = text.get(..BASE32_NOPAD_NOCASE.encode_len(count));
        let digits = digits.ok_or(TicketError::CutShort)?;
        BASE32_NOPAD_NOCASE.decode(digits.as_bytes()).map_err(|_| TicketError::Damaged)
    };
    // Five bytes are the fewest that end on a whole digit.
    let [high, low, ..] = read(5)?[..] else { return Err(TicketError::Damaged) };
    let length = usize::from(u16::from_be_bytes([high, low]));
    let bytes = read(LENGTH_BYTES + length + CHECKSUM_BYTES)?;
    match bytes[LENGTH_BYTES..].split_last_chunk() {
        Some((body, sum)) if *sum == checksum(body) => {
            codec::decode(body).map_err(|_| TicketError::Damaged)
        }
        _ => Err(TicketError::Damaged),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::entry::Secret;

    fn ticket() -> Ticket {
        Ticket {
            game: GameId([1; 32]),
            access: Access::Player(Secret([2; 32])),
            issuer: Contact {
                key: PlayerKey([3; 32]),
                addresses: vec![Blob(vec![4, 127, 0, 0, 1])],
            },
            hubs: Vec::new(),
        }
    }

    #[test]
    fn a_ticket_survives_mail_and_chat() {
        let word = ticket().to_string();
        let (front, back) = word.split_at(72);
        for text in [
            word.to_uppercase(),
            format!("\u{feff} \u{201c}{word}\u{201d}.\r\n"),
            format!("> {front}\r\n> {back}\r\n"),
            format!("{front}=\r\n{back}"),
            format!("{front}\u{200b}\u{ad}{back}"),
            format!("run `benben join {word}` and see you at 8"),
        ] {
            assert_eq!(text.parse(), Ok(ticket()), "{text}");
        }
    }

    #[test]
    fn a_bad_ticket_says_what_is_wrong() {
        let word = ticket().to_string();
        let parse = |text: &str| text.parse::<Ticket>();
        assert_eq!(parse("hello"), Err(TicketError::NotATicket));
        assert_eq!(parse(&word[..100]), Err(TicketError::CutShort));
        assert_eq!(parse(&word.replacen("benben1", "benben2", 1)), Err(TicketError::Newer));
        assert_eq!(parse(&format!("{}7{}", &word[..30], &word[31..])), Err(TicketError::Damaged));
        assert_eq!(parse(&word.repeat(100)), Err(TicketError::TooLong));
    }
}
