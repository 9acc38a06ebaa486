//! Named and blocked keys.

use std::collections::BTreeMap;

use benben_model::Failure;
use benben_protocol::{Name, PlayerKey};

use crate::barrier::Scope;
use crate::outbox::Outbox;
use crate::peers::Role;
use crate::schema::{self, SavedFriend};
use crate::{Archive, Keyspace, NetworkCommand};

#[derive(Debug, Default)]
pub(crate) struct Contacts(BTreeMap<PlayerKey, SavedFriend>);

impl Contacts {
    /// Makes this, and the network's bans, what the archive has.
    pub(crate) fn load(
        &mut self,
        archive: &mut impl Archive,
        out: &mut Outbox,
    ) -> Result<(), Failure> {
        let stored = schema::values::<SavedFriend>(archive, Keyspace::Friends)?;
        let before =
            std::mem::replace(self, Self(stored.into_iter().map(|it| (it.key, it)).collect()));
        for &key in before.0.keys().chain(self.0.keys()) {
            if before.is_blocked(key) != self.is_blocked(key) {
                self.update_ban(key, out);
            }
        }
        Ok(())
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &SavedFriend> {
        self.0.values()
    }

    pub(crate) fn name(&self, key: PlayerKey) -> Option<&Name> {
        self.0.get(&key).map(|friend| &friend.name)
    }

    pub(crate) fn is_friend(&self, key: PlayerKey) -> bool {
        self.0.get(&key).is_some_and(|friend| !friend.blocked)
    }

    pub(crate) fn is_blocked(&self, key: PlayerKey) -> bool {
        self.0.get(&key).is_some_and(|friend| friend.blocked)
    }

    /// Whether a key other than this one has the name.
    pub(crate) fn is_taken(&self, name: &Name, key: PlayerKey) -> bool {
        self.iter().any(|it| it.key != key && it.name.as_str().eq_ignore_ascii_case(name.as_str()))
    }

    /// Friends are dialled, so that a challenge can pass.
    pub(crate) fn to_dial(&self) -> BTreeMap<PlayerKey, Role> {
        self.iter().filter(|it| !it.blocked).map(|it| (it.key, Role::Player)).collect()
    }

    pub(crate) fn set(&mut self, friend: SavedFriend, out: &mut Outbox) {
        let key = friend.key;
        out.put(Scope::Settings, Keyspace::Friends, &key.0, &friend);
        self.0.insert(key, friend);
        self.update_ban(key, out);
    }

    pub(crate) fn forget(&mut self, key: PlayerKey, out: &mut Outbox) {
        out.delete(Scope::Settings, Keyspace::Friends, &key.0);
        self.0.remove(&key);
        self.update_ban(key, out);
    }

    fn update_ban(&self, key: PlayerKey, out: &mut Outbox) {
        let command = if self.is_blocked(key) {
            NetworkCommand::Ban(key, None)
        } else {
            NetworkCommand::Unban(key)
        };
        out.send(Scope::Nothing, command);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::MemoryArchive;
    use crate::fixtures::{key, sent};

    #[test]
    fn a_block_that_was_never_stored_is_lifted_on_loading() {
        let (mut contacts, mut out) = (Contacts::default(), Outbox::default());
        contacts.set(SavedFriend { key: key(2), name: Name::lossy("Bo"), blocked: true }, &mut out);
        assert!(contacts.to_dial().is_empty() && contacts.is_taken(&Name::lossy("bo"), key(3)));
        contacts.load(&mut MemoryArchive::default(), &mut out).unwrap();
        assert_eq!(
            sent(&mut out),
            [NetworkCommand::Ban(key(2), None), NetworkCommand::Unban(key(2))]
        );
    }
}
