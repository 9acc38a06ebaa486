//! Encryption that needs no random numbers.

use chacha20poly1305::aead::{Aead, KeyInit, Payload};
use chacha20poly1305::{XChaCha20Poly1305, XNonce};

const NONCE_BYTES: usize = 24;

/// XChaCha20-Poly1305 whose nonce is a keyed hash of the message. Equal messages encrypt alike, so
/// gossip sees two peers' copies of one entry as duplicates.
#[derive(Clone)]
pub(crate) struct Cipher {
    aead: XChaCha20Poly1305,
    nonce_key: [u8; 32],
}

impl Cipher {
    pub(crate) fn new(secret: &[u8; 32]) -> Self {
        Self {
            aead: XChaCha20Poly1305::new(&blake3::derive_key("benben/cipher/1", secret).into()),
            nonce_key: blake3::derive_key("benben/nonce/1", secret),
        }
    }

    /// `context` is not sent, and must be the same when decrypting.
    pub(crate) fn encrypt(&self, context: &[u8], message: &[u8]) -> Vec<u8> {
        let mut nonce = [0; NONCE_BYTES];
        blake3::Hasher::new_keyed(&self.nonce_key)
            .update(blake3::hash(context).as_bytes())
            .update(message)
            .finalize_xof()
            .fill(&mut nonce);
        // It fails only past 256 GiB.
        let body = self.aead.encrypt(&nonce.into(), Payload { msg: message, aad: context });
        [&nonce[..], &body.unwrap_or_default()].concat()
    }

    pub(crate) fn decrypt(&self, context: &[u8], bytes: &[u8]) -> Option<Vec<u8>> {
        let (nonce, body) = bytes.split_first_chunk::<NONCE_BYTES>()?;
        self.aead.decrypt(&XNonce::from(*nonce), Payload { msg: body, aad: context }).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_same_key_and_context_decrypt() {
        let cipher = Cipher::new(&[1; 32]);
        let bytes = cipher.encrypt(b"ann", b"K4");
        assert_eq!(cipher.decrypt(b"ann", &bytes).as_deref(), Some(&b"K4"[..]));
        assert_eq!(cipher.decrypt(b"bob", &bytes), None);
        assert_eq!(Cipher::new(&[2; 32]).decrypt(b"ann", &bytes), None);
        assert_ne!(bytes[..NONCE_BYTES], cipher.encrypt(b"ann", b"K5")[..NONCE_BYTES]);
    }
}
