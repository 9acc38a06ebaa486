//! The tabs' questions and streams of events, as the node's clients.

use std::collections::BTreeMap;

use benben_model::page::Number;
use benben_node::ClientId;

use crate::election::TabId;

/// What a tab waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wait {
    Events,
    Answer(Number),
}

#[derive(Debug, Default)]
pub(crate) struct Clients {
    made: u64,
    waits: BTreeMap<ClientId, (TabId, Wait)>,
}

impl Clients {
    pub(crate) fn add(&mut self, tab: TabId, wait: Wait) -> ClientId {
        self.made += 1;
        self.waits.insert(ClientId(self.made), (tab, wait));
        ClientId(self.made)
    }

    pub(crate) fn get(&self, client: ClientId) -> Option<(TabId, Wait)> {
        self.waits.get(&client).copied()
    }

    pub(crate) fn find(&self, tab: TabId, wait: Wait) -> Option<ClientId> {
        self.waits.iter().find(|(_, held)| **held == (tab, wait)).map(|(&client, _)| client)
    }

    pub(crate) fn of(&self, tab: TabId) -> Vec<ClientId> {
        self.waits.iter().filter(|(_, held)| held.0 == tab).map(|(&client, _)| client).collect()
    }

    pub(crate) fn remove(&mut self, client: ClientId) {
        self.waits.remove(&client);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_tabs_may_use_one_number() {
        let (mut clients, wait) = (Clients::default(), Wait::Answer(Number(1)));
        let [first, second] = [1, 2].map(|tab| clients.add(TabId(tab), wait));
        assert_eq!(clients.find(TabId(2), wait), Some(second));
        assert_eq!(clients.of(TabId(1)), [first]);
        clients.remove(first);
        assert_eq!((clients.get(first), clients.get(second)), (None, Some((TabId(2), wait))));
    }
}
