//! The control socket: one JSON value on each line, for the home's owner alone.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use benben_api::call::{self, Call, Greeting, MAX_LINE_BYTES, Request, Response};
use benben_api::{Code, Event, Failure, VERSION};
use interprocess::local_socket::tokio::prelude::*;
use interprocess::local_socket::tokio::{Listener, Stream};
use interprocess::local_socket::{GenericFilePath, ListenerOptions};
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::sync::{Semaphore, mpsc, oneshot};

use crate::engine::{Inbox, Input};

const MAX_CLIENTS: usize = 256;
/// A listener that falls this far behind is cut off. It can connect again for a fresh state.
const MAX_UNREAD_EVENTS: usize = 4096;
const KEEP_ALIVE: Duration = Duration::from_secs(10);
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(100);

/// A value as it goes over the socket.
pub(crate) fn line(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default() + "\n"
}

pub(crate) fn failure_line(failure: Failure) -> String {
    line(&Response::<()>::Error(failure))
}

/// The caller holds the home's lock, so a socket that is already there is stale.
pub(crate) fn listen(path: &Path) -> io::Result<Listener> {
    let _ = fs::remove_file(path);
    let name = path.to_fs_name::<GenericFilePath>()?;
    let listener = ListenerOptions::new().name(name).reclaim_name(false).create_tokio()?;
    fs::set_permissions(path, Permissions::from_mode(0o600))?;
    Ok(listener)
}

pub(crate) async fn serve(listener: Listener, inbox: Inbox) {
    let room = Arc::new(Semaphore::new(MAX_CLIENTS));
    loop {
        let Ok(stream) = listener.accept().await else {
            tokio::time::sleep(PAUSE_AFTER_ERROR).await;
            continue;
        };
        let mut client = Client { stream: BufReader::new(stream), inbox: inbox.clone() };
        let permit = room.clone().try_acquire_owned();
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
    stream: BufReader<Stream>,
    inbox: Inbox,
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
            match parse(&bytes) {
                Err(failure) => self.refuse(failure).await?,
                Ok(Call::Events(call)) => return self.stream_events(call).await,
                Ok(call) => self.relay(call).await?,
            }
        }
    }

    async fn relay(&mut self, call: Call) -> io::Result<()> {
        let is_stop = matches!(call, Call::Stop(_));
        let (sender, reply) = oneshot::channel();
        self.inbox.send(Input::Call(Box::new(call), sender));
        let written = self.write(&reply.await.map_err(io::Error::other)?).await;
        // Only now, so that the reply is out before the process ends.
        if is_stop {
            self.inbox.send(Input::Stop);
        }
        written
    }

    async fn stream_events(mut self, call: call::Events) -> io::Result<()> {
        let (sender, mut lines) = mpsc::channel(MAX_UNREAD_EVENTS);
        self.inbox.send(Input::Listen(call, sender));
        loop {
            match tokio::time::timeout(KEEP_ALIVE, lines.recv()).await {
                Ok(Some(text)) => self.write(&text).await?,
                Ok(None) => return Ok(()),
                Err(_) => self.write(&line(&Event::KeepAlive)).await?,
            }
        }
    }

    async fn refuse(&mut self, failure: Failure) -> io::Result<()> {
        self.write(&failure_line(failure)).await
    }

    async fn write(&mut self, text: &str) -> io::Result<()> {
        self.stream.get_mut().write_all(text.as_bytes()).await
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
