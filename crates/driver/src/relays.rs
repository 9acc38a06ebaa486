//! The built-in relays.

use benben_node::MailboxConfig;
use benben_protocol::mailbox::RelayUrl;

const BUILT_IN: &str = include_str!("../../../config/relays.txt");

/// The relays that were `named`, or else the built-in ones. Without `may_use_built_in`, none of
/// those is called unless it was named, whatever a ticket says.
pub fn mailbox_config(named: Option<Vec<RelayUrl>>, may_use_built_in: bool) -> MailboxConfig {
    let (usable, avoided) =
        if may_use_built_in { (built_in(), Vec::new()) } else { (Vec::new(), built_in()) };
    let are_relays_named = named.is_some();
    MailboxConfig { enabled: None, relays: named.unwrap_or(usable), are_relays_named, avoided }
}

fn listed() -> impl Iterator<Item = &'static str> {
    BUILT_IN.lines().filter(|line| !line.starts_with('#'))
}

fn built_in() -> Vec<RelayUrl> {
    listed().filter_map(|line| line.parse().ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_relay_could_go_into_a_ticket() {
        assert_eq!(built_in().len(), listed().count());
        assert!(built_in().iter().all(RelayUrl::looks_public));
    }

    #[test]
    fn the_built_in_list_is_used_or_else_avoided() {
        let (with, without) = (mailbox_config(None, true), mailbox_config(None, false));
        assert_eq!((with.enabled, with.relays, with.are_relays_named), (None, built_in(), false));
        assert_eq!((without.relays, without.avoided), (Vec::new(), built_in()));
    }
}
