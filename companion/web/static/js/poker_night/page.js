// The script of every page of a night. The pages are plain forms; this makes them quick and keeps them current.

import { ignoreDoubleTaps } from "../double-tap.js";
import "../drafts.js";
import "../poker/live.js";
import "../poker/my-hand.js";
import "../poker/stepping.js";
import "../swap.js";
import "./copy.js";
import "./showdown.js";

const DOUBLE_TAP_MILLISECONDS = 350; // less than elsewhere, since a scorer taps one button for player after player

ignoreDoubleTaps("[data-swap] button:not([type=button])", DOUBLE_TAP_MILLISECONDS);

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.repeat && key === "Enter") event.preventDefault();
  const isTyping = target.closest("input:not([type=checkbox], [type=radio]), select, dialog");
  if (isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey || !/^[a-z]$/i.test(key)) return;
  document.querySelector(`[aria-keyshortcuts~="${key.toUpperCase()}"]`)?.click();
});

const stageNow = () => document.querySelector("[data-stage]")?.dataset.stage;
let stage = stageNow();

// When a hand reaches its showdown or its end, what matters is at the top again.
document.addEventListener("swapped", () => {
  if (stage !== stageNow()) scrollTo(0, 0);
  stage = stageNow();
});

document.addEventListener("click", ({ target }) => {
  const add = target.closest("[data-add-line]");
  if (!add) return;
  const [line, ...others] = document.querySelectorAll(".line-up[hidden]");
  line.hidden = false;
  add.hidden = others.length === 0;
  line.querySelector("input").focus();
});

document.addEventListener("change", ({ target }) => {
  if (target.dataset.foldsFor) showFold(target);
  if ("sends" in target.dataset && target.files.length) {
    target.form.requestSubmit();
    target.value = ""; // Or the same file, chosen again, would not count as a change.
  }
});

function showFold(box) {
  box.closest(".entry").lastElementChild.placeholder = box.checked ? box.dataset.foldsFor : "same";
}

/** Makes the page match what a draft has put back. */
function showDrafts() {
  document.querySelectorAll("[data-folds-for]").forEach(showFold);
  const lines = [...document.querySelectorAll(".line-up")];
  const last = lines.findLastIndex((line) => line.querySelector("input")?.value);
  for (const line of lines.slice(0, last + 1)) line.hidden = false;
  if (lines.length) document.querySelector("[data-add-line]").hidden = !lines.at(-1).hidden;
}

document.addEventListener("swapped", showDrafts);
showDrafts();
