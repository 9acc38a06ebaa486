//! The config's `[web]`.

use std::net::SocketAddr;
use std::path::PathBuf;

use benben_network::{Multiaddr, address};
use serde::Deserialize;
use url::Url;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct WebSettings {
    /// The port of the owner's page.
    pub(super) port: Option<u16>,
    /// Where guests are served.
    pub(super) listen: Option<Listen>,
    /// Where guests find that listener, if it is behind a proxy or has a name.
    pub(super) url: Option<PageUrl>,
    /// Somebody else's page, for links while no guests are served here.
    pub(super) page: Option<PageUrl>,
    /// A directory to serve in place of the embedded files.
    pub(super) files: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Listen(pub(super) SocketAddr);

impl TryFrom<String> for Listen {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let parsed = text.trim().to_ascii_lowercase().replace("localhost", "127.0.0.1").parse();
        parsed.map(Self).map_err(|_| format!("{text:?} is not an address such as 0.0.0.0:4750"))
    }
}

/// The URL of a page. It ends in a slash or names an HTML file, so that its files are beside it.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct PageUrl(Url);

impl PageUrl {
    pub(super) fn as_str(&self) -> &str {
        self.0.as_str()
    }

    pub(super) fn host(&self) -> &str {
        self.0.host_str().unwrap_or_default()
    }

    /// What a browser sends as `Origin` from this page.
    pub(super) fn origin(&self) -> String {
        self.0.origin().ascii_serialization()
    }

    /// The address of `p2p` beside the page.
    pub(super) fn websocket(&self) -> Multiaddr {
        let (directory, _) = self.0.path().rsplit_once('/').unwrap_or_default();
        let is_secure = self.0.scheme() == "https";
        address::websocket(is_secure, self.host(), self.0.port(), &format!("{directory}/p2p"))
    }
}

impl TryFrom<String> for PageUrl {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let is_page = |url: &Url| {
            matches!(url.scheme(), "http" | "https")
                && url.username().is_empty()
                && url.query().or(url.fragment()).or(url.password()).is_none()
        };
        let Some(mut url) = Url::parse(text.trim()).ok().filter(is_page) else {
            return Err(format!(
                "{text:?} is not a page's URL such as https://example.org/benben/"
            ));
        };
        if !url.path().ends_with('/') && !url.path().ends_with(".html") {
            url.set_path(&format!("{}/", url.path()));
        }
        Ok(Self(url))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_as_people_write_it_names_the_page_and_the_socket_beside_it() {
        for (text, page, socket) in [
            (" HTTPS://Example.org ", "https://example.org/", "wss://example.org/p2p"),
            ("https://example.org/go", "https://example.org/go/", "wss://example.org/go/p2p"),
            ("http://[::1]:8/a/index.html", "http://[::1]:8/a/index.html", "ws://[::1]:8/a/p2p"),
        ] {
            let url = PageUrl::try_from(text.to_owned()).unwrap();
            assert_eq!(url.as_str(), page);
            assert_eq!(address::websocket_url(&url.websocket()).unwrap(), socket);
        }
    }
}
