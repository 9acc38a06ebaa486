//! The secret that opens the owner's daemon. It comes in the address, and must not stay there.

use gloo_events::EventListener;
use wasm_bindgen::JsValue;
use web_sys::Window;

const PREFIX: &str = "#secret=";
const STORED_AS: &str = "benben-secret";

/// The secret in the address, or else the last one that was. With neither, it is empty.
pub(crate) fn take(window: &Window) -> Result<String, JsValue> {
    // A link that is pasted over this page changes only the fragment, and loads nothing.
    let location = window.location();
    EventListener::new(window, "hashchange", move |event| {
        if location.hash().is_ok_and(|fragment| fragment.starts_with(PREFIX)) {
            event.stop_immediate_propagation();
            let _ = location.reload();
        }
    })
    .forget();

    // Without storage the page still works, until it is reloaded.
    let storage = window.local_storage().ok().flatten();
    let fragment = window.location().hash()?;
    let Some(rest) = fragment.strip_prefix(PREFIX) else {
        return Ok(storage.and_then(|it| it.get_item(STORED_AS).ok()?).unwrap_or_default());
    };
    let (secret, route) = rest.split_once('/').unwrap_or((rest, ""));
    window.history()?.replace_state_with_url(&JsValue::NULL, "", Some(&format!("#/{route}")))?;
    if let Some(storage) = storage {
        let _ = storage.set_item(STORED_AS, secret);
    }
    Ok(secret.to_owned())
}
