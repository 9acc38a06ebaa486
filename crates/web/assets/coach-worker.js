// Answers the page's questions to its coach, in order. It is fetched when the first is asked.
import init, { answer } from "./coach.js";

const ready = init();
addEventListener("message", ({ data }) => {
  ready.then(() => answer(data)).then(postMessage, () => postMessage(""));
});
