//! The floor of a move: a signature, its check, two synced appends, one message and two socket
//! hops, on one thread at each end and with nothing else.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use ed25519_dalek::{Signature, Signer, SigningKey};
use futures::StreamExt;
use libp2p::gossipsub::{Event, IdentTopic};
use libp2p::swarm::SwarmEvent;
use libp2p::{Multiaddr, SwarmBuilder, noise, tcp, yamux};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};

use super::swarm::{TCP, gossip, meet, never_idle};
use crate::Result;

pub(super) async fn serve(dir: &Path, peer: Option<Multiaddr>) -> Result<()> {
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
    let mut journal = File::create(dir.join("journal"))?;
    let mut append = |bytes: &[u8]| journal.write_all(bytes).and_then(|()| journal.sync_data());
    let mut lines = BufReader::new(reader).lines();
    loop {
        tokio::select! {
            line = lines.next_line() => {
                let Some(line) = line? else { return Ok(()) };
                let entry = [&key.sign(line.as_bytes()).to_bytes(), line.as_bytes()].concat();
                append(&entry)?;
                swarm.behaviour_mut().publish(topic.clone(), entry)?;
            }
            event = swarm.select_next_some() => {
                let SwarmEvent::Behaviour(Event::Message { message, .. }) = event else { continue };
                let (signature, line) = message.data.split_first_chunk().ok_or("no signature")?;
                key.verify_strict(line, &Signature::from_bytes(signature))?;
                append(&message.data)?;
                writer.write_all(&[line, b"\n"].concat()).await?;
            }
        }
    }
}
