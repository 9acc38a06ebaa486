//! Players' keys and signatures.

use std::fmt;

use ed25519_dalek::{Signer, SigningKey, VerifyingKey};
use zeroize::Zeroizing;

use crate::hex::hex_type;

hex_type! {
    /// A player's ed25519 public key. It is also their identity on the network.
    PlayerKey, 32
}

hex_type! {
    /// An ed25519 signature.
    Signature, 64
}

impl PlayerKey {
    /// The start of the key, shown wherever two names could be confused.
    pub fn fingerprint(&self) -> String {
        data_encoding::HEXLOWER.encode(&self.0[..4])
    }

    pub(crate) fn verifier(&self) -> Option<VerifyingKey> {
        VerifyingKey::from_bytes(&self.0).ok()
    }

    #[doc(hidden)]
    pub fn signed(&self, message: &[u8], signature: &Signature) -> bool {
        self.verifier().is_some_and(|key| signature.is_by(&key, message))
    }
}

impl Signature {
    /// The one signature check. It is strict, so nobody can alter a signature and keep it valid.
    pub(crate) fn is_by(&self, key: &VerifyingKey, message: &[u8]) -> bool {
        key.verify_strict(message, &ed25519_dalek::Signature::from_bytes(&self.0)).is_ok()
    }
}

/// A secret key.
#[derive(Clone)]
pub struct Identity(SigningKey);

impl Identity {
    /// The identity with this secret.
    pub fn from_secret(secret: &[u8; 32]) -> Self {
        Self(SigningKey::from_bytes(secret))
    }

    /// The secret, for the key file and the network's handshake.
    pub fn secret_bytes(&self) -> Zeroizing<[u8; 32]> {
        Zeroizing::new(self.0.to_bytes())
    }

    /// The public key.
    pub fn key(&self) -> PlayerKey {
        PlayerKey(self.0.verifying_key().to_bytes())
    }

    #[doc(hidden)]
    pub fn sign(&self, message: &[u8]) -> Signature {
        Signature(self.0.sign(message).to_bytes())
    }

    /// A secret that only this identity can work out, and can work out again after a restore.
    pub(crate) fn derive(&self, purpose: &str, parts: &[&[u8]]) -> [u8; 32] {
        let mut hasher = blake3::Hasher::new_derive_key(purpose);
        hasher.update(self.secret_bytes().as_slice());
        for part in parts {
            hasher.update(part);
        }
        hasher.finalize().into()
    }

    /// The X25519 secret that this identity shares with `other`.
    pub(crate) fn shared_secret(&self, other: &PlayerKey) -> Option<[u8; 32]> {
        let other = other.verifier().filter(|key| !key.is_weak())?;
        Some(other.to_montgomery().mul_clamped(self.0.to_scalar_bytes()).to_bytes())
    }
}

impl fmt::Debug for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Identity").field(&self.key()).finish()
    }
}

#[cfg(test)]
mod tests {
    use curve25519_dalek::constants::EIGHT_TORSION;
    use curve25519_dalek::{EdwardsPoint, Scalar};
    use ed25519_dalek::Verifier;
    use sha2::{Digest, Sha512};

    use super::*;

    /// Keys and `R`s of every mixed and small order, with the `S` that makes the equation hold
    /// whenever the small parts cancel.
    #[test]
    fn a_key_or_an_r_of_small_order_is_refused_where_a_lax_check_would_pass() {
        let points = |scalar: u8| {
            let with = |scalar| EIGHT_TORSION.map(|small| (scalar, small));
            let all = with(Scalar::from(scalar)).into_iter().chain(with(Scalar::ZERO));
            all.map(|(scalar, small)| {
                (scalar, (EdwardsPoint::mul_base(&scalar) + small).compress())
            })
        };
        let (mut strict, mut lax) = (0, 0);
        for ((secret, public), message) in points(5).flat_map(|key| [(key, [1]), (key, [2])]) {
            let key = PlayerKey(public.0).verifier().unwrap();
            for (nonce, r) in points(7) {
                let hash = Sha512::digest([&r.0[..], &public.0, &message].concat());
                let s = nonce + Scalar::from_bytes_mod_order_wide(&hash.into()) * secret;
                let signature = ed25519_dalek::Signature::from_components(r.0, s.to_bytes());
                let passes = Signature(signature.to_bytes()).is_by(&key, &message);
                assert!(!passes || secret != Scalar::ZERO && nonce != Scalar::ZERO);
                strict += usize::from(passes);
                lax += usize::from(key.verify(&message, &signature).is_ok());
            }
        }
        assert!(strict > 0 && lax > 2 * strict, "{strict} and {lax}");
    }
}
