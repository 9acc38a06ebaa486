//! The control socket: one JSON value on each line, for the home's owner alone.

use std::io;
use std::sync::{Arc, Weak};
use std::time::Duration;

use benben_api::call::{self, Call, Greeting, MAX_LINE_BYTES, Request, Response};
use benben_api::{Code, Event, Failure, HomeLock, VERSION};
use benben_driver::{event_line, line, reply_line};
use benben_model::Reply;
use benben_platform::socket::{Accepted, Address, Listener};
use serde::Deserialize;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;
use tokio::time::{MissedTickBehavior, sleep, timeout};

use crate::inbox::{Inbox, Message};
use crate::pending::{self, until_stuck};
use crate::web::Web;

const MAX_CLIENTS: usize = 256;
const KEEP_ALIVE: Duration = Duration::from_secs(10);
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(100);
/// How often to look whether the lock and the socket are still in the home.
const CHECK_INTERVAL: Duration = Duration::from_secs(2);
/// A longer line is parsed on another thread, since this one carries the moves.
const LONG_LINE_BYTES: usize = 64 * 1024;

/// Accepts clients, and keeps the socket where they look for it. Dropping it removes the socket.
pub(crate) struct Server {
    address: Address,
    listener: Listener,
    lock: Weak<HomeLock>,
    inbox: Inbox,
    web: Web,
    room: Arc<Semaphore>,
}

impl Server {
    /// Starts to listen, within the runtime.
    pub(crate) fn new(
        address: Address,
        lock: &Arc<HomeLock>,
        inbox: Inbox,
        web: Web,
    ) -> io::Result<Self> {
        let (listener, room) = (address.listen()?, Arc::new(Semaphore::new(MAX_CLIENTS)));
        Ok(Self { address, listener, lock: Arc::downgrade(lock), inbox, web, room })
    }

    /// Stops the daemon if nobody can reach it any more.
    pub(crate) async fn run(mut self) {
        let mut checks = tokio::time::interval(CHECK_INTERVAL);
        checks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                accepted = self.listener.accept() => match accepted {
                    Ok(stream) => self.admit(stream),
                    Err(_) => sleep(PAUSE_AFTER_ERROR).await,
                },
                _ = checks.tick() => if let Err(error) = self.keep_in_place() {
                    tracing::warn!("stopping, since no command can reach this daemon: {error}");
                    return self.inbox.send(Message::Stop);
                },
            }
        }
    }

    fn keep_in_place(&mut self) -> io::Result<()> {
        // Without the lock, the socket's place may be another daemon's by now.
        if !self.lock.upgrade().is_some_and(|lock| lock.is_in_place()) {
            return Err(io::Error::other("the home was removed or replaced"));
        }
        if !self.listener.is_in_place() {
            tracing::warn!("the control socket was removed, so it is made again");
            self.listener = self.address.listen()?;
        }
        Ok(())
    }

    fn admit(&self, stream: Accepted) {
        let mut client = Client {
            stream: BufReader::new(stream),
            inbox: self.inbox.clone(),
            web: self.web.clone(),
        };
        let permit = self.room.clone().try_acquire_owned();
        tokio::spawn(async move {
            let Ok(_permit) = permit else {
                let message = format!("the daemon has {MAX_CLIENTS} clients already; close some");
                return client.refuse(Failure::new(Code::LIMIT, message)).await;
            };
            client.converse().await
        });
    }
}

struct Client {
    stream: BufReader<Accepted>,
    inbox: Inbox,
    web: Web,
}

