//! The one place that knows bincode. `docs/protocol.md` specifies the bytes.

use bincode::config::{Configuration, Limit, LittleEndian, Varint};
use bincode::enc::write::Writer;
use bincode::error::EncodeError;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// bincode charges an integer its size in memory, so this is well above the largest message.
const BUDGET_BYTES: usize = 4 * 1024 * 1024;
const CONFIG: Configuration<LittleEndian, Varint, Limit<BUDGET_BYTES>> =
    bincode::config::standard().with_limit();

/// Bytes that are not the one encoding of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("it is damaged, or was made by a newer version of Benben")]
pub struct Malformed;

/// serde hands over a key or a hash one byte at a time, which bincode's own writer copies slowly.
struct Appender<'a>(&'a mut Vec<u8>);

impl Writer for Appender<'_> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> Result<(), EncodeError> {
        match *bytes {
            [byte] => self.0.push(byte),
            _ => self.0.extend_from_slice(bytes),
        }
        Ok(())
    }
}

pub(crate) fn append(value: &impl Serialize, bytes: &mut Vec<u8>) {
    // Writing to a Vec fails only for a sequence of unknown length, and no type here has one.
    let written = bincode::serde::encode_into_writer(value, Appender(bytes), CONFIG);
    debug_assert!(written.is_ok());
}

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(256);
    append(value, &mut bytes);
    bytes
}

/// Accepts only bytes that [`encode`] would write, so that a value has one form.
pub(crate) fn decode<T: Serialize + DeserializeOwned>(bytes: &[u8]) -> Result<T, Malformed> {
    let (value, _) = bincode::serde::decode_from_slice(bytes, CONFIG).map_err(|_| Malformed)?;
    if encode(&value) == bytes { Ok(value) } else { Err(Malformed) }
}

/// Encodes a value behind a version byte.
pub fn encode_versioned(version: u8, value: &impl Serialize) -> Vec<u8> {
    let mut bytes = vec![version];
    append(value, &mut bytes);
    bytes
}

/// Reads what [`encode_versioned`] wrote.
pub fn decode_versioned<T: Serialize + DeserializeOwned>(
    version: u8,
    bytes: &[u8],
) -> Result<T, Malformed> {
    bytes.strip_prefix(&[version]).ok_or(Malformed).and_then(decode)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_has_one_encoding() {
        assert_eq!(decode::<u64>(&[7]), Ok(7));
        assert_eq!(decode::<u64>(&[251, 7, 0]), Err(Malformed));
        assert_eq!(decode::<u64>(&[7, 0]), Err(Malformed));
    }

    #[test]
    fn a_huge_length_is_refused() {
        let mut bytes = vec![253];
        bytes.extend((1_u64 << 40).to_le_bytes());
        assert_eq!(decode::<String>(&bytes), Err(Malformed));
        assert_eq!(decode::<Vec<u64>>(&bytes), Err(Malformed));
    }
}
