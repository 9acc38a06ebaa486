//! The config's `[mailbox]`, and the built-in relays.

use benben_node::MailboxConfig;
use benben_protocol::mailbox::RelayUrl;
use serde::Deserialize;

const BUILT_IN: &str = include_str!("../../../config/relays.txt");

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct MailboxSettings {
    enabled: Option<bool>,
    relays: Option<Vec<RelayUrl>>,
}

impl MailboxSettings {
    /// The relays that the config names, in place of the built-in ones.
    pub(crate) fn named(&self) -> Option<&[RelayUrl]> {
        self.relays.as_deref()
    }

    /// Without `discovery`, no built-in relay is called unless the config names it too.
    pub(crate) fn for_node(&self, discovery: bool) -> MailboxConfig {
        let (usable, avoided) =
            if discovery { (built_in(), Vec::new()) } else { (Vec::new(), built_in()) };
        MailboxConfig {
            enabled: self.enabled,
            relays: self.relays.clone().unwrap_or(usable),
            are_relays_named: self.relays.is_some(),
            avoided,
        }
    }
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

    fn config(text: &str, discovery: bool) -> MailboxConfig {
        toml::from_str::<MailboxSettings>(text).unwrap().for_node(discovery)
    }

    #[test]
    fn every_built_in_relay_could_go_into_a_ticket() {
        assert_eq!(built_in().len(), listed().count());
        assert!(built_in().iter().all(RelayUrl::looks_public));
    }

    #[test]
    fn the_built_in_list_needs_discovery() {
        let (with, without) = (config("", true), config("", false));
        assert_eq!((with.enabled, with.relays, with.are_relays_named), (None, built_in(), false));
        assert_eq!((without.relays, without.avoided), (Vec::new(), built_in()));
    }

    #[test]
    fn the_config_replaces_the_list() {
        for discovery in [true, false] {
            let own = config("relays = [' WS://192.168.1.2:7000/ ']", discovery);
            assert_eq!(own.relays, ["ws://192.168.1.2:7000".parse().unwrap()]);
            assert!(own.are_relays_named);
            assert_eq!(config("relays = []", discovery).relays, []);
        }
    }
}
