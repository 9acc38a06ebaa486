//! A secret key as text.

use benben_protocol::Identity;
use data_encoding::HEXLOWER;
use zeroize::Zeroizing;

use crate::magic;

/// The label of the format, less the punctuation that mail may change.
const LABEL: &str = "benbensecretkeyv1";
const CHECKSUM_BYTES: usize = 4;

fn checksum(secret: &[u8]) -> String {
    HEXLOWER.encode(&blake3::hash(secret).as_bytes()[..CHECKSUM_BYTES])
}

/// A key as one line of text.
pub fn to_text(identity: &Identity) -> Zeroizing<String> {
    let secret = identity.secret_bytes();
    Zeroizing::new(format!(
        "{}1:{}:{}\n",
        magic::KEY,
        HEXLOWER.encode(&*secret),
        checksum(&*secret)
    ))
}

/// Reads a key, however it has been wrapped, quoted or capitalised.
pub fn from_text(text: &str) -> Option<Identity> {
    let text =
        Zeroizing::new(text.replace(|c: char| !c.is_ascii_alphanumeric(), "").to_ascii_lowercase());
    let (digits, rest) = text.split_once(LABEL)?.1.split_at_checked(64)?;
    let secret =
        Zeroizing::new(<[u8; 32]>::try_from(HEXLOWER.decode(digits.as_bytes()).ok()?).ok()?);
    rest.starts_with(&checksum(&*secret)).then(|| Identity::from_secret(&secret))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_survives_mail_but_not_a_wrong_digit() {
        let identity = Identity::from_secret(&[7; 32]);
        let text = to_text(&identity).to_uppercase();
        let mailed = format!("> {}\r\n> {}", &text[..40], &text[40..]);
        assert_eq!(from_text(&mailed).unwrap().key(), identity.key());
        assert!(from_text(&text.replacen("07", "08", 1)).is_none());
    }
}
