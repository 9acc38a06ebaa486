//! The least that could stand in for a daemon. Each node is this program, run again.

mod event;
mod floor;
mod swarm;

use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use libp2p::Multiaddr;
use tempfile::TempDir;

pub(crate) use self::event::BareEvents;
use self::floor::Threads;
use crate::Result;
use crate::usage::Process;

const SOCKET: &str = "socket";
/// What a player signs for a move is about this long.
const MOVE_BYTES: usize = 150;

// No name here may be that of a benchmark, which it would hide.
#[derive(Debug, clap::Subcommand)]
pub(crate) enum Node {
    /// Signs, stores and gossips its client's lines, and checks, stores and shows its peer's.
    #[command(hide = true)]
    Floor { dir: PathBuf, peer: Option<Multiaddr> },
    /// The same, with the disk on a thread of its own.
    #[command(hide = true)]
    SplitFloor { dir: PathBuf, peer: Option<Multiaddr> },
    /// Runs the behaviours that a daemon runs, and does nothing with them.
    #[command(hide = true)]
    Swarm { dir: PathBuf, peer: Option<Multiaddr> },
}

impl Node {
    pub(crate) fn serve(self) -> Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        match self {
            Self::Floor { dir, peer } => runtime.block_on(floor::serve(&dir, peer, Threads::One)),
            Self::SplitFloor { dir, peer } => {
                runtime.block_on(floor::serve(&dir, peer, Threads::Two))
            }
            Self::Swarm { dir, peer } => runtime.block_on(swarm::idle(&dir, peer)),
        }
    }
}

/// Two nodes that are connected. They end with it.
pub(crate) struct Pair {
    nodes: [Running; 2],
    clients: [Socket; 2],
    moves: usize,
}

impl Pair {
    pub(crate) fn floor() -> Result<Self> {
        Self::start("floor")
    }

    pub(crate) fn split_floor() -> Result<Self> {
        Self::start("split-floor")
    }

    pub(crate) fn idle() -> Result<Self> {
        Self::start("swarm")
    }

    fn start(role: &str) -> Result<Self> {
        let (first, address) = Running::start(role, None)?;
        let (second, _) = Running::start(role, Some(address.trim()))?;
        let connect = |node: &Running| Socket::connect(&node.dir.path().join(SOCKET));
        let clients = [connect(&first)?, connect(&second)?];
        Ok(Self { nodes: [first, second], clients, moves: 0 })
    }

    pub(crate) fn first(&self) -> Process {
        Process::new(self.nodes[0].child.id())
    }

    /// Sends a line from each end in turn, and gives the time until the other client has it.
    pub(crate) fn play(&mut self) -> Result<Duration> {
        self.moves += 1;
        let (line, mover) = (format!("{:MOVE_BYTES$}", self.moves), self.moves % 2);
        let began = Instant::now();
        self.clients[mover].send(&line)?;
        let received = self.clients[1 - mover].receive()?;
        let time = began.elapsed();
        if received.trim_end() == line { Ok(time) } else { Err("the floor lost a move".into()) }
    }
}

struct Running {
    child: Child,
    dir: TempDir,
}

impl Running {
    /// Gives the node, and the address that it listens on.
    fn start(role: &str, peer: Option<&str>) -> Result<(Self, String)> {
        let (dir, mut command) = (tempfile::tempdir()?, Command::new(std::env::current_exe()?));
        let child = command.arg(role).arg(dir.path()).args(peer).stdout(Stdio::piped()).spawn()?;
        let (mut node, mut address) = (Self { child, dir }, String::new());
        let output = node.child.stdout.take().ok_or("the node has no output")?;
        BufReader::new(output).read_line(&mut address)?;
        Ok((node, address))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// A client's connection to a node or a daemon, on which sending does not wait for a reply.
pub(crate) struct Socket(BufReader<UnixStream>);

impl Socket {
    /// Returns once it has been greeted.
    pub(crate) fn connect(path: &Path) -> Result<Self> {
        let stream = UnixStream::connect(path)?;
        stream.set_read_timeout(Some(benben_tests::PATIENCE))?;
        let mut socket = Self(BufReader::new(stream));
        socket.receive()?;
        Ok(socket)
    }

    pub(crate) fn send(&mut self, line: &str) -> Result<()> {
        Ok(self.0.get_mut().write_all(format!("{line}\n").as_bytes())?)
    }

    pub(crate) fn receive(&mut self) -> Result<String> {
        let mut line = String::new();
        match self.0.read_line(&mut line)? {
            0 => Err("the other end closed the socket".into()),
            _ => Ok(line),
        }
    }
}
