// Keeps the screen on. A browser lets go of the lock whenever the page is hidden, and Safari refuses it
// except just after a tap, so it is asked for again at both.

let isWanted = false;
let lock = null; // The request, for as long as it may yet be granted or is held.

export function keepAwake(wanted) {
  isWanted = wanted;
  if (wanted && !lock && !document.hidden) {
    const request = (lock = navigator.wakeLock?.request("screen").catch(() => null));
    const forget = () => lock === request && (lock = null);
    request?.then((held) => (held ? held.addEventListener("release", forget) : forget()));
  } else if (!wanted && lock) {
    lock.then((held) => held?.release());
    lock = null;
  }
}

document.addEventListener("visibilitychange", () => {
  if (document.hidden) lock = null;
  keepAwake(isWanted);
});
document.addEventListener("click", () => keepAwake(isWanted));
