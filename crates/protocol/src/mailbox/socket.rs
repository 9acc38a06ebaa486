//! What a node asks of the driver that holds its WebSockets, and what the driver reports.

use super::RelayUrl;
use crate::Millis;

/// The longest frame that a relay may send.
pub const FRAME_BYTES: usize = 64 * 1024;
/// The most sockets that a node has open.
pub const SOCKETS: usize = 16;

/// Names one connection. No id is used twice, so a late report on an old one does no harm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SocketId(pub u64);

/// What the driver must do. It never tries anything again by itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SocketCommand {
    /// Connect to a relay.
    Open {
        /// The name for the connection.
        socket: SocketId,
        /// The relay.
        url: RelayUrl,
        /// Whether the user named it. If not, only public addresses may be called.
        may_be_private: bool,
    },
    /// Send a text frame.
    Send(SocketId, String),
    /// Send what is queued, and hang up. No report is needed.
    Close(SocketId),
}

/// What happened on a connection.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SocketEvent {
    /// The handshake gave the relay's time since 1970. If it comes, it comes before `Opened`.
    Dated(SocketId, Millis),
    /// Frames can be sent.
    Opened(SocketId),
    /// A text frame came.
    Text(SocketId, String),
    /// It could not be opened, or has ended.
    Closed(SocketId, CloseCause),
}

impl SocketEvent {
    /// The connection that it is about.
    pub fn socket(&self) -> SocketId {
        let (Self::Dated(socket, _)
        | Self::Opened(socket)
        | Self::Text(socket, _)
        | Self::Closed(socket, _)) = self;
        *socket
    }
}

/// Why a connection could not be opened, or ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say what each is")]
pub enum CloseCause {
    #[error("its address is private, and only the config may name such a relay")]
    Private,
    #[error("this computer could not look up its name")]
    Unresolved,
    #[error("no connection to it could be made")]
    Unreachable,
    #[error("its certificate was not accepted")]
    Certificate,
    #[error("what answers there does not speak WebSocket")]
    NotARelay,
    #[error("it sent a frame that is too long")]
    Oversized,
    #[error("the connection was lost")]
    Dropped,
}
