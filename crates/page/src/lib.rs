//! Benben's screens in a browser.
//!
//! The screens are those of `benben-client`. Here they are drawn, and given buttons and addresses.
//! The whole page is drawn from the app's state, and every event becomes a `Message` to the app.
//!
//! This crate is internal: any of it may change in any release.
#![cfg(target_arch = "wasm32")]

mod address;
mod app;
mod boards;
mod browser;
mod coach;
mod cues;
mod files;
mod listeners;
mod message;
mod modal;
mod node;
mod parts;
mod preferences;
mod remedies;
mod screens;
mod sound;
mod ui;

use std::rc::Rc;

use benben_model::page::{FromPage, ToPage};

use crate::app::App;
use crate::message::Message;

/// Draws the page in the document's body. `connect` takes what is to hear the node, and gives what
/// speaks to it.
pub fn mount(connect: impl FnOnce(Rc<dyn Fn(ToPage)>) -> Rc<dyn Fn(FromPage)> + 'static) {
    // The body holds what is shown while the page loads.
    gloo_utils::body().set_text_content(None);
    let app = yew::Renderer::<App>::new().render();
    let heard = app.callback(Message::Node);
    app.send_message(Message::Connected(connect(Rc::new(move |said| heard.emit(said)))));
}
