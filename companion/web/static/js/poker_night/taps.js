// One tap, one action; and a key for each.

import { ignoreDoubleTaps } from "../double-tap.js";

const DOUBLE_TAP_MILLISECONDS = 350; // less than elsewhere, since a scorer taps one button for player after player

ignoreDoubleTaps("[data-swap] button:not([type=button])", DOUBLE_TAP_MILLISECONDS);

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.repeat && key === "Enter") event.preventDefault();
  const isTyping = target.closest("input:not([type=checkbox], [type=radio]), select, dialog");
  if (isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey || !/^[a-z]$/i.test(key)) return;
  document.querySelector(`[aria-keyshortcuts~="${key.toUpperCase()}"]`)?.click();
});
