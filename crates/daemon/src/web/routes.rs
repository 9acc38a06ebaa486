//! What each request is answered with, and who is turned away.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use benben_model::page::Site;
use benben_network::Inlet;
use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::header::{self, HeaderMap, HeaderName, HeaderValue};
use hyper::http::uri::Authority;
use hyper::upgrade::Upgraded;
use hyper::{Method, StatusCode};
use hyper_util::rt::TokioIo;
use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

use super::calls::Calls;
use super::files::{Asset, Files, INDEX, SITE};
use super::listener::Visit;
use super::p2p;
use super::settings::PageUrl;

const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; \
    worker-src 'self'; style-src 'self'; img-src 'self' blob: data:; media-src 'self' blob:; \
    manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    connect-src 'self'";
const FIXED_HEADERS: [(&str, &str); 5] = [
    ("cache-control", "no-cache"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "no-referrer"),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
];
/// The ends of names that only a local network can give out.
const LOCAL_DOMAINS: [&str; 5] = [".home.arpa", ".internal", ".lan", ".local", ".localhost"];

type Request = hyper::Request<Incoming>;
type Response = hyper::Response<Full<Bytes>>;

/// Who a listener is for. Only [`Self::Owner`] holds a way to the node's calls.
pub(super) enum Audience {
    Owner(Calls),
    Guests(Guests),
}

pub(super) struct Guests {
    pub(super) inlet: Inlet,
    /// A permit for each guest that may be connected.
    pub(super) room: Arc<Semaphore>,
    pub(super) url: Option<PageUrl>,
    /// A hub is for anyone, so a page from anywhere may dial it.
    pub(super) is_hub: bool,
}

pub(super) struct Routes {
    audience: Audience,
    files: Arc<Files>,
    site: Asset,
    policy: HeaderValue,
}

impl Routes {
    pub(super) fn new(audience: Audience, files: Arc<Files>, site: &Site) -> Self {
        let mut policy = POLICY.to_owned();
        if !site.own {
            // Tickets name hubs and relays, which are all `wss`. Only the config names others.
            policy += " wss:";
            let relays = site.relays.iter().flatten().flat_map(|relay| url::Url::parse(relay));
            for relay in relays.filter(|relay| relay.scheme() == "ws") {
                policy = format!("{policy} {}", relay.origin().ascii_serialization());
            }
        }
        let policy = policy.try_into().unwrap_or(HeaderValue::from_static(POLICY));
        Self { audience, files, site: Asset::new(super::site_json(site), None), policy }
    }

    pub(super) async fn respond(&self, request: Request, visit: &Arc<Visit>) -> Response {
        let mut response = self.route(request, visit).await;
        let headers = response.headers_mut();
        headers.insert(header::CONTENT_SECURITY_POLICY, self.policy.clone());
        for (name, value) in FIXED_HEADERS {
            headers.insert(name, HeaderValue::from_static(value));
        }
        response
    }

    async fn route(&self, request: Request, visit: &Arc<Visit>) -> Response {
        if !self.is_named_by(request.headers()) {
            let text = "Benben is not served under this name. Use the address that `benben web` \
                        shows, or set `url` under `[web]` in the daemon's config.";
            return refusal(StatusCode::MISDIRECTED_REQUEST, text);
        }
        if !matches!(*request.method(), Method::GET | Method::HEAD) {
            let mut response = refusal(StatusCode::METHOD_NOT_ALLOWED, "Only GET and HEAD work.");
            response.headers_mut().insert(header::ALLOW, HeaderValue::from_static("GET, HEAD"));
            return response;
        }
        match (request.uri().path(), &self.audience) {
            ("/calls", Audience::Owner(calls)) => open_calls(request, calls.clone(), visit),
            ("/p2p", Audience::Guests(guests)) => open_p2p(request, guests, visit),
            ("/", _) => self.file(INDEX, request.headers()).await,
            (path, _) => self.file(path.strip_prefix('/').unwrap_or(path), request.headers()).await,
        }
    }

    /// Another website can point its own name at this address, and so share an origin with the
    /// page. It cannot do that with a number or a local name.
    fn is_named_by(&self, headers: &HeaderMap) -> bool {
        let Ok(authority) = text(headers, header::HOST).parse::<Authority>() else { return false };
        let host = authority.host().to_ascii_lowercase();
        match &self.audience {
            Audience::Owner(_) => host == "127.0.0.1" || host == "localhost",
            // An IPv6 address has no dot either.
            Audience::Guests(guests) => {
                guests.is_hub
                    || !host.contains('.')
                    || host.parse::<IpAddr>().is_ok()
                    || LOCAL_DOMAINS.iter().any(|domain| host.ends_with(domain))
                    || guests.url.as_ref().is_some_and(|url| url.host() == host)
            }
        }
    }

