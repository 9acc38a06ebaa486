//! The floor of a move: a signature, its check, two synced appends, one message and two socket
//! hops, with nothing else.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::sync::mpsc;
use std::thread;

use ed25519_dalek::{Signature, Signer, SigningKey};
use futures::StreamExt;
use libp2p::gossipsub::{Event, IdentTopic};
use libp2p::swarm::SwarmEvent;
use libp2p::{Multiaddr, SwarmBuilder, noise, tcp, yamux};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use super::swarm::{TCP, gossip, meet, never_idle};
use crate::Result;

/// Where a node waits for its disk.
#[derive(Clone, Copy, Debug)]
pub(super) enum Threads {
    /// On its only thread, so that every connection waits too.
    One,
    /// Away from the network, as a daemon does.
    Two,
}

enum Message {
    /// From the client or for it.
    Line(Vec<u8>),
    /// From the peer or for it.
    Entry(Vec<u8>),
}

struct Journal {
    key: SigningKey,
    file: File,
}

impl Journal {
    /// Signs a line or checks an entry, stores it, and gives what is to be passed on.
    fn store(&mut self, message: Message) -> Result<Message> {
        match message {
            Message::Line(line) => {
                let entry = [&self.key.sign(&line).to_bytes(), &line[..]].concat();
                self.append(&entry)?;
                Ok(Message::Entry(entry))
            }
            Message::Entry(entry) => {
                let (signature, line) = entry.split_first_chunk().ok_or("no signature")?;
                self.key.verify_strict(line, &Signature::from_bytes(signature))?;
                self.append(&entry)?;
                Ok(Message::Line([line, b"\n"].concat()))
            }
        }
    }

    fn append(&mut self, entry: &[u8]) -> Result<()> {
        self.file.write_all(entry)?;
        Ok(self.file.sync_data()?)
    }

    fn spawn(mut self, stored: UnboundedSender<Result<Message>>) -> mpsc::Sender<Message> {
        let (sender, messages) = mpsc::channel();
        thread::spawn(move || messages.iter().try_for_each(|it| stored.send(self.store(it))));
        sender
    }
}

enum Disk {
    Here(Box<Journal>),
    Apart(mpsc::Sender<Message>),
}

impl Disk {
    /// Gives what is to be passed on, unless the other thread will.
    fn store(&mut self, message: Message) -> Result<Option<Message>> {
        match self {
            Self::Here(journal) => journal.store(message).map(Some),
            Self::Apart(sender) => Ok(sender.send(message).map(|()| None)?),
        }
    }
}

pub(super) async fn serve(dir: &Path, peer: Option<Multiaddr>, threads: Threads) -> Result<()> {
    let mut swarm = SwarmBuilder::with_new_identity()
        .with_tokio()
        .with_tcp(tcp::Config::default(), noise::Config::new, yamux::Config::default)?
        .with_behaviour(|_| gossip(1))?
        .with_swarm_config(never_idle)
        .build();
    let is_ready = |event: &Event| matches!(event, Event::Subscribed { .. });
    swarm.listen_on(TCP.parse()?)?;
    let (reader, mut writer) = meet(&mut swarm, dir, peer, is_ready).await?.into_split();

    let (key, topic) = (SigningKey::from_bytes(&[1; 32]), IdentTopic::new("0").hash());
    let journal = Journal { key, file: File::create(dir.join("journal"))? };
    let (sender, mut stored) = unbounded_channel();
    let mut disk = match threads {
        Threads::One => Disk::Here(Box::new(journal)),
        Threads::Two => Disk::Apart(journal.spawn(sender)),
    };
    let mut lines = BufReader::new(reader).lines();
    loop {
        let outgoing = tokio::select! {
            line = lines.next_line() => {
                let Some(line) = line? else { return Ok(()) };
                disk.store(Message::Line(line.into_bytes()))?
            }
            event = swarm.select_next_some() => {
                let SwarmEvent::Behaviour(Event::Message { message, .. }) = event else { continue };
                disk.store(Message::Entry(message.data))?
            }
            Some(message) = stored.recv(), if matches!(threads, Threads::Two) => Some(message?),
        };
        match outgoing {
            Some(Message::Entry(entry)) => {
                _ = swarm.behaviour_mut().publish(topic.clone(), entry)?
            }
            Some(Message::Line(line)) => writer.write_all(&line).await?,
            None => {}
        }
    }
}
