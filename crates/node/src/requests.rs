//! The requests that are under way, and what each is for.

use std::collections::{BTreeMap, BTreeSet};

use benben_protocol::{GameId, PlayerKey};

use crate::RequestId;
use crate::barrier::Scope;
use crate::held_envelopes::Digest;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum RequestKind {
    Advice(GameId),
    Announce,
    Challenge(GameId),
    Decline(GameId),
    /// A hub hands an envelope to its recipient.
    Deliver(Digest),
    /// An envelope is left at a hub.
    Deposit,
    Directory(GameId),
    Fetch(GameId),
    Keep(GameId),
    Knock(GameId),
    Lobby,
    LobbyPage,
    Slide(GameId),
    Sync(GameId),
}

impl RequestKind {
    /// What a request of this kind may show.
    pub(crate) fn scope(self) -> Scope {
        match self {
            Self::Advice(id)
            | Self::Challenge(id)
            | Self::Decline(id)
            | Self::Directory(id)
            | Self::Keep(id)
            | Self::Slide(id)
            | Self::Sync(id) => Scope::Game(id),
            Self::Deliver(_) => Scope::Settings,
            Self::Announce | Self::Deposit => Scope::Everything,
            Self::Fetch(_) | Self::Knock(_) | Self::Lobby | Self::LobbyPage => Scope::Nothing,
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Requests {
    made: u64,
    unanswered: BTreeMap<RequestId, (PlayerKey, RequestKind)>,
    by_kind: BTreeSet<(RequestKind, RequestId)>,
}

impl Requests {
    pub(crate) fn start(&mut self, peer: PlayerKey, kind: RequestKind) -> RequestId {
        self.made += 1;
        let id = RequestId(self.made);
        self.unanswered.insert(id, (peer, kind));
        self.by_kind.insert((kind, id));
        id
    }

    /// Says whom a request went to and why, the first time.
    pub(crate) fn finish(&mut self, id: RequestId) -> Option<(PlayerKey, RequestKind)> {
        let (peer, kind) = self.unanswered.remove(&id)?;
        self.by_kind.remove(&(kind, id));
        Some((peer, kind))
    }

    pub(crate) fn of_kind(
        &self,
        kind: RequestKind,
    ) -> impl Iterator<Item = (RequestId, PlayerKey)> {
        let all = self.by_kind.range((kind, RequestId(0))..=(kind, RequestId(u64::MAX)));
        all.filter_map(|&(_, id)| Some((id, self.unanswered.get(&id)?.0)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::key;

    #[test]
    fn a_request_is_known_by_its_kind_until_its_one_answer() {
        let mut requests = Requests::default();
        let lobby = requests.start(key(1), RequestKind::Lobby);
        requests.start(key(2), RequestKind::Announce);
        assert_eq!(Vec::from_iter(requests.of_kind(RequestKind::Lobby)), [(lobby, key(1))]);
        assert_eq!(requests.finish(lobby), Some((key(1), RequestKind::Lobby)));
        assert_eq!(requests.finish(lobby), None);
        assert_eq!(requests.of_kind(RequestKind::Lobby).count(), 0);
    }
}
