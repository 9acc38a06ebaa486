// Starts the page. All else is in the wasm module.
import init, { page } from "./benben.js";

const say = (words) => (document.getElementById("loading").textContent = words);

async function site() {
  const response = await fetch("site.json", { cache: "no-cache" });
  if (!response.ok) throw new Error(`site.json: status ${response.status}`);
  return response.text();
}

if (globalThis.WebAssembly && globalThis.BroadcastChannel) {
  Promise.all([site(), init()])
    .then(([text]) => page(text))
    .catch((error) => say(`Benben could not start (${error}). Reload to try again.`));
} else {
  say("This browser is too old for Benben, or has WebAssembly turned off.");
}
