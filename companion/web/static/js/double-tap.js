// The app answers so quickly that a tap can put something else under the finger before the second half of a
// double tap lands: the next hint's button, a key of the card picker, or the next player's turn.

const USUAL_MILLISECONDS = 400; // phones allow 300 ms between the two, and computers up to 500
const PIXELS = 24; // half a card on a phone, so a quick tap on the next card still counts

/** After a tap on anything that matches `selector`, another in the same spot so soon is dropped. */
export function ignoreDoubleTaps(selector, milliseconds = USUAL_MILLISECONDS) {
  let last = null;
  addEventListener(
    "click",
    (event) => {
      if (!event.detail) return; // from the keyboard or a script
      const isSoon = last && event.timeStamp - last.timeStamp < milliseconds;
      if (isSoon && Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < PIXELS) {
        event.preventDefault();
        event.stopImmediatePropagation();
      } else {
        last = event.target.closest(selector) && event;
      }
    },
    { capture: true },
  );
}
