//! From a URL to an open WebSocket: the lookup, the check of its answer, TCP, TLS and the upgrade.

use std::fmt::Display;
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use benben_protocol::mailbox::{CloseCause, FRAME_BYTES, RelayUrl};
use benben_protocol::{Millis, address};
use futures::future::select_ok;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpStream, lookup_host};
use tokio::sync::OnceCell;
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::crypto::aws_lc_rs;
use tokio_rustls::rustls::pki_types::ServerName;
use tokio_rustls::rustls::{self, ClientConfig, RootCertStore};
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::handshake::client::Response;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

const DIAL_TIME: Duration = Duration::from_secs(10);
/// How long one address of a host is tried before the next joins in.
const HEAD_START: Duration = Duration::from_millis(250);
const MAX_ADDRESSES: usize = 8;
/// A letter fits. The library's default is sixteen times as much, for each socket.
const READ_BUFFER_BYTES: usize = 8 * 1024;

pub(crate) trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}
impl<T: AsyncRead + AsyncWrite + Send + Unpin> Stream for T {}

pub(crate) type WebSocket = WebSocketStream<Box<dyn Stream>>;

pub(crate) struct Dialled {
    pub(crate) websocket: WebSocket,
    /// The relay's time since 1970, if its answer gave one.
    pub(crate) date: Option<Millis>,
}

/// Opens sockets. It reads the system's certificates once, when it first needs them.
#[derive(Default)]
pub(crate) struct Dialer {
    tls: OnceCell<TlsConnector>,
}

impl Dialer {
    /// Unless `may_be_private`, the URL is a stranger's, and must lead by TLS to a public address.
    pub(crate) async fn dial(
        &self,
        url: &RelayUrl,
        may_be_private: bool,
    ) -> Result<Dialled, CloseCause> {
        let opened = timeout(DIAL_TIME, self.open(url, may_be_private)).await;
        opened.map_err(because(CloseCause::Unreachable))?
    }

    async fn open(&self, url: &RelayUrl, may_be_private: bool) -> Result<Dialled, CloseCause> {
        let request = url.as_str().into_client_request().map_err(because(CloseCause::NotARelay))?;
        let uri = request.uri();
        let is_secure = uri.scheme_str() == Some("wss");
        if !is_secure && !may_be_private {
            return Err(CloseCause::Private);
        }
        let host = uri.host().ok_or(CloseCause::NotARelay)?.trim_matches(['[', ']']);
        let port = uri.port_u16().unwrap_or(if is_secure { 443 } else { 80 });

        // The name is looked up once. A second answer could differ from the one that was checked.
        let found = lookup_host((host, port)).await.map_err(because(CloseCause::Unresolved))?;
        let addresses = allowed(found.collect(), may_be_private)?;
        let tcp = connect(&addresses).await.map_err(because(CloseCause::Unreachable))?;
        let stream = if is_secure { self.secure(host, tcp).await? } else { Box::new(tcp) };

        let limits = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER_BYTES)
            .max_frame_size(Some(FRAME_BYTES))
            .max_message_size(Some(FRAME_BYTES));
        // On a stream that it is handed, the library takes a redirect for an error.
        let upgraded = client_async_with_config(request, stream, Some(limits)).await;
        let (websocket, response) = upgraded.map_err(because(CloseCause::NotARelay))?;
        Ok(Dialled { websocket, date: date_of(&response) })
    }

    async fn secure(&self, host: &str, tcp: TcpStream) -> Result<Box<dyn Stream>, CloseCause> {
        let name = ServerName::try_from(host.to_owned()).map_err(because(CloseCause::NotARelay))?;
        let connector = self.tls.get_or_try_init(system_tls).await?;
        match connector.connect(name, tcp).await {
            Ok(stream) => Ok(Box::new(stream)),
            Err(error) => Err(because(tls_cause(&error))(error)),
        }
    }
}

/// Logs the details of an error, which the node is not told.
fn because<E: Display>(cause: CloseCause) -> impl FnOnce(E) -> CloseCause {
    move |error| {
        tracing::debug!(%error, "cannot open a socket to a relay");
        cause
    }
}

