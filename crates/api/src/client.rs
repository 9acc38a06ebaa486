//! A blocking client for the control socket.

use std::io::{BufRead, BufReader, Write};

use interprocess::local_socket::prelude::*;
use interprocess::local_socket::{GenericFilePath, Stream};
use serde::de::DeserializeOwned;

use crate::call::{self, Ask, Greeting, Request, Response};
use crate::{Code, Event, Failure, Home, VERSION};

/// A connection to a running daemon.
#[derive(Debug)]
pub struct Client {
    stream: BufReader<Stream>,
    greeting: Greeting,
}

fn gone(cause: impl std::fmt::Display) -> Failure {
    Failure::new(
        Code::DAEMON,
        format!("the daemon stopped answering ({cause}); run the command again"),
    )
}

fn read_line(stream: &mut BufReader<Stream>) -> Result<String, Failure> {
    let mut line = String::new();
    stream.read_line(&mut line).map_err(gone)?;
    line.pop()
        .filter(|&end| end == '\n')
        .map(|_| line)
        .ok_or_else(|| gone("it closed the connection"))
}

fn read<T: DeserializeOwned>(stream: &mut BufReader<Stream>) -> Result<T, Failure> {
    serde_json::from_str(&read_line(stream)?).map_err(gone)
}

impl Client {
    /// Connects to the daemon of a home, or gives `None` if none answers.
    pub fn connect(home: &Home) -> Result<Option<Self>, Failure> {
        let name = home.socket()?.to_fs_name::<GenericFilePath>().map_err(gone)?;
        let Ok(stream) = Stream::connect(name) else { return Ok(None) };
        let mut stream = BufReader::with_capacity(64 * 1024, stream);
        let Ok(line) = read_line(&mut stream) else { return Ok(None) };
        match (serde_json::from_str(&line), serde_json::from_str(&line)) {
            (Ok(greeting), _) => Ok(Some(Self { stream, greeting })),
            (_, Ok(Response::<()>::Error(failure))) => Err(failure),
            (Err(error), _) => Err(gone(error)),
        }
    }

    /// What the daemon said of itself.
    pub fn greeting(&self) -> &Greeting {
        &self.greeting
    }

    /// Whether the daemon is from an earlier release than this client.
    pub fn is_outdated(&self) -> bool {
        let numbers = |version: &str| {
            version.split('.').map(str::parse).map_while(Result::ok).collect::<Vec<u32>>()
        };
        self.greeting.api < VERSION
            || numbers(&self.greeting.version) < numbers(env!("CARGO_PKG_VERSION"))
    }

    /// Makes a call, and waits for its reply.
    pub fn call<C: Ask>(&mut self, call: C) -> Result<C::Reply, Failure> {
        let request = Request { version: VERSION.min(self.greeting.api), call: call.into() };
        let mut line = serde_json::to_vec(&request).map_err(gone)?;
        line.push(b'\n');
        self.stream.get_mut().write_all(&line).map_err(gone)?;
        match read(&mut self.stream)? {
            Response::Ok(reply) => Ok(reply),
            Response::Error(failure) => Err(failure),
        }
    }

    /// Turns the connection into a stream of events.
    pub fn events(mut self, call: call::Events) -> Result<Events, Failure> {
        self.call(call)?;
        Ok(Events(self.stream))
    }

    /// Stops the daemon, and returns once it has let go of the home.
    pub fn stop(mut self, home: &Home) -> Result<(), Failure> {
        self.call(call::Stop {})?;
        Ok(home.wait_until_free()?)
    }
}

/// A stream of events. It ends when the daemon stops, or if it is read too slowly.
#[derive(Debug)]
pub struct Events(BufReader<Stream>);

impl Events {
    /// Waits for the next event, and gives it as the daemon wrote it.
    pub fn next_line(&mut self) -> Result<String, Failure> {
        read_line(&mut self.0)
    }

    /// Waits for the next event.
    pub fn next_event(&mut self) -> Result<Event, Failure> {
        read(&mut self.0)
    }
}
