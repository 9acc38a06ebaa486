//! What happens to the window as a whole.

use gloo_events::{EventListener, EventListenerOptions};
use gloo_utils::window;
use wasm_bindgen::JsCast;
use web_sys::{DragEvent, KeyboardEvent};
use yew::Callback;

use crate::files::FileKind;
use crate::message::Message;

/// They listen until they are dropped.
pub(crate) fn listen(tell: &Callback<Message>) -> Vec<EventListener> {
    let on = |kind: &'static str, read: fn(&web_sys::Event) -> Option<Message>| {
        let (tell, options) = (tell.clone(), EventListenerOptions::enable_prevent_default());
        EventListener::new_with_options(&window(), kind, options, move |event| {
            if let Some(message) = read(event) {
                tell.emit(message);
            }
        })
    };
    vec![
        on("hashchange", |_| Some(Message::Navigated)),
        on("resize", |_| Some(Message::Redraw)),
        on("keydown", |event| {
            let key = event.dyn_ref::<KeyboardEvent>()?;
            let is_taken = event.default_prevented() || key.alt_key() || key.meta_key();
            (!is_taken).then(|| Message::Key(key.clone()))
        }),
        on("dragover", |event| {
            event.prevent_default();
            None
        }),
        on("drop", |event| {
            let file = event.dyn_ref::<DragEvent>()?.data_transfer()?.files()?.get(0)?;
            event.prevent_default();
            Some(Message::Open(FileKind::Record, file))
        }),
    ]
}
