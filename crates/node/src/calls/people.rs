//! Friends, challenges, hubs, and who can be reached.

use benben_model::view::{self, Finding, Friend, GameBrief};
use benben_model::{Code, Failure, call};
use benben_protocol::address::{self, DialFailure};
use benben_protocol::wire::Request;
use benben_protocol::{Millis, Name, PlayerKey};

use super::{reply, serve};
use crate::barrier::Scope;
use crate::doctor::NOT_A_HUB;
use crate::draft::{parse_text, usage};
use crate::peers::Interest;
use crate::requests::RequestKind;
use crate::schema::SavedFriend;
use crate::waiting::{Condition, Next, Outcome, Step};
use crate::{Archive, Node, Priority, lookup, work};

/// Long enough for a dial that nothing answers to fail, and then for a slow one to succeed.
const DIAL_TIMEOUT: Millis = Millis::seconds(25);
const HUB_SYNC_TIMEOUT: Millis = Millis::seconds(5);
/// `doctor` also waits for a hub to give a way in, which it may never do.
const DOCTOR_TIMEOUT: Millis = Millis::seconds(12);

impl<A: Archive> Node<A> {
    pub(super) fn describe(&self, keys: impl IntoIterator<Item = PlayerKey>) -> Vec<view::Peer> {
        let names = self.people().names();
        keys.into_iter().map(|key| self.doctor().describe(key, names.get(&key).copied())).collect()
    }

    pub(super) fn list_friends(&self) -> Outcome {
        let friend = |&SavedFriend { key, ref name, blocked }: &SavedFriend| Friend {
            key,
            name: name.clone(),
            blocked,
            connected: self.peers.is_connected(key),
        };
        reply(Scope::Settings, Vec::from_iter(self.contacts.iter().map(friend)))
    }

    pub(super) fn set_friend(&mut self, call: &call::SetFriend, history: &[GameBrief]) -> Outcome {
        let key = self.people().find(&call.who, history)?;
        if key == self.me.key() {
            return Err(Failure::new(Code::REFUSED, "that is your own key"));
        }
        if call.forget {
            self.contacts.forget(key, &mut self.out);
        } else {
            let name = self.name_for_friend(key, call.name.as_deref(), history)?;
            self.contacts.set(SavedFriend { key, name, blocked: call.blocked }, &mut self.out);
        }
        self.want(Interest::Friends, self.contacts.to_dial());
        self.listeners.note_lobby_change();
        self.list_friends()
    }

    pub(super) fn unblock(&mut self, call: &call::Unblock, history: &[GameBrief]) -> Outcome {
        let key = self.people().find(&call.who, history)?;
        if !self.contacts.is_blocked(key) {
            let message = "that key is not blocked; `benben friends` shows which are";
            return Err(Failure::new(Code::NOT_FOUND, message));
        }
        self.set_friend(
            &call::SetFriend { who: key.to_string(), forget: true, ..Default::default() },
            &[],
        )
    }

    pub(super) fn list_challenges(&self) -> Outcome {
        let open = self.challenges.open(&self.contacts);
        reply(Scope::Settings, Vec::from_iter(open.map(|listing| self.describe_challenge(listing))))
    }

    pub(super) fn decline(&mut self, call: &call::Decline) -> Outcome {
        let open = self.challenges.open(&self.contacts);
        let listing = lookup::find_listing(&call.id, open, "`benben challenges`")?;
        let (id, host) = (listing.id, listing.host);
        self.challenges.decline(listing, &mut self.out, self.now);
        self.out.ask(host, RequestKind::Decline(id), Priority::Urgent, &Request::Decline(id));
        self.send_decline(id, host);
        self.list_challenges()
    }

