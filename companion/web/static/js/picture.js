// The `picture_input` macro: a picture can be taken, chosen, pasted, or dropped anywhere on the page.

import { element } from "./elements.js";
import { prose } from "./messages.js";

const takers = new WeakMap();

/** The input that a picture is meant for: the one under it, the one that is wanted next, or else the first. */
const inputFor = ({ target }) =>
  target.closest?.(".picture-input") ?? document.querySelector(".picture-input.wanted") ?? document.querySelector(".picture-input");
/** An input for several files gets a list of them. */
const chosen = (root, files) => (root.querySelector("[multiple]") && files.length ? [...files] : files[0]);
const holdsFiles = (event) => event.dataTransfer?.types.includes("Files");

for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    const root = inputFor(event);
    if (!takers.has(root) || !holdsFiles(event)) return;
    event.preventDefault(); // Or the browser would leave the game to show the file.
    root.classList.toggle("dropping", type === "dragover");
    if (type === "drop") takers.get(root)(chosen(root, event.dataTransfer.files));
  });
}
document.addEventListener("paste", (event) => takers.get(inputFor(event))?.(event.clipboardData.files[0]));

/**
 * Calls `handle(file)` for each picture given to `root`, which shows that it is busy meanwhile, and then
 * the message that it resolves to, or of any error thrown. An error's `offers` become buttons, which call
 * `handle(file, fields)`. Returns a function that does the same for a picture from elsewhere.
 */
export function onPicture(root, handle) {
  const status = root.querySelector(".picture-status");

  function say(kind, text) {
    status.className = `picture-status ${kind}`;
    status.replaceChildren(...(text ? prose(text) : []));
  }

  async function take(file, fields) {
    if (!file || root.ariaBusy === "true") return;
    root.ariaBusy = "true";
    say("working", "Reading the cards…");
    try {
      const advice = await handle(file, fields);
      if (typeof advice === "string" && advice) say("notice warn", advice);
      else say("", "");
    } catch (error) {
      say("notice warn", error.message);
      for (const offer of error.offers ?? []) {
        const button = element("button", { type: "button", class: "button small" }, offer.words);
        button.addEventListener("click", () => take(file, { ...fields, ...offer.fields }));
        status.append(button);
      }
      status.scrollIntoView({ block: "nearest" });
    } finally {
      root.ariaBusy = "false";
    }
  }

  root.addEventListener("change", ({ target }) => {
    take(chosen(root, target.files));
    target.value = ""; // Or the same file, chosen again, would not count as a change.
  });
  takers.set(root, take);
  return take;
}

/** A form with `file` where the server's `uploaded_picture` looks for it, and any other `fields`. */
export function pictureForm(file, fields = {}) {
  const form = new FormData();
  form.append("picture", file, "picture");
  for (const [name, value] of Object.entries(fields)) form.append(name, value);
  return form;
}
