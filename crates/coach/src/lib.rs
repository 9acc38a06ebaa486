//! The wasm module that answers the page's questions to its coach. It is empty on other targets.
//!
//! It is a module of its own so that only those who review or practise download it.
//!
//! This crate is internal: any of it may change in any release.

#![cfg(target_arch = "wasm32")]

use benben_client::coach::Question;
use wasm_bindgen::prelude::*;

/// Takes the JSON of a question, and gives that of its answer.
#[wasm_bindgen]
pub fn answer(question: &str) -> Result<String, JsError> {
    Ok(serde_json::to_string(&serde_json::from_str::<Question>(question)?.answer())?)
}
