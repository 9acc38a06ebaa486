// Waits until the page has an element, or has none. It gives the element or true, or else null.
const [{ selector, words, label, isAbsent, isTarget }, patienceMs, done] = arguments;

const text = (element) => element.textContent.replace(/\s+/g, " ").trim();

function fits(element) {
  const name = element.getAttribute("aria-label") ?? text(element);
  return text(element).includes(words) && (label === null || name === label);
}

// Whether a finger on its middle would touch it, once it has been scrolled to.
function isInReach(element) {
  const isHit = () => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  };
  if (element.disabled) return false;
  if (!isHit()) element.scrollIntoView({ block: "center", behavior: "instant" });
  return isHit();
}

function finish(result) {
  observer.disconnect();
  clearInterval(interval);
  clearTimeout(timeout);
  done(result);
}

function look() {
  const scope = (isTarget && document.querySelector("dialog")) || document;
  const fitting = [...scope.querySelectorAll(selector)].filter(fits);
  const found = isTarget ? fitting.find(isInReach) : fitting[0];
  if (isAbsent ? !found : found) finish(found ?? true);
}

const observer = new MutationObserver(look);
observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
// An animation uncovers an element without changing the document.
const interval = setInterval(look, 100);
const timeout = setTimeout(finish, patienceMs, null);
look();