    pub(super) fn set_hub(&mut self, call: &call::SetHub, history: &[GameBrief]) -> Outcome {
        if call.forget {
            return self.remove_hub(self.people().find(&call.address, history)?);
        }
        let (key, address) = address::parse_hub(&call.address).ok_or_else(|| {
            usage(format!(
                "{:?} is not a hub's address; copy a whole line that `benben hub` prints, which \
                 ends in /p2p/ and a peer id",
                call.address
            ))
        })?;
        if key == self.me.key() {
            return Err(Failure::new(Code::REFUSED, "that is this daemon's own address"));
        }
        self.peers.try_hub((key, address), &mut self.archive, &mut self.out);
        Ok(Next::Wait(Condition::HubKnown(key), DIAL_TIMEOUT, Step::AddHub(key)))
    }

    /// A hub that cannot be reached may be one later. Something that answers, and is none, never is.
    pub(super) fn add_hub(&mut self, key: PlayerKey) -> Outcome {
        let why_not =
            self.peers.get(key).and_then(|peer| match (peer.is_hub(), peer.dial_failure()) {
                (Some(false), _) => Some(NOT_A_HUB.to_owned()),
                (_, Some(DialFailure::Foreign)) => Some(DialFailure::Foreign.to_string()),
                _ => None,
            });
        self.peers.end_trial(key, why_not.is_none(), &mut self.archive, &mut self.out);
        if let Some(why) = why_not {
            let message = format!("that is not a hub: {why}. Copy a line that `benben hub` prints");
            return Err(Failure::new(Code::REFUSED, message));
        }
        self.members().assign_hubs_to_live_games();
        self.announce_to(key);
        Ok(Next::AfterWrite(Scope::Settings, Step::AwaitHub(key)))
    }

    pub(super) fn await_hub(&self, key: PlayerKey) -> Next {
        Next::Wait(Condition::HubHasGames(key), HUB_SYNC_TIMEOUT, serve(call::Hubs {}))
    }

    pub(super) fn start_doctor(&mut self) -> Next {
        self.peers.redial(&mut self.out);
        self.mailbox.begin_probe(self.secrets.secret(), self.now.steady);
        Next::Wait(Condition::EveryoneTried, DOCTOR_TIMEOUT, Step::Diagnose)
    }

    pub(super) fn diagnose(&self) -> Outcome {
        let mut findings = self.doctor().findings(&self.people().names());
        self.add_mailbox_findings(&mut findings);
        if let Some(failure) = self.recovery.failure() {
            let message = format!("The last write failed: {failure}.");
            findings.push(Finding::bad("storage", message, "Free some space."));
        }
        findings.extend(self.games.unreadable().map(|(id, why)| work::damaged_game(id, why)));
        reply(Scope::Nothing, findings)
    }

    fn remove_hub(&mut self, key: PlayerKey) -> Outcome {
        if self.peers.remove_hub(key, &mut self.archive, &mut self.out) {
            reply(Scope::Settings, self.describe(self.peers.own_hubs()))
        } else if self.peers.own_hubs().contains(&key) {
            Err(Failure::new(Code::REFUSED, "that hub is in the config file; remove it there"))
        } else {
            let message = "that is not one of your hubs; `benben hub list` shows them";
            Err(Failure::new(Code::NOT_FOUND, message))
        }
    }

    fn name_for_friend(
        &self,
        key: PlayerKey,
        chosen: Option<&str>,
        history: &[GameBrief],
    ) -> Result<Name, Failure> {
        let Some(chosen) = chosen else {
            let known = self.people().all(history).into_iter().find(|(known, _)| *known == key);
            let own = known.map(|(_, name)| name).filter(|name| !self.contacts.is_taken(name, key));
            return Ok(own.unwrap_or_else(|| Name::lossy(&key.fingerprint())));
        };
        let name = parse_text(chosen, "that name")?;
        if self.contacts.is_taken(&name, key) {
            let message = format!("you have a friend called {name} already; choose another name");
            return Err(Failure::new(Code::REFUSED, message));
        }
        Ok(name)
    }
}
