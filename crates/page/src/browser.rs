//! The few things that the page asks of the browser. Where one is refused, the page goes without.

use benben_client::Moment;
use benben_protocol::Millis;
use gloo_utils::{document, window};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{HtmlDocument, HtmlElement, HtmlInputElement};

use crate::address::Address;

pub(crate) fn now() -> Moment {
    let steady = window().performance().map_or(0.0, |clock| clock.now());
    Moment { steady: Millis(steady as u64), wall: Millis(js_sys::Date::now() as u64) }
}

pub(crate) fn address() -> Address {
    Address::parse(&window().location().hash().unwrap_or_default())
}

/// Shows an address in the address bar, without the event that a link would cause.
pub(crate) fn set_address(address: &Address, is_replacement: bool) {
    let (Ok(history), url) = (window().history(), address.to_string()) else { return };
    let _ = if is_replacement {
        history.replace_state_with_url(&JsValue::NULL, "", Some(&url))
    } else {
        history.push_state_with_url(&JsValue::NULL, "", Some(&url))
    };
}

pub(crate) fn reload() {
    let _ = window().location().reload();
}

pub(crate) fn matches(media_query: &str) -> bool {
    window().match_media(media_query).ok().flatten().is_some_and(|query| query.matches())
}

pub(crate) fn find<T: JsCast>(selector: &str) -> Option<T> {
    document().query_selector(selector).ok()??.dyn_into().ok()
}

/// Puts a screen reader, the keyboard and the eye at the top of a new screen.
pub(crate) fn begin_screen() {
    if let Some(main) = find::<HtmlElement>("main") {
        let _ = main.focus();
    }
    window().scroll_to_with_x_and_y(0.0, 0.0);
}

/// Scrolls a list, and not the page, to the item that is current in it.
pub(crate) fn reveal_current(list: &str) {
    let item = find::<HtmlElement>(&format!("{list} [aria-current=true]"));
    if let Some((list, item)) = find::<HtmlElement>(list).zip(item) {
        list.set_scroll_top(item.offset_top() - list.client_height() / 2);
    }
}

/// Copies a field's text. The newer clipboard API is not there on plain http.
pub(crate) fn copy(field: &HtmlInputElement) -> bool {
    field.select();
    document().unchecked_into::<HtmlDocument>().exec_command("copy").unwrap_or(false)
}
