//! Dialling by name. The system is asked at each dial, since its settings change with the network.

use std::net::{IpAddr, ToSocketAddrs};
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll};
use std::{io, thread};

use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::{BoxFuture, select_ok};
use libp2p::core::transport::{Boxed, DialOpts, ListenerId, TransportEvent};
use libp2p::multiaddr::Protocol;
use libp2p::{Multiaddr, Transport, TransportError, dns};

use crate::address;

/// The most numbers that are dialled for one name.
const MAX_NUMBERS: usize = 8;

/// A name has given no number.
#[derive(Debug, thiserror::Error)]
#[error("cannot look up {name}: {cause}")]
pub(crate) struct Unresolved {
    name: String,
    cause: String,
}

impl Unresolved {
    fn error(name: &str, cause: impl ToString) -> io::Error {
        io::Error::other(Self { name: name.to_owned(), cause: cause.to_string() })
    }
}

/// Lets a transport that dials numbers dial names too.
pub(crate) struct Resolver<O>(Arc<Mutex<Boxed<O>>>);

impl<O: Send + 'static> Resolver<O> {
    pub(crate) fn new(by_number: Boxed<O>) -> Self {
        Self(Arc::new(Mutex::new(by_number)))
    }

    fn share(&self) -> Self {
        Self(Arc::clone(&self.0))
    }

    fn inner(&self) -> MutexGuard<'_, Boxed<O>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Dials all of a name's numbers at once, since those of one family may lead nowhere.
    async fn dial_name(self, name: String, way: Multiaddr, options: DialOpts) -> io::Result<O> {
        let mut numbers = look_up(&name).await.map_err(|cause| Unresolved::error(&name, cause))?;
        numbers.retain(|number| match way.iter().next() {
            Some(Protocol::Dns4(_)) => number.is_ipv4(),
            Some(Protocol::Dns6(_)) => number.is_ipv6(),
            _ => true,
        });
        if numbers.is_empty() {
            return Err(Unresolved::error(&name, "it has no address of that kind"));
        }
        let mut dials = Vec::new();
        for number in numbers.into_iter().take(MAX_NUMBERS) {
            let way = [number.into()].into_iter().chain(way.iter().skip(1)).collect();
            dials.push(self.inner().dial(way, options).map_err(io::Error::other)?);
        }
        Ok(select_ok(dials).await?.0)
    }

    /// A `/dnsaddr` is a list of addresses in TXT records, which the system's call cannot fetch.
    async fn dial_list(self, name: String, way: Multiaddr, options: DialOpts) -> io::Result<O> {
        let mut resolver =
            dns::tokio::Transport::system(self).map_err(|cause| Unresolved::error(&name, cause))?;
        let dial = resolver.dial(way, options).map_err(io::Error::other)?;
        dial.await.map_err(|error| last_failure(&name, error))
    }
}

fn last_failure(name: &str, error: dns::Error<io::Error>) -> io::Error {
    match error {
        dns::Error::Transport(error) => error,
        dns::Error::Dial(mut errors) => match errors.pop() {
            Some(last) => last_failure(name, last),
            None => Unresolved::error(name, "it lists no address"),
        },
        error => Unresolved::error(name, error),
    }
}

/// The call cannot be cut short, and tokio would wait for a thread of its own before it stopped.
async fn look_up(name: &str) -> io::Result<Vec<IpAddr>> {
    let (name, (sender, receiver)) = (name.to_owned(), oneshot::channel());
    thread::Builder::new().name("lookup".to_owned()).spawn(move || {
        // The dial may have been given up meanwhile.
        let _ = sender.send((name, 0).to_socket_addrs());
    })?;
    Ok(receiver.await.map_err(io::Error::other)??.map(|socket| socket.ip()).collect())
}

impl<O: Send + 'static> Transport for Resolver<O> {
    type Output = O;
    type Error = io::Error;
    type ListenerUpgrade = BoxFuture<'static, io::Result<O>>;
    type Dial = BoxFuture<'static, io::Result<O>>;

    fn listen_on(
        &mut self,
        id: ListenerId,
        at: Multiaddr,
    ) -> Result<(), TransportError<io::Error>> {
        self.inner().listen_on(id, at)
    }

    fn remove_listener(&mut self, id: ListenerId) -> bool {
        self.inner().remove_listener(id)
    }

    fn dial(
        &mut self,
        way: Multiaddr,
        options: DialOpts,
    ) -> Result<Self::Dial, TransportError<io::Error>> {
        match way.iter().next() {
            // A circuit needs its hub's name only if the hub has to be dialled, which comes here.
            _ if address::is_relayed(&way) => self.inner().dial(way, options),
            Some(Protocol::Dns(name) | Protocol::Dns4(name) | Protocol::Dns6(name)) => {
                Ok(self.share().dial_name(name.into_owned(), way, options).boxed())
            }
            Some(Protocol::Dnsaddr(name)) => {
                Ok(self.share().dial_list(name.into_owned(), way, options).boxed())
            }
            _ => self.inner().dial(way, options),
        }
    }

    fn poll(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<TransportEvent<Self::ListenerUpgrade, io::Error>> {
        Pin::new(&mut *self.inner()).poll(context)
    }
}
