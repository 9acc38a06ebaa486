//! The config's `[mailbox]`.

use benben_driver::mailbox_config;
use benben_node::MailboxConfig;
use benben_protocol::mailbox::RelayUrl;
use serde::Deserialize;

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
        MailboxConfig { enabled: self.enabled, ..mailbox_config(self.relays.clone(), discovery) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn config(text: &str, discovery: bool) -> MailboxConfig {
        toml::from_str::<MailboxSettings>(text).unwrap().for_node(discovery)
    }

    #[test]
    fn the_built_in_list_needs_discovery() {
        let (with, without) = (config("", true), config("", false));
        assert!(!with.relays.is_empty() && without.relays.is_empty());
        assert_eq!(without.avoided, with.relays);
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
