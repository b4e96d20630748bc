// The script of every page of a night. The pages are plain forms; this makes them quick and keeps them current.

import "../drafts.js";
import "../swap.js";
import "./copy.js";
import "./live.js";
import "./showdown.js";
import "./taps.js";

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
