// Lets the next tap through only if it falls on an element, since the page may move under it.
// `window.tapLanded` then tells whether it did.
const [target] = arguments;

// A finger that slides, or a button that is disabled meanwhile, makes no click at all.
const CLICK_PATIENCE_MS = 2000;

window.tapGuard?.abort();
const guard = (window.tapGuard = new AbortController());
let hasMissed = false;

const clicked = new Promise((resolve) => {
  function screen(event) {
    hasMissed ||= !target.contains(event.target);
    if (hasMissed) event.stopImmediatePropagation();
    if (event.type !== "click") return;
    if (hasMissed) event.preventDefault();
    guard.abort();
    resolve(!hasMissed);
  }
  for (const type of ["pointerdown", "click"]) {
    addEventListener(type, screen, { capture: true, signal: guard.signal });
  }
});

window.tapLanded = () =>
  Promise.race([clicked, new Promise((resolve) => setTimeout(resolve, CLICK_PATIENCE_MS, false))]);
