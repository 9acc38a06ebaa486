//! Saying things, and reading what was said.

use super::{Refused, Table};
use crate::cipher::Cipher;
use crate::entry::{Audience, Body, Chat, Speech, Verified};
use crate::{Blob, Name, Now, PlayerKey, Status, Text};

impl Table {
    /// Says something, as the person whom [`Self::my_seat`] gives or else as `name`.
    pub fn say(
        &mut self,
        now: Now,
        name: Name,
        audience: Audience,
        text: Text,
    ) -> Result<(), Refused> {
        self.now = now;
        let player = self.my_seat().and_then(|seat| self.ledger.player(seat));
        let (key, name) =
            player.map_or((self.me.key(), name), |player| (player.key, player.name.clone()));
        let chat = self.ledger.chat();

        let number = chat.last().map_or(0, |(_, last)| last.number.saturating_add(1));
        let speech = match audience {
            Audience::Table => Speech::Table(text),
            Audience::Watchers => Speech::Watchers(text),
            Audience::Team => self.encrypt_team_chat(key, number, &text).ok_or(Refused::NoTeam)?,
        };
        let ply = self.ledger.verdict().map_or(0, |verdict| verdict.ply);
        let body = Body::Chat(Box::new(Chat { ply, number, name, speech }));
        if self.ledger.is_beyond_quota(key, &body) || self.ledger.is_watcher_chat_full(key) {
            return Err(Refused::ChatFull);
        }
        self.act(key, body)
    }

    /// What a message says, if it is for anyone at this computer.
    pub fn read_chat(&self, entry: &Verified, chat: &Chat) -> Option<(Audience, Text)> {
        match &chat.speech {
            Speech::Table(text) => Some((Audience::Table, text.clone())),
            Speech::Watchers(text) => {
                let is_playing =
                    self.my_seat().is_some() && self.ledger.status() == Status::Playing;
                (!is_playing || self.is_local(entry.author))
                    .then(|| (Audience::Watchers, text.clone()))
            }
            Speech::Team { keys, text } => {
                let (me, wrapped) = self
                    .local_people()
                    .find_map(|(_, player)| self.identity(player.key).zip(keys.get(&player.key)))?;
                let context = &entry.author.0;
                let key =
                    Cipher::new(&me.shared_secret(&entry.author)?).decrypt(context, &wrapped.0)?;
                let text = Cipher::new(&key.try_into().ok()?).decrypt(context, &text.0)?;
                Some((Audience::Team, String::from_utf8(text).ok()?.try_into().ok()?))
            }
        }
    }

    fn encrypt_team_chat(&self, author: PlayerKey, number: u32, text: &Text) -> Option<Speech> {
        let (me, text) = (self.identity(author)?, text.as_str().as_bytes());
        let side_of = |seat| self.ledger.position().side(seat);
        let side = side_of(self.ledger.verdict().and(self.ledger.seat_of(author))?);
        let key =
            me.derive("benben/team-chat/1", &[&self.ledger.id().0, &number.to_le_bytes(), text]);
        let wrap = |reader: PlayerKey| {
            Some((reader, Blob(Cipher::new(&me.shared_secret(&reader)?).encrypt(&author.0, &key))))
        };
        let team = self.ledger.seated().filter(|&(seat, _)| side_of(seat) == side);
        let keys: std::collections::BTreeMap<_, _> =
            team.filter_map(|(_, player)| wrap(player.key)).collect();
        (keys.len() > 1)
            .then(|| Speech::Team { keys, text: Blob(Cipher::new(&key).encrypt(&author.0, text)) })
    }
}
