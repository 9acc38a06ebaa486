// Notes when the page asks for a move, hears of one and draws it.
const now = () => performance.timeOrigin + performance.now();
const times = (window.times = { clicked: [], asked: [], told: [], drawn: [] });

window.Worker = class extends Worker {
  constructor(...parts) {
    super(...parts);
    this.addEventListener("message", ({ data }) => {
      const time = now();
      const event = data.includes('"event":"game"') && JSON.parse(data).Page.event;
      if (event) times.told[event.ply] ??= time;
    });
  }

  postMessage(message) {
    if (message.includes?.('"call":"move"')) times.asked.push(now());
    super.postMessage(message);
  }
};

addEventListener("click", ({ target }) => target.dataset.spot && times.clicked.push(now()), true);

new MutationObserver(() => {
  const last = document.querySelector(".moves li:last-child .number");
  if (last) times.drawn[last.textContent] ??= now();
}).observe(document, { subtree: true, childList: true });
