//! The node's connections to relays.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use benben_protocol::mailbox::{
    CloseCause, FRAME_BYTES, RelayUrl, SocketCommand, SocketEvent, SocketId,
};

use super::socket::{self, Socket};

pub(super) struct Relays {
    sink: Rc<dyn Fn(SocketEvent)>,
    sockets: BTreeMap<SocketId, Socket>,
}

impl Relays {
    /// `sink` is given every event, and must give it to [`Self::note`] in its turn.
    pub(super) fn new(sink: impl Fn(SocketEvent) + 'static) -> Self {
        Self { sink: Rc::new(sink), sockets: BTreeMap::new() }
    }

    pub(super) fn command(&mut self, command: SocketCommand) {
        match command {
            SocketCommand::Open { socket, url, may_be_private } => {
                if let Err(cause) = self.open(socket, &url, may_be_private) {
                    (self.sink)(SocketEvent::Closed(socket, cause));
                }
            }
            SocketCommand::Send(id, text) => {
                if let Some(socket) = self.sockets.get(&id) {
                    socket.send(&text);
                }
            }
            SocketCommand::Close(id) => drop(self.sockets.remove(&id)),
        }
    }

    pub(super) fn note(&mut self, event: &SocketEvent) {
        if let SocketEvent::Closed(id, _) = event {
            self.sockets.remove(id);
        }
    }

    fn open(
        &mut self,
        id: SocketId,
        url: &RelayUrl,
        may_be_private: bool,
    ) -> Result<(), CloseCause> {
        // A browser does not say where a name leads. If that is to a private address, whatever is
        // there gets no further than the TLS handshake without a certificate for the name.
        if !may_be_private && !url.looks_public() {
            return Err(CloseCause::Private);
        }
        let (sink, was_open) = (Rc::clone(&self.sink), Cell::new(false));
        let socket = Socket::open(url.as_str(), move |event| {
            sink(match event {
                socket::SocketEvent::Opened => {
                    was_open.set(true);
                    SocketEvent::Opened(id)
                }
                socket::SocketEvent::Text(text) if text.len() > FRAME_BYTES => {
                    SocketEvent::Closed(id, CloseCause::Oversized)
                }
                socket::SocketEvent::Text(text) => SocketEvent::Text(id, text),
                socket::SocketEvent::Closed if was_open.get() => {
                    SocketEvent::Closed(id, CloseCause::Dropped)
                }
                socket::SocketEvent::Closed => SocketEvent::Closed(id, CloseCause::Unreachable),
            });
        });
        self.sockets.insert(id, socket.ok_or(CloseCause::Unreachable)?);
        Ok(())
    }
}
