//! The chosen row of a list.

use benben_client::screens::stepped;

/// The row that the player has chosen, which stays chosen as the list changes around it.
#[derive(Clone, Default)]
pub(crate) struct Selection {
    key: Option<String>,
    /// Where it last stood, for when it is gone.
    index: usize,
}

impl Selection {
    /// The row at `index`, among rows with these keys.
    pub(crate) fn at(index: usize, keys: &[String]) -> Self {
        Self { key: keys.get(index).cloned(), index }
    }

    /// Where it stands now.
    pub(crate) fn index(&self, keys: &[String]) -> usize {
        let found = keys.iter().position(|key| Some(key) == self.key.as_ref());
        found.unwrap_or(stepped(self.index, 0, keys.len()))
    }
}
