//! A worker's clocks, and the browser's random numbers.

use benben_protocol::Millis;
use wasm_bindgen::{JsCast, UnwrapThrowExt};
use web_sys::DedicatedWorkerGlobalScope;

use crate::clock::Reading;

pub(super) fn worker() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

pub(super) fn steady() -> Millis {
    Millis(worker().performance().map_or(0.0, |clock| clock.now()) as u64)
}

pub(super) fn read_clocks() -> Reading {
    Reading { steady: steady(), wall: Millis(js_sys::Date::now() as u64) }
}

pub(super) fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect_throw("every browser with wasm has random numbers");
    bytes
}
