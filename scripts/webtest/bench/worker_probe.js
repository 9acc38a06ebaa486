// Notes when each of a worker's writes begins and ends, and tells whoever asks.
{
  const now = () => performance.timeOrigin + performance.now();
  const writes = [];
  const begin = IDBDatabase.prototype.transaction;
  IDBDatabase.prototype.transaction = function (...parts) {
    const began = now();
    const transaction = begin.apply(this, parts);
    transaction.addEventListener("complete", () => writes.push([began, now()]));
    return transaction;
  };
  const channel = new BroadcastChannel("writes");
  channel.onmessage = ({ data }) => data === "ask" && writes.length && channel.postMessage(writes);
}
