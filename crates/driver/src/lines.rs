//! Replies and events, as the lines of JSON that a client reads.
//!
//! Every move waits for these, so this crate is built for speed where its callers are built small.

use benben_model::call::Response;
use benben_model::{Event, Failure, Reply};
use serde::Serialize;

/// The line of an event.
pub fn event_line(event: &Event) -> String {
    line(event)
}

/// The line that answers a call.
pub fn reply_line(result: Result<Reply, Failure>) -> String {
    line(&result.map_or_else(Response::Error, Response::Ok))
}

/// The line of any other value.
pub fn line(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default() + "\n"
}