    async fn file(&self, name: &str, asked: &HeaderMap) -> Response {
        let asset = if name == SITE {
            self.site.clone()
        } else {
            let (files, name) = (Arc::clone(&self.files), name.to_owned());
            match spawn_blocking(move || files.get(&name)).await {
                Ok(Ok(asset)) => asset,
                _ => return refusal(StatusCode::NOT_FOUND, "There is no such file."),
            }
        };
        let mut response = Response::default();
        let headers = response.headers_mut();
        headers
            .insert(header::CONTENT_TYPE, HeaderValue::from_static(benben_site::media_type(name)));
        headers.insert(header::VARY, HeaderValue::from_static("Accept-Encoding"));
        headers.extend(HeaderValue::from_str(&asset.tag).map(|tag| (header::ETAG, tag)));
        if text(asked, header::IF_NONE_MATCH).contains(&asset.tag) {
            *response.status_mut() = StatusCode::NOT_MODIFIED;
        } else if let Some(gzipped) = asset.gzipped
            && takes_gzip(text(asked, header::ACCEPT_ENCODING))
        {
            headers.insert(header::CONTENT_ENCODING, HeaderValue::from_static("gzip"));
            *response.body_mut() = gzipped.into();
        } else {
            *response.body_mut() = asset.plain.into();
        }
        response
    }
}

fn open_calls(request: Request, calls: Calls, visit: &Arc<Visit>) -> Response {
    if !is_from_own_origin(request.headers()) {
        return refusal(StatusCode::FORBIDDEN, "Only Benben's own page may call.");
    }
    let visit = Arc::clone(visit);
    upgrade(request, async move |stream| {
        tokio::select! {
            () = calls.serve(stream) => {}
            () = visit.ended() => {}
        }
    })
}

fn open_p2p(request: Request, guests: &Guests, visit: &Arc<Visit>) -> Response {
    let headers = request.headers();
    // Else any website that is open on the LAN could be a neighbour. Only browsers say an origin.
    let is_welcome = guests.is_hub
        || !headers.contains_key(header::ORIGIN)
        || is_from_own_origin(headers)
        || guests.url.as_ref().is_some_and(|url| url.origin() == text(headers, header::ORIGIN));
    if !is_welcome {
        return refusal(StatusCode::FORBIDDEN, "Only this daemon's page may connect.");
    }
    let Ok(place) = Arc::clone(&guests.room).try_acquire_owned() else {
        return refusal(StatusCode::SERVICE_UNAVAILABLE, "There is no room for another guest.");
    };
    let mut from = visit.from;
    if guests.url.is_some() && from.ip().is_loopback() {
        from = SocketAddr::new(forwarded_for(headers).unwrap_or(from.ip()), from.port());
    }
    let (inlet, visit) = (guests.inlet.clone(), Arc::clone(visit));
    upgrade(request, async move |stream| inlet.admit(p2p::bytes(stream, visit, place).await, from))
}

/// Agrees to a WebSocket, and hands its stream to `then` once the answer has gone out.
fn upgrade<F: Future<Output = ()> + Send>(
    request: Request,
    then: impl FnOnce(TokioIo<Upgraded>) -> F + Send + 'static,
) -> Response {
    let Ok(response) = create_response_with_body(&request, Full::default) else {
        return refusal(StatusCode::BAD_REQUEST, "This is a WebSocket.");
    };
    tokio::spawn(async move {
        if let Ok(stream) = hyper::upgrade::on(request).await {
            then(TokioIo::new(stream)).await;
        }
    });
    response
}

fn is_from_own_origin(headers: &HeaderMap) -> bool {
    let origin = text(headers, header::ORIGIN).split_once("://");
    origin.is_some_and(|(_, host)| host.eq_ignore_ascii_case(text(headers, header::HOST)))
}

/// The last address is the one that the proxy on this computer has seen for itself.
fn forwarded_for(headers: &HeaderMap) -> Option<IpAddr> {
    let list = headers.get_all("x-forwarded-for").iter().next_back()?.to_str().ok()?;
    list.rsplit(',').next()?.trim().parse().ok()
}

fn takes_gzip(accepted: &str) -> bool {
    accepted.split(',').any(|item| {
        let (coding, weight) = item.split_once(';').unwrap_or((item, ""));
        let weight = weight.trim().strip_prefix("q=").and_then(|weight| weight.parse::<f32>().ok());
        coding.trim().eq_ignore_ascii_case("gzip") && weight != Some(0.0)
    })
}

fn text(headers: &HeaderMap, name: HeaderName) -> &str {
    headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

fn refusal(status: StatusCode, text: &'static str) -> Response {
    let mut response = Response::new(text.into());
    *response.status_mut() = status;
    let plain = HeaderValue::from_static("text/plain; charset=utf-8");
    response.headers_mut().insert(header::CONTENT_TYPE, plain);
    response
}
