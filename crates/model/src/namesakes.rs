//! Names that could be taken for one another.

use std::collections::{BTreeMap, BTreeSet};

use benben_protocol::{Name, PlayerKey};

/// The keys that go by a name which looks like another key's.
pub fn namesakes<'a>(
    players: impl IntoIterator<Item = (PlayerKey, &'a Name)>,
) -> BTreeSet<PlayerKey> {
    let mut first_with = BTreeMap::new();
    let mut found = BTreeSet::new();
    for (key, name) in players {
        let first = *first_with.entry(skeleton(name)).or_insert(key);
        if first != key {
            found.extend([first, key]);
        }
    }
    found
}

/// What is left of a name once the differences that a reader overlooks are taken out.
///
/// Unicode's table of look-alikes would add to the page's first load, so at a table a name in
/// another script always has its fingerprint instead.
pub(crate) fn skeleton(name: &Name) -> String {
    let letters: String =
        name.as_str().to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect();
    letters.replace(['1', 'i'], "l").replace('0', "o").replace("rn", "m")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_different_keys_with_alike_names_are_namesakes() {
        let players = [(1, "Bob"), (1, "Bob"), (2, "Ann"), (2, "ann"), (3, "B0b."), (4, "Cy")];
        let players = players.map(|(key, name)| (PlayerKey([key; 32]), Name::lossy(name)));
        let found = namesakes(players.iter().map(|(key, name)| (*key, name)));
        assert_eq!(found, [1, 3].map(|key| PlayerKey([key; 32])).into());
    }
}
