//! `doctor`'s test of each relay: writing a letter, and reading it back.

use benben_model::MailboxView;
use benben_model::view::Finding;
use benben_protocol::Millis;
use benben_protocol::entry::Secret;
use benben_protocol::mailbox::{Item, MailAddress, PartId, RelayUrl};

use super::folder::{Folder, Keeper};
use super::relays::{FolderId, Placement, Relays};

const PROBE_TIME: Millis = Millis::seconds(8);
const CODE: &str = "relay";
const ADVICE: &str = "Games use the other relays. To use your own choice, set `relays` under \
    `[mailbox]` in the config.";

#[derive(Debug)]
pub(super) struct Probe {
    urls: Vec<RelayUrl>,
    parts: Vec<PartId>,
    deadline: Millis,
}

impl Probe {
    /// Tests the config's relays and those in use, at an address that nobody else knows.
    pub(super) fn begin(relays: &mut Relays, secret: Secret, now: Millis) -> Self {
        let mut urls = relays.config().relays.clone();
        let others = Vec::from_iter(relays.in_use().filter(|url| !urls.contains(url)).cloned());
        urls.extend(others);
        let mut folder = Folder::new(MailAddress::from_secret(&secret.0), None);
        let parts = folder.put(&Item::Probe(secret), Keeper::Anyone, Millis::ZERO);
        relays.start_afresh(now);
        relays.add(FolderId::Probe, folder, Placement { named: urls.clone(), wanted: 0 });
        Self { urls, parts, deadline: now + PROBE_TIME }
    }

    pub(super) fn deadline(&self) -> Millis {
        self.deadline
    }

    /// The findings, once every relay has passed or failed, or the time is up.
    pub(super) fn findings(&self, relays: &Relays, now: Millis) -> Option<Vec<Finding>> {
        let holders = relays.holders(FolderId::Probe, &self.parts);
        // Until the folder is placed, any trouble is from before.
        relays.urls(FolderId::Probe).next()?;
        let finding = |url: &RelayUrl| {
            if holders.contains(url) {
                return Some(Finding::good(CODE, format!("{url} took a letter and gave it back.")));
            }
            let message = match relays.trouble_with(url) {
                Some(trouble) => format!("{url} cannot be used: {trouble}."),
                None if now < self.deadline => return None,
                None => format!("{url} did not take a letter and give it back in time."),
            };
            Some(Finding::bad(CODE, message, ADVICE))
        };
        self.urls.iter().map(finding).collect()
    }
}

/// How the mailbox stands, and then each relay. That some relays fail is to be expected.
pub(super) fn summarise(
    consent: Option<bool>,
    has_relays: bool,
    relays: &[Finding],
) -> Vec<Finding> {
    let (working, all) = (relays.iter().filter(|it| it.ok).count(), relays.len());
    let summary = match consent {
        Some(false) => Finding::good("mailbox", "The mailbox is off, so no relay is used."),
        None if has_relays => {
            let finding = Finding::good("mailbox", "The mailbox has not been turned on.");
            Finding { advice: Some(format!("{}.", MailboxView::SETTING)), ..finding }
        }
        None => return Vec::new(),
        Some(true) if all == 0 => {
            Finding::good("mailbox", "The mailbox is on, and lists no relay.")
        }
        Some(true) if working == 0 => Finding::bad(
            "mailbox",
            "No relay works.",
            "Check that this computer is online, or set `relays` under `[mailbox]` in the config.",
        ),
        Some(true) => Finding::good("mailbox", format!("Relays that work: {working} of {all}.")),
    };
    [summary].into_iter().chain(relays.iter().cloned()).collect()
}
