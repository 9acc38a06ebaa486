//! Benben's screens in a browser.
//!
//! This crate is internal: any of it may change in any release.
#![cfg(target_arch = "wasm32")]

use std::rc::Rc;

use benben_model::page::{FromPage, ToPage};

/// Draws the page in the document's body. `connect` takes what is to hear the node, and gives what
/// speaks to it.
pub fn mount(connect: impl FnOnce(Rc<dyn Fn(ToPage)>) -> Rc<dyn Fn(FromPage)> + 'static) {
    std::mem::forget(connect(Rc::new(|message| {
        if let Some(body) = web_sys::window().and_then(|window| window.document()?.body()) {
            body.set_text_content(serde_json::to_string(&message).ok().as_deref());
        }
    })));
}
