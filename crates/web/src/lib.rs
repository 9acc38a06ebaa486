//! The wasm module that the page and its workers all run. It is empty on other targets.
//!
//! This crate is internal: any of it may change in any release.

#![cfg(target_arch = "wasm32")]

mod own;
mod secret;

use benben_model::page::Site;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| web_sys::console::error_1(&panic.to_string().into())));
}

/// Draws the page, given the text of `site.json`.
#[wasm_bindgen]
pub fn page(site: &str) -> Result<(), JsValue> {
    let site: Site = serde_json::from_str(site).map_err(|error| format!("site.json: {error}"))?;
    let window = web_sys::window().ok_or("there is no window")?;
    let document = window.document().ok_or("there is no document")?;
    let page_url = web_sys::Url::new_with_base(".", &document.url()?)?.href();
    if site.own {
        let secret = secret::take(&window)?;
        benben_page::mount(move |deliver| own::connect(&page_url, secret, deliver));
    } else {
        benben_page::mount(move |deliver| benben_guest::connect(window, site, page_url, deliver));
    }
    Ok(())
}

/// Does the part of one of a guest's workers.
#[wasm_bindgen]
pub fn work() {
    benben_guest::work();
}