impl Client {
    async fn converse(mut self) -> io::Result<()> {
        let version = env!("CARGO_PKG_VERSION").to_owned();
        self.write(&line(&Greeting { api: VERSION, version, pid: std::process::id() })).await?;
        loop {
            let mut bytes = Vec::new();
            let mut bounded = (&mut self.stream).take(MAX_LINE_BYTES as u64 + 1);
            match bounded.read_until(b'\n', &mut bytes).await? {
                0 => return Ok(()),
                count if count > MAX_LINE_BYTES => {
                    let message = format!("a request has at most {MAX_LINE_BYTES} bytes");
                    return self.refuse(Failure::new(Code::LIMIT, message)).await;
                }
                _ if bytes.trim_ascii().is_empty() => continue,
                _ => {}
            }
            let parsed = if bytes.len() > LONG_LINE_BYTES {
                spawn_blocking(move || parse(&bytes)).await?
            } else {
                parse(&bytes)
            };
            match parsed {
                Err(failure) => self.refuse(failure).await?,
                Ok(Call::Events(call)) => return self.stream_events(call).await,
                Ok(Call::Web(call)) => {
                    let result = self.web.call(call).await;
                    self.write(&line(&result.map_or_else(Response::Error, Response::Ok))).await?;
                }
                Ok(call) => self.relay(call).await?,
            }
        }
    }

    async fn relay(&mut self, call: Call) -> io::Result<()> {
        let is_stop = matches!(call, Call::Stop(_));
        let ends_with_client = pending::ends_with_client(&call);
        let result = tokio::select! {
            // The call is made first, even if its client has gone.
            biased;
            reply = pending::ask(&self.inbox, call) => reply.ok_or(io::ErrorKind::BrokenPipe)?,
            () = until_closed(&mut self.stream), if ends_with_client => return Ok(()),
        };
        let text = if matches!(result, Ok(Reply::Games(_) | Reply::OpenGames(_) | Reply::Text(_))) {
            spawn_blocking(|| reply_line(result)).await?
        } else {
            reply_line(result)
        };
        let written = self.write(&text).await;
        // Only now, so that the reply is out before the process ends.
        if is_stop {
            self.inbox.send(Message::Stop);
        }
        written
    }

    async fn stream_events(mut self, call: call::Events) -> io::Result<()> {
        let (_pending, mut lines) = pending::follow(&self.inbox, call);
        let inbox = self.inbox.clone();
        let mut stuck = std::pin::pin!(until_stuck(&inbox));
        let mut has_replied = false;
        loop {
            let text = tokio::select! {
                next = timeout(KEEP_ALIVE, lines.recv()) => match next {
                    Ok(Some(text)) => text,
                    Ok(None) => return Ok(()),
                    Err(_) if has_replied => event_line(&Event::KeepAlive).into(),
                    Err(_) => continue,
                },
                // A stream has no way to say why it ends, but the client's next call will.
                failure = &mut stuck => {
                    return if has_replied { Ok(()) } else { self.refuse(failure).await };
                }
            };
            has_replied = true;
            self.write(&text).await?;
        }
    }

    async fn refuse(&mut self, failure: Failure) -> io::Result<()> {
        self.write(&reply_line(Err(failure))).await
    }

    async fn write(&mut self, text: &str) -> io::Result<()> {
        self.stream.get_mut().write_all(text.as_bytes()).await
    }
}

async fn until_closed(stream: &mut BufReader<Accepted>) {
    // The next call may have come already, and is left for later.
    if stream.fill_buf().await.is_ok_and(|next| !next.is_empty()) {
        std::future::pending().await
    }
}

fn parse(bytes: &[u8]) -> Result<Call, Failure> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let error = match serde_json::from_slice::<Request>(bytes) {
        Ok(request) if request.version <= VERSION => return Ok(request.call),
        Ok(_) => String::new(),
        Err(error) => error.to_string().chars().take(1000).collect(),
    };
    Err(match serde_json::from_slice(bytes) {
        Ok(Versioned { version }) if version > VERSION => Failure::new(
            Code::OLD_DAEMON,
            format!(
                "this daemon serves version {VERSION} of the API, not {version}; \
                 upgrade Benben and run `benben daemon stop`"
            ),
        ),
        _ => Failure::new(Code::BAD_REQUEST, format!("that is not a request: {error}")),
    })
}
