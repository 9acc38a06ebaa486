// Fetches the wasm module, and starts the page. All else is in that module.
import init, { page } from "./benben.js";
import initUnpacker, { Unpacker } from "./unpack.js";

const say = (words) => (document.getElementById("loading").textContent = words);

async function get(name, options) {
  const response = await fetch(name, options);
  if (!response.ok) throw new Error(`${name} has the status ${response.status}`);
  return response;
}

async function loadModule() {
  const [response] = await Promise.all([get("benben.lzma"), initUnpacker()]);
  const [reader, unpacker] = [response.body.getReader(), Unpacker.start()];
  for (let piece; (piece = (await reader.read()).value); ) unpacker.push(piece);
  const bytes = unpacker.finish();
  if (!bytes) throw new Error("benben.lzma is damaged");
  await init({ module_or_path: bytes });
}

if (globalThis.WebAssembly && globalThis.BroadcastChannel) {
  const site = get("site.json", { cache: "no-cache" }).then((response) => response.text());
  Promise.all([site, loadModule()])
    .then(([text]) => page(text))
    .catch((error) => say(`Benben could not start (${error}). Reload to try again.`));
} else {
  say("This browser is too old for Benben, or has WebAssembly turned off.");
}
