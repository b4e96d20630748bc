// One tap, one action; and a key for each.

// The server refuses a second tap on the same screen. But it answers so quickly that the second half of a
// double tap lands on the next screen, where it would act for the next player.
const DOUBLE_TAP = { milliseconds: 350, pixels: 30 };

let lastSent;

function isSecondHalf({ timeStamp, clientX, clientY }) {
  const moved = Math.hypot(clientX - lastSent.clientX, clientY - lastSent.clientY);
  return timeStamp - lastSent.timeStamp < DOUBLE_TAP.milliseconds && moved < DOUBLE_TAP.pixels;
}

document.addEventListener(
  "click",
  (event) => {
    if (event.detail === 0) return; // It came from the keyboard.
    if (lastSent && isSecondHalf(event)) {
      event.preventDefault();
      event.stopPropagation();
    } else if (event.target.closest("[data-swap] button")?.type === "submit") {
      lastSent = event;
    }
  },
  { capture: true },
);

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.repeat && key === "Enter") event.preventDefault();
  const isTyping = target.closest("input:not([type=checkbox], [type=radio]), select, dialog");
  if (isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey || !/^[a-z]$/i.test(key)) return;
  document.querySelector(`[aria-keyshortcuts~="${key.toUpperCase()}"]`)?.click();
});
