//! The node's one source of chance, seeded by its driver.

use benben_protocol::entry::Secret;

pub(crate) struct Secrets(blake3::OutputReader);

impl Secrets {
    pub(crate) fn new(seed: &[u8; 32]) -> Self {
        Self(blake3::Hasher::new_keyed(seed).finalize_xof())
    }

    pub(crate) fn secret(&mut self) -> Secret {
        Secret(self.bytes())
    }

    pub(crate) fn number(&mut self) -> u64 {
        u64::from_le_bytes(self.bytes())
    }

    fn bytes<const N: usize>(&mut self) -> [u8; N] {
        let mut bytes = [0; N];
        self.0.fill(&mut bytes);
        bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_gives_its_own_secrets_and_none_twice() {
        let two = |seed| {
            let mut secrets = Secrets::new(&[seed; 32]);
            [secrets.secret(), secrets.secret()]
        };
        assert_eq!(two(1), two(1));
        assert!(two(1)[0] != two(1)[1] && two(1)[0] != two(2)[0]);
    }
}
