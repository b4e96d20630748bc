// Keeps the screen on. A browser lets go of the lock whenever the page is hidden, so it is taken again.

let isWanted = false;
let lock = null;

export function keepAwake(wanted) {
  isWanted = wanted;
  if (wanted && !lock && !document.hidden) {
    const request = (lock = navigator.wakeLock?.request("screen").catch(() => null));
    request?.then((held) => held?.addEventListener("release", () => lock === request && (lock = null)));
  } else if (!wanted && lock) {
    lock.then((held) => held?.release());
    lock = null;
  }
}

document.addEventListener("visibilitychange", () => {
  if (document.hidden) lock = null;
  keepAwake(isWanted);
});
