//! A WebSocket that carries text.

use std::rc::Rc;

use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use wasm_bindgen::JsCast;
use web_sys::{MessageEvent, WebSocket};

const DIAL_MS: u32 = 10_000;
/// A socket with more than this waiting to leave is closed.
const QUEUED_BYTES: u32 = 64 << 20;

/// What happens on a [`Socket`].
#[derive(Debug)]
pub enum SocketEvent {
    /// Frames can be sent.
    Opened,
    /// A text frame came.
    Text(String),
    /// It could not be opened, or has ended. A browser does not say why.
    Closed,
}

/// Dropping it sends what is queued, and hangs up with no further event.
#[derive(Debug)]
pub struct Socket {
    socket: WebSocket,
    _listeners: [EventListener; 3],
    _patience: Timeout,
}

impl Socket {
    /// Starts to connect, unless the browser forbids it, as it does `ws` on a secure page.
    pub fn open(url: &str, hear: impl Fn(SocketEvent) + 'static) -> Option<Self> {
        let (socket, hear) = (WebSocket::new(url).ok()?, Rc::new(hear));
        let listen = |name, translate: fn(&web_sys::Event) -> Option<SocketEvent>| {
            let hear = Rc::clone(&hear);
            EventListener::new(&socket, name, move |it| translate(it).into_iter().for_each(&*hear))
        };
        let _listeners = [
            listen("open", |_| Some(SocketEvent::Opened)),
            listen("message", |event| {
                event.unchecked_ref::<MessageEvent>().data().as_string().map(SocketEvent::Text)
            }),
            listen("close", |_| Some(SocketEvent::Closed)),
        ];
        let dialling = socket.clone();
        let _patience = Timeout::new(DIAL_MS, move || {
            if dialling.ready_state() == WebSocket::CONNECTING {
                let _ = dialling.close();
            }
        });
        Some(Self { socket, _listeners, _patience })
    }

    /// A frame that cannot be sent is followed by [`SocketEvent::Closed`].
    pub fn send(&self, text: &str) {
        if self.socket.buffered_amount() > QUEUED_BYTES || self.socket.send_with_str(text).is_err()
        {
            let _ = self.socket.close();
        }
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        let _ = self.socket.close();
    }
}
