//! What a page, its workers and the other tabs say to each other, as JSON.

use benben_model::page::{FromPage, Site, ToPage};
use gloo_events::EventListener;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{EventTarget, MessageEvent};

use crate::election::{TabId, Term};
use crate::jobs::{Job, Outcome};

/// The channel between tabs. Those that run different versions may hear each other.
pub(super) const CHANNEL: &str = "benben-1";

/// All that a tab's node needs to know of its page.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Start {
    pub(super) tab: TabId,
    pub(super) site: Site,
    pub(super) page_url: String,
}

/// A job's id, with the term of the node that wants it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct JobName(pub(super) Term, pub(super) u64);

/// From the page to the node's worker.
#[derive(Debug, Serialize, Deserialize)]
pub(super) enum ToWorker {
    Start(Start),
    Page(FromPage),
    Shown,
    Online,
    JobDone(JobName, Outcome),
}

/// From the node's worker to the page, which passes a job on to the other worker.
#[derive(Debug, Serialize, Deserialize)]
pub(super) enum FromWorker {
    Page(ToPage),
    Job(JobName, Box<Job>),
}

/// From one tab to all the others.
#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Broadcast {
    /// This tab runs the node.
    Leading(Term, TabId),
    /// This tab would like a sign of life from that term's leader, and its events.
    Following(Term, TabId),
    Closed(TabId),
    FromPage(Term, TabId, FromPage),
    ToPage(Term, TabId, ToPage),
}

pub(super) fn to_json(message: &impl Serialize) -> JsValue {
    serde_json::to_string(message).unwrap_or_default().into()
}

/// Hears a worker or a channel, and skips what it cannot read.
pub(super) fn listen<T: DeserializeOwned>(
    target: &EventTarget,
    hear: impl Fn(T) + 'static,
) -> EventListener {
    EventListener::new(target, "message", move |event| {
        let text = event.unchecked_ref::<MessageEvent>().data().as_string().unwrap_or_default();
        if let Ok(message) = serde_json::from_str(&text) {
            hear(message);
        }
    })
}
