// Starts a worker. The page's first message is the wasm module, which it has compiled.
import { initSync, work } from "./benben.js";

addEventListener("message", ({ data }) => {
  initSync({ module: data });
  work();
}, { once: true });
