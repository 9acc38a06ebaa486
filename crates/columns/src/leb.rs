//! Wasm's numbers, which have seven bits in each byte.

pub(crate) fn take_byte(bytes: &mut &[u8]) -> Option<u8> {
    bytes.split_off_first().copied()
}

pub(crate) fn take(bytes: &mut &[u8]) -> Option<u32> {
    let mut number = 0;
    for shift in (0..u32::BITS).step_by(7) {
        let byte = take_byte(bytes)?;
        number |= u32::from(byte & 0x7f) << shift;
        if is_last(byte) {
            return Some(number);
        }
    }
    None
}

pub(crate) fn put(bytes: &mut Vec<u8>, mut number: u32) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

pub(crate) fn is_last(byte: u8) -> bool {
    byte < 0x80
}

/// Takes a length, and so many bytes.
pub(crate) fn take_sized<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = take(bytes)? as usize;
    bytes.split_off(..length)
}

pub(crate) fn put_sized(bytes: &mut Vec<u8>, content: &[u8]) {
    put(bytes, content.len() as u32);
    bytes.extend_from_slice(content);
}

/// How far `to` is from `from`, as a number that is small either way.
pub(crate) fn distance(from: u32, to: u32) -> u32 {
    let signed = to.wrapping_sub(from).cast_signed();
    ((signed << 1) ^ (signed >> 31)).cast_unsigned()
}

/// Undoes [`distance`].
pub(crate) fn travel(from: u32, distance: u32) -> u32 {
    from.wrapping_add((distance >> 1) ^ (distance & 1).wrapping_neg())
}
