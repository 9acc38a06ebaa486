//! The config file.

use std::net::SocketAddr;
use std::num::{NonZeroU32, NonZeroU64};
use std::str::FromStr;

use benben_api::{Code, Failure, Home, TextFault, read_text};
use benben_network::{Multiaddr, address};
use benben_protocol::{Name, PlayerKey};
use serde::Deserialize;
use tracing::level_filters::LevelFilter;

use crate::mailbox::MailboxSettings;
use crate::web::WebSettings;

const MAX_BYTES: u64 = 256 * 1024;

/// A daemon's settings. `config/benben.toml` and `config/hub.toml` explain each.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub(crate) name: Option<Name>,
    pub(crate) listen: Vec<Address>,
    pub(crate) announce: Vec<Address>,
    pub(crate) discovery: Option<bool>,
    pub(crate) hubs: Vec<HubAddress>,
    pub(crate) max_connections: Option<NonZeroU32>,
    pub(crate) log: LogLevel,
    pub(crate) metrics: Option<Loopback>,
    pub(crate) mailbox: MailboxSettings,
    pub(crate) notify: Notify,
    pub(crate) web: WebSettings,
    pub(crate) hub: Quotas,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Notify {
    pub(crate) desktop: bool,
    pub(crate) command: Vec<String>,
}

impl Default for Notify {
    fn default() -> Self {
        Self { desktop: true, command: Vec::new() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Quotas {
    pub(crate) max_games: usize,
    pub(crate) max_games_per_peer: usize,
    pub(crate) max_bytes: u64,
    pub(crate) keep_days: u32,
    pub(crate) allow: Vec<PlayerKey>,
    /// libp2p panics on a longer time than 32 bits can hold.
    pub(crate) relay_seconds: NonZeroU32,
    pub(crate) relay_bytes: NonZeroU64,
}

impl Default for Quotas {
    fn default() -> Self {
        Self {
            max_games: 10_000,
            max_games_per_peer: 200,
            max_bytes: 2 << 30,
            keep_days: 90,
            allow: Vec::new(),
            relay_seconds: NonZeroU32::new(3600).unwrap_or(NonZeroU32::MAX),
            relay_bytes: NonZeroU64::new(16 << 20).unwrap_or(NonZeroU64::MAX),
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Address(pub(crate) Multiaddr);

impl TryFrom<String> for Address {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let parsed = Multiaddr::from_str(&text.trim().to_ascii_lowercase());
        parsed.ok().filter(|address| !address.is_empty()).map(Self).ok_or_else(|| {
            format!("{text:?} is not an address such as /ip4/0.0.0.0/udp/4747/quic-v1")
        })
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct HubAddress(pub(crate) PlayerKey, pub(crate) Multiaddr);

impl TryFrom<String> for HubAddress {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        address::parse_hub(&text).map(|(key, address)| Self(key, address)).ok_or_else(|| {
            format!(
                "{text:?} is not a hub's address; copy a whole line that `benben hub` prints, \
                 which ends in /p2p/ and a peer id"
            )
        })
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct LogLevel(pub(crate) LevelFilter);

impl Default for LogLevel {
    fn default() -> Self {
        Self(LevelFilter::INFO)
    }
}

impl TryFrom<String> for LogLevel {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let known = "off, error, warn, info, debug or trace";
        text.trim().parse().map(Self).map_err(|_| format!("{text:?} is not one of {known}"))
    }
}

/// An address that only this computer can reach.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Loopback(pub(crate) SocketAddr);

impl TryFrom<String> for Loopback {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let address = SocketAddr::from_str(&text.trim().replace("localhost", "127.0.0.1")).ok();
        let local = address.filter(|address| address.ip().is_loopback()).map(Self);
        local.ok_or_else(|| format!("{text:?} is not a loopback address such as 127.0.0.1:9747"))
    }
}

impl Config {
    /// Reads a home's config file, or gives the defaults if there is none.
    pub fn load(home: &Home) -> Result<Self, Failure> {
        let path = home.config_file();
        match read_text(&path, MAX_BYTES) {
            Ok(text) => Self::parse(&text).map_err(|failure| failure.about(path.display())),
            Err(error) if matches!(error.fault, TextFault::Missing) => Ok(Self::default()),
            Err(error) => Err(Failure::new(Code::BAD_CONFIG, error)),
        }
    }

    fn parse(text: &str) -> Result<Self, Failure> {
        let text: String = text.lines().map(|line| tidy(line) + "\n").collect();
        toml::from_str(&text).map_err(|error| {
            let start = error.span().map_or(0, |span| span.start);
            let index = text.bytes().take(start).filter(|&byte| byte == b'\n').count();
            let line: String = text.lines().nth(index).unwrap_or("").chars().take(60).collect();
            let cause = error.message().replace("unknown field", "unknown key");
            Failure::new(Code::BAD_CONFIG, format!("line {} ({line}): {cause}", index + 1))
        })
    }
}

/// Undoes what editors and mail do to a line: curly quotes, hard spaces and capitals.
fn tidy(line: &str) -> String {
    let mut line = line.replace('\u{a0}', " ").trim().to_owned();
    if !line.contains(['"', '\'']) {
        line = line.replace(['“', '”'], "\"").replace(['‘', '’'], "'");
    }
    let unquoted = line.find(['"', '\'']).unwrap_or(line.len());
    line[..unquoted].make_ascii_lowercase();
    line
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{DEFAULT_CONFIG, HUB_CONFIG};

    fn error(text: &str) -> String {
        Config::parse(text).unwrap_err().message
    }

    #[test]
    fn every_example_in_the_sample_files_is_valid() {
        for sample in [DEFAULT_CONFIG, HUB_CONFIG] {
            let lines = sample.lines().filter(|line| !line.starts_with("# "));
            let text: Vec<_> = lines.map(|line| line.trim_start_matches('#')).collect();
            assert_eq!(Config::parse(&text.join("\n")).unwrap().listen.len(), 2);
        }
    }

    #[test]
    fn the_sample_hub_has_the_default_quotas() {
        assert_eq!(Config::parse(HUB_CONFIG).unwrap().hub, Quotas::default());
    }

    #[test]
    fn an_unknown_key_is_named_with_its_line() {
        let message = error("# first\n\n[notify]\ndesktp = true\n");
        assert!(message.starts_with("line 4 (desktp = true): unknown key `desktp`"), "{message}");
        assert!(message.contains("`desktop`"), "{message}");
    }

    #[test]
    fn a_bad_value_is_named_with_its_line() {
        for bad in [
            "discovery = 3",
            "listen = [\"4747\"]",
            "hubs = [\"/ip4/127.0.0.1/tcp/1\"]",
            "log = \"loud\"",
            "metrics = \"0.0.0.0:9747\"",
            "max_connections = 0",
            "mailbox.relays = [\"https://relay.example.org\"]",
            "name = \"\"",
            "web.listen = \"everywhere\"",
            "web.url = \"example.org\"",
            "web.page = \"https://example.org/#/join\"",
        ] {
            let message = error(&format!("\n{bad}\n"));
            assert!(message.starts_with(&format!("line 2 ({bad}): ")), "{message}");
        }
    }

    #[test]
    fn capitals_and_curly_quotes_read_like_a_clean_file() {
        let config =
            Config::parse("  Name = “Ada L”\nDISCOVERY\u{a0}= False \n[Notify]\n").unwrap();
        assert_eq!(config.name.unwrap().as_str(), "Ada L");
        assert_eq!(config.discovery, Some(false));
    }
}