/// Those of a host's addresses that may be called. There is at least one.
fn allowed(
    mut addresses: Vec<SocketAddr>,
    may_be_private: bool,
) -> Result<Vec<SocketAddr>, CloseCause> {
    if addresses.is_empty() {
        return Err(CloseCause::Unresolved);
    }
    addresses.retain(|address| may_be_private || is_public(address.ip()));
    addresses.truncate(MAX_ADDRESSES);
    if addresses.is_empty() { Err(CloseCause::Private) } else { Ok(addresses) }
}

/// An IPv6 address that stands for an IPv4 one is judged as that. On a network with only IPv6,
/// every relay without it has such an address.
fn is_public(ip: IpAddr) -> bool {
    let meant = match ip {
        IpAddr::V6(six) => match six.octets() {
            // NAT64 and 6to4.
            [0, 0x64, 0xff, 0x9b, 0, 0, 0, 0, 0, 0, 0, 0, a, b, c, d]
            | [0x20, 0x02, a, b, c, d, ..] => IpAddr::from([a, b, c, d]),
            _ => ip,
        },
        IpAddr::V4(_) => ip,
    };
    address::is_public(&meant.into())
}

/// Takes the first address that answers, so that a broken IPv6 route costs only a moment.
async fn connect(addresses: &[SocketAddr]) -> io::Result<TcpStream> {
    let attempts = addresses.iter().zip(0..).map(|(address, place)| {
        Box::pin(async move {
            sleep(HEAD_START * place).await;
            TcpStream::connect(address).await
        })
    });
    let (tcp, _) = select_ok(attempts).await?;
    tcp.set_nodelay(true)?;
    Ok(tcp)
}

/// Trusts the system's authorities, or those that `SSL_CERT_FILE` or `SSL_CERT_DIR` names.
async fn system_tls() -> Result<TlsConnector, CloseCause> {
    let loading = tokio::task::spawn_blocking(rustls_native_certs::load_native_certs);
    let found = loading.await.map_err(because(CloseCause::Certificate))?;
    for error in &found.errors {
        tracing::warn!(%error, "cannot read some of the system's certificates");
    }
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(found.certs);
    let config = ClientConfig::builder_with_provider(Arc::new(aws_lc_rs::default_provider()))
        .with_safe_default_protocol_versions()
        .map_err(because(CloseCause::Certificate))?
        .with_root_certificates(roots)
        .with_no_client_auth();
    Ok(Arc::new(config).into())
}

fn date_of(response: &Response) -> Option<Millis> {
    let date = httpdate::parse_http_date(response.headers().get("date")?.to_str().ok()?).ok()?;
    Some(date.duration_since(UNIX_EPOCH).ok()?.into())
}

fn tls_cause(error: &io::Error) -> CloseCause {
    match error.get_ref().and_then(|inner| inner.downcast_ref()) {
        Some(rustls::Error::InvalidCertificate(_)) => CloseCause::Certificate,
        Some(_) => CloseCause::NotARelay,
        None => CloseCause::Dropped,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn addresses(hosts: &[&str]) -> Vec<SocketAddr> {
        hosts.iter().map(|host| SocketAddr::new(host.parse().unwrap(), 443)).collect()
    }

    #[test]
    fn a_strangers_name_keeps_only_its_public_addresses() {
        let mixed = addresses(&["192.168.1.1", "11.0.0.7", "::1", "64:ff9b::11.0.0.7"]);
        let public = addresses(&["11.0.0.7", "64:ff9b::11.0.0.7"]);
        assert_eq!(allowed(mixed.clone(), false), Ok(public));
        assert_eq!(allowed(mixed.clone(), true), Ok(mixed));
    }

    #[test]
    fn no_way_of_writing_a_private_address_is_allowed() {
        let old = ["0.0.0.0", "127.0.0.2", "10.0.0.1", "100.64.0.1", "169.254.0.1", "224.0.0.1"];
        let new = ["::", "::1", "fe80::1", "fd00::1", "ff02::1"];
        let wrapped = ["::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::10.0.0.1", "2002:a00:1::1"];
        for host in old.into_iter().chain(new).chain(wrapped) {
            assert_eq!(allowed(addresses(&[host]), false), Err(CloseCause::Private), "{host}");
        }
    }
}
