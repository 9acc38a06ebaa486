//! Where this daemon can be reached.

use benben_model::Failure;
use benben_protocol::address::{self, Multiaddr, Reach};

use crate::barrier::Scope;
use crate::outbox::Outbox;
use crate::schema::{self, setting};
use crate::{Archive, Keyspace};

/// Where the node's network has listened, latest first, so that it can take the same ports again.
pub fn last_listened(archive: &mut impl Archive) -> Result<Vec<Multiaddr>, Failure> {
    let texts: Option<Vec<_>> = schema::get(archive, Keyspace::Settings, setting::LISTENING)?;
    Ok(schema::from_texts(&texts.unwrap_or_default()))
}

#[derive(Debug)]
pub(crate) struct OwnAddresses {
    reach: Reach,
    listened: Vec<Multiaddr>,
}

impl OwnAddresses {
    pub(crate) fn load(archive: &mut impl Archive) -> Result<Self, Failure> {
        Ok(Self { reach: Reach::default(), listened: last_listened(archive)? })
    }

    pub(crate) fn reach(&self) -> &Reach {
        &self.reach
    }

    pub(crate) fn replace(&mut self, reach: Reach, out: &mut Outbox) {
        // A socket that is down for now keeps its place, so that its port is taken again.
        if address::merge(&mut self.listened, reach.listening.clone()) {
            let texts = schema::to_texts(&self.listened);
            out.put(Scope::Nothing, Keyspace::Settings, setting::LISTENING, &texts);
        }
        self.reach = reach;
    }

    /// The best direct ways to this daemon.
    pub(crate) fn direct(&self, most: usize) -> Vec<Multiaddr> {
        address::for_ticket(&self.reach, most)
    }

    /// Every way to this daemon, with those that reach furthest first.
    pub(crate) fn all(&self) -> Vec<Multiaddr> {
        let mut all = self.direct(usize::MAX);
        for other in self.reach.listening.iter().chain(&self.reach.relayed) {
            if !all.contains(other) {
                all.push(other.clone());
            }
        }
        all
    }

    /// Whether a daemon elsewhere on the internet could dial this one with no hub. An IPv6 address
    /// does not count: most routers close it, and many guests have no IPv6.
    pub(crate) fn is_public(&self) -> bool {
        let is_ipv4 = |own: &&Multiaddr| address::ip(own).is_some_and(|ip| ip.is_ipv4());
        self.reach.listening.iter().filter(is_ipv4).any(address::is_public)
            || !self.reach.external.iter().all(address::is_private)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::MemoryArchive;
    use crate::fixtures::commit;

    #[test]
    fn a_port_is_remembered_while_its_interface_is_down() {
        let (mut archive, mut out) = (MemoryArchive::default(), Outbox::default());
        let mut own = OwnAddresses::load(&mut archive).unwrap();
        let [lan, loopback]: [Multiaddr; 2] =
            ["/ip4/192.168.1.2/tcp/7", "/ip4/127.0.0.1/tcp/8"].map(|text| text.parse().unwrap());
        for listening in [&lan, &loopback] {
            let mut reach = Reach::default();
            reach.listening.push(listening.clone());
            own.replace(reach, &mut out);
        }
        commit(&mut out, &mut archive);
        assert_eq!(last_listened(&mut archive).unwrap(), [loopback, lan]);
        assert!(!own.is_public());
    }
}
