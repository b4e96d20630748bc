// A button with `data-copy` puts that text on the clipboard.

import { toast } from "../messages.js";

document.addEventListener("click", async ({ target }) => {
  const text = target.closest("[data-copy]")?.dataset.copy;
  if (!text) return;
  try {
    await navigator.clipboard.writeText(text);
    toast("Copied. Paste it into the chat.");
  } catch {
    prompt("The browser would not copy this. Select it and copy it yourself:", text);
  }
});
