//! Asking the router for a port by UPnP.

use std::time::{Duration, Instant};

use libp2p::upnp;

use super::Driver;

/// libp2p searches once, and an interface has its address a moment before it has its routes.
const PAUSES: [Duration; 3] =
    [Duration::from_secs(1), Duration::from_secs(10), Duration::from_secs(60)];

#[derive(Debug, Default)]
pub(super) struct RouterSearch {
    failures: usize,
    retry: Option<Instant>,
}

impl Driver {
    /// Searches afresh, because this computer has joined a network.
    pub(super) fn start_upnp(&mut self) {
        self.router = RouterSearch::default();
        self.search_for_router();
    }

    pub(super) fn handle_upnp(&mut self, event: &upnp::Event) {
        tracing::debug!(?event, "port mapping");
        if matches!(event, upnp::Event::GatewayNotFound) {
            self.router.retry =
                PAUSES.get(self.router.failures).map(|&pause| Instant::now() + pause);
            self.router.failures += 1;
        }
    }

    pub(super) fn retry_upnp(&mut self, now: Instant) {
        if self.router.retry.take_if(|due| *due <= now).is_some() {
            self.search_for_router();
        }
    }

    fn search_for_router(&mut self) {
        if self.config.discovery {
            let upnp = self.briefed(upnp::tokio::Behaviour::default());
            self.swarm.behaviour_mut().upnp = Some(upnp).into();
        }
    }
}
