// What a tap does can put something else under the finger: the next hint's button, or a key of the card picker.
// So after a tap that records or asks something, another in the same spot is taken for half of a double tap.

const DOUBLE_TAP_MS = 400; // phones allow 300 ms between the two, and computers up to 500
const DOUBLE_TAP_PIXELS = 24; // half a card on a phone, so a quick tap on the next card still counts
const RECORDS = "[form=taps], [data-place], [data-turn], [data-tell], [data-number], .picker button";

let last = null;

addEventListener(
  "click",
  (event) => {
    if (!event.detail) return; // from the keyboard or a script
    const isSoon = last && event.timeStamp - last.timeStamp < DOUBLE_TAP_MS;
    if (isSoon && Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < DOUBLE_TAP_PIXELS) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else {
      last = event.target.closest(RECORDS) && event;
    }
  },
  { capture: true },
);

// A key that is held down presses its button only once.
addEventListener(
  "keydown",
  (event) => {
    if (!event.repeat || /^(Arrow|Page|Tab)/.test(event.key) || event.target.closest("input, textarea, select")) return;
    if (event.key === "Enter") event.preventDefault();
    event.stopImmediatePropagation();
  },
  { capture: true },
);
